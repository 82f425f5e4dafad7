import type { Cluster } from "../../apiserver/cluster";
import { markDisrupted } from "../../apiserver/eviction";
import { SECOND } from "../../clock/duration";
import { isEqual } from "../../objects/plain";
import { tolerates } from "../../objects/selector";
import type { Node, Pod, Taint } from "../../objects/types";
import { WorkQueue } from "../work-queue";

const source = { component: "taint-eviction-controller" };

function noExecuteTaints(node: Node | undefined): Taint[] {
  return node?.spec.taints?.filter(({ effect }) => effect === "NoExecute") ?? [];
}

/** How long the pod may stay. Only the first toleration that fits a taint counts, even if a later one is longer. */
function toleratedFor({ spec }: Pod, taints: readonly Taint[]): number {
  const seconds = taints.map((taint) => {
    const toleration = spec.tolerations?.find((each) => tolerates(each, taint));
    return toleration ? Math.max(0, toleration.tolerationSeconds ?? Infinity) : 0;
  });
  return Math.min(...seconds) * SECOND;
}

/** Deletes the pods that do not tolerate their node's NoExecute taints, or no longer do. */
export class TaintEvictionController {
  readonly #taints = new Map<string, readonly Taint[]>();
  /** The UIDs of the pods whose time is running. */
  readonly #pending = new Set<string>();
  readonly #reviews: WorkQueue;
  readonly #evictions: WorkQueue;

  constructor(private readonly cluster: Cluster) {
    const { api, clock } = cluster;
    this.#reviews = new WorkQueue(clock, (uid) => this.#review(uid));
    this.#evictions = new WorkQueue(clock, (uid) => this.#evict(uid));
    api.nodes.watch((previous, current) => this.#onNode(previous, current));
    api.pods.watch((previous, current) => {
      if (!current) {
        if (previous && this.#cancelEviction(previous)) this.#report(previous, "Cancelling deletion of");
      } else if (previous?.spec !== current.spec && this.#taints.has(current.spec.nodeName ?? "")) {
        this.#reviews.add(current.metadata.uid);
      }
    });
  }

  #onNode(previous: Node | undefined, current: Node | undefined): void {
    const name = (current ?? previous)?.metadata.name ?? "";
    const taints = noExecuteTaints(current);
    if (isEqual(taints, noExecuteTaints(previous))) return;
    if (taints.length > 0) this.#taints.set(name, taints);
    else this.#taints.delete(name);
    if (current) for (const pod of this.cluster.api.podsByNode.get(name)) this.#reviews.add(pod.metadata.uid);
  }

  #pod(uid: string): Pod | undefined {
    return this.cluster.api.byUid<Pod>(uid);
  }

  #review(uid: string): void {
    const pod = this.#pod(uid);
    if (!pod) return;
    const stay = toleratedFor(pod, this.#taints.get(pod.spec.nodeName ?? "") ?? []);
    if (stay === Infinity) {
      if (this.#cancelEviction(pod)) this.#report(pod, "Cancelling deletion of");
    } else if (stay === 0) {
      this.#evict(uid);
    } else if (!this.#pending.has(uid)) {
      // A running timer stands, whatever becomes of the taints or of `tolerationSeconds` (taint_eviction.go).
      this.#pending.add(uid);
      this.#evictions.addAt(uid, this.cluster.clock.now + stay);
    }
  }

  /** Whether there was an eviction to call off. */
  #cancelEviction({ metadata: { uid } }: Pod): boolean {
    if (!this.#pending.delete(uid)) return false;
    this.#evictions.cancelDelayed(uid);
    return true;
  }

  #evict(uid: string): void {
    const pod = this.#pod(uid);
    if (!pod) return;
    this.#cancelEviction(pod);
    this.#report(pod, "Marking for deletion");
    markDisrupted(this.cluster, pod, "DeletionByTaintManager", "Taint manager: deleting due to NoExecute taint");
    this.cluster.api.delete(pod);
  }

  #report(pod: Pod, action: string): void {
    const message = `${action} Pod ${pod.metadata.namespace}/${pod.metadata.name}`;
    this.cluster.api.events.record(pod, { source, type: "Normal", reason: "TaintManagerEviction", message });
  }
}
