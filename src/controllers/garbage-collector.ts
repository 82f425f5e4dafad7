import type { ApiServer } from "../apiserver/api-server";
import { blocksDeletionOf, CASCADE_FINALIZERS, isCascading } from "../apiserver/deletion";
import { kindDefinedBy } from "../apiserver/kind-registry";
import { isTerminating } from "../objects/pod";
import type { KubeObject, OwnerReference } from "../objects/types";
import type { ControlPlane } from "./control-plane";
import { NamespaceController } from "./namespaces/namespace-controller";
import { WorkQueue } from "./work-queue";

/** What goes with a CustomResourceDefinition, though it is not its owner. */
function instancesOf(api: ApiServer, object: KubeObject): KubeObject[] {
  const defined = kindDefinedBy(object);
  return defined ? api.of(defined.groupKind).list() : [];
}

function dependents(count: number): string {
  return count === 1 ? "1 dependent" : `${count} dependents`;
}

/**
 * Carries a deletion from owners to their dependents. It acts only on deletions that it has seen,
 * so an exported object whose owner was never applied stays.
 */
class GarbageCollector {
  readonly #api: ApiServer;
  readonly #removed: WorkQueue<KubeObject>;
  /** The UIDs of the owners that one of its finalizers holds. */
  readonly #held: WorkQueue;
  /** By the UID of an owner that is deleted in the foreground, those of the dependents that it waits for. */
  readonly #blockers = new Map<string, Set<string>>();

  constructor(private readonly cluster: ControlPlane) {
    this.#api = cluster.api;
    this.#removed = new WorkQueue(cluster.clock, (owner) => this.#collectAfter(owner));
    this.#held = new WorkQueue(cluster.clock, (uid) => this.#finalize(uid));
    cluster.api.watch((previous, current) => previous && this.#onChange(previous, current));
  }

  #onChange(previous: KubeObject, current: KubeObject | undefined): void {
    const api = this.#api;
    const { uid, ownerReferences } = previous.metadata;
    if (this.#blockers.size > 0) {
      if (!current || !isCascading(current, "foreground")) this.#blockers.delete(uid);
      if (ownerReferences !== current?.metadata.ownerReferences) this.#unblockOwners(previous, current);
    }
    if (!current) {
      if (instancesOf(api, previous).length > 0 || api.dependentsOf(uid).length > 0) this.#removed.add(previous);
    } else if (isTerminating(current)) {
      const begins = (cascade: "foreground" | "orphan"): boolean =>
        isCascading(current, cascade) && !isCascading(previous, cascade);
      if (begins("foreground") || begins("orphan")) this.#held.add(uid);
    }
  }

  #unblockOwners({ metadata }: KubeObject, current: KubeObject | undefined): void {
    for (const owner of metadata.ownerReferences ?? []) {
      if (current && blocksDeletionOf(current, owner.uid)) continue;
      const blockers = this.#blockers.get(owner.uid);
      if (blockers?.delete(metadata.uid) && blockers.size === 0) this.#held.add(owner.uid);
    }
  }

  #collectAfter(owner: KubeObject): void {
    const { uid } = owner.metadata;
    for (const instance of instancesOf(this.#api, owner)) this.#api.delete(instance);
    for (const dependent of this.#api.dependentsOf(uid)) this.#collect(dependent, uid);
  }

  #finalize(uid: string): void {
    const owner = this.#api.byUid(uid);
    if (owner && isCascading(owner, "orphan")) this.#orphanDependents(owner);
    else if (owner && isCascading(owner, "foreground")) this.#deleteDependents(owner);
  }

  #orphanDependents(owner: KubeObject): void {
    const { uid } = owner.metadata;
    const orphans = this.#api.dependentsOf(uid);
    if (orphans.length > 0)
      this.#decide(owner, `Only this object is deleted, which orphans ${dependents(orphans.length)}.`);
    for (const orphan of orphans) this.#setOwners(orphan, (all) => all.filter((each) => each.uid !== uid));
    this.#removeFinalizer(owner, CASCADE_FINALIZERS.orphan);
  }

  #deleteDependents(owner: KubeObject): void {
    const api = this.#api;
    const { uid } = owner.metadata;
    for (const dependent of api.dependentsOf(uid)) this.#collect(dependent);
    const blockers = api.dependentsOf(uid).filter((dependent) => blocksDeletionOf(dependent, uid));
    if (blockers.length === 0) return this.#removeFinalizer(owner, CASCADE_FINALIZERS.foreground);
    this.#blockers.set(uid, new Set(blockers.map(({ metadata }) => metadata.uid)));
    this.#decide(owner, `It is deleted in the foreground, and waits for ${dependents(blockers.length)} to go.`);
  }

  /** An object goes with the last of its owners. Until then it only loses those that are leaving. */
  #collect(dependent: KubeObject, removedUid?: string): void {
    const api = this.#api;
    const object = api.latest(dependent);
    if (!object || isTerminating(object)) return;
    const isWaiting = ({ uid }: OwnerReference): boolean => {
      const owner = api.byUid(uid);
      return !!owner && isCascading(owner, "foreground");
    };
    const owners = object.metadata.ownerReferences ?? [];
    const staying = owners.filter((owner) => owner.uid !== removedUid && !isWaiting(owner));
    if (staying.length > 0) return this.#setOwners(object, () => staying);

    const own = owners.some(isWaiting) ? api.dependentsOf(object.metadata.uid) : [];
    if (own.length === 0) return void api.delete(object);
    // A dependent of its own that waits already may be its owner too. Each would then wait for the other for ever.
    if (own.some((each) => isCascading(each, "foreground")))
      this.#setOwners(object, (all) => all.map((owner) => ({ ...owner, blockOwnerDeletion: false })));
    api.delete(object, { cascade: "foreground" });
  }

  #setOwners(target: KubeObject, change: (owners: readonly OwnerReference[]) => readonly OwnerReference[]): void {
    const object = this.#api.latest(target);
    if (!object) return;
    const owners = change(object.metadata.ownerReferences ?? []);
    const ownerReferences = owners.length > 0 ? owners : undefined;
    this.#api.update({ ...object, metadata: { ...object.metadata, ownerReferences } });
  }

  #removeFinalizer(target: KubeObject, finalizer: string): void {
    const object = this.#api.latest(target);
    if (!object) return;
    const others = object.metadata.finalizers?.filter((name) => name !== finalizer);
    this.#api.update({ ...object, metadata: { ...object.metadata, finalizers: others?.length ? others : undefined } });
  }

  #decide({ kind, metadata: { name, namespace } }: KubeObject, message: string): void {
    const [type, subject] = ["controller.decided", `${kind.toLowerCase()}/${name}`] as const;
    this.cluster.trace.recordAside(type, () => ({ type, subject, namespace, message }));
  }
}

/** Starts the controllers that delete what belongs to a deleted object. */
export function startGarbageCollector(cluster: ControlPlane): void {
  new GarbageCollector(cluster);
  new NamespaceController(cluster);
}
