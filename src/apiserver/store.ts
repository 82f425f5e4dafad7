import type { Clock } from "../clock/clock";
import { ApiError, LimitError } from "../errors";
import { LIMITS } from "../limits";
import { groupKindOf } from "../objects/kinds";
import { snapshot } from "../objects/snapshot";
import type { KubeObject, Pod } from "../objects/types";
import type { Trace } from "../trace/trace";
import { Collection, Index, Watchers, type LiveObject, type Watcher } from "./collection";

/** How many changes back a watch can resume. */
export const HISTORY_LENGTH = 1000;

interface Change {
  readonly revision: number;
  readonly collection: Collection<KubeObject>;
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

  readonly #byUid = new Map<string, LiveObject>();
  readonly #watchers = new Watchers<KubeObject>();
  readonly #unannounced: Change[] = [];
  /** A ring of the latest changes that have been announced. */
  readonly #history: Change[] = [];
  #announced = 0;
  /** The revision of the newest change that has left the history. */
  #compactedTo = 0;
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

  watch(watcher: Watcher<KubeObject>, resourceVersion?: string): () => void {
    const missed = resourceVersion === undefined ? [] : this.#changesAfter(Number(resourceVersion));
    for (const { previous, current } of missed) watcher(previous, current);
    return this.#watchers.add(watcher);
  }

  nextRevision(): number {
    return ++this.#revision;
  }

  add<T extends KubeObject>(object: T): T {
    if (this.size >= LIMITS.liveObjects)
      throw new LimitError(`A simulation holds at most ${LIMITS.liveObjects} objects`);
    const stored = this.#versioned(snapshot(object));
    const live = { object: stored, gone: false, namesGenerated: 0 };
    this.#byUid.set(stored.metadata.uid, live);
    this.#commit(live, undefined, stored);
    return stored;
  }

  /** A write that changes nothing is no write. */
  replace<T extends KubeObject>(live: LiveObject, object: T): T {
    const previous = live.object;
    const next = snapshot(object, previous);
    if (next === previous) return next;
    const stored = (live.object = this.#versioned(next));
    this.#commit(live, previous, stored);
    return stored;
  }

  /** The same, for the commonest write. */
  replaceStatus<T extends KubeObject>(live: LiveObject, next: unknown): T {
    const previous = live.object as T & { readonly status?: unknown };
    const status = snapshot(next, previous.status);
    if (status === previous.status) return previous;
    live.object = this.#versioned(previous, { status });
    this.#commit(live, previous, live.object);
    return live.object as T;
  }

  remove(live: LiveObject): void {
    const previous = live.object;
    live.object = this.#versioned(previous);
    live.gone = true;
    this.#byUid.delete(previous.metadata.uid);
    this.#commit(live, previous, undefined);
  }

  #versioned<T extends KubeObject>(object: T, changes?: object): T {
    const metadata = Object.freeze(
      Object.assign({}, object.metadata, { resourceVersion: String(this.nextRevision()) }),
    );
    return Object.freeze(Object.assign({}, object, changes, { metadata }));
  }

  #commit(live: LiveObject, previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const { object } = live;
    const collection = this.of(groupKindOf(object));
    collection.write(live, previous, current);
    this.dependents.update(live, previous, current);

    const type = !previous ? "object.added" : current ? "object.modified" : "object.deleted";
    const record = this.trace.recordAside(type, () => ({ type, object }));
    // A write made by a watcher waits its turn, so that every watcher hears the same order.
    if (this.#unannounced.push({ revision: this.#revision, collection, previous, current, record }) === 1)
      this.#announceAll();
  }

  /** A watcher that throws costs no other its change. The writer gets the first such error. */
  #announceAll(): void {
    const errors: unknown[] = [];
    for (const change of this.#unannounced) {
      const { collection, previous, current, record } = change;
      const tell = (watcher: Watcher<KubeObject>): void => {
        try {
          watcher(previous, current);
        } catch (error) {
          errors.push(error);
        }
      };
      this.#remember(change);
      this.clock.because(record, () => {
        collection.watchersOf((current ?? previous) as KubeObject).forEach(tell);
        this.#watchers.all.forEach(tell);
      });
    }
    this.#unannounced.length = 0;
    if (errors.length > 0) throw errors[0];
  }

  #remember(change: Change): void {
    const slot = this.#announced++ % HISTORY_LENGTH;
    this.#compactedTo = this.#history[slot]?.revision ?? 0;
    this.#history[slot] = change;
  }

  #changesAfter(revision: number): Change[] {
    if (!(revision >= this.#compactedTo))
      throw new ApiError(410, "Expired", `too old resource version: ${revision} (${this.#compactedTo})`);
    return this.#history.filter((change) => change.revision > revision).sort((a, b) => a.revision - b.revision);
  }
}
