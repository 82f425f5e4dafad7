import type { Timer } from "../../clock/clock";
import { MINUTE } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import { priorityOf } from "../../objects/pod";
import type { PodSpec } from "../../objects/types";
import { podRequests } from "../../objects/usage";
import { inUnits, shortagesFor, type Admission } from "../admit-pod";
import type { KubeletContext } from "../context";
import type { PodWorker } from "../pod-worker";
import { hasSameResources } from "./allocation";
import { ResizeConditions } from "./conditions";

const RETRY_PERIOD = 3 * MINUTE;

function asksForMore({ sandbox: { pod, allocated } }: PodWorker): boolean {
  const nanos = (spec: PodSpec, resource: string): bigint => podRequests(spec).get(resource)?.nanos ?? 0n;
  return ["cpu", "memory"].some((resource) => nanos(pod.spec, resource) > nanos(allocated, resource));
}

/** Those that free room, then by priority, then Guaranteed pods, and then whichever has waited longest. */
function byTurn(a: PodWorker, b: PodWorker): number {
  const priority = ({ sandbox }: PodWorker): number => priorityOf(sandbox.pod);
  const isGuaranteed = ({ sandbox }: PodWorker): number => Number(sandbox.pod.status.qosClass === "Guaranteed");
  return (
    Number(asksForMore(a)) - Number(asksForMore(b)) || priority(b) - priority(a) || isGuaranteed(b) - isGuaranteed(a)
  );
}

/** Decides which resizes the node can grant. One that does not fit evicts nobody, and waits. */
export class PendingResizes {
  readonly #waiting = new Set<PodWorker>();
  readonly #retry: Timer;
  #lastTry = 0;

  constructor(
    private readonly kubelet: KubeletContext,
    private readonly admission: Admission,
  ) {
    this.#retry = kubelet.scope.timer(() => this.retry());
  }

  /** The pod's spec has changed. */
  request(worker: PodWorker): void {
    const { sandbox } = worker;
    if (hasSameResources(sandbox.pod.spec, sandbox.allocated)) {
      sandbox.allocated = sandbox.pod.spec;
      this.#stopWaiting(worker);
      if (worker.resize) worker.resize.pending = undefined;
      return;
    }
    this.#waiting.add(worker);
    if (this.kubelet.rules.deferredResizeHasOwnQueue) return this.retry();
    const tryAgain = (): void => {
      if (this.#settle(worker)) this.retry();
    };
    worker.beforeSync = tryAgain;
    worker.requestSync();
  }

  /** A pod has been removed, or resized. */
  retry(): void {
    if (this.#waiting.size === 0) return;
    if (!this.kubelet.rules.deferredResizeHasOwnQueue) return this.#expectResyncs();
    this.#lastTry = this.kubelet.clock.now;
    for (const worker of [...this.#waiting].sort(byTurn)) this.#settle(worker);
  }

  /** Room that appears in any other way, as when a pod ends, is found only by the periodic retry. */
  retryLater(): void {
    if (!this.kubelet.rules.deferredResizeHasOwnQueue) return this.#expectResyncs();
    const retries = new Grid(this.#lastTry, RETRY_PERIOD);
    if (this.#waiting.size > 0) this.#retry.set(retries.after(this.kubelet.clock.now));
  }

  #expectResyncs(): void {
    for (const worker of this.#waiting) worker.expectResync();
  }

  /** Returns whether it waits no more. */
  #settle(worker: PodWorker): boolean {
    const isSettled = worker.state !== "SyncPod" || this.#try(worker);
    if (isSettled) this.#stopWaiting(worker);
    return isSettled;
  }

  #stopWaiting(worker: PodWorker): void {
    this.#waiting.delete(worker);
    worker.beforeSync = undefined;
  }

  /** Returns false if the resize is deferred. */
  #try(worker: PodWorker): boolean {
    const { sandbox } = worker;
    const { pod } = sandbox;
    const resize = (worker.resize ??= new ResizeConditions(worker));
    const tooLarge = shortagesFor(pod.spec, [], this.kubelet.client.node).at(-1);
    if (tooLarge) {
      const { resource, requested, capacity } = tooLarge;
      const amounts = `requested: ${inUnits(resource, requested)}, capacity: ${inUnits(resource, capacity)}`;
      if (resize.refuse("Infeasible", `Node didn't have enough capacity: ${resource}, ${amounts}`))
        worker.requestSync();
      return true;
    }
    const rejection = this.admission.checkResize(worker);
    if (rejection) {
      if (resize.refuse("Deferred", rejection.message)) worker.requestSync();
      return false;
    }
    sandbox.allocated = pod.spec;
    resize.start();
    worker.requestSync();
    return true;
  }
}
