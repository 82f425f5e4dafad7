import { markDisrupted } from "../apiserver/eviction";
import type { Cause, Timer } from "../clock/clock";
import { SECOND } from "../clock/duration";
import { Grid } from "../clock/grid";
import { isTerminal, isTerminating } from "../objects/pod";
import type { Node, Pod } from "../objects/types";
import type { ControlPlane } from "./control-plane";
import { readiness } from "./nodes/taints";

const PERIOD = 20 * SECOND;
const QUARANTINE = 40 * SECOND;
const OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";

function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Force-deletes the pods that nothing else will remove. */
export class PodGc {
  readonly #grid: Grid;
  readonly #tick: Timer;
  /** By UID. */
  readonly #terminated = new Map<string, Pod>();
  readonly #unscheduled = new Map<string, Pod>();
  /** By name, each with the record that took it out of service. */
  readonly #outOfService = new Map<string, Cause>();
  /** The nodes that pods name and that do not exist. The quarantine starts at the first pass that sees one. */
  readonly #missing = new Map<string, { readonly cause: Cause; readonly until: number }>();

  constructor(private readonly cluster: ControlPlane) {
    const { api, clock, startedAt } = cluster;
    this.#grid = new Grid(startedAt, PERIOD);
    this.#tick = clock.timer(() => this.#collect());
    api.nodes.watch((previous, current) => this.#onNode((current ?? previous)?.metadata.name ?? "", current));
    api.pods.watch((previous, current) => {
      if (current) this.#onPod(previous, current);
      else if (previous) for (const pods of [this.#terminated, this.#unscheduled]) pods.delete(previous.metadata.uid);
    });
  }

  get #excess(): number {
    const threshold = this.cluster.config.terminatedPodGcThreshold;
    return threshold > 0 ? this.#terminated.size - threshold : 0;
  }

  #onNode(name: string, node: Node | undefined): void {
    const { api, clock, rules } = this.cluster;
    if (node) this.#missing.delete(name);
    else if (api.podsByNode.count(name) > 0) this.#quarantine(name);

    const isTainted = rules.outOfServiceTaint && node?.spec.taints?.some(({ key }) => key === OUT_OF_SERVICE);
    if (!node || !isTainted || readiness(node) === "True") {
      this.#outOfService.delete(name);
    } else if (!this.#outOfService.has(name)) {
      this.#outOfService.set(name, clock.cause);
      this.#wake();
    }
  }

  #onPod(previous: Pod | undefined, pod: Pod): void {
    const { nodeName } = pod.spec;
    if (isTerminal(pod)) {
      this.#terminated.set(pod.metadata.uid, pod);
      if (this.#excess > 0) this.#wake();
    } else if (previous && isTerminal(previous)) {
      this.#terminated.delete(pod.metadata.uid);
    }
    if (nodeName && nodeName !== previous?.spec.nodeName && !this.cluster.api.nodes.get("", nodeName))
      this.#quarantine(nodeName);
    if (!isTerminating(pod) || (previous && isTerminating(previous))) return;
    if (!nodeName) this.#unscheduled.set(pod.metadata.uid, pod);
    if (!nodeName || this.#outOfService.has(nodeName)) this.#wake();
  }

  #quarantine(node: string): void {
    if (this.#missing.has(node)) return;
    const { cause, now } = this.cluster.clock;
    const until = this.#grid.after(now) + QUARANTINE;
    this.#missing.set(node, { cause, until });
    this.#tick.setNoLaterThan(until);
  }

  #wake(): void {
    this.#tick.setNoLaterThan(this.#grid.after(this.cluster.clock.now));
  }

  #collect(): void {
    const { api, clock, config } = this.cluster;
    const { cause: woken } = clock;
    for (const pod of this.#oldestTerminated())
      this.#delete(pod, woken, `more than ${config.terminatedPodGcThreshold} pods have ended`);

    for (const [node, cause] of this.#outOfService)
      for (const pod of api.podsByNode.get(node).filter(isTerminating))
        this.#delete(pod, cause, `it is terminating on ${node}, which is out of service`);

    for (const [node, { cause, until }] of this.#missing) {
      if (clock.now < until) {
        this.#tick.setNoLaterThan(until);
        continue;
      }
      this.#missing.delete(node);
      for (const pod of api.podsByNode.get(node)) {
        if (!isTerminal(pod))
          clock.because(cause, () =>
            markDisrupted(this.cluster, pod, "DeletionByPodGC", "PodGC: node no longer exists"),
          );
        this.#delete(pod, cause, `its node ${node} does not exist`);
      }
    }

    for (const pod of this.#unscheduled.values()) this.#delete(pod, woken, "it is terminating and has no node");
    this.#unscheduled.clear();
  }

  #oldestTerminated(): Pod[] {
    if (this.#excess <= 0) return [];
    const { podGcTakesEvictedFirst } = this.cluster.rules;
    const rank = ({ status }: Pod): number => (podGcTakesEvictedFirst && status.reason === "Evicted" ? 0 : 1);
    const byAge = ({ metadata: a }: Pod, { metadata: b }: Pod): number =>
      compareText(a.creationTimestamp, b.creationTimestamp) || compareText(a.name, b.name);
    return [...this.#terminated.values()].sort((a, b) => rank(a) - rank(b) || byAge(a, b)).slice(0, this.#excess);
  }

  #delete(target: Pod, cause: Cause, why: string): void {
    const { api, clock, rules, trace } = this.cluster;
    const pod = api.latest(target);
    const mustFail = pod && rules.podGcFailsPods && !isTerminal(pod);
    // Only a finalizer holds a pod whose grace period is 0, and deleting it again would change nothing.
    if (!pod || (pod.metadata.deletionGracePeriodSeconds === 0 && !mustFail)) return;
    const { name, namespace } = pod.metadata;
    const observedGeneration = rules.statusHasObservedGeneration ? pod.metadata.generation : undefined;
    const message = `Pod GC force-deletes the pod, because ${why}.`;
    clock.because(cause, () => {
      trace.record({ type: "controller.decided", subject: `pod/${name}`, namespace, message });
      if (mustFail) api.updateStatus(pod, { ...pod.status, phase: "Failed", observedGeneration });
      api.delete(pod, { gracePeriodSeconds: 0 });
    });
  }
}
