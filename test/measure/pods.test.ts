import { check } from "kubelet-sim";
import { describe, expect, test } from "vitest";
import { CASES } from "../../bench/measure/pod-cases";
import { parseDuration } from "../../src/clock/duration";
import { kubeletSim, workload } from "../cli/command";
import { behaviorsIn, exported } from "./fixtures";

const list = (items) => JSON.stringify({ apiVersion: "v1", kind: "List", items });
const measurePods = (items, ...flags) => kubeletSim(["measure", "--pods", "-", ...flags], { input: list(items) });
const printed = async (items, ...flags) => (await measurePods(items, ...flags)).stdout;
const podNamed = (name) =>
  [...exported("boots"), ...exported("restarts")].find(({ metadata }) => metadata.name === name);

/** The exported pod as a replica of deployment/web. */
function replica(name, metadata = {}) {
  const pod = podNamed(name);
  const owner = { apiVersion: "apps/v1", kind: "ReplicaSet", name: "web-7d4b9", uid: "1", controller: true };
  const owned = { labels: { "pod-template-hash": "7d4b9" }, ownerReferences: [owner] };
  return { ...pod, metadata: { ...pod.metadata, ...owned, ...metadata } };
}

describe.each([true, false])("with events: %s", (events) => {
  test.each(exported("boots", { events: false }).map(({ metadata }) => metadata.name))(
    "the bounds hold the true boot of %s",
    async (name) => {
      const text = await printed(exported("boots", { events }), "--workload", name);
      const [, least, most] = /Between (\w+) and (\w+)/.exec(text);
      const { boot } = CASES.find((each) => each.name === name);
      expect(boot).toBeGreaterThanOrEqual(parseDuration(least));
      expect(boot).toBeLessThanOrEqual(parseDuration(most));
      expect(parseDuration(most) - parseDuration(least)).toBeLessThanOrEqual(17_000);
      expect(behaviorsIn(text)).toEqual([{ match: { workload: name, container: "app" }, listensAfter: most }]);
    },
  );

  const UNKNOWN = "The cause is unknown";
  test.each([
    ["oom", "ran out of memory, with a limit of 32Mi"],
    [
      "slow-killed",
      "liveness probe failed, and it was killed before it was listening",
      "Most likely its liveness probe never passed",
    ],
    [
      "slow-startup",
      "startup probe failed, and it was killed before it was listening",
      "Most likely its startup probe never passed",
    ],
    ["fails-later", 'Its liveness probe failed, and the kubelet killed it: "Liveness probe failed: HTTP', UNKNOWN],
    ["crash", "It failed by itself"],
    ["crash-late", "It failed by itself", UNKNOWN],
    ["crash-137", UNKNOWN],
    ["no-program", "The runtime could not start it"],
    ["hook-fails", "Its postStart hook failed", UNKNOWN],
  ])("measure and check say why %s restarted", async (name, withEvents, without = withEvents) => {
    const items = exported("restarts", { events }).filter(
      (each) => (each.involvedObject ?? each.metadata).name === name,
    );
    const why = events ? withEvents : without;
    expect(await printed(items)).toContain(why);
    expect(check(items).findings.filter(({ id }) => id === "container-restarted")).toMatchObject([
      { level: "warning", workload: `pod/${name}`, container: "app", evidence: expect.stringContaining(why) },
    ]);
  });
});

test("crashes and OOM kills become exits, and a probe's kill does not", async () => {
  const behaviors = behaviorsIn(await printed(exported("restarts")));
  const of = (name) => behaviors.find(({ match }) => match.workload === name);
  expect(of("oom").exit).toEqual({ after: "9s", oom: true });
  expect(of("crash").exit).toEqual({ after: "4s", code: 1 });
  expect(of("crashed-once").runs).toEqual([{ exit: { after: "3s", code: 1 } }]);
  expect(of("slow-killed")).toEqual({ match: expect.anything(), listensAfter: "10s" });
  expect(of("crash-137")).toBeUndefined();
});

test("a later loss of readiness voids the lower bound, or is named as what would", async () => {
  const text = (events) => printed(exported("restarts", { events }), "--workload", "unready-later");
  expect(await text(true)).toContain("Between 0s and 33s");
  expect(await text(false)).toContain("It is less if readiness failed in between");
});

test("a pod that became Ready after days shows no boot", async () => {
  const pod = podNamed("boot-13");
  pod.status.containerStatuses[0].state.running.startedAt = "2020-01-01T00:00:00Z";
  const text = await printed([pod]);
  expect([behaviorsIn(text), text]).toEqual([[], expect.stringContaining("became Ready soon after it started")]);
});

test("a long initial delay is not taken for a boot that the liveness probe would end", async () => {
  const pod = podNamed("boot-5");
  pod.spec.containers[0].livenessProbe = { tcpSocket: { port: 8080 }, periodSeconds: 2 };
  const text = await printed([pod]);
  expect([behaviorsIn(text), text]).toEqual([[], expect.stringContaining("Between 0s and 7s")]);
});

test("the Events of an earlier pod of the same name do not count", async () => {
  const items = exported("restarts").map((each) => ({ ...each, metadata: { ...each.metadata, uid: "new" } }));
  expect(await printed(items, "--workload", "fails-later")).toContain("The cause is unknown");
});

describe("workloads", () => {
  test("replicas share an entry, which fits the manifest and the export alike", async () => {
    const pods = [replica("boot-13"), replica("boot-27")];
    const text = await printed(pods);
    expect(text).toContain("Between 4s and 30s: 2 pods");
    const behaviors = behaviorsIn(text);
    expect(behaviors).toEqual([{ match: { workload: "web", container: "app" }, listensAfter: "30s" }]);
    for (const input of [[workload({ app: pods[0].spec.containers[0] })], [pods[0]]]) {
      const { workloads, findings, notes } = check(input, { behaviors });
      expect(workloads[0].figures.find(({ name }) => name === "readyAfter").milliseconds).toBeGreaterThan(30_000);
      expect([...findings, ...notes].filter(({ id }) => id.startsWith("behavior-"))).toEqual([]);
    }
  });

  test("a namespace is named only to tell namesakes apart", async () => {
    const behaviors = behaviorsIn(await printed([replica("boot-13"), replica("boot-27", { namespace: "shop" })]));
    expect(behaviors.map(({ match }) => match.namespace)).toEqual(["default", "shop"]);
  });

  const ownedBy = (apiVersion, kind, name) => ({
    ownerReferences: [{ apiVersion, kind, name, uid: "1", controller: true }],
  });
  const failing = (pods, behaviors) => check(pods, { behaviors }).findings.filter(({ level }) => level === "finding");

  test("a kind is named to tell namesakes apart", async () => {
    const pods = [replica("boot-13"), replica("crash", ownedBy("apps/v1", "StatefulSet", "web"))];
    const behaviors = behaviorsIn(await printed(pods));
    expect(behaviors.map(({ match }) => match.workload)).toEqual(["deployment/web", "statefulset/web"]);
    expect(failing(pods, behaviors)).toMatchObject([{ workload: "pod/crash" }]);
  });

  test("the static pods of a node are no replicas of each other", async () => {
    const pods = ["boot-13", "crash"].map((name) => replica(name, ownedBy("v1", "Node", "control-plane")));
    const behaviors = behaviorsIn(await printed(pods));
    expect(behaviors.map(({ match }) => match.workload)).toEqual(["boot-13", "crash"]);
    expect(failing(pods, behaviors)).toMatchObject([{ workload: "pod/crash" }]);
  });

  test("the failure of a pod that is not restarted is told", async () => {
    const pod = replica("oom", ownedBy("batch/v1", "Job", "migrate"));
    const [status] = pod.status.containerStatuses;
    Object.assign(status, { restartCount: 0, state: status.lastState, lastState: {} });
    expect(await printed([pod])).toContain("In pod oom it ended with exit code 137 (OOMKilled), and has not been");
  });

  test("a Job's pod belongs to its CronJob", async () => {
    const minute = Math.floor(Date.parse(podNamed("crash").metadata.creationTimestamp) / 60_000);
    const of = async (name) => {
      const pod = replica("crash", {
        ownerReferences: [{ apiVersion: "batch/v1", kind: "Job", name, uid: "1", controller: true }],
      });
      return behaviorsIn(await printed([pod]))[0].match.workload;
    };
    expect([await of(`report-${minute}`), await of("migrate-20240101")]).toEqual(["report", "migrate-20240101"]);
  });

  test("check tells of restarts under the workload, if that is in the input", () => {
    const { findings, notes } = check([workload(), replica("oom"), replica("crashed-once")]);
    const restarts = [...findings, ...notes].filter(({ id }) => id === "container-restarted");
    expect(restarts).toMatchObject([
      { level: "warning", workload: "deployment/web" },
      { level: "note", workload: "deployment/web" },
    ]);
  });
});

test("a message stays text", async () => {
  const pod = podNamed("no-program");
  pod.status.containerStatuses[0].lastState.terminated.message = "\n  - exit: {}\u2028- exit: {}\x1b[2J";
  const text = await printed([pod]);
  expect([behaviorsIn(text), text]).toEqual([[], expect.stringMatching(/^[\n -~]*$/)]);
});

test("a field of a later release is no error", async () => {
  const pod = podNamed("boot-13");
  expect(await measurePods([{ ...pod, spec: { ...pod.spec, later: true } }])).toMatchObject({ code: 0 });
});

test.each([
  [[], [], "this has no pod"],
  [[workload()], [], "this has no pod"],
  [exported("boots"), ["--workload", "wbe"], 'no container matches {"workload":"wbe"}'],
])("refuses input with nothing to read (%#)", async (items, flags, message) => {
  expect(await measurePods(items, ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("check warns of an app that connections hold, until the guess is accepted", () => {
  const behaviors = [{ listensAfter: "0s", requestTakes: "0s", onSigterm: { keepsConnections: "6s" } }];
  const evidence = expect.stringContaining("idle for 6s. It is killed after 30s");
  expect(check(workload(), { behaviors }).findings).toMatchObject([
    { id: "held-by-connections", level: "warning", evidence },
  ]);
  expect(check(workload(), { behaviors, accept: ["sigterm:web/app/connections"] }).findings).toEqual([]);
});

test.each([
  [{ onSigterm: "ignore" }, /^Add a handler for SIGTERM .*trap 'exit 0' TERM/],
  [{ stopSignal: "SIGQUIT", onSignal: { SIGQUIT: "ignore" } }, /^Add a handler for SIGQUIT .*trap 'exit 0' QUIT/],
])("check tells an app with %j to handle its signal", (behavior, advice) => {
  const { findings } = check(workload(), { behaviors: [behavior] });
  expect(findings.find(({ id }) => id === "sigterm-ignored").fix).toMatch(advice);
});
