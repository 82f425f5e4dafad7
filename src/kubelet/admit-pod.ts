import { findCondition } from "../objects/conditions";
import { clash, hostPortsOf, NO_FREE_PORTS } from "../objects/host-ports";
import { isCritical } from "../objects/pod";
import { NANOS_PER_UNIT, parseQuantity } from "../objects/quantity";
import { isTolerated, matchesNodeAffinity, NODE_MISMATCH } from "../objects/selector";
import type { ContainerPort, Node, Pod, PodSpec, Taint } from "../objects/types";
import { podRequests } from "../objects/usage";
import type { KubeletContext } from "./context";
import type { Pressure } from "./eviction/pressure";
import type { PodWorker } from "./pod-worker";
import { chooseVictims } from "./preemption";
import type { Rejection } from "./rejection";
import { checkSysctls } from "./sysctls";

/** Amounts are in billionths. */
interface Shortage {
  readonly resource: string;
  readonly requested: bigint;
  readonly used: bigint;
  readonly capacity: bigint;
}

const OS_LABEL = "kubernetes.io/os";
const MEMORY_PRESSURE: Taint = { key: "node.kubernetes.io/memory-pressure", effect: "NoSchedule" };
const CHECKED_FIRST = ["pods", "cpu", "memory"];

/** As the kubelet's messages give an amount: cpu in thousandths. */
export function inUnits(resource: string, nanos: bigint): bigint {
  return nanos / (resource === "cpu" ? NANOS_PER_UNIT / 1000n : NANOS_PER_UNIT);
}

/** What the node lacks for a pod, beside the others. */
export function shortagesFor(spec: PodSpec, others: readonly PodSpec[], node: Node | undefined): Shortage[] {
  const allocatable: Record<string, string | undefined> = { pods: "110", ...node?.status.allocatable };
  const requests = podRequests(spec);
  const usedOf = (resource: string): bigint =>
    resource === "pods"
      ? BigInt(others.length) * NANOS_PER_UNIT
      : others.reduce((sum, other) => sum + (podRequests(other).get(resource)?.nanos ?? 0n), 0n);

  const shortages: Shortage[] = [];
  for (const resource of new Set([...CHECKED_FIRST, ...Object.keys(allocatable)])) {
    const stated = allocatable[resource];
    const requested = resource === "pods" ? NANOS_PER_UNIT : requests.get(resource)?.nanos;
    if (stated === undefined || !requested) continue;
    const [used, capacity] = [usedOf(resource), parseQuantity(stated).nanos];
    if (requested + used > capacity) shortages.push({ resource, requested, used, capacity });
  }
  return shortages;
}

function outOf({ resource, requested, used, capacity }: Shortage): Rejection {
  const show = (nanos: bigint): bigint => inUnits(resource, nanos);
  const amounts = `requested: ${show(requested)}, used: ${show(used)}, capacity: ${show(capacity)}`;
  return { reason: `OutOf${resource}`, message: `Node didn't have enough resource: ${resource}, ${amounts}` };
}

/** The scheduler does not look at `spec.os`, and so sends a Windows pod to a Linux node. */
function checkOs({ metadata, spec }: Pod, node: Node): Rejection | undefined {
  const os = node.metadata.labels?.[OS_LABEL] ?? "linux";
  if ((metadata.labels?.[OS_LABEL] ?? os) !== os) {
    const message = `Failed to admit pod as the \`${OS_LABEL}\` label doesn't match node label`;
    return { reason: "PodOSSelectorNodeLabelDoesNotMatch", message };
  }
  if ((spec.os?.name ?? os) === os) return undefined;
  return { reason: "PodOSNotSupported", message: "Failed to admit pod as the OS field doesn't match node OS" };
}

/** The kubelet's own checks of a pod that comes to it, or that asks for other resources. */
export class Admission {
  constructor(
    private readonly kubelet: KubeletContext,
    private readonly pressure: Pressure,
    private readonly activeWorkers: () => PodWorker[],
  ) {}

  /** Returns why the pod is refused, or else the pods that have to be stopped for it. */
  check(pod: Pod): Rejection | PodWorker[] {
    const { client, config, rules } = this.kubelet;
    const { node } = client;
    const rejection = this.#checkPressure(pod) ?? checkSysctls(pod.spec, config, rules) ?? (node && checkOs(pod, node));
    // Only a pod that names its node itself can fail the rest.
    if (rejection || !node || findCondition(pod.status, "PodScheduled")) return rejection ?? [];

    const workers = this.#holdersOfRoom();
    const others = workers.map(({ sandbox }) => sandbox.allocated);
    const shortages = shortagesFor(pod.spec, others, node);
    if (shortages[0] && !isCritical(pod)) return outOf(shortages[0]);
    return this.#checkPredicates(pod, node, others) ?? this.#makeRoom(pod, workers, shortages);
  }

  checkResize(worker: PodWorker): Rejection | undefined {
    const { pod } = worker.sandbox;
    const others = this.#holdersOfRoom().flatMap((other) => (other === worker ? [] : other.sandbox.allocated));
    const [shortage] = shortagesFor(pod.spec, others, this.kubelet.client.node);
    return this.#checkPressure(pod) ?? (shortage && outOf(shortage));
  }

  /** A pod whose object has gone holds no room and no host port, even while it runs (HandlePodRemoves in kubelet.go). */
  #holdersOfRoom(): PodWorker[] {
    return this.activeWorkers().filter(({ isRemoved }) => !isRemoved);
  }

  /** Memory pressure keeps out only BestEffort pods. It is the node's taint that keeps the others from being scheduled. */
  #checkPressure(pod: Pod): Rejection | undefined {
    const [memory, disk] = [this.pressure.isOn("memory"), this.pressure.isOn("disk")];
    if ((!memory && !disk) || isCritical(pod)) return undefined;
    if (!disk && (pod.status.qosClass !== "BestEffort" || isTolerated(pod.spec, MEMORY_PRESSURE))) return undefined;
    const conditions = [memory && "MemoryPressure", disk && "DiskPressure"].filter(Boolean);
    return { reason: "Evicted", message: `The node had condition: [${conditions.join(" ")}]. ` };
  }

  #checkPredicates(pod: Pod, node: Node, others: readonly PodSpec[]): Rejection | undefined {
    const failed = (reason: string, why: string): Rejection => ({
      reason,
      message: `Predicate ${reason} failed${this.kubelet.rules.rejectionExplainsPredicate ? `: ${why}` : ""}`,
    });
    if (!matchesNodeAffinity(pod.spec, node)) return failed("NodeAffinity", NODE_MISMATCH);
    const isTaken = (port: ContainerPort): boolean =>
      others.some((spec) => hostPortsOf(spec).some((taken) => clash(port, taken)));
    return hostPortsOf(pod.spec).some(isTaken) ? failed("NodePorts", NO_FREE_PORTS) : undefined;
  }

  #makeRoom(pod: Pod, workers: readonly PodWorker[], shortages: readonly Shortage[]): Rejection | PodWorker[] {
    if (shortages.length === 0) return [];
    const shortfall = new Map(shortages.map((each) => [each.resource, each.requested + each.used - each.capacity]));
    const choice = chooseVictims(pod, workers, shortfall);
    if (Array.isArray(choice)) return choice;
    const unmet = [...choice].map(([resource, missing]) => `(res: ${resource}, q: ${inUnits(resource, missing)}), `);
    const error = `preemption: error finding a set of pods to preempt: no set of running pods found to reclaim resources: [${unmet.join("")}]`;
    const message = `Unexpected error while attempting to recover from admission failure: ${error}`;
    return { reason: "UnexpectedAdmissionError", message };
  }
}
