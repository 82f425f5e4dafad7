import type { KubeObject } from "../objects/types";
import { Audience, type Seat, type Subscription } from "./audience";

/** Holds the newest version of one object, and its last one after it has gone. */
export interface LiveObject<T extends KubeObject = KubeObject> {
  object: T;
  gone: boolean;
  /** The revision of its first version. */
  readonly createdIn: number;
  /** How many names have been generated for this object's dependents. */
  namesGenerated: number;
}

/**
 * Hears of each write: no `previous` for a create, no `current` for a removal. Watchers run within the write. They
 * take note and queue work, but do none.
 */
export type Watcher<T> = (previous: T | undefined, current: T | undefined) => void;

/** The same, with the resource version of the write. A removal leaves no object to carry that. */
export type RevisionWatcher = (
  previous: KubeObject | undefined,
  current: KubeObject | undefined,
  revision: number,
) => void;

function objectsOf<T extends KubeObject>(members: Iterable<LiveObject<T>> = []): T[] {
  return [...members].map((live) => live.object);
}

/** Objects by a key that is derived from them, so that no lookup scans a collection. */
export class Index<T extends KubeObject> {
  readonly #members = new Map<string, Set<LiveObject<T>>>();

  /** @param source The part of an object that its keys depend on. It is compared by identity on each write. */
  constructor(
    private readonly source: (object: T) => unknown,
    private readonly keys: (object: T) => readonly string[],
  ) {}

  /** In the order in which they gained the key. */
  get(key: string): T[] {
    return objectsOf(this.#members.get(key));
  }

  /** The same, for a search that may end early. Nothing may be written until it has. */
  *each(key: string): Generator<T> {
    for (const live of this.#members.get(key) ?? []) yield live.object;
  }

  /** One object for each key. */
  samples(): T[] {
    return [...this.#members.values()].flatMap(([first]) => (first ? [first.object] : []));
  }

  count(key: string): number {
    return this.#members.get(key)?.size ?? 0;
  }

  update(live: LiveObject<T>, previous: T | undefined, current: T | undefined): void {
    if (previous && current && this.source(previous) === this.source(current)) return;
    for (const key of previous ? this.keys(previous) : []) {
      const members = this.#members.get(key);
      if (members?.delete(live) && members.size === 0) this.#members.delete(key);
    }
    for (const key of current ? this.keys(current) : []) {
      const members = this.#members.get(key);
      if (members) members.add(live);
      else this.#members.set(key, new Set([live]));
    }
  }
}

/** A collection as all but the store see it. */
export type Lister<T extends KubeObject> = Omit<Collection<T>, "write" | "watchersOf" | "watchersSelecting">;

/** The stored objects of one kind. Those outside namespaces are in the namespace "". */
export class Collection<T extends KubeObject> {
  size = 0;
  readonly #namespaces = new Map<string, Map<string, LiveObject<T>>>();
  readonly #indexes: Index<T>[] = [];
  readonly #watchers = new Audience<Watcher<T>>();
  readonly #watchersByField = new Map<string | undefined, Audience<Watcher<T>>>();
  readonly #topicSources: ((object: T) => readonly string[])[] = [];

  /** @param fieldOf The field by which a watch can select objects. */
  constructor(private readonly fieldOf = (object: T): string | undefined => object.metadata.name) {}

  get(namespace: string | undefined, name: string): T | undefined {
    return this.#namespaces.get(namespace ?? "")?.get(name)?.object;
  }

  /** In order of creation within each namespace. */
  list(namespace?: string): T[] {
    if (namespace === undefined) return this.namespaces.flatMap((each) => this.list(each));
    return objectsOf(this.#namespaces.get(namespace)?.values());
  }

  /** Those that have ever had one of its objects. */
  get namespaces(): string[] {
    return [...this.#namespaces.keys()];
  }

  count(namespace: string): number {
    return this.#namespaces.get(namespace)?.size ?? 0;
  }

  namespacesWith(name: string): string[] {
    return [...this.#namespaces].filter(([, members]) => members.has(name)).map(([namespace]) => namespace);
  }

  /** Returns the function that ends the watch. */
  watch(watcher: Watcher<T>): () => void {
    return this.#watchers.add(watcher);
  }

  /** With a field selector: a pod's node, or any other object's name. Other writes cost this watch nothing. */
  watchSelected(value: string, watcher: Watcher<T>): () => void {
    const watchers = this.#watchersByField.get(value) ?? new Audience();
    this.#watchersByField.set(value, watchers);
    return watchers.add(watcher);
  }

  /**
   * Hears in its turn, as with `watch`, but only of objects that have the topic or lose it with their labels.
   * @param topicsOf Called for each write, once for all the subscriptions that give the same function.
   */
  subscribe(topicsOf: (object: T) => readonly string[], topic: string, watcher: Watcher<T>): Subscription {
    if (!this.#topicSources.includes(topicsOf)) this.#topicSources.push(topicsOf);
    return this.#watchers.subscribe(watcher, topic);
  }

  watchersOf(object: T, previous: T | undefined): readonly Seat<Watcher<T>>[] {
    if (!this.#watchers.hasTopics) return this.#watchers.general;
    const versions = previous && previous.metadata.labels !== object.metadata.labels ? [previous, object] : [object];
    const topics: string[] = [];
    for (const version of versions) for (const topicsOf of this.#topicSources) topics.push(...topicsOf(version));
    return this.#watchers.of(topics);
  }

  watchersSelecting(object: T): readonly Seat<Watcher<T>>[] {
    return this.#watchersByField.get(this.fieldOf(object))?.general ?? [];
  }

  index(source: (object: T) => unknown, keys: (object: T) => readonly string[]): Index<T> {
    const index = new Index(source, keys);
    for (const members of this.#namespaces.values())
      for (const live of members.values()) index.update(live, undefined, live.object);
    this.#indexes.push(index);
    return index;
  }

  write(live: LiveObject<T>, previous: T | undefined, current: T | undefined): void {
    const { namespace = "", name } = live.object.metadata;
    if (!previous) {
      this.#namespaces.set(
        namespace,
        (this.#namespaces.get(namespace) ?? new Map<string, LiveObject<T>>()).set(name, live),
      );
      this.size++;
    } else if (!current) {
      this.#namespaces.get(namespace)?.delete(name);
      this.size--;
    }
    for (const index of this.#indexes) index.update(live, previous, current);
  }
}
