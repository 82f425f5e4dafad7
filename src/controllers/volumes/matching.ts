// Which volume suits a claim, and the binding of the two.
import type { ApiServer } from "../../apiserver/api-server";
import type { Index } from "../../apiserver/collection";
import { isTerminating } from "../../objects/pod";
import { matchesNodeAffinity, matchesSelector } from "../../objects/selector";
import { classOf, sizeOf } from "../../objects/storage";
import type {
  Node,
  NodeSelectorTerm,
  ObjectMeta,
  ObjectReference,
  PersistentVolume,
  PersistentVolumeClaim,
  PodSpec,
} from "../../objects/types";

export const BIND_COMPLETED = "pv.kubernetes.io/bind-completed";
export const BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";

export function keyOf({ namespace, name }: Pick<ObjectReference, "namespace" | "name">): string {
  return `${namespace}/${name}`;
}

export function annotated(metadata: ObjectMeta, annotations: Readonly<Record<string, string>>): ObjectMeta {
  return { ...metadata, annotations: { ...metadata.annotations, ...annotations } };
}

/** A volume can be set aside for a claim by name alone. With a UID it is for that one claim, and no successor. */
export function isMeantFor({ spec: { claimRef } }: PersistentVolume, { metadata }: PersistentVolumeClaim): boolean {
  return (
    claimRef !== undefined && keyOf(claimRef) === keyOf(metadata) && (claimRef.uid || metadata.uid) === metadata.uid
  );
}

export function meetsAnyTerm(node: Node, nodeSelectorTerms: readonly NodeSelectorTerm[] | undefined): boolean {
  if (!nodeSelectorTerms) return true;
  const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
  return matchesNodeAffinity({ affinity: { nodeAffinity } } as PodSpec, node);
}

export function reaches(node: Node, { spec }: PersistentVolume): boolean {
  return meetsAnyTerm(node, spec.nodeAffinity?.required?.nodeSelectorTerms);
}

function isTooSmall(volume: PersistentVolume, claim: PersistentVolumeClaim): boolean {
  return sizeOf(volume.spec.capacity) < sizeOf(claim.spec.resources.requests);
}

function isSameClass(volume: PersistentVolume, claim: PersistentVolumeClaim): boolean {
  return (classOf(volume) ?? "") === (classOf(claim) ?? "");
}

/** Why the volume cannot serve the claim, whatever their classes. */
function shortcoming(volume: PersistentVolume, claim: PersistentVolumeClaim): string | undefined {
  const { spec } = claim;
  if (isTerminating(volume)) return `the volume is marked for deletion "${volume.metadata.name}"`;
  if (isTooSmall(volume, claim)) return "requested PV is too small";
  if (volume.spec.volumeMode !== spec.volumeMode) return "incompatible volumeMode";
  return spec.accessModes.every((mode) => volume.spec.accessModes.includes(mode))
    ? undefined
    : "incompatible accessMode";
}

/** Why a claim cannot have the free volume that it names. */
export function mismatch(volume: PersistentVolume, claim: PersistentVolumeClaim): string | undefined {
  return shortcoming(volume, claim) ?? (isSameClass(volume, claim) ? undefined : "storageClassName does not match");
}

function byFit({ spec: a }: PersistentVolume, { spec: b }: PersistentVolume): number {
  return a.accessModes.length - b.accessModes.length || Number(sizeOf(a.capacity) - sizeOf(b.capacity));
}

/** The same for volumes of one class that `byFit` cannot tell apart. */
function gradeOf(volume: PersistentVolume): string {
  return `${volume.spec.accessModes.length} ${sizeOf(volume.spec.capacity)} ${classOf(volume) ?? ""}`;
}

/** The volumes that a claim could have, found without a look at any other. */
export class VolumeFinder {
  readonly #freeByGrade: Index<PersistentVolume>;
  readonly #byClaim: Index<PersistentVolume>;

  constructor(api: ApiServer) {
    const volumes = api.of("PersistentVolume");
    this.#freeByGrade = volumes.index(
      (volume) => volume,
      (volume) => (volume.spec.claimRef ? [] : [gradeOf(volume)]),
    );
    this.#byClaim = volumes.index(
      ({ spec }) => spec.claimRef,
      ({ spec }) => (spec.claimRef ? [keyOf(spec.claimRef)] : []),
    );
  }

  /** Those whose `claimRef` has the claim's name. */
  naming(claim: PersistentVolumeClaim): PersistentVolume[] {
    return this.#byClaim.get(keyOf(claim.metadata));
  }

  setAsideFor(claim: PersistentVolumeClaim): PersistentVolume | undefined {
    return this.naming(claim).find((volume) => isMeantFor(volume, claim) && !shortcoming(volume, claim));
  }

  bestFor(claim: PersistentVolumeClaim): PersistentVolume | undefined {
    const [best] = this.freeFor(claim);
    return best;
  }

  /** Best first: the fewest access modes, and then the smallest. */
  *freeFor(claim: PersistentVolumeClaim): Generator<PersistentVolume> {
    const { selector = {} } = claim.spec;
    const samples = this.#freeByGrade.samples().filter((each) => isSameClass(each, claim) && !isTooSmall(each, claim));
    for (const sample of samples.sort(byFit))
      for (const volume of this.#freeByGrade.each(gradeOf(sample)))
        if (matchesSelector(selector, volume.metadata.labels) && !shortcoming(volume, claim)) yield volume;
  }
}

export function referenceTo({
  apiVersion,
  kind,
  metadata: { namespace, name, uid },
}: PersistentVolumeClaim): ObjectReference {
  return { apiVersion, kind, namespace, name, uid };
}

/** Makes the two name each other. Whichever did not ask for that is marked as bound by the controller. */
export function bind(api: ApiServer, claim: PersistentVolumeClaim, volume: PersistentVolume): void {
  const byController = { [BOUND_BY_CONTROLLER]: "yes" };
  const taken = api.update({
    ...volume,
    metadata: volume.spec.claimRef ? volume.metadata : annotated(volume.metadata, byController),
    spec: { ...volume.spec, claimRef: referenceTo(claim) },
  });
  api.updateStatus(taken, { phase: "Bound" });

  const bound = api.update({
    ...claim,
    metadata: annotated(claim.metadata, { [BIND_COMPLETED]: "yes", ...(!claim.spec.volumeName && byController) }),
    spec: { ...claim.spec, volumeName: volume.metadata.name },
  });
  const { accessModes, capacity } = volume.spec;
  api.updateStatus(bound, { ...bound.status, phase: "Bound", accessModes, capacity });
}
