import { explain, InputError, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { container, idsOf, pod, recordsOf, started, thrownBy } from "../fixtures";

const limited = (memory) => ({ resources: { limits: { memory } } });
const line = (...points) => points.map(([at, uses]) => ({ at, uses }));
const oomKills = (sim) => recordsOf(sim, "container.exited", { endedBy: "oom" });
const ageAt = (sim, { at, container }) =>
  at - recordsOf(sim, "container.started", { container }).findLast((start) => start.at <= at).at;

describe("a container's limit", () => {
  it("is passed at the moment that the line crosses it, in each run", () => {
    const memory = line(["0s", "8Mi"], ["20s", "88Mi"]);
    const { sim, web } = started(pod(limited("64Mi")), { behavior: { memory }, after: "35s" });
    expect(oomKills(sim).map((exit) => ageAt(sim, exit))).toEqual([14_001, 14_001]);
    expect(oomKills(sim)[0]).toMatchObject({ exitCode: 137, reason: "OOMKilled" });
    expect(explain(web)).toContain("because it reached its memory limit of 64Mi");
  });

  it.for([
    ["exactly at it", "64Mi", 0],
    ["a byte over it", 64 * 2 ** 20 + 1, 1],
    ["a line that stays flat after its last point", line(["0s", "1Mi"], ["1s", "63Mi"]), 0],
    ["a line that is flat before its first point", line(["1h", "65Mi"], ["2h", "1Mi"]), 1],
    ["a spike", line(["1s", "1Mi"], ["1001ms", "1Gi"], ["1002ms", "1Mi"]), 1],
  ])("with %s", ([, memory, kills]) => {
    const { sim } = started(pod(limited("64Mi"), { restartPolicy: "Never" }), { behavior: { memory }, after: "1d" });
    expect(oomKills(sim)).toHaveLength(kills);
  });

  it("holds with no kubelet to watch it", () => {
    const { sim } = started(pod(limited("64Mi")), { behavior: { memory: line(["10s", "1Mi"], ["10100ms", "1Gi"]) } });
    sim.restartKubelet("node-1");
    sim.advance("1s");
    expect(oomKills(sim)).toHaveLength(1);
  });

  it("can differ from run to run", () => {
    const behavior = { memory: "10Mi", runs: [{ memory: "1Gi" }] };
    const { sim, web } = started(pod(limited("64Mi")), { behavior, after: "10m" });
    expect([oomKills(sim).length, web.ready]).toEqual([1, true]);
  });
});

it("a pod's limit takes the container with the highest score, which need not be the one that grows", () => {
  const spec = { containers: [container("app"), container("worker")], ...limited("100Mi"), restartPolicy: "Never" };
  const behavior = [
    { match: { container: "app" }, memory: "70Mi" },
    { match: { container: "worker" }, memory: line(["0s", "0"], ["10s", "50Mi"]) },
  ];
  const { sim } = started(pod({}, spec), { behavior, after: "1m" });
  expect(oomKills(sim)).toMatchObject([{ container: "app", because: expect.stringContaining("its pod reached") }]);
});

it("a node that fills between two looks of its kubelet loses the container with the least protection", () => {
  const sim = new Simulation({ nodes: [{ allocatable: { memory: "1000Mi" } }] });
  sim.behave({ match: { pod: "idle" }, memory: "200Mi" });
  sim.behave({ match: { pod: "burst" }, memory: line(["30s", "100Mi"], ["30010ms", "950Mi"], ["30020ms", "100Mi"]) });
  sim.apply([pod({}, {}, "idle"), pod({ resources: { requests: { memory: "1000Mi" } } }, {}, "burst")]);
  sim.advance("1m");
  expect(oomKills(sim)).toMatchObject([{ pod: "idle", because: expect.stringContaining("filled its 1100Mi") }]);
});

describe("doubts", () => {
  it("notes a use that nothing bounds", () => {
    const { sim } = started(pod(), { behavior: { memory: "1Gi", disk: "1Gi", listensAfter: 0 } });
    expect(idsOf(sim)).toEqual(["usage:web/app/memory", "usage:web/app/disk"]);
  });

  it.for([
    [{ sizeLimit: "1Gi" }, { disk: "5Gi" }, ["volume:web/app/scratch"]],
    [{ medium: "Memory" }, { memory: "1Mi" }, ["volume:web/app/scratch"]],
    [{ medium: "Memory" }, { disk: "1Mi" }, ["volume:web/app/scratch"]],
    [{ sizeLimit: "1Gi" }, { memory: "1Mi" }, []],
    [{ sizeLimit: "1Gi", medium: "Memory" }, {}, []],
    [{}, { disk: "5Gi" }, []],
  ])("notes an emptyDir with %j, of a process that declares %j, as %j", ([emptyDir, use, ids]) => {
    const manifest = pod(
      { volumeMounts: [{ name: "scratch", mountPath: "/tmp" }] },
      { volumes: [{ name: "scratch", emptyDir }] },
    );
    const { sim } = started(manifest, { behavior: { ...use, listensAfter: 0 } });
    expect(idsOf(sim).filter((id) => id.startsWith("volume:"))).toEqual(ids);
  });

  it("notes a neighbour that declares none, on a node with a bound", () => {
    const sim = new Simulation({ nodes: [{ allocatable: { memory: "1Gi" } }] });
    sim.behave({ listensAfter: 0 }, { match: { pod: "web" }, memory: "1Mi" });
    sim.apply([pod({}, {}, "before"), pod()]);
    sim.advance("10s");
    sim.apply(pod({}, {}, "after"));
    sim.advance("10s");
    expect(idsOf(sim)).toEqual(["usage:before/app/memory", "usage:after/app/memory"]);
  });
});

it.for([
  ["128m", 'behavior.memory: must be an amount of bytes, such as "256Mi"'],
  ["1GB", 'behavior.memory: must be an amount of bytes, such as "256Mi"'],
  [-1, 'behavior.memory: must be an amount of bytes, such as "256Mi"'],
  [[], "behavior.memory: must have at least one point"],
  [line(["2s", "1Mi"], ["1s", "1Mi"]), "behavior.memory: must be in order, each `at` later than the one before"],
  [line(["2s", "lots"]), 'behavior.memory[0].uses: must be an amount of bytes, such as "256Mi"'],
  [[{ at: "1s", use: "1Mi" }], "behavior.memory[0].use: unknown field"],
])("refuses %j", ([memory, message]) => {
  const error = thrownBy(() => new Simulation().behave({ memory }));
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});
