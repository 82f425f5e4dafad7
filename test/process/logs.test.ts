import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { logOf } from "../../src/server/logs";
import { container, idsOf, pod, recordsOf, started } from "../fixtures";

const script = (text: string, fields = {}) => ({ command: ["sh", "-c", text], ...fields });
const once = (app: object, spec = {}) => pod(app, { restartPolicy: "Never", ...spec });
const log = (sim: Simulation) => logOf(sim, sim.pod("web").object, { previous: false })!;
const texts = (sim: Simulation) =>
  log(sim)
    .lines()
    .map(({ text }) => text);
const startOf = (sim: Simulation) => recordsOf(sim, "container.started")[0].at;
const timed = (sim: Simulation) =>
  log(sim)
    .lines()
    .map(({ at, text }) => `${(at - startOf(sim)) / 1000} ${text}`);

describe("a declared log", () => {
  const logs = ["one", { at: "20s", line: "two" }, "three", { at: "1m", line: "late" }];

  it("has the lines that are due before the run's end, in place of the command's", () => {
    const { sim } = started(once(script("echo other; server")), { behavior: { logs, exit: { after: "30s" } } });
    expect(timed(sim)).toEqual(["0 one"]);
    expect(log(sim).nextAt()).toBe(startOf(sim) + 20_000);
    sim.advance("2m");
    expect(timed(sim)).toEqual(["0 one", "20 two", "20 three"]);
    expect([log(sim).isComplete, log(sim).nextAt()]).toEqual([true, Infinity]);
    expect(idsOf(sim)).not.toContain("logs:web/app");
  });

  it("stops when the process hangs", () => {
    const { sim } = started(pod(), { behavior: { logs } });
    sim.hang("pod/web");
    sim.advance("2m");
    expect(texts(sim)).toEqual(["one"]);
  });

  it("is checked", () => {
    expect(() => new Simulation().behave({ logs: [{ at: "5s", text: "a" }] })).toThrow("logs[0].text: unknown field");
  });
});

describe("a command's log", () => {
  it.each([
    ["echo hello  world", ["hello world"]],
    ['name=a; echo "$name b" >&2', ["a b"]],
    ["echo -n a; echo b; printf '%s\\n%s' c d", ["ab", "c", "d"]],
    ["for i in 1 2; do echo $i; done", ["1", "2"]],
    ["echo a > /tmp/f; echo b >/dev/null; x=$(echo c); echo d | true; echo e > /dev/stderr", ["e"]],
    ["{ echo a; echo b >&2; } 2>&1 >/dev/null", ["b"]],
    ["(sleep 2; echo late) & sleep 1; echo early; wait", ["early", "late"]],
    ["(sleep 2; echo late) & echo bye", ["bye"]],
    ["false && echo a; exit 1; echo b", []],
    ["nope", ["sh: 1: nope: not found"]],
  ])("of `%s` is known", (text, lines) => {
    const { sim } = started(once(script(text)), { behavior: { shell: "dash", missingPrograms: ["nope"] } });
    expect(texts(sim)).toEqual(lines);
    expect(idsOf(sim)).toEqual([]);
  });

  it.each([
    ["dash", ["-e a", "b"]],
    ["bash", ["a", "b"]],
  ])("follows the echo of %s", (shell, lines) => {
    expect(texts(started(once(script("echo -e 'a\\nb'")), { behavior: { shell } }).sim)).toEqual(lines);
  });

  it.each([
    [{}, []],
    [script("echo starting; server; echo stopped"), ["starting"]],
    [script('echo a; echo "at $(date)"'), ["a"]],
    [script("echo a; cat /etc/hosts"), ["a"]],
    [script("set -x; echo a"), ["a"]],
  ])("of %j makes a note when it is read", (app, lines) => {
    const { sim } = started(once(app));
    expect(idsOf(sim)).not.toContain("logs:web/app");
    expect(texts(sim)).toEqual(lines);
    expect(sim.assumptions).toContainEqual(expect.objectContaining({ id: "logs:web/app", level: "note" }));
  });

  it("follows a loop, and a trap", () => {
    const text = "trap 'echo bye; sleep 9' TERM; while true; do echo tick; sleep 4; echo tock; done";
    const { sim } = started(pod(script(text)), { after: "15s" });
    const rounds = ["0 tick", "4 tock", "4 tick", "8 tock", "8 tick", "12 tock", "12 tick"];
    expect(timed(sim)).toEqual(rounds);
    expect(log(sim).nextAt()).toBe(startOf(sim) + 16_000);
    sim.delete("pod/web");
    sim.advance("5s");
    expect(timed(sim)).toEqual([...rounds, "16 bye"]);
  });

  it("costs no queue event in a year, of which it keeps the end", () => {
    const { sim } = started(pod(script("while true; do echo tick; sleep 1; done")), { after: "10m" });
    const { eventsFired } = sim;
    sim.advance("8760h");
    const lines = log(sim).lines();
    expect(lines).toHaveLength(100_000);
    expect(sim.now - lines.at(-1)!.at).toBeLessThan(1000);
    expect(sim.eventsFired).toBe(eventsFired);
  });
});

describe("a termination message", () => {
  const fallback = { terminationMessagePolicy: "FallbackToLogsOnError" };
  const fails = { exit: { after: "1s", code: 1 } };
  const messageOf = (manifest: object, behavior = {}) =>
    started(manifest, { behavior }).web.object.status.containerStatuses[0].state.terminated.message;

  // The first two are what a Kubernetes 1.34.3 cluster gave.
  it.each([
    [script("echo hi; echo done > /dev/termination-log"), "done\n"],
    [script("echo one; echo -n two; exit 3", fallback), "one\ntwo"],
    [script("echo one; exit 3"), undefined],
    [script("echo one", fallback), undefined],
    [
      script("echo a > /m; echo b > /m; echo c >> /m; echo d; exit 1", { ...fallback, terminationMessagePath: "/m" }),
      "b\nc\n",
    ],
  ])("of %j is %j", (app, message) => {
    expect(messageOf(once(app))).toBe(message);
  });

  it("stays with its run, through a restart", () => {
    const { web } = started(pod(), { behavior: { runs: [{ ...fails, terminationMessage: "no database" }] } });
    expect(web.object.status.containerStatuses[0]).toMatchObject({
      state: { running: {} },
      lastState: { terminated: { message: "no database" } },
    });
  });

  it("is cut as a kubelet cuts it", () => {
    const terminationMessage = "a".repeat(1000) + "b".repeat(3072) + "é".repeat(512);
    expect(messageOf(once({}), { ...fails, terminationMessage })).toBe(terminationMessage.slice(1000));
    const containers = ["a", "b", "c", "d"].map((name) => container(name));
    expect(messageOf(once({}, { containers }), { ...fails, terminationMessage })).toBe("b".repeat(3072));

    const logs = Array.from({ length: 100 }, (_, index) => String(index));
    expect(messageOf(once(fallback), { ...fails, logs })).toBe(`${logs.slice(20).join("\n")}\n`);
    expect(messageOf(once(fallback), { ...fails, logs: ["x".repeat(3000)] })).toBe(`${"x".repeat(2047)}\n`);
  });
});
