import type { Cluster } from "../../apiserver/cluster";
import { hostPortsOf } from "../../objects/host-ports";
import { priorityOf } from "../../objects/pod";
import type { Resources } from "../../objects/quantity";
import type { ContainerPort, Node, Pod } from "../../objects/types";
import { podRequests } from "../../objects/usage";
import type { StatedTerms } from "./affinity-terms";
import type { SchedulerCache } from "./cache";
import type { Census, PodSelector } from "./census";
import { checkNode, checkPorts, checkResources, claimInUse, type Rejection } from "./filters";
import { type KnownNode } from "./node-info";
import type { Nominations } from "./nominations";
import { PodAffinity } from "./pod-affinity";
import { RequiredSpread } from "./topology-spread";
import type { VolumeFilter } from "./volumes";

/** What the scheduler knows of the cluster. */
export interface SchedulerState {
  readonly cluster: Cluster;
  readonly cache: SchedulerCache;
  readonly census: Census;
  readonly statedTerms: StatedTerms;
  readonly nominations: Nominations;
}

/** Which nodes can take one pod, or another that is like it. */
export class Fit {
  readonly affinity: PodAffinity;
  readonly #spreads: readonly RequiredSpread[];
  readonly #ports: readonly ContainerPort[];
  readonly #requests: Resources;
  #claimHolders: number;

  constructor(
    private readonly state: SchedulerState,
    readonly pod: Pod,
    private readonly volumes: VolumeFilter | undefined,
  ) {
    this.affinity = new PodAffinity(pod, state.census, state.statedTerms);
    this.#spreads = RequiredSpread.allOf(pod, state.census, state.cache);
    this.#ports = hostPortsOf(pod.spec);
    this.#requests = podRequests(pod.spec);
    this.#claimHolders = volumes?.holders?.length ?? 0;
  }

  /** The pods that could open a node to this one by being placed. */
  get awaited(): PodSelector[] {
    return [...this.affinity.awaited, ...this.#spreads.map(({ selector }) => selector)];
  }

  /**
   * Pods that are nominated to the node hold their room against all but higher priorities. They may yet go elsewhere,
   * so the pod must fit both with them and without.
   */
  reject(info: KnownNode): Rejection | undefined {
    const { nominations } = this.state;
    if (nominations.isEmpty) return this.#filter(info);
    const { pod } = this;
    const ahead = nominations
      .on(info.node.metadata.name)
      .filter((other) => priorityOf(other) >= priorityOf(pod) && other.metadata.uid !== pod.metadata.uid);
    if (ahead.length === 0) return this.#filter(info);
    this.suppose(ahead, info, 1);
    const rejection = this.#filter(info);
    this.suppose(ahead, info, -1);
    return rejection ?? this.#filter(info);
  }

  /** Counts pods as if they had come to the node, or with -1 left it. The caller must take that back. */
  suppose(pods: readonly Pod[], info: KnownNode, change: number): void {
    for (const pod of pods) {
      info.countPod(pod, change);
      this.countPod(pod, info.node, change);
    }
  }

  /** @param change 1 as the other pod comes, -1 as it goes. */
  countPod(other: Pod, node: Node, change: number): void {
    this.affinity.countPod(other, node, change);
    for (const spread of this.#spreads) spread.countPod(other, node, change);
    if (this.volumes?.holders?.some(({ metadata }) => metadata.uid === other.metadata.uid))
      this.#claimHolders += change;
  }

  /** The default scheduler's filters, in its order: a node is reported under the first that it fails. */
  #filter(info: KnownNode): Rejection | undefined {
    const { node } = info;
    return (
      checkNode(this.pod.spec, node, this.state.cluster.rules) ??
      checkPorts(this.#ports, info) ??
      checkResources(this.#requests, info) ??
      this.#checkVolumes(node) ??
      this.#checkSpread(node) ??
      this.affinity.reject(node)
    );
  }

  #checkVolumes(node: Node): Rejection | undefined {
    return this.#claimHolders > 0 ? claimInUse(this.state.cluster.rules) : this.volumes?.filter(node);
  }

  #checkSpread(node: Node): Rejection | undefined {
    for (const spread of this.#spreads) {
      const rejection = spread.reject(node);
      if (rejection) return rejection;
    }
    return undefined;
  }
}
