import { findCondition, transitionTime } from "../../objects/conditions";
import type { Condition, Container, Pod } from "../../objects/types";
import type { PodContext } from "../context";
import { withAllocation } from "./allocation";

export const RESIZE_PENDING = "PodResizePending";
export const RESIZE_IN_PROGRESS = "PodResizeInProgress";

/** Go leaves out what is empty, and sorts a map's keys. */
function summarize({ name, resources: { limits, requests } }: Container): object {
  const sorted = (list: typeof limits): object | undefined =>
    list && Object.fromEntries(Object.entries(list).sort(([a], [b]) => (a < b ? -1 : 1)));
  return { name, resources: { limits: sorted(limits), requests: sorted(requests) } };
}

/** How far a pod's resize has come, as its conditions and Events tell it. */
export class ResizeConditions {
  pending: Condition | undefined;
  inProgress: Condition | undefined;

  /** A restarted kubelet takes them up from the pod's status. */
  constructor(private readonly context: PodContext) {
    const { status } = context.sandbox.pod;
    this.pending = findCondition(status, RESIZE_PENDING);
    this.inProgress = findCondition(status, RESIZE_IN_PROGRESS);
  }

  get all(): Condition[] {
    return [this.pending, this.inProgress].filter((condition) => condition !== undefined);
  }

  /** Returns whether that is news. */
  refuse(reason: "Deferred" | "Infeasible", message: string): boolean {
    const before = this.pending;
    const next = this.#condition(RESIZE_PENDING, before, reason, message);
    const isSameCase = before?.reason === reason && before.observedGeneration === next.observedGeneration;
    if (isSameCase && before.message === message) return false;
    this.pending = next;
    if (!isSameCase) this.#reportStep("Warning", `Resize${reason}`, reason, this.context.sandbox.pod, message);
    return true;
  }

  start(): void {
    this.pending = undefined;
    this.inProgress = this.#condition(RESIZE_IN_PROGRESS, undefined);
    this.#reportStep("Normal", "ResizeStarted", "started", this.context.sandbox.pod);
  }

  fail(message: string): void {
    const before = this.inProgress;
    if (before?.message === message) return;
    const next = this.#condition(RESIZE_IN_PROGRESS, before, "Error", message);
    this.inProgress = { ...next, observedGeneration: before?.observedGeneration ?? next.observedGeneration };
    this.#reportStep("Warning", "ResizeError", "error", this.#allocatedPod, message);
  }

  complete(): void {
    if (!this.inProgress) return;
    if (this.context.kubelet.rules.resizeReportsCompletion)
      this.#report("Normal", "ResizeCompleted", "completed", this.#allocatedPod);
    this.inProgress = undefined;
  }

  get #allocatedPod(): Pod {
    const { pod, allocated } = this.context.sandbox;
    const generation = this.inProgress?.observedGeneration ?? pod.metadata.generation;
    return { ...withAllocation(pod, allocated), metadata: { ...pod.metadata, generation } };
  }

  #condition(type: string, before: Condition | undefined, reason?: string, message?: string): Condition {
    const { kubelet, sandbox } = this.context;
    const observedGeneration = kubelet.rules.statusHasObservedGeneration ? sandbox.pod.metadata.generation : undefined;
    const lastTransitionTime = transitionTime(before, "True", kubelet.clock.wallTime);
    const lastProbeTime = transitionTime(undefined, "True", kubelet.clock.wallTime);
    return { type, observedGeneration, status: "True", lastProbeTime, lastTransitionTime, reason, message };
  }

  #reportStep(type: "Normal" | "Warning", reason: string, step: string, pod: Pod, error?: string): void {
    if (this.context.kubelet.rules.resizeReportsEachStep) this.#report(type, reason, step, pod, error);
  }

  #report(type: "Normal" | "Warning", reason: string, step: string, pod: Pod, error?: string): void {
    const { client, rules } = this.context.kubelet;
    const summary = {
      initContainers: pod.spec.initContainers?.map(summarize),
      containers: pod.spec.containers.map(summarize),
      generation: rules.resizeReportsEachStep ? pod.metadata.generation : undefined,
      error,
    };
    client.recordEvent(pod, type, reason, `Pod resize ${step}: ${JSON.stringify(summary)}`);
  }
}
