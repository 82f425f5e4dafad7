import type { ApiServer } from "../../apiserver/api-server";
import { LabelIndex, SelectorIndex } from "../../apiserver/labels";
import { getOrCreate } from "../../objects/plain";
import { controllerOf, controllerReference, isTerminating } from "../../objects/pod";
import { matchesSelector } from "../../objects/selector";
import type { DaemonSet, Deployment, KubeObject, ReplicaSet, StatefulSet } from "../../objects/types";
import { ordinalOf } from "./stateful-set/pods";

type Owner = ReplicaSet | Deployment | StatefulSet | DaemonSet;
type OwnerKind = "ReplicaSet" | "Deployment" | "StatefulSet" | "DaemonSet";

function belongsTo(owner: Owner, object: KubeObject): boolean {
  if (owner.kind === "StatefulSet" && ordinalOf(owner, object) === undefined) return false;
  return matchesSelector(owner.spec.selector, object.metadata.labels);
}

/** Workloads adopt the objects of one kind that their selectors match and nothing controls, and release the rest. */
export class Adoption {
  /** By an owner's UID, the objects that its next sync looks at. */
  readonly #candidates = new Map<string, KubeObject[]>();
  #orphans = 0;

  constructor(
    private readonly api: ApiServer,
    kind: "Pod" | "ReplicaSet",
    private readonly ownerKinds: readonly OwnerKind[],
    private readonly wake: (uid: string) => void,
  ) {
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
    for (const candidate of isTerminating(object) ? [] : candidates) {
      const latest = this.api.latest(candidate);
      if (latest) this.#claim(object as Owner, latest);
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
      for (const owner of selectors.flatMap((index) => index.selecting(current))) this.#propose(owner, current);
    } else if (previous) {
      const owner = this.api.controllerOf(current);
      if (owner?.apiVersion === "apps/v1" && this.ownerKinds.some((kind) => kind === owner.kind))
        this.#propose(owner, current);
    }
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
    this.api.update({ ...object, metadata: { ...object.metadata, ownerReferences } });
  }
}
