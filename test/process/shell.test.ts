import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Simulation } from "../../src/index";
import { commandLineOf, guessShell, impliedReaction, SHELLS } from "../../src/process/command";
import { interpret, stepAt } from "../../src/process/script";

const read = (text, shell = "dash", env = {}) => interpret(["sh", "-c", text], shell, new Map(Object.entries(env)));

/** What SIGTERM does to PID 1, a second and a half after its start. */
const reaction = (text, shell = "dash") => impliedReaction(read(text, shell), 1500, true);
const IGNORES = { exitAfter: Infinity, code: 0 };

describe("whether a shell replaces itself with its last command", () => {
  it.each([
    ["sleep 9", "child", "itself", "itself"],
    ["date && sleep 9", "child", "itself", "itself"],
    ["date; sleep 9", "child", "itself", "itself"],
    ["exec sleep 9", "itself", "itself", "itself"],
    ["sleep 9 && true", "child", "child", "child"],
    ["sleep 9 | cat", "child", "child", "child"],
    ["sleep 9 >/dev/null", "child", "child", "itself"],
    ["date\nsleep 9\n", "child", "itself", "itself"],
    ["TZ=UTC /bin/sleep 9", "child", "itself", "itself"],
    ["trap 'echo bye' HUP; sleep 9", "child", "child", "child"],
  ])("%j runs as %s under dash, %s under bash and %s under BusyBox", (text, ...expected) => {
    expect(SHELLS.map((shell) => stepAt(read(text, shell), 1000).step.runsAs)).toEqual(expected);
  });

  it("is not kept from it by a substitution in the command's arguments", () => {
    const text = "/entrypoint.sh --id=$((20 + $(echo $HOSTNAME | grep -o '[^-]*$'))) --host=`hostname`";
    expect(read(text, "bash").steps.at(-1)).toMatchObject({ opaque: true, runsAs: "itself" });
  });

  it.each([
    ["nginx:1.27", "dash"],
    ["nginx:1.27-alpine", "busybox"],
    ["registry.access.redhat.com/ubi9/ubi", "bash"],
    ["gcr.io/distroless/static", "none"],
  ])("takes sh in %s to be %s", (image, shell) => expect(guessShell(image)).toBe(shell));
});

describe("the time and the exit code of a script", () => {
  it.each([
    ["sleep 1m 0.5", 60_500, 0, false],
    ["sleep 40; nginx -s quit", 40_000, 0, true],
    ["sleep 5 1>/dev/null 2>&1", 5000, 0, false],
    ["sleep 5 # sleep 6\nsleep 1", 6000, 0, false],
    ["echo 'a; sleep 5' \"b # c; sleep 5\"", 0, 0, false],
    ['echo "a <<b"; sleep 2', 2000, 0, false],
    ["sleep \\\n 5", 5000, 0, false],
    ["echo a |\n sleep 5", 5000, 0, false],
    ["cat <<'EOF' >f\nsleep 9; it's\nEOF\nsleep 2", 2000, 0, true],
    ["echo $(echo a; echo ')') && sleep 2", 2000, 0, true],
    ["sleep 30 && warm-up &", 0, 0, true],
    ["sleep 3 & sleep 1; wait", 3000, 0, false],
    ["false && sleep 5", 0, 1, false],
    ["false || sleep 5 && exit 42", 5000, 42, false],
    ["set -e; false; sleep 5", 0, 1, false],
    ["sleep", 0, 1, false],
    ["tail -F /log", Infinity, 0, false],
    ["tail --pid=1 -f /dev/null", 0, 0, true],
    ["while true; do date; sleep 5; done", Infinity, 0, false],
    ["while true; do if ping db; then break; fi; sleep 1; done", 0, 0, true],
    ["while :; do ping db || exit 0; sleep 1; done", 0, 0, true],
    ["while [ ! -f /done ]; do sleep 1; done", 0, 0, true],
    ["for i in 1 2; do if ping db; then exit 0; fi; done; exit 1", 0, 0, true],
    ["grep -q error /log && exit 1 || exit 0", 0, 0, true],
    ['[ -z "$URL" ] && echo unset && exit 1; sleep 2', 2000, 0, true],
    ["migrate; exit 1", 0, 1, true],
  ])("%j takes %d ms and exits %d", (text, takes, exitCode, opaque) => {
    for (const shell of SHELLS) expect(read(text, shell)).toMatchObject({ takes, exitCode, opaque });
  });

  it("reads a variable from the container's env, unless the script sets it", () => {
    expect(read("sleep ${DELAY}", "dash", { DELAY: "7" }).takes).toBe(7000);
    expect(read("DELAY=1; sleep $DELAY", "dash", { DELAY: "7" })).toMatchObject({ takes: 0, opaque: true });
  });

  it("expands $(NAME) in a command or a probe, as the kubelet does, but not in a hook", () => {
    const container = { name: "app", env: [{ name: "DELAY", value: "7" }] };
    const takes = (use) => commandLineOf(container, use, () => ["sleep", "$(DELAY)"]).under("dash").takes;
    expect(["main", "liveness", "preStop"].map(takes)).toEqual([7000, 7000, 0]);
  });

  it("finds the script among the shell's options, and takes no script file's -c for the shell's", () => {
    expect(interpret(["/bin/bash", "-eo", "pipefail", "-c", "--", "sleep 2"], "dash", new Map()).takes).toBe(2000);
    expect(interpret(["sh", "run.sh", "-c", "sleep 2"], "dash", new Map())).toMatchObject({ takes: 0, opaque: true });
  });

  it.each([
    ["check", true],
    ["check >/dev/null", true],
    ["check 2>&1 >/dev/null", true],
    ["check >/dev/null 2>&1", false],
    ["check 1>/dev/null 2>/dev/null", false],
  ])("%j holds the output open: %s", (text, holds) => expect(read(text).steps[0].holdsOutput).toBe(holds));

  it("starts no child for a test, but does for a substitution in it", () => {
    expect(read("test -d /proc/1").steps).toEqual([]);
    expect(read('[ imok = "$(echo ruok | nc localhost 2181)" ]').steps).toMatchObject([{ runsAs: "child" }]);
  });
});

describe("SIGTERM to a shell that is PID 1", () => {
  it.each([
    ["sleep 9", IGNORES],
    ["server | tee log", IGNORES],
    ["trap '' TERM; sleep 9", IGNORES],
    ["trap 'exit 0' TERM; trap - TERM; sleep 9", IGNORES],
    ["trap 'exit 0' TERM; sleep infinity", IGNORES],
    ["trap 'exit 0' TERM; server", IGNORES],
    ["trap 'echo bye' TERM; while true; do sleep 1; done", IGNORES],
    ["trap 'exit 0' TERM; sleep 9", { exitAfter: 7500, code: 0 }],
    ["trap 'exit 0' TERM; while true; do sleep 1; done", { exitAfter: 500, code: 0 }],
    ["trap 'sleep 2; exit 3' INT SIGTERM; sleep infinity & wait", { exitAfter: 2000, code: 3 }],
    ["trap : TERM; sleep infinity & wait", { exitAfter: 0, code: 143 }],
  ])("%j gives %j under every shell", (text, expected) => {
    for (const shell of SHELLS) expect(reaction(text, shell)).toEqual(expected);
  });

  it.each([
    "exec server",
    "trap 'kill $!' TERM; server & wait",
    "trap 'exit 0' TERM; while true; do work; done",
    "trap 'exit 0' TERM; until ready; do sleep 1; done",
    ". /scripts/run.sh",
    "if ready; then exec server; fi",
    "echo 'never closed",
  ])("is left to a guess for %j", (text) => {
    for (const shell of SHELLS) expect(reaction(text, shell)).toBeUndefined();
  });

  it("is handled by bash alone when there is a trap on EXIT", () => {
    expect(SHELLS.map((shell) => reaction("trap cleanup EXIT; server", shell))).toEqual([IGNORES, undefined, IGNORES]);
  });

  it("kills a shell that is not PID 1", () => {
    expect(impliedReaction(read("sleep 9"), 0, false)).toEqual({ exitAfter: 0, code: 143 });
  });
});

describe("any command at all", () => {
  const pieces = [
    ..."sleep|1|0|0.001|99999999999999|infinity|exit|true|false|exec|tail -f|trap|TERM|wait|server|set -e".split("|"),
    ..."while true; do|while|do|done|if|then|fi|for|case|esac|break|{|}|(|)|[|A=1|$A|${|$(|$((|`|'|\"|\\".split("|"),
    ...[";", ";", "&", "&&", "||", "|", "\n", "#", ">", "2>&1", "&>", "<<", "<<EOF", "EOF", "$__proto__"],
  ];
  const scripts = fc.oneof(
    fc.array(fc.constantFrom(...pieces), { maxLength: 25, size: "max" }).map((words) => words.join(" ")),
    fc.array(fc.constantFrom(...pieces)).map((words) => words.join("")),
    fc.string({ unit: "binary" }),
  );

  it("gives a time, an exit code and a reaction", () => {
    fc.assert(
      fc.property(scripts, fc.constantFrom(...SHELLS), fc.nat(1e7), (text, shell, age) => {
        const script = read(text, shell, { A: "2" });
        expect(script.takes === Infinity || Number.isSafeInteger(script.takes)).toBe(true);
        expect(script.exitCode & 255).toBe(script.exitCode);
        expect(impliedReaction(script, age, true)?.exitAfter ?? 0).toBeGreaterThanOrEqual(0);
      }),
      { seed: 1, numRuns: 5000 },
    );
  });

  it("runs as a container's command, probe and hook, in a pod that can then be deleted", () => {
    fc.assert(
      fc.property(scripts, scripts, scripts, (main, probe, hook) => {
        const sh = (text) => ({ command: ["sh", "-c", text] });
        const handlers = { livenessProbe: { exec: sh(probe) }, lifecycle: { preStop: { exec: sh(hook) } } };
        const containers = [{ name: "app", image: "app", ...sh(main), ...handlers }];
        const sim = new Simulation({ trace: "off" });
        sim.apply({ apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec: { containers } });
        sim.advance("1m");
        sim.delete("pod/web");
        sim.advance("2m");
        expect(sim.get("pod/web")).toBeUndefined();
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it.each(["$(", "while true; do ", "( ", "a && b & ", "trap 'sleep 1' TERM; ", "<<a\n", "\\", "a", "tail -ff"])(
    "is read to its end when it repeats %j for 100 kB",
    (piece) => expect(read(piece.repeat(100_000 / piece.length)).exitCode).toBe(0),
  );
});
