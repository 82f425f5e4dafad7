import { InputError, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { container, exec, idsOf, messagesOf, pod, recordsOf, started, thrownBy, timesOf } from "../fixtures";

const requesting = (memory) => ({ resources: { requests: { memory } } });
const jumpTo = (uses) => [
  { at: "30s", uses: "1Mi" },
  { at: "31s", uses },
];
const evicted = (sim) => recordsOf(sim, "pod.stopping", { reason: "Evicted" });
const taintsOf = (sim) => (sim.get("node/node-1").spec.taints ?? []).map(({ key }) => key);
const highPriority = {
  apiVersion: "scheduling.k8s.io/v1",
  kind: "PriorityClass",
  metadata: { name: "high" },
  value: 9,
};

/** A node with 1000Mi to allocate, and 500Mi more before the kernel steps in. */
function nodeWith(uses, pods, { kubelet, ...options } = {}) {
  const sim = new Simulation({
    nodes: [{ allocatable: { memory: "1000Mi", "ephemeral-storage": "900Mi" } }],
    kubelet: { evictionHard: { "memory.available": "500Mi" }, ...kubelet },
    ...options,
  });
  sim.behave({ onSigterm: "ignore", listensAfter: 0 });
  for (const [name, memory] of Object.entries(uses)) sim.behave({ match: { pod: name }, memory });
  sim.apply([highPriority, ...pods]);
  return sim;
}

describe("the order of victims", () => {
  it("is by how far a pod is above its request, and not by its size", () => {
    const pods = [pod(requesting("800Mi"), {}, "large"), pod(requesting("50Mi"), {}, "greedy")];
    const sim = nodeWith({ large: "850Mi", greedy: jumpTo("300Mi") }, pods);
    sim.advance("2m");
    expect(evicted(sim).map(({ pod }) => pod)).toEqual(["greedy"]);
    expect(sim.pod("greedy").object.status).toMatchObject({
      phase: "Failed",
      reason: "Evicted",
      message:
        "The node was low on resource: memory. Threshold quantity: 500Mi, available: 350Mi. Container app was using 300Mi, request is 50Mi, has larger consumption of memory. ",
    });
  });

  it("has priority before that, one pod at a time, until there is room", () => {
    const pods = [pod({}, { priorityClassName: "high" }, "greedy"), pod({}, {}, "small"), pod({}, {}, "smaller")];
    const sim = nodeWith({ greedy: jumpTo("1100Mi"), small: "20Mi", smaller: "10Mi" }, pods);
    sim.advance("2m");
    expect(evicted(sim).map(({ pod }) => pod)).toEqual(["small", "smaller", "greedy"]);
    expect(evicted(sim)[0].because).toContain("pod greedy used 1100Mi against no request, but has a higher priority");
  });

  it("spares a pod within its request, whatever its priority", () => {
    const pods = [pod({}, { priorityClassName: "high" }, "greedy"), pod(requesting("100Mi"), {}, "modest")];
    const sim = nodeWith({ greedy: jumpTo("1100Mi"), modest: "100Mi" }, pods);
    sim.advance("2m");
    expect(evicted(sim).map(({ pod }) => pod)).toEqual(["greedy"]);
  });

  it("never has a critical pod in it", () => {
    const critical = pod({}, { priorityClassName: "system-cluster-critical" }, "greedy");
    const sim = nodeWith({ greedy: jumpTo("1100Mi"), web: "1Mi" }, [critical, pod(requesting("100Mi"))]);
    sim.advance("2m");
    expect(evicted(sim).map(({ pod }) => pod)).toEqual(["web"]);
  });

  it("rests on a guess about each container that declares no memory", () => {
    const sim = nodeWith({ greedy: jumpTo("1100Mi") }, [pod({}, {}, "greedy"), pod()]);
    sim.advance("2m");
    expect(idsOf(sim).filter((id) => id.startsWith("memory"))).toEqual(["memory:web/app/memory"]);
  });
});

describe("an evicted pod", () => {
  const hooked = pod({ lifecycle: { preStop: exec() } }, { terminationGracePeriodSeconds: 60 });
  const sinceEviction = (sim, type) => Math.round(timesOf(sim, type)[0] - evicted(sim)[0].at / 1000);

  function evict(options) {
    const sim = nodeWith({ web: jumpTo("1100Mi") }, [hooked], options);
    sim.behave({ hooks: { preStop: { takes: "20s" } } });
    sim.advance("10m");
    return sim;
  }

  it("has 1 s for its hook, and 2 s after its signal", () => {
    const sim = evict();
    expect([sinceEviction(sim, "container.signaled"), sinceEviction(sim, "container.exited")]).toEqual([1, 3]);
  });

  it("has its whole grace period on the releases that took 0 for no override", () => {
    const sim = evict({ kubernetesVersion: "1.29" });
    expect([sinceEviction(sim, "container.signaled"), sinceEviction(sim, "container.exited")]).toEqual([20, 60]);
    expect(messagesOf(sim.pod("web"), "ExceededGracePeriod")).toHaveLength(1);
  });

  it("is Succeeded, with no reason, if it exits 0", () => {
    const sim = nodeWith({ web: jumpTo("1100Mi") }, [pod()]);
    sim.behave({ onSigterm: { exitAfter: 0 } });
    sim.advance("2m");
    const { phase, reason, conditions } = sim.pod("web").object.status;
    expect([phase, reason]).toEqual(["Succeeded", undefined]);
    expect(conditions).toContainEqual(expect.objectContaining({ reason: "TerminationByKubelet" }));
  });

  it("is not saved by a budget", () => {
    const spec = { minAvailable: 1, selector: { matchLabels: { app: "web" } } };
    const budget = { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "web" }, spec };
    const sim = nodeWith({ web: jumpTo("1100Mi") }, [budget, pod()]);
    sim.advance("2m");
    expect(sim.pod("web").object.status.reason).toBe("Evicted");
  });
});

describe("a soft threshold", () => {
  const kubelet = {
    evictionSoft: { "memory.available": "700Mi" },
    evictionSoftGracePeriod: { "memory.available": "1m30s" },
    evictionMaxPodGracePeriod: 20,
  };

  it("taints the node at once, and evicts after its grace period", () => {
    const sim = nodeWith({ web: jumpTo("900Mi") }, [pod()], { kubelet });
    sim.advance("1m");
    expect([taintsOf(sim), evicted(sim)]).toEqual([["node.kubernetes.io/memory-pressure"], []]);
    sim.advance("2m");
    expect(evicted(sim)).toMatchObject([{ gracePeriodSeconds: 20 }]);
    expect(evicted(sim)[0].at).toSatisfy((at) => at > 121_000 && at < 132_000);
  });

  it("evicts nothing if the use falls in time", () => {
    const spike = [...jumpTo("900Mi"), { at: "100s", uses: "900Mi" }, { at: "101s", uses: "1Mi" }];
    const sim = nodeWith({ web: spike }, [pod()], { kubelet });
    sim.advance("1h");
    expect([taintsOf(sim), evicted(sim)]).toEqual([[], []]);
  });

  it.for([
    ["1.31", 20],
    ["1.32", 5],
  ])("on %s gives a pod whose own grace is 5 s %i s", ([kubernetesVersion, gracePeriodSeconds]) => {
    const brief = pod({}, { terminationGracePeriodSeconds: 5 });
    const sim = nodeWith({ web: jumpTo("900Mi") }, [brief], { kubelet, kubernetesVersion });
    sim.advance("5m");
    expect(evicted(sim)).toMatchObject([{ gracePeriodSeconds }]);
  });
});

it("goes on until the minimum is reclaimed", () => {
  const uses = { first: jumpTo("420Mi"), second: "400Mi", third: "300Mi" };
  const pods = Object.keys(uses).map((name) => pod({}, {}, name));
  const sim = nodeWith(uses, pods, { kubelet: { evictionMinimumReclaim: { "memory.available": "400Mi" } } });
  sim.advance("2m");
  expect(evicted(sim).map(({ pod }) => pod)).toEqual(["first", "second"]);
});

describe("a node under memory pressure", () => {
  function pressed(kubelet) {
    const sim = nodeWith({ web: jumpTo("1100Mi") }, [pod()], { kubelet });
    sim.runUntil(() => taintsOf(sim).length > 0);
    return sim;
  }

  it.for([
    [{}, 300],
    [{ evictionPressureTransitionPeriod: "1m" }, 60],
  ])("keeps its taint for the transition period, with %j", ([kubelet, seconds]) => {
    const sim = pressed(kubelet);
    sim.runUntil(() => taintsOf(sim).length === 0);
    const lasted = (sim.now - evicted(sim)[0].at) / 1000;
    expect(lasted).toSatisfy((each) => each >= seconds && each < seconds + 21);
    const reasons = sim
      .list("event")
      .flatMap(({ involvedObject, reason }) => (involvedObject.kind === "Node" ? reason : []));
    expect(reasons).toEqual(["EvictionThresholdMet", "NodeHasInsufficientMemory", "NodeHasSufficientMemory"]);
  });

  it("is given no pod by the scheduler, and itself refuses only BestEffort pods", () => {
    const sim = pressed();
    const pinned = { nodeName: "node-1" };
    const tolerations = [{ key: "node.kubernetes.io/memory-pressure", operator: "Exists" }];
    const pods = [
      pod(requesting("1Mi"), {}, "scheduled"),
      pod({}, pinned, "best-effort"),
      pod({}, { ...pinned, tolerations }, "tolerant"),
      pod(requesting("1Mi"), pinned, "burstable"),
    ];
    sim.apply(pods);
    sim.advance("10s");
    expect(pods.map(({ metadata }) => sim.pod(metadata.name).status)).toEqual([
      "Pending",
      "Evicted",
      "Running",
      "Running",
    ]);
    expect(sim.pod("best-effort").object.status.message).toBe(
      "Pod was rejected: The node had condition: [MemoryPressure]. ",
    );
  });

  it("forgets it when its kubelet restarts", () => {
    const sim = pressed();
    sim.advance("10s");
    sim.restartKubelet("node-1");
    sim.advance("5s");
    expect(taintsOf(sim)).toEqual([]);
  });
});

describe("disk", () => {
  const limited = (limit) => ({ resources: { limits: { "ephemeral-storage": limit } } });
  const behavior = [{ onSigterm: "ignore" }, { match: { container: "app" }, disk: jumpTo("30Mi") }];

  it.for([
    [
      "the pod's total",
      [container("app", limited("20Mi"))],
      "Pod ephemeral local storage usage exceeds the total limit of containers 20Mi. ",
    ],
    [
      "a total to which it adds nothing",
      [container("app"), container("log", limited("20Mi"))],
      "Pod ephemeral local storage usage exceeds the total limit of containers 20Mi. ",
    ],
    [
      "its own limit",
      [container("app", limited("20Mi")), container("log", limited("20Mi"))],
      'Container app exceeded its local ephemeral storage limit "20Mi". ',
    ],
  ])("evicts a pod whose container passes %s, within two periods", ([, containers, message]) => {
    const { sim, web } = started(pod({}, { containers }), { behavior, after: "2m" });
    expect(web.object.status).toMatchObject({ phase: "Failed", reason: "Evicted", message });
    expect(web.object.status.conditions.map(({ type }) => type)).not.toContain("DisruptionTarget");
    expect(evicted(sim)[0].at).toSatisfy((at) => at > 31_000 && at < 52_000);
    expect(taintsOf(sim)).toEqual([]);
  });

  it("leaves a pod that is just at its limit", () => {
    expect(started(pod(limited("30Mi")), { behavior, after: "1d" }).web.ready).toBe(true);
  });

  it.for([
    ["849Mi", false],
    ["851Mi", true],
  ])(
    "by default presses a node by the threshold for images, before what is allocatable is used: %s",
    ([disk, isPressed]) => {
      const nodes = [{ allocatable: { "ephemeral-storage": "900Mi" } }];
      const { sim } = started(pod(), { behavior: { disk }, nodes, after: "1m" });
      expect(taintsOf(sim)).toEqual(isPressed ? ["node.kubernetes.io/disk-pressure"] : []);
      sim.apply(pod(requesting("1Mi"), { nodeName: "node-1" }, "late"));
      sim.advance("5s");
      expect(sim.pod("late").status).toBe(isPressed ? "Evicted" : "Running");
    },
  );

  it.for([
    [{}, 0],
    [{ mergeDefaultEvictionSettings: true }, 1],
  ])("has no default threshold once evictionHard is set, unless they are merged: %j", ([kubelet, evictions]) => {
    const sim = nodeWith({}, [pod()], { kubelet });
    sim.behave({ disk: "890Mi" });
    sim.advance("2m");
    expect(evicted(sim)).toHaveLength(evictions);
  });
});

it.for([
  [{ evictionHard: { "memory.availble": "1Gi" } }, 'Did you mean "memory.available"?'],
  [{ evictionHard: { "memory.available": "1 GB" } }, "must be a quantity or a percentage"],
  [{ evictionHard: { "memory.available": "120%" } }, "must be a quantity or a percentage"],
  [{ evictionSoft: { "memory.available": "1Gi" } }, "needs an entry for the soft threshold memory.available"],
])("refuses what a kubelet would not start with: %j", ([kubelet, message]) => {
  const error = thrownBy(() => new Simulation({ kubelet }));
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

it("takes the settings that kubeadm and managed clusters write, with no guess", () => {
  const evictionHard = { "memory.available": "100Mi", "nodefs.inodesFree": "5%", "imagefs.available": "0%" };
  const sim = new Simulation({ kubelet: { evictionHard, evictionSoft: null, evictionPressureTransitionPeriod: "0s" } });
  expect(idsOf(sim)).toEqual([]);
});

it("loses the exit code of an evicted pod's container that stops before the others", () => {
  const sim = new Simulation();
  sim.behave({ match: { container: "app" }, disk: "84Mi", onSigterm: "ignore" });
  sim.behave({ match: { container: "worker" }, onSigterm: { exitAfter: 0, code: 0 } });
  const manifest = pod({ resources: { limits: { "ephemeral-storage": "48Mi" } } });
  manifest.spec.containers.push({ name: "worker", image: "worker:1" });
  sim.apply(manifest);
  sim.advance("2m");
  expect(sim.pod("web").object.status).toMatchObject({
    phase: "Failed",
    containerStatuses: [
      { restartCount: 0, state: { terminated: { exitCode: 137, reason: "Error" } } },
      { restartCount: 1, state: { terminated: { exitCode: 137, reason: "ContainerStatusUnknown" } } },
    ],
  });
});
