import type { Cluster } from "../apiserver/cluster";
import type { Watcher } from "../apiserver/collection";
import { budgetsOf, evict } from "../apiserver/eviction";
import { notFound } from "../apiserver/refusals";
import type { Timer } from "../clock/clock";
import { formatGoDuration, SECOND } from "../clock/duration";
import { Grid } from "../clock/grid";
import { ApiError } from "../errors";
import { controllerOf, isReady, isTerminal } from "../objects/pod";
import type { Pod, PodDisruptionBudget } from "../objects/types";

const RETRY_PERIOD = 5 * SECOND;
const POLL_PERIOD = SECOND;

/** A `kubectl drain` that goes on as time advances. A pod outside the default namespace is `namespace/name`. */
export interface Drain {
  /** Every pod has gone. A drain that ends with an `error` is never done. */
  readonly done: boolean;
  /** The pods that have not gone yet, whether they are blocked or terminating. */
  readonly pending: readonly string[];
  /** The pods that have gone, in that order. */
  readonly evicted: readonly string[];
  /** The pending pods whose eviction is refused, with the budget's name and the server's message. */
  readonly blocked: readonly { readonly pod: string; readonly budget: string; readonly message: string }[];
  /** What kubectl would print on giving up. */
  readonly error: string | undefined;
  /** When kubectl would exit, with or without an error, in virtual milliseconds. */
  readonly finishedAt: number | undefined;
}

export interface DrainOptions {
  readonly gracePeriodSeconds?: number;
  /** Milliseconds. As in kubectl, none or 0 means for ever. */
  readonly timeout?: number;
}

interface Task {
  readonly pod: Pod;
  readonly name: string;
  /** `failed` is final: the server refused for a reason that kubectl does not retry. */
  state: "evicting" | "waiting" | "failed";
  refusal?: Drain["blocked"][number];
  /** All that its budget's answer depends on. It is known from a refusal until the pod or a budget's spec changes. */
  grounds?: string;
}

/** kubectl retries and polls all the time. This does so at the same instants, but only after a change. */
class NodeDrain implements Drain {
  readonly #cluster: Cluster;
  readonly #gracePeriodSeconds: number | undefined;
  /** By the pod's UID, until it has gone. */
  readonly #tasks = new Map<string, Task>();
  readonly #evicted: string[] = [];
  readonly #errors: string[] = [];
  readonly #timers: Readonly<Record<"retry" | "poll" | "timeout", Timer>>;
  readonly #endWatches: readonly (() => void)[];
  readonly #startedAt: number;
  #finishedAt: number | undefined;

  constructor(cluster: Cluster, pods: readonly Pod[], { gracePeriodSeconds, timeout = 0 }: DrainOptions) {
    const { api, clock } = cluster;
    this.#cluster = cluster;
    this.#gracePeriodSeconds = gracePeriodSeconds;
    this.#startedAt = clock.now;
    this.#timers = {
      retry: clock.timer(() => this.#evictAll()),
      poll: clock.timer(() => this.#poll()),
      timeout: clock.timer(() => this.#giveUp(timeout)),
    };
    for (const pod of pods) {
      const { namespace, name, uid } = pod.metadata;
      const prefix = namespace === cluster.namespace ? "" : `${namespace}/`;
      this.#tasks.set(uid, { pod, name: prefix + name, state: "evicting" });
    }
    this.#endWatches = [api.pods.watch(this.#onPod), api.of("PodDisruptionBudget").watch(this.#onBudget)];
    if (timeout > 0) this.#timers.timeout.set(clock.now + timeout);
    this.#evictAll();
  }

  get done(): boolean {
    return this.#finishedAt !== undefined && this.#errors.length === 0;
  }

  get pending(): readonly string[] {
    return Array.from(this.#tasks.values(), ({ name }) => name);
  }

  get evicted(): readonly string[] {
    return [...this.#evicted];
  }

  get blocked(): Drain["blocked"] {
    return [...this.#tasks.values()].flatMap(({ refusal }) => refusal ?? []);
  }

  get error(): string | undefined {
    return this.#finishedAt === undefined || this.done ? undefined : this.#errors.join("\n");
  }

  get finishedAt(): number | undefined {
    return this.#finishedAt;
  }

  readonly #onPod: Watcher<Pod> = (previous, current) => {
    const task = previous && this.#tasks.get(previous.metadata.uid);
    if (!task) return;
    task.grounds = undefined;
    if (task.state === "waiting" && !current) this.#wake(this.#timers.poll, POLL_PERIOD);
    else if (task.state === "evicting") this.#wake(this.#timers.retry, RETRY_PERIOD);
  };

  readonly #onBudget: Watcher<PodDisruptionBudget> = (previous, current) => {
    if (previous?.spec !== current?.spec) for (const task of this.#tasks.values()) task.grounds = undefined;
    this.#wake(this.#timers.retry, RETRY_PERIOD);
  };

  #wake(timer: Timer, period: number): void {
    timer.setNoLaterThan(new Grid(this.#startedAt, period).after(this.#cluster.clock.now));
  }

  /** A refusal changes nothing, so until the next eviction it is the answer for every pod with the same grounds. */
  #evictAll(): void {
    const refused = new Set<string>();
    for (const task of this.#tasks.values()) {
      if (task.state !== "evicting" || (task.grounds && refused.has(task.grounds))) continue;
      this.#evict(task);
      if (task.grounds) refused.add(task.grounds);
      else refused.clear();
    }
    this.#poll();
  }

  #evict(task: Task): void {
    const cluster = this.#cluster;
    const pod = cluster.api.latest(task.pod);
    task.grounds = undefined;
    try {
      if (pod) evict(cluster, pod, this.#gracePeriodSeconds);
      task.state = "waiting";
      task.refusal = undefined;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#noteRefusal(task, pod ?? task.pod, error);
    }
  }

  #noteRefusal(task: Task, pod: Pod, { code, message }: ApiError): void {
    const { name, namespace } = pod.metadata;
    const retry = code === 429 ? ` (will retry after ${formatGoDuration(RETRY_PERIOD)})` : "";
    const line = `error when evicting pods/"${name}" -n "${namespace}"${retry}: ${message}`;
    if (!retry) {
      task.state = "failed";
      this.#errors.push(line);
    }
    const decision = { type: "controller.decided", subject: `pod/${name}`, namespace, message: line } as const;
    if (task.refusal?.message !== message) this.#cluster.trace.recordAside(decision.type, () => decision);
    const budgets = budgetsOf(this.#cluster, pod).map(({ metadata }) => metadata.name);
    task.refusal = Object.freeze({ pod: task.name, budget: budgets.join(", "), message });
    if (retry) task.grounds = `${namespace}/${task.refusal.budget} ${isReady(pod)}`;
  }

  #poll(): void {
    for (const { pod, name, state } of this.#tasks.values()) {
      if (state !== "waiting" || this.#cluster.api.latest(pod)) continue;
      this.#tasks.delete(pod.metadata.uid);
      this.#evicted.push(name);
    }
    for (const { state } of this.#tasks.values()) if (state !== "failed") return;
    this.#finish();
  }

  #giveUp(timeout: number): void {
    this.#poll();
    for (const { pod, state } of this.#tasks.values()) {
      if (state === "failed") continue;
      const { name, namespace } = pod.metadata;
      const doing =
        state === "evicting"
          ? `evicting pods/"${name}" -n "${namespace}"`
          : `waiting for pod "${name}" in namespace "${namespace}" to terminate`;
      this.#errors.push(`error when ${doing}: global timeout reached: ${formatGoDuration(timeout)}`);
    }
    this.#finish();
  }

  #finish(): void {
    if (this.#finishedAt !== undefined) return;
    this.#finishedAt = this.#cluster.clock.now;
    for (const timer of Object.values(this.#timers)) timer.cancel();
    for (const endWatch of this.#endWatches) endWatch();
  }
}

/** As `kubectl drain --force --ignore-daemonsets --delete-emptydir-data`. */
export function drain(cluster: Cluster, nodeName: string, options: DrainOptions = {}): Drain {
  const { api } = cluster;
  const node = api.nodes.get("", nodeName);
  if (!node) throw notFound("Node", nodeName);
  api.update({ ...node, spec: { ...node.spec, unschedulable: true } });
  const isSpared = (pod: Pod): boolean => controllerOf(pod)?.kind === "DaemonSet" && !isTerminal(pod);
  const pods = api.podsByNode.get(nodeName).filter((pod) => !isSpared(pod));
  return new NodeDrain(cluster, pods, options);
}
