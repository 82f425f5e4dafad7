import type { Clock } from "../clock/clock";
import { LimitError } from "../errors";
import { LIMITS } from "../limits";
import { storageKind } from "../objects/kinds";
import { snapshot } from "../objects/snapshot";
import type { Kinds, KubeObject } from "../objects/types";
import type { Trace } from "../trace/trace";
import { Collection, Index, type Cell, type Watcher } from "./collection";

interface Write {
  readonly collection: Collection<KubeObject>;
  readonly previous: KubeObject | undefined;
  readonly current: KubeObject | undefined;
  readonly record: number;
}

/** Plays the part of etcd: frozen objects, resource versions and watches, and no policy. */
export class Store {
  /** Objects of every kind, by the UIDs of their owners. */
  readonly dependents = new Index<KubeObject>(
    (object) => object.metadata.ownerReferences,
    (object) => object.metadata.ownerReferences?.map((owner) => owner.uid) ?? [],
  );

  readonly #collections = new Map<string, Collection<KubeObject>>();
  readonly #byUid = new Map<string, Cell>();
  readonly #watchers: Watcher<KubeObject>[] = [];
  readonly #unannounced: Write[] = [];
  #revision = 0;

  constructor(
    private readonly clock: Clock,
    private readonly trace: Trace,
  ) {}

  get size(): number {
    return this.#byUid.size;
  }

  /** The kinds that have been stored or asked for. */
  get kinds(): string[] {
    return [...this.#collections.keys()];
  }

  of<Kind extends keyof Kinds>(kind: Kind): Collection<Kinds[Kind]>;
  of(kind: string): Collection<KubeObject>;
  of(kind: string): unknown {
    let collection = this.#collections.get(kind);
    if (!collection) this.#collections.set(kind, (collection = new Collection()));
    return collection;
  }

  collectionOf({ apiVersion, kind }: Pick<KubeObject, "apiVersion" | "kind">): Collection<KubeObject> {
    return this.of(storageKind(apiVersion, kind));
  }

  cell(uid: string): Cell | undefined {
    return this.#byUid.get(uid);
  }

  /** Hears of the writes to every kind. */
  watch(watcher: Watcher<KubeObject>): void {
    this.#watchers.push(watcher);
  }

  nextRevision(): number {
    return ++this.#revision;
  }

  add<T extends KubeObject>(object: T): T {
    if (this.size >= LIMITS.liveObjects)
      throw new LimitError(`A simulation holds at most ${LIMITS.liveObjects} objects`);
    const stored = this.#versioned(snapshot(object));
    const cell = { object: stored, gone: false, namesGenerated: 0 };
    this.#byUid.set(stored.metadata.uid, cell);
    this.#write(cell, undefined, stored);
    return stored;
  }

  /** A write that changes nothing is no write. */
  replace<T extends KubeObject>(cell: Cell, object: T): T {
    const previous = cell.object;
    const next = snapshot(object, previous);
    if (next === previous) return next;
    const stored = (cell.object = this.#versioned(next));
    this.#write(cell, previous, stored);
    return stored;
  }

  /** The same, for the commonest write. */
  replaceStatus<T extends KubeObject>(cell: Cell, next: unknown): T {
    const previous = cell.object as T & { readonly status?: unknown };
    const status = snapshot(next, previous.status);
    if (status === previous.status) return previous;
    cell.object = this.#versioned(previous, { status });
    this.#write(cell, previous, cell.object);
    return cell.object as T;
  }

  remove(cell: Cell): void {
    const previous = cell.object;
    cell.object = this.#versioned(previous);
    cell.gone = true;
    this.#byUid.delete(previous.metadata.uid);
    this.#write(cell, previous, undefined);
  }

  #versioned<T extends KubeObject>(object: T, changes?: object): T {
    const metadata = Object.freeze(
      Object.assign({}, object.metadata, { resourceVersion: String(this.nextRevision()) }),
    );
    return Object.freeze(Object.assign({}, object, changes, { metadata }));
  }

  #write(cell: Cell, previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const collection = this.collectionOf(cell.object);
    collection.write(cell, previous, current);
    this.dependents.update(cell, previous, current);

    const { cause } = this.clock;
    const type = !previous ? "object.added" : current ? "object.modified" : "object.deleted";
    const record = this.trace.record({ type, object: cell.object });
    // A write made by a watcher waits its turn, so that every watcher hears the same order.
    if (this.#unannounced.push({ collection, previous, current, record }) === 1) {
      for (const write of this.#unannounced) this.#announce(write);
      this.#unannounced.length = 0;
    }
    this.clock.cause = cause;
  }

  #announce({ collection, previous, current, record }: Write): void {
    this.clock.cause = record;
    for (const watcher of collection.watchers) watcher(previous, current);
    for (const watcher of this.#watchers) watcher(previous, current);
  }
}
