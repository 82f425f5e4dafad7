import { explain, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import {
  assumed,
  budget,
  conditionOf,
  container,
  deployment,
  eventsOf,
  pod,
  priorityClass,
  requesting,
} from "./manifests";

function cluster(nodes = 1, options = {}) {
  const sim = new Simulation({ nodes: Array(nodes).fill({ allocatable: { cpu: "4" } }), ...options });
  sim.behave({ onSigterm: "ignore" });
  sim.apply([1, 2, 10, 20].map((value) => priorityClass(`p${value}`, value)));
  return sim;
}

const sized = (cpu, priority, spec = {}) => ({
  ...requesting({ cpu: String(cpu) }),
  ...(priority && { priorityClassName: `p${priority}` }),
  ...spec,
});
const on = (node) => ({ nodeSelector: { "kubernetes.io/hostname": `node-${node}` } });
const play = (sim, ...steps) =>
  steps.forEach((manifests) => {
    sim.apply(manifests);
    sim.advance("3s");
  });
const victims = (sim) =>
  sim.list("pod").flatMap(({ metadata }) => (metadata.deletionTimestamp ? metadata.labels.app : []));
const nominationOf = (sim, name) => sim.get(`pod/${name}`).status.nominatedNodeName;
const whyPending = (sim, name) => conditionOf(sim, `pod/${name}`, "PodScheduled").message;

it("weighs a node anew for each replica that preempts", () => {
  const sim = cluster(2);
  play(sim, deployment("low", 4, sized(2, 1)), deployment("high", 4, sized(2, 10)));
  expect(victims(sim)).toEqual(["low", "low", "low", "low"]);
  const nominations = sim.list("pod").flatMap(({ status }) => status.nominatedNodeName ?? []);
  expect(nominations.sort()).toEqual(["node-1", "node-1", "node-2", "node-2"]);
});

describe("a victim", () => {
  it("is marked, gets its whole grace period, and then gives way", () => {
    const sim = cluster();
    play(sim, pod("low", sized(4)), pod("high", sized(1, 10)));
    expect(conditionOf(sim, "pod/low", "DisruptionTarget")).toMatchObject({
      reason: "PreemptionByScheduler",
      message: "default-scheduler: preempting to accommodate a higher priority pod",
    });
    expect(eventsOf(sim, "FailedScheduling")).toEqual(["0/1 nodes are available: 1 Insufficient cpu."]);
    expect(nominationOf(sim, "high")).toBe("node-1");
    sim.runUntil(() => sim.pod("high").node);
    expect(Math.floor(sim.now / 1000)).toBe(33);
    expect(nominationOf(sim, "high")).toBeUndefined();
    expect(assumed(sim, "scheduling")).toEqual([]);
  });

  it.each([
    ["1.22", /^Preempted by default\/high on node node-1$/],
    ["1.27", /^Preempted by a pod on node node-1$/],
    ["1.34", /^Preempted by pod [0-9a-f-]{36} on node node-1$/],
  ])("has the Event of %s", (kubernetesVersion, message) => {
    const sim = cluster(1, { kubernetesVersion });
    play(sim, pod("low", sized(4)), pod("high", sized(1, 10)));
    expect(eventsOf(sim, "Preempted")).toEqual([expect.stringMatching(message)]);
  });

  it.each([
    ["1.34", 1],
    ["1.35", 0],
  ])("that was terminating already gets, on %s, %i Events", (kubernetesVersion, events) => {
    const sim = cluster(1, { kubernetesVersion });
    play(sim, pod("low", sized(4)));
    sim.delete("pod/low");
    play(sim, pod("high", sized(1, 10)));
    expect([nominationOf(sim, "high"), eventsOf(sim, "Preempted").length]).toEqual(["node-1", events]);
  });

  it("is the lowest in priority, and among equals the youngest", () => {
    const sim = cluster();
    play(
      sim,
      pod("old", sized(1, 1)),
      pod("young", sized(1, 1)),
      pod("higher", sized(2, 2)),
      pod("high", sized(1, 10)),
    );
    expect(victims(sim)).toEqual(["young"]);
  });

  it("is not the lowest if that one's going would not help", () => {
    const sim = cluster();
    play(sim, [pod("small", sized(1)), pod("large", sized(3, 2))], pod("high", sized(3, 10)));
    expect(victims(sim)).toEqual(["large"]);
  });

  it("can be the holder of a host port, or a pod that the other must avoid", () => {
    const sim = cluster();
    const port = container({ ports: [{ containerPort: 80, hostPort: 80 }] });
    const term = { topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: { app: "noisy" } } };
    const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
    play(sim, [pod("port", port), pod("noisy"), pod("bystander")]);
    play(sim, pod("high", { ...port, affinity, priorityClassName: "p10" }));
    expect(victims(sim)).toEqual(["noisy", "port"]);
  });

  it("with no grace gives way in the same instant, and its replacement waits", () => {
    const sim = cluster();
    play(sim, deployment("low", 1, sized(4, 0, { terminationGracePeriodSeconds: 0 })));
    sim.apply(pod("high", sized(1, 10)));
    sim.advance(0);
    expect(sim.list("pod").map(({ spec }) => spec.nodeName)).toEqual(["node-1", undefined]);
  });
});

describe("the node", () => {
  it.each([
    [
      "the lowest highest victim",
      [[4, 2]],
      [
        [2, 1],
        [2, 1],
      ],
    ],
    [
      "the lowest sum of priorities",
      [
        [2, 2],
        [2, 2],
      ],
      [
        [2, 2],
        [2, 1],
      ],
    ],
    [
      "the fewest victims",
      [
        [2, 0],
        [2, 0],
      ],
      [[4, 0]],
    ],
    ["the youngest victim", [[4, 1]], [[4, 1]]],
  ])("is the one with %s", (_, first, second) => {
    const sim = cluster(2);
    const podsOn = (node, sizes) =>
      sizes.map(([cpu, priority], i) => pod(`n${node}-${i}`, sized(cpu, priority, on(node))));
    play(sim, podsOn(1, first), podsOn(2, second), pod("high", sized(4, 10)));
    expect(nominationOf(sim, "high")).toBe("node-2");
  });
});

describe("a budget", () => {
  it("turns preemption to a pod of higher priority, on its node or another", () => {
    for (const [nodes, cpu] of [
      [1, 2],
      [2, 4],
    ]) {
      const sim = cluster(nodes);
      play(sim, [pod("guarded", sized(cpu)), pod("mid", sized(cpu, 2)), budget("guarded", { minAvailable: 1 })]);
      play(sim, pod("high", sized(2, 10)));
      expect(victims(sim)).toEqual(["mid"]);
    }
  });

  it("is broken if there is no other way, and the explanation says so", () => {
    const sim = cluster();
    play(sim, [pod("guarded", sized(4)), budget("guarded", { minAvailable: 1 })], pod("high", sized(2, 10)));
    expect(explain(sim.pod("guarded"))).toContain(
      "At 3s: The scheduler preempted it to make room on node-1 for pod high, whose priority is 10 while its own is 0. " +
        "That violates the PodDisruptionBudget guarded, which the scheduler respects only if it can.",
    );
    expect(explain(sim.pod("high"))).toContain("nominated it to node-1, and preempted pod guarded.");
  });
});

describe("nothing is preempted", () => {
  it.each([
    ["by an equal", sized(2, 2), "0/1 nodes are available: 1 Insufficient cpu."],
    ["by the lowest", sized(2), "0/1 nodes are available: 1 No preemption victims found for incoming pod."],
    [
      "for more than the node has",
      sized(5, 10),
      "0/1 nodes are available: 1 Preemption is not helpful for scheduling.",
    ],
    ["under the policy Never", sized(1, 30), "not eligible due to preemptionPolicy=Never."],
  ])("%s", (_, spec, why) => {
    const sim = cluster();
    sim.apply(priorityClass("p30", 30, { preemptionPolicy: "Never" }));
    play(sim, [pod("low", sized(1)), pod("mid", sized(3, 2))], pod("new", spec));
    expect([victims(sim), whyPending(sim, "new").split("preemption: ")[1]]).toEqual([[], why]);
  });
});

describe("a nominated pod", () => {
  it("holds its room against a lower priority, which gets what is left over", () => {
    const sim = cluster();
    play(sim, pod("low", sized(2)), pod("high", sized(3, 10)), pod("small", sized(1)));
    expect(sim.pod("small").node).toBeUndefined();
    sim.advance("30s");
    expect([sim.pod("high").node, sim.pod("small").node]).toEqual(["node-1", "node-1"]);
  });

  it("frees its room when it is deleted", () => {
    const sim = cluster();
    play(sim, pod("low", sized(2)), pod("high", sized(3, 10)), pod("small", sized(1)));
    sim.delete("pod/high");
    sim.advance(0);
    expect(sim.pod("small").node).toBe("node-1");
  });

  it("preempts no more while its victim terminates", () => {
    const sim = cluster(2);
    play(sim, [pod("a", sized(4)), pod("b", sized(4))], pod("high", sized(4, 10)));
    sim.patch("node/node-1", { metadata: { labels: { poke: "yes" } } });
    sim.advance("1s");
    expect(victims(sim)).toHaveLength(1);
    expect(whyPending(sim, "high")).toContain("not eligible due to a terminating pod on the nominated node.");
  });

  it("preempts again if its node is cordoned", () => {
    const sim = cluster(2);
    play(sim, [pod("a", sized(4)), pod("b", sized(4))], pod("high", sized(4, 10)));
    sim.patch("node/node-1", { spec: { unschedulable: true } });
    sim.advance("1s");
    expect([victims(sim), nominationOf(sim, "high")]).toEqual([["a", "b"], "node-2"]);
  });

  it("loses its nomination to a higher priority", () => {
    const sim = cluster();
    play(sim, pod("low", sized(4)), pod("high", sized(4, 10)), pod("higher", sized(4, 20)));
    expect([nominationOf(sim, "high"), nominationOf(sim, "higher")]).toEqual([undefined, "node-1"]);
    sim.advance("30s");
    expect([sim.pod("high").node, sim.pod("higher").node]).toEqual([undefined, "node-1"]);
  });

  it("takes another node that comes free first, though its victim still dies", () => {
    const sim = cluster(2);
    play(sim, [pod("low", sized(4, 0, on(1))), pod("peer", sized(4, 10, on(2)))], pod("high", sized(4, 10)));
    sim.delete("pod/peer", { gracePeriodSeconds: 1 });
    sim.advance("5s");
    expect([sim.pod("high").node, victims(sim)]).toEqual(["node-2", ["low"]]);
  });

  it("is one of several replicas, each with its own victim", () => {
    const sim = cluster(3);
    play(sim, deployment("low", 3, sized(4)), deployment("high", 2, sized(4, 10)));
    expect(victims(sim)).toEqual(["low", "low"]);
    sim.advance("35s");
    const ready = (name) => sim.get(`deployment/${name}`).status.readyReplicas;
    expect([ready("low"), ready("high"), eventsOf(sim, "Preempted").length]).toEqual([1, 2, 2]);
  });
});
