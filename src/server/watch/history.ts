import type { ApiServer } from "../../apiserver/api-server";
import { Audience } from "../../apiserver/audience";
import type { RevisionWatcher } from "../../apiserver/collection";
import { ApiError } from "../../errors";
import { groupKindOf } from "../../objects/kinds";
import { getOrCreate } from "../../objects/plain";
import type { KubeObject } from "../../objects/types";
import { SERVER_LIMITS } from "../limits";

/** Changes are dropped in batches, so that each costs little. */
const SLACK = 1000;

export interface Change {
  readonly revision: number;
  readonly previous: KubeObject | undefined;
  /** The object as the change left it or, if it removed it, the last version. */
  readonly object: KubeObject;
  readonly isRemoval: boolean;
}

export function topicOf(groupKind: string, name?: string): string {
  return name === undefined ? groupKind : `${groupKind}/${name}`;
}

/** The latest changes of one kind, or of those of its objects that have one name, in order. */
export class KindHistory {
  readonly #changes: Change[] = [];
  /** The revision of the newest change that has been dropped. */
  #droppedUpTo = 0;

  /** @param floor The oldest revision that a new request can go on from. */
  constructor(public floor: number) {}

  add(change: Change): void {
    this.#changes.push(change);
    if (this.#changes.length < SERVER_LIMITS.changesOfOneKind + SLACK) return;
    this.#droppedUpTo = (this.#changes.splice(0, SLACK).at(-1) as Change).revision;
    this.floor = Math.max(this.floor, this.#droppedUpTo);
  }

  reaches(revision: number): boolean {
    return revision >= this.floor;
  }

  tooOld(revision: number): ApiError {
    return new ApiError(410, "Expired", `too old resource version: ${revision} (${this.floor})`);
  }

  /** Throws a 410 if some of them have been dropped. */
  after(revision: number, most = Infinity): Change[] {
    if (revision < this.#droppedUpTo) throw this.tooOld(revision);
    const start = this.#indexAfter(revision);
    return this.#changes.slice(start, start + most);
  }

  #indexAfter(revision: number): number {
    let [low, high] = [0, this.#changes.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#changes[middle] as Change).revision > revision) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

/** Plays the part of the watch cache. It is by kind, so that busy pods do not expire a watch of something quiet. */
export class History {
  readonly #kinds = new Map<string, KindHistory>();
  readonly #excerpts = new Audience<KindHistory>();
  readonly #endWatches: readonly (() => void)[];
  #floor: number;

  constructor(
    private readonly api: ApiServer,
    onChange: (groupKind: string, name: string) => void,
  ) {
    this.#floor = api.revision;
    const remember: RevisionWatcher = (previous, current, revision) => {
      const object = (current ?? previous) as KubeObject;
      const groupKind = groupKindOf(object);
      const { name } = object.metadata;
      const change = { revision, previous, object, isRemoval: !current };
      this.of(groupKind).add(change);
      for (const { member: excerpt } of this.#excerpts.of([topicOf(groupKind, name)])) excerpt.add(change);
      onChange(groupKind, name);
    };
    this.#endWatches = [api.watch(remember), api.events.watch(remember)];
  }

  of(groupKind: string): KindHistory {
    return getOrCreate(this.#kinds, groupKind, () => new KindHistory(this.#floor));
  }

  /** The changes to objects of one name, from a revision that the kind's history reaches until `end` is called. */
  excerpt(groupKind: string, name: string, revision: number): { history: KindHistory; end: () => void } {
    const history = new KindHistory(revision);
    for (const change of this.of(groupKind).after(revision))
      if (change.object.metadata.name === name) history.add(change);
    return { history, end: this.#excerpts.subscribe(history, topicOf(groupKind, name)).clear };
  }

  /** As a compaction does, it leaves open watches alone. */
  expire(): void {
    this.api.skipRevision();
    this.#floor = this.api.revision;
    for (const history of this.#kinds.values()) history.floor = this.#floor;
  }

  stop(): void {
    for (const end of this.#endWatches) end();
    this.#kinds.clear();
  }
}
