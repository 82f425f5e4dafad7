import type { ApiServer } from "../../apiserver/api-server";
import { getField, isEqual, isRecord } from "../../objects/plain";
import { controllerOf, controllerReference, isTerminating } from "../../objects/pod";
import { matchesSelector } from "../../objects/selector";
import type { DaemonSet, Draft, KubeObject, Pod, PodTemplateSpec, StatefulSet } from "../../objects/types";
import { templateHash } from "./templates";

export const REVISION_HASH = "controller-revision-hash";

/** A ControllerRevision. */
export interface Revision extends KubeObject {
  readonly data: { readonly spec: { readonly template: PodTemplateSpec } };
  readonly revision: number;
}

/** Nothing checks the fields of a revision that a user applies. */
function isRevision(object: KubeObject): object is Revision {
  const template = getField(getField(getField(object, "data"), "spec"), "template");
  return isRecord(template) && typeof getField(object, "revision") === "number";
}

function holds({ data }: Revision, { metadata, spec }: PodTemplateSpec): boolean {
  const { template } = data.spec;
  return isEqual(template.metadata, metadata) && isEqual(template.spec, spec);
}

/** The templates that one StatefulSet or DaemonSet has had. */
export class RevisionHistory {
  /** Oldest first. */
  #revisions: Revision[] = [];
  /** How many of the owner's pods have each revision label. */
  readonly #podCounts = new Map<string, number>();

  /** @param hashLabel The label that holds a revision's hash. */
  constructor(
    private readonly api: ApiServer,
    private readonly hashLabel: string,
  ) {}

  /** The revision with the owner's present template. A rollback makes an earlier one the newest again. */
  record(owner: StatefulSet | DaemonSet): Revision {
    const { template } = owner.spec;
    if (this.#revisions.length === 0 && !isTerminating(owner)) this.#adoptOrphans(owner);
    const newest = this.#revisions.at(-1);
    if (newest && holds(newest, template)) return newest;
    const number = (newest?.revision ?? 0) + 1;
    const earlier = this.#revisions.find((each) => holds(each, template));
    const stored = earlier && this.api.latest(earlier);
    const revision = stored ? this.api.update({ ...stored, revision: number }) : this.#create(owner, number);
    this.#revisions = [...this.#revisions.filter((each) => each !== earlier), revision];
    return revision;
  }

  podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    const [before, after] = [previous, current].map((pod) => pod?.metadata.labels?.[REVISION_HASH]);
    if (before === after) return;
    if (before) this.#podCounts.set(before, (this.#podCounts.get(before) ?? 0) - 1);
    if (before && this.#podCounts.get(before) === 0) this.#podCounts.delete(before);
    if (after) this.#podCounts.set(after, (this.#podCounts.get(after) ?? 0) + 1);
  }

  /** Only the revisions that are out of use count against the limit, and a negative one keeps them all. */
  pruneForStatefulSet(limit: number, current: Revision | undefined): void {
    if (limit < 0 || this.#revisions.length <= limit + 1) return;
    const isUnused = ({ metadata: { name } }: Revision): boolean =>
      name !== current?.metadata.name && !this.#podCounts.has(name);
    const unused = this.#revisions.slice(0, -1).filter(isUnused);
    this.#delete(unused.slice(0, Math.max(0, unused.length - limit)));
  }

  /** Every old revision counts against the limit, though one that a pod has is kept. */
  pruneForDaemonSet(limit: number): void {
    const excess = this.#revisions.length - 1 - limit;
    if (excess <= 0) return;
    const isUnused = ({ metadata }: Revision): boolean => !this.#podCounts.has(metadata.labels?.[REVISION_HASH] ?? "");
    this.#delete(this.#revisions.slice(0, -1).filter(isUnused).slice(0, excess));
  }

  #delete(revisions: readonly Revision[]): void {
    for (const revision of revisions) if (this.api.latest(revision)) this.api.delete(revision);
    this.#revisions = this.#revisions.filter((revision) => !revisions.includes(revision));
  }

  /** A successor needs its predecessor's revisions to know that the pods which it adopts are up to date. */
  #adoptOrphans(owner: StatefulSet | DaemonSet): void {
    const isOwn = (object: KubeObject): boolean =>
      !controllerOf(object) && !isTerminating(object) && matchesSelector(owner.spec.selector, object.metadata.labels);
    const orphans = this.api.of("ControllerRevision").list(owner.metadata.namespace).filter(isOwn).filter(isRevision);
    for (const orphan of orphans.sort((a, b) => a.revision - b.revision)) {
      const ownerReferences = [...(orphan.metadata.ownerReferences ?? []), controllerReference(owner)];
      this.#revisions.push(this.api.update({ ...orphan, metadata: { ...orphan.metadata, ownerReferences } }));
    }
  }

  #create(owner: StatefulSet | DaemonSet, revision: number): Revision {
    const { template } = owner.spec;
    const { namespace, annotations } = owner.metadata;
    for (let collisions = 0; ; collisions++) {
      const hash = templateHash(template, collisions);
      const name = `${owner.metadata.name}-${hash}`;
      if (this.api.of("ControllerRevision").get(namespace, name)) continue;
      const labels = { ...template.metadata.labels, [this.hashLabel]: hash };
      const metadata = { name, namespace, labels, annotations, ownerReferences: [controllerReference(owner)] };
      // `kubectl rollout undo` sends this as a strategic patch.
      const data = { spec: { template: { $patch: "replace", ...template } } };
      const draft = { apiVersion: "apps/v1", kind: "ControllerRevision", metadata, data, revision };
      // A terminating Namespace refuses the revision, and so too any pod that is made from it.
      return this.api.namespaces.accepts(namespace) ? this.api.create<Revision>(draft) : (draft as Draft as Revision);
    }
  }
}
