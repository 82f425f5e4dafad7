import type { KubeObject } from "../objects/types";

/** Holds the newest version of one object, and its last one after it has gone. */
export interface Cell<T extends KubeObject = KubeObject> {
  object: T;
  gone: boolean;
  /** How many names have been generated for this object's dependents. */
  namesGenerated: number;
}

/** Hears of each write: no `previous` for a create, no `current` for a removal. */
export type Watcher<T> = (previous: T | undefined, current: T | undefined) => void;

/** Objects by a key that is derived from them, so that no lookup scans a collection. */
export class Index<T extends KubeObject> {
  readonly #cells = new Map<string, Set<Cell<T>>>();

  /** @param source The part of an object that its keys depend on. It is compared by identity on each write. */
  constructor(
    private readonly source: (object: T) => unknown,
    private readonly keys: (object: T) => readonly string[],
  ) {}

  /** In the order in which they gained the key. */
  get(key: string): T[] {
    return Array.from(this.#cells.get(key) ?? [], (cell) => cell.object);
  }

  count(key: string): number {
    return this.#cells.get(key)?.size ?? 0;
  }

  update(cell: Cell<T>, previous: T | undefined, current: T | undefined): void {
    if (previous && current && this.source(previous) === this.source(current)) return;
    for (const key of previous ? this.keys(previous) : []) {
      const cells = this.#cells.get(key);
      if (cells?.delete(cell) && cells.size === 0) this.#cells.delete(key);
    }
    for (const key of current ? this.keys(current) : []) {
      const cells = this.#cells.get(key);
      if (cells) cells.add(cell);
      else this.#cells.set(key, new Set([cell]));
    }
  }
}

/** The stored objects of one kind. Those outside namespaces are in the namespace "". */
export class Collection<T extends KubeObject> {
  size = 0;
  readonly watchers: Watcher<T>[] = [];
  readonly #namespaces = new Map<string, Map<string, Cell<T>>>();
  readonly #indexes: Index<T>[] = [];

  cell(namespace: string | undefined, name: string): Cell<T> | undefined {
    return this.#namespaces.get(namespace ?? "")?.get(name);
  }

  get(namespace: string | undefined, name: string): T | undefined {
    return this.cell(namespace, name)?.object;
  }

  /** In order of creation within each namespace. */
  list(namespace?: string): T[] {
    if (namespace === undefined) return [...this.#namespaces.keys()].flatMap((each) => this.list(each));
    return Array.from(this.#namespaces.get(namespace)?.values() ?? [], (cell) => cell.object);
  }

  count(namespace: string): number {
    return this.#namespaces.get(namespace)?.size ?? 0;
  }

  namespacesWith(name: string): string[] {
    return [...this.#namespaces].filter(([, cells]) => cells.has(name)).map(([namespace]) => namespace);
  }

  /** Watchers run within the write. They keep their books and queue work, but do none. */
  watch(watcher: Watcher<T>): void {
    this.watchers.push(watcher);
  }

  index(source: (object: T) => unknown, keys: (object: T) => readonly string[]): Index<T> {
    const index = new Index(source, keys);
    for (const cells of this.#namespaces.values())
      for (const cell of cells.values()) index.update(cell, undefined, cell.object);
    this.#indexes.push(index);
    return index;
  }

  /** For the store alone. */
  write(cell: Cell<T>, previous: T | undefined, current: T | undefined): void {
    const { namespace = "", name } = cell.object.metadata;
    if (!previous) {
      this.#namespaces.set(namespace, (this.#namespaces.get(namespace) ?? new Map<string, Cell<T>>()).set(name, cell));
      this.size++;
    } else if (!current) {
      this.#namespaces.get(namespace)?.delete(name);
      this.size--;
    }
    for (const index of this.#indexes) index.update(cell, previous, current);
  }
}
