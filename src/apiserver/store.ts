import type { Clock } from "../clock/clock";
import { LimitError } from "../errors";
import { LIMITS } from "../limits";
import { groupKindOf } from "../objects/kinds";
import { snapshot } from "../objects/snapshot";
import type { KubeObject, Pod } from "../objects/types";
import type { Trace } from "../trace/trace";
import { Audience, type Seat } from "./audience";
import { Collection, Index, type LiveObject, type RevisionWatcher } from "./collection";

interface Change {
  readonly revision: number;
  readonly collection: Collection<KubeObject>;
  /** The newest version. */
  readonly object: KubeObject;
  readonly previous: KubeObject | undefined;
  readonly current: KubeObject | undefined;
  /** The id of its record in the trace. */
  readonly record: number;
}

/** Plays the part of etcd: frozen objects, resource versions and watches, and no policy. */
export class Store {
  /** Objects of every kind, by the UIDs of their owners. */
  readonly dependents = new Index<KubeObject>(
    (object) => object.metadata.ownerReferences,
    (object) => object.metadata.ownerReferences?.map((owner) => owner.uid) ?? [],
  );
  /** By `groupKindOf`. */
  readonly collections = new Map([["Pod", new Collection((pod) => (pod as Pod).spec.nodeName)]]);
  /** Writes return what they would store, and store nothing. */
  isDryRun = false;

  readonly #byUid = new Map<string, LiveObject>();
  readonly #watchers = new Audience<RevisionWatcher>();
  readonly #unannounced: Change[] = [];
  #revision = 0;

  constructor(
    private readonly clock: Clock,
    private readonly trace: Trace,
  ) {}

  get size(): number {
    return this.#byUid.size;
  }

  of(groupKind: string): Collection<KubeObject> {
    let collection = this.collections.get(groupKind);
    if (!collection) this.collections.set(groupKind, (collection = new Collection()));
    return collection;
  }

  live(uid: string): LiveObject | undefined {
    return this.#byUid.get(uid);
  }

  watch(watcher: RevisionWatcher): () => void {
    return this.#watchers.add(watcher);
  }

  get revision(): number {
    return this.#revision;
  }

  nextRevision(): number {
    return ++this.#revision;
  }

  add<T extends KubeObject>(object: T): T {
    if (this.size >= LIMITS.liveObjects)
      throw new LimitError(`A simulation holds at most ${LIMITS.liveObjects} objects`);
    if (this.isDryRun) return snapshot({ ...object, metadata: { ...object.metadata, resourceVersion: undefined } });
    const resourceVersion = String(this.nextRevision());
    const stored = snapshot({ ...object, metadata: { ...object.metadata, resourceVersion } });
    const live = { object: stored, gone: false, createdIn: this.#revision, namesGenerated: 0 };
    this.#byUid.set(stored.metadata.uid, live);
    this.#commit(live, undefined, stored);
    return stored;
  }

  /** A write that changes nothing is no write. */
  replace<T extends KubeObject>(live: LiveObject, object: T): T {
    const previous = live.object;
    const next = snapshot(object, previous);
    if (next === previous || this.isDryRun) return next;
    const stored = (live.object = this.#versioned(next));
    this.#commit(live, previous, stored);
    return stored;
  }

  /** The same, for the commonest write. */
  replaceStatus<T extends KubeObject>(live: LiveObject, next: unknown): T {
    const previous = live.object as T & { readonly status?: unknown };
    const status = snapshot(next, previous.status);
    if (status === previous.status) return previous;
    if (this.isDryRun) return { ...previous, status };
    live.object = this.#versioned(previous, { status });
    this.#commit(live, previous, live.object);
    return live.object as T;
  }

  remove(live: LiveObject): void {
    if (this.isDryRun) return;
    const previous = live.object;
    live.object = this.#versioned(previous);
    live.gone = true;
    this.#byUid.delete(previous.metadata.uid);
    this.#commit(live, previous, undefined);
  }

  #versioned<T extends KubeObject>(object: T, changes?: object): T {
    const metadata = { ...object.metadata, resourceVersion: String(this.nextRevision()) };
    return Object.freeze({ ...object, ...changes, metadata: Object.freeze(metadata) });
  }

  #commit(live: LiveObject, previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const { object } = live;
    const collection = this.of(groupKindOf(object));
    collection.write(live, previous, current);
    this.dependents.update(live, previous, current);

    const type = !previous ? "object.added" : current ? "object.modified" : "object.deleted";
    const record = this.trace.recordAside(type, { type, object });
    // A write made by a watcher waits its turn, so that every watcher hears the same order.
    if (this.#unannounced.push({ revision: this.#revision, collection, object, previous, current, record }) === 1)
      this.#announceAll();
  }

  /** A watcher that throws costs no other its change. The writer gets the first such error. */
  #announceAll(): void {
    const errors: unknown[] = [];
    const { clock } = this;
    const { cause } = clock;
    for (const change of this.#unannounced) {
      const { collection, record } = change;
      const selected = collection.watchersSelecting(change.object);
      clock.continueBecause(record);
      tell(collection.watchersOf(change.object, change.previous), change, errors);
      tell(selected, change, errors);
      tell(this.#watchers.general, change, errors);
    }
    clock.continueBecause(cause);
    this.#unannounced.length = 0;
    if (errors.length > 0) throw errors[0];
  }
}

function tell(
  watchers: readonly Seat<RevisionWatcher>[],
  { previous, current, revision }: Change,
  errors: unknown[],
): void {
  for (const { member: watcher } of watchers) {
    try {
      watcher(previous, current, revision);
    } catch (error) {
      errors.push(error);
    }
  }
}
