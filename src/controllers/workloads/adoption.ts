import type { ApiServer } from "../../apiserver/api-server";
import { LabelIndex, SelectorIndex } from "../../apiserver/labels";
import { groupKindOf } from "../../objects/kinds";
import { getOrCreate } from "../../objects/plain";
import { controllerOf, controllerReference, isActive, isPod, isTerminating } from "../../objects/pod";
import { matchesSelector } from "../../objects/selector";
import type { Kinds, KubeObject } from "../../objects/types";
import type { ControlPlane } from "../control-plane";
import { externalManagerOf, finishedCondition } from "./job/conditions";
import { withTracking } from "./job/tracking";
import { ordinalOf } from "./stateful-set/pods";

type OwnerKind = "ReplicaSet" | "Deployment" | "StatefulSet" | "DaemonSet" | "Job";
type Owner = Kinds[OwnerKind];

function belongsTo(owner: Owner, object: KubeObject): boolean {
  if (owner.kind === "StatefulSet" && ordinalOf(owner, object) === undefined) return false;
  return matchesSelector(owner.spec.selector, object.metadata.labels);
}

/** Whether the owner's sync gets as far as this object. */
function looksAt(owner: Owner, object: KubeObject): boolean {
  if (isTerminating(owner)) return false;
  if (owner.kind === "ReplicaSet") return isPod(object) && isActive(object);
  if (owner.kind !== "Job") return true;
  const job = owner as Kinds["Job"];
  return !finishedCondition(job) && !externalManagerOf(job);
}

/** Workloads adopt the objects of one kind that their selectors match and nothing controls, and release the rest. */
export class Adoption {
  /** By an owner's UID, the objects that its next sync looks at. */
  readonly #candidates = new Map<string, KubeObject[]>();
  #orphans = 0;

  constructor(
    private readonly cluster: ControlPlane,
    kind: "Pod" | "ReplicaSet",
    private readonly ownerKinds: readonly OwnerKind[],
    private readonly wake: (uid: string) => void,
  ) {
    const { api } = cluster;
    const byLabel: LabelIndex<KubeObject> | ApiServer["podsByLabel"] =
      kind === "Pod" ? api.podsByLabel : new LabelIndex(api.of(kind as string));
    const selectors = ownerKinds.map((ownerKind) => {
      const owners = api.of<OwnerKind>(ownerKind);
      owners.watch((previous, current) => {
        if (previous && !current) this.#candidates.delete(previous.metadata.uid);
        if (previous || !current || this.#orphans === 0) return;
        for (const object of byLabel.matching(current.metadata.namespace ?? "", current.spec.selector))
          if (!controllerOf(object)) this.#propose(current, object);
      });
      return new SelectorIndex(owners, (owner) => owner.spec.selector);
    });
    api.of(kind).watch((previous, current) => this.#objectChanged(previous, current, selectors));
  }

  /** Comes before each sync of an owner. */
  claimFor(object: KubeObject): void {
    const candidates = this.#candidates.get(object.metadata.uid);
    if (!candidates) return;
    this.#candidates.delete(object.metadata.uid);
    for (const candidate of candidates) {
      const latest = this.cluster.api.latest(candidate);
      if (latest && looksAt(object as Owner, latest)) this.#claim(object as Owner, latest);
    }
  }

  #objectChanged(
    previous: KubeObject | undefined,
    current: KubeObject | undefined,
    selectors: readonly SelectorIndex<Owner>[],
  ): void {
    const [before, after] = [previous?.metadata, current?.metadata];
    if (before && after && before.labels === after.labels && before.ownerReferences === after.ownerReferences) return;
    if (previous && !controllerOf(previous)) this.#orphans--;
    if (!current) return;
    if (!controllerOf(current)) {
      this.#orphans++;
      for (const index of selectors) for (const owner of index.selecting(current)) this.#propose(owner, current);
    } else {
      const owner = this.cluster.api.controllerOf(current);
      if (owner && this.#isOwner(owner) && !belongsTo(owner, current)) this.#propose(owner, current);
    }
  }

  #isOwner(object: KubeObject): object is Owner {
    const groupKind = groupKindOf(object);
    return this.ownerKinds.some((kind) => kind === groupKind);
  }

  #propose({ metadata: { uid } }: KubeObject, object: KubeObject): void {
    getOrCreate(this.#candidates, uid, () => []).push(object);
    this.wake(uid);
  }

  #claim(owner: Owner, object: KubeObject): void {
    const controller = controllerOf(object);
    const belongs = belongsTo(owner, object);
    const adopts = belongs && !controller && !isTerminating(object);
    const releases = !belongs && controller?.uid === owner.metadata.uid;
    if (!adopts && !releases) return;
    const references = object.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid) ?? [];
    if (adopts) references.push(controllerReference(owner));
    const ownerReferences = references.length > 0 ? references : undefined;
    const { api, rules } = this.cluster;
    const isCounted = adopts && owner.kind === "Job" && rules.jobTracksWithFinalizers;
    const finalizers = isCounted ? withTracking(object.metadata.finalizers) : object.metadata.finalizers;
    api.update({ ...object, metadata: { ...object.metadata, ownerReferences, finalizers } });
  }
}
