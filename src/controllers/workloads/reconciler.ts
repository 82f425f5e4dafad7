import type { ApiServer } from "../../apiserver/api-server";
import type { LiveObject } from "../../apiserver/collection";
import type { Clock } from "../../clock/clock";
import { ApiError } from "../../errors";
import type { KubeObject } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { ControlPlane } from "../control-plane";
import type { WorkQueue } from "../work-queue";

/** The result of a request, or the server's refusal. */
export function attempt<Result>(request: () => Result): Result | ApiError {
  try {
    return request();
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}

/** A controller's work on one object. It holds what is known of that object, and is dropped with it. */
export abstract class Reconciler<T extends KubeObject = KubeObject> {
  protected readonly api: ApiServer;
  protected readonly clock: Clock;
  protected readonly rules: Rules;
  #decision: string | undefined;

  constructor(
    protected readonly cluster: ControlPlane,
    private readonly queue: WorkQueue<Reconciler>,
    readonly live: LiveObject<T>,
  ) {
    this.api = cluster.api;
    this.clock = cluster.clock;
    this.rules = cluster.rules;
  }

  /** The newest version. */
  get object(): T {
    return this.live.object;
  }

  /** Whether what it last decided still holds. */
  get isWaiting(): boolean {
    return this.#decision !== undefined;
  }

  abstract sync(): void;

  /** Hears of the objects that this one controls. Adoption looks like a create, and release like a removal. */
  abstract dependentChanged(previous: KubeObject | undefined, current: KubeObject | undefined): void;

  /** Hears that there is an object to adopt or release. */
  claimIsDue(): void {
    this.syncNow();
  }

  syncNow(): void {
    this.queue.add(this);
  }

  /** Of several delayed syncs only the earliest takes place. */
  protected syncAt(at: number): void {
    if (at !== Infinity) this.queue.addAt(this, at);
  }

  protected syncAtWallTime(wallTime: number): void {
    this.syncAt(wallTime - this.clock.epoch);
  }

  cancelDelayedSync(): void {
    this.queue.cancelDelayed(this);
  }

  protected event(type: "Normal" | "Warning", reason: string, message: string): void {
    const source = { component: `${this.object.kind.toLowerCase()}-controller` };
    this.api.events.record(this.object, { source, type, reason, message });
  }

  /** Traces what the controller waits for, once for each change of reason. `undefined`: it waits no more. */
  protected decide(message: string | undefined): void {
    if (message === this.#decision) return;
    this.#decision = message;
    if (message === undefined) return;
    const { kind, metadata } = this.object;
    const [type, subject] = ["controller.decided", `${kind.toLowerCase()}/${metadata.name}`] as const;
    this.cluster.trace.recordAside(type, () => ({ type, subject, namespace: metadata.namespace, message }));
  }
}
