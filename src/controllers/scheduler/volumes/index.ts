import type { Cluster } from "../../../apiserver/cluster";
import { isTerminal, isTerminating } from "../../../objects/pod";
import { claimsOf } from "../../../objects/references";
import { claimNameOf, claimNamesOf, classOf, ephemeralFault, sizeOf } from "../../../objects/storage";
import type { Node, PersistentVolume, PersistentVolumeClaim, Pod, Volume } from "../../../objects/types";
import { allowedTerms, canProvision, classFor, waitsForConsumer, type ClassSettings } from "../../volumes/classes";
import { annotated, bind, keyOf, meetsAnyTerm, reaches, VolumeFinder } from "../../volumes/matching";
import { isOfAssumedClass, noteAssumedDisk, noteAssumedZone, pin, provision } from "../../volumes/provisioner";
import { WorkQueue } from "../../work-queue";
import type { Rejection } from "../filters";
import { isInZoneOf } from "./zones";

const SELECTED_NODE = "volume.kubernetes.io/selected-node";

/** Where a pod's volumes let it go. */
export interface VolumeFilter {
  readonly filter: (node: Node) => Rejection | undefined;
  /** The pods that hold one of its ReadWriteOncePod claims. It fits nowhere until they have gone. */
  readonly holders?: Pod[];
}

/** A claim that waits for its first pod's node, and the ways in which it could get a volume. */
interface WaitingClaim {
  readonly claim: PersistentVolumeClaim;
  readonly candidates: readonly PersistentVolume[];
  readonly provisioner: ClassSettings | undefined;
}

/** A volume of its own for each claim, where one is within the node's reach. */
function matchOn(node: Node, claims: readonly WaitingClaim[]): (PersistentVolume | undefined)[] {
  const chosen: (PersistentVolume | undefined)[] = [];
  for (const { candidates } of claims)
    chosen.push(candidates.find((each) => !chosen.includes(each) && reaches(node, each)));
  return chosen;
}

function canProvisionOn(node: Node, { provisioner }: WaitingClaim): boolean {
  return provisioner !== undefined && meetsAnyTerm(node, allowedTerms(provisioner));
}

/** The scheduler's part in a pod's volume claims: its VolumeRestrictions, VolumeBinding and VolumeZone plugins. */
export class VolumePlacement {
  readonly #finder: VolumeFinder;
  /** The claims that were taken to exist when a pod was placed. If one is applied after all, that pod is its first. */
  readonly #assumed = new Set<string>();

  /** @param retry Has the pods that found no node try again. */
  constructor(
    private readonly cluster: Cluster,
    retry: () => void,
  ) {
    const { api, clock } = cluster;
    this.#finder = new VolumeFinder(api);
    const late = new WorkQueue<PersistentVolumeClaim>(clock, (claim) => this.#reserveLate(claim));
    api.of("PersistentVolumeClaim").watch((previous, current) => {
      if (!previous && current && this.#assumed.delete(keyOf(current.metadata))) late.add(current);
    });
    for (const kind of ["PersistentVolumeClaim", "PersistentVolume", "StorageClass"]) api.of(kind).watch(retry);
  }

  /** Nothing for a pod with no claims, and `blocked` for one that fails before any node is looked at. */
  check(pod: Pod): { readonly blocked: string } | VolumeFilter | undefined {
    if (claimNamesOf(pod).length === 0) return undefined;
    const [blocked] = pod.spec.volumes?.flatMap((volume) => this.#faultOf(pod, volume) ?? []) ?? [];
    if (blocked) return { blocked };

    const claims = this.#claimsOf(pod);
    if (claims.some((claim) => claim.status.phase !== "Bound" && !waitsForConsumer(this.cluster.api, claim)))
      return { blocked: "pod has unbound immediate PersistentVolumeClaims" };
    const [volumes, waiting] = [this.#volumesOf(claims), this.#waitingOf(claims)];
    return { filter: (node) => this.#filter(node, volumes, waiting), holders: this.#holdersOf(claims) };
  }

  /** Called just before the pod is bound to the node. Its waiting claims get their volumes, and new disks their zone. */
  reserve(pod: Pod, node: Node): void {
    if (!pod.spec.volumes) return;
    const { api } = this.cluster;
    const { namespace } = pod.metadata;
    for (const name of claimsOf(pod))
      if (!api.of("PersistentVolumeClaim").get(namespace, name)) this.#assumed.add(keyOf({ namespace, name }));

    const waiting = this.#waitingOf(this.#claimsOf(pod));
    const matches = matchOn(node, waiting);
    waiting.forEach(({ claim, provisioner }, index) => {
      const volume = matches[index];
      if (volume) return bind(api, claim, volume);
      const metadata = annotated(claim.metadata, { [SELECTED_NODE]: node.metadata.name });
      if (provisioner) provision(api, api.update({ ...claim, metadata }), provisioner);
    });
    for (const volume of this.#volumesOf(this.#claimsOf(pod))) {
      const isPinned = pin(api, volume, node);
      if (isOfAssumedClass(volume) && (isPinned || classOf(volume))) noteAssumedDisk(this.cluster, pod, volume);
      if (isPinned) noteAssumedZone(this.cluster, pod, volume);
    }
  }

  #reserveLate({ metadata }: PersistentVolumeClaim): void {
    const { api } = this.cluster;
    const pod = api.referenced.podsUsing(metadata.namespace, metadata.name).find(({ spec }) => spec.nodeName);
    const node = api.nodes.get("", pod?.spec.nodeName ?? "");
    if (pod && node) this.reserve(pod, node);
  }

  #faultOf(pod: Pod, volume: Volume): string | undefined {
    const { api } = this.cluster;
    const name = claimNameOf(pod, volume);
    if (!name) return undefined;
    const claim = api.of("PersistentVolumeClaim").get(pod.metadata.namespace, name);
    const subject = `persistentvolumeclaim "${name}"`;
    if (!claim && volume.ephemeral) return `waiting for ephemeral volume controller to create the ${subject}`;
    if (!claim) {
      const isMissing = api.referenced.find("PersistentVolumeClaim", pod.metadata.namespace, name) === "missing";
      return isMissing ? `${subject} not found` : undefined;
    }
    if (claim.status.phase === "Lost")
      return `${subject} bound to non-existent persistentvolume "${claim.spec.volumeName}"`;
    if (isTerminating(claim)) return `${subject} is being deleted`;
    return volume.ephemeral && ephemeralFault(pod, claim);
  }

  #claimsOf(pod: Pod): PersistentVolumeClaim[] {
    const claims = this.cluster.api.of("PersistentVolumeClaim");
    return [...new Set(claimNamesOf(pod))].flatMap((name) => claims.get(pod.metadata.namespace, name) ?? []);
  }

  #volumesOf(claims: readonly PersistentVolumeClaim[]): PersistentVolume[] {
    const volumes = this.cluster.api.of("PersistentVolume");
    return claims.flatMap(({ spec }) => volumes.get("", spec.volumeName ?? "") ?? []);
  }

  /** The smallest first, as they choose their volumes in that order. */
  #waitingOf(claims: readonly PersistentVolumeClaim[]): WaitingClaim[] {
    const { api } = this.cluster;
    return claims
      .filter((claim) => waitsForConsumer(api, claim))
      .sort((a, b) => Number(sizeOf(a.spec.resources.requests) - sizeOf(b.spec.resources.requests)))
      .map((claim) => {
        const [own, settings] = [this.#finder.setAsideFor(claim), classFor(api, claim)];
        const provisioner = !own && settings && canProvision(settings) ? settings : undefined;
        return { claim, candidates: own ? [own] : [...this.#finder.freeFor(claim)], provisioner };
      });
  }

  #holdersOf(claims: readonly PersistentVolumeClaim[]): Pod[] {
    const holders = claims
      .filter(({ spec }) => spec.accessModes.includes("ReadWriteOncePod"))
      .flatMap(({ metadata }) => this.cluster.api.referenced.podsUsing(metadata.namespace, metadata.name))
      .filter((pod) => pod.spec.nodeName && !isTerminal(pod));
    return [...new Set(holders)];
  }

  #filter(node: Node, volumes: readonly PersistentVolume[], waiting: readonly WaitingClaim[]): Rejection | undefined {
    const reasons: string[] = [];
    if (!volumes.every((volume) => reaches(node, volume)))
      reasons.push(
        this.cluster.rules.schedulerNamesVolumeAffinity
          ? "node(s) didn't match PersistentVolume's node affinity"
          : "node(s) had volume node affinity conflict",
      );
    const matches = matchOn(node, waiting);
    if (!waiting.every((claim, index) => matches[index] ?? canProvisionOn(node, claim)))
      reasons.push("node(s) didn't find available persistent volumes to bind");
    if (reasons.length === 0 && !volumes.every((volume) => isInZoneOf(node, volume)))
      reasons.push("node(s) had no available volume zone");
    return reasons.length > 0 ? { reasons, isCrowded: false } : undefined;
  }
}
