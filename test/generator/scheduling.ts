import fc from "fast-check";
import { between, flag, sometimes, type Plain } from "./choices";
import { pod, stopping, withApp, workload, type Sketch } from "./parts";

export const HOSTNAME = "kubernetes.io/hostname";
export const ZONE = "topology.kubernetes.io/zone";

export const priorityClass = (name: string, value: number, preemptionPolicy?: string): Plain => ({
  apiVersion: "scheduling.k8s.io/v1",
  kind: "PriorityClass",
  metadata: { name },
  value,
  preemptionPolicy,
});

export const requiredTerm = (app: string, topologyKey = HOSTNAME): Plain => ({
  requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector: { matchLabels: { app } }, topologyKey }],
});

export const needing = (cpu: string): Plain => withApp({ resources: { requests: { cpu } } });

const preemptionPolicy = sometimes(15, fc.constant("Never"));

/** A pod of high priority comes to a full node. */
export const preemption: fc.Arbitrary<Sketch> = fc
  .record({
    at: between(4, 9),
    cpu: fc.constantFrom("500m", "500m", "900m"),
    preemptionPolicy,
    isReplicated: flag(40),
    hasBudget: flag(35),
    leavesAt: sometimes(35, between(20, 24)),
    stopping,
  })
  .map(({ at, cpu, preemptionPolicy, isReplicated, hasBudget, leavesAt, stopping }) => {
    const low = { ...stopping.spec, ...needing("400m") };
    const spec = { minAvailable: 1, selector: { matchLabels: { app: "low" } } };
    return {
      nodes: [{ name: "node-1", allocatable: { cpu: "1" } }],
      manifests: [
        priorityClass("mid", 10),
        priorityClass("high", 1000, preemptionPolicy),
        hasBudget && { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "low" }, spec },
        isReplicated ? workload("Deployment", "low", { replicas: 1 }, low) : pod("low", low),
      ],
      behaviors: [{ match: { container: "app" }, ...stopping.behavior }],
      steps: [
        // Admission takes a moment to learn of a class.
        [1, { apply: [pod("mid", { priorityClassName: "mid", ...low })] }],
        [at, { apply: [pod("high", { priorityClassName: "high", ...stopping.spec, ...needing(cpu) })] }],
        !!leavesAt && [leavesAt, { delete: "pod/high" }],
      ],
      until: 40,
    };
  });

/** A pod that will not share a node with another, which it may outrank. */
export const rivals: fc.Arbitrary<Sketch> = fc
  .record({ at: between(4, 9), outranks: flag(70), preemptionPolicy, leavesAt: between(12, 18), stopping })
  .map(({ at, outranks, preemptionPolicy, leavesAt, stopping }) => {
    const affinity = { podAntiAffinity: requiredTerm("old") };
    const preempts = outranks && !preemptionPolicy;
    return {
      manifests: [
        outranks && priorityClass("high", 1000, preemptionPolicy),
        pod("old", { ...stopping.spec, ...withApp() }),
      ],
      behaviors: [stopping.behavior],
      steps: [
        [at, { apply: [pod("new", { priorityClassName: outranks && "high", affinity, ...withApp() })] }],
        !preempts && [leavesAt, { delete: "pod/old" }],
      ],
      until: 36,
    };
  });

/** Replicas that must be beside a pod, which comes late or goes early. */
export const companions: fc.Arbitrary<Sketch> = fc
  .record({ replicas: between(1, 2), comesAt: between(3, 12), leavesAt: sometimes(60, between(16, 20)), stopping })
  .map(({ replicas, comesAt, leavesAt, stopping }) => {
    const affinity = { podAffinity: requiredTerm("cache") };
    return {
      manifests: [workload("Deployment", "web", { replicas }, { affinity, ...stopping.spec, ...withApp() })],
      behaviors: [stopping.behavior],
      steps: [
        [comesAt, { apply: [pod("cache", { ...stopping.spec, ...withApp() })] }],
        !!leavesAt && [leavesAt, { delete: "pod/cache" }],
        [24, { rolloutRestart: "deployment/web" }],
      ],
      until: 40,
    };
  });

export const spreadOver = (topologyKeys: string[]): fc.Arbitrary<Plain> =>
  fc
    .record({
      maxSkew: between(1, 2),
      topologyKey: fc.constantFrom(...topologyKeys),
      whenUnsatisfiable: fc.constantFrom("DoNotSchedule", "DoNotSchedule", "DoNotSchedule", "ScheduleAnyway"),
      minDomains: sometimes(75, between(2, 3)),
      matchLabelKeys: sometimes(50, fc.constant(["pod-template-hash"])),
    })
    .map((fields) => ({
      ...fields,
      minDomains: fields.whenUnsatisfiable === "DoNotSchedule" ? fields.minDomains : undefined,
      labelSelector: { matchLabels: { app: "web" } },
    }));

/** A rollout under a spread constraint that one node, in no zone, may not satisfy. */
export const spread: fc.Arbitrary<Sketch> = fc
  .record({
    constraint: spreadOver([HOSTNAME, HOSTNAME, HOSTNAME, ZONE]),
    replicas: between(1, 3),
    at: between(6, 12),
    stopping,
  })
  .map(({ constraint, replicas, at, stopping }) => {
    const spec = { topologySpreadConstraints: [constraint], ...stopping.spec, ...withApp() };
    return {
      manifests: [workload("Deployment", "web", { replicas, progressDeadlineSeconds: 15 }, spec)],
      behaviors: [stopping.behavior],
      steps: [[at, { rolloutRestart: "deployment/web" }]],
      until: 36,
    };
  });
