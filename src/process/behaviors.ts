import { Audience } from "../apiserver/audience";
import type { Cluster } from "../apiserver/cluster";
import { resolveKind } from "../objects/kinds";
import { getOrCreate, isRecord } from "../objects/plain";
import { allContainers } from "../objects/pod";
import { matchesLabels } from "../objects/selector";
import type { Container, KubeObject, Pod } from "../objects/types";
import { matchesGlob } from "../trace/glob";
import { callUserCode, refusePromise } from "../trace/user-code";
import type { Behavior, BehaviorFunction, BehaviorMatch, RunBehavior } from "./behavior";
import { parseBehavior } from "./behavior-schema";
import { topicsOfContainer, topicsOfMatch } from "./match-topics";

export type BehaviorEntry = Behavior<number> | BehaviorFunction;

interface NamedEntry {
  readonly name: string;
  readonly entry: BehaviorEntry;
}

/** A container of a pod, with the pod's controllers. */
export interface Placement {
  readonly pod: Pod;
  readonly owners: readonly KubeObject[];
  readonly container: Container;
}

/** What the behaviour functions have said about a run that is still to start. */
export type Answers = Map<BehaviorFunction, Behavior<number> | undefined>;

export function isWorkload(pattern: string, { kind, metadata }: KubeObject): boolean {
  const [word = "", name] = pattern.split("/");
  if (name === undefined) return matchesGlob(word, metadata.name);
  return (resolveKind(word) ?? word).toLowerCase() === kind.toLowerCase() && matchesGlob(name, metadata.name);
}

/** A field that a match leaves out allows anything. */
export function allows(pattern: string | undefined, text = ""): boolean {
  return pattern === undefined || matchesGlob(pattern, text);
}

export function fits(match: BehaviorMatch | undefined, { pod, owners, container }: Placement): boolean {
  if (!match) return true;
  const { workload } = match;
  return (
    allows(match.pod, pod.metadata.name) &&
    allows(match.container, container.name) &&
    allows(match.image, container.image) &&
    allows(match.namespace, pod.metadata.namespace) &&
    matchesLabels(match.labels, pod.metadata.labels) &&
    (workload === undefined || [pod, ...owners].some((each) => isWorkload(workload, each)))
  );
}

export function merge<T>(base: T, over: unknown): T {
  if (!isRecord(base) || !isRecord(over)) return (over ?? base) as T;
  const merged: Record<string, unknown> = { ...base };
  for (const key in over) {
    // One need is a list of one, and lists are replaced.
    if (key === "needs") merged[key] = over[key] ?? base[key];
    else if (key !== "match") merged[key] = merge(base[key], over[key]);
  }
  return merged as T;
}

/** What the user has declared about processes. */
export class Behaviors {
  readonly #entries = new Audience<NamedEntry>();
  #added = 0;
  /** By the subject of the assumption that says so. */
  readonly #unmatched = new Map<string, BehaviorMatch>();

  constructor(private readonly cluster: Cluster) {
    cluster.api.pods.watch((previous, pod) => {
      if (pod && this.#unmatched.size > 0 && previous?.spec !== pod.spec) this.#noteMatches(pod);
    });
  }

  /** Returns the entry's name in assumptions: its number, counting from 1. */
  add(entry: BehaviorEntry): string {
    const name = `behavior-${++this.#added}`;
    const match = typeof entry === "function" ? undefined : entry.match;
    const [rarest] = topicsOfMatch(match).sort((a, b) => this.#entries.count(a) - this.#entries.count(b));
    if (rarest) this.#entries.subscribe({ name, entry }, rarest);
    else this.#entries.add({ name, entry });

    if (!match) return name;
    this.#unmatched.set(name, match);
    for (const pod of this.cluster.api.pods.list()) if (this.#unmatched.has(name)) this.#noteMatches(pod);
    return name;
  }

  /** A misspelt name would otherwise leave the defaults in force unseen. */
  reportUnmatched(): void {
    for (const [name, match] of this.#unmatched)
      this.cluster.assumptions.assume("unmatched", { part: name }, () => ({
        message: `The behaviour with match ${JSON.stringify(match)} has matched no container.`,
      }));
  }

  /**
   * @param run 0 for the container's first.
   * @param answers Only called if there is a behaviour function.
   */
  resolve(placement: Placement, run: number, answers: () => Answers): RunBehavior<number> {
    let merged: Behavior<number> | undefined;
    for (const { entry } of this.#entriesFor([placement])) {
      const behavior =
        typeof entry === "function" ? getOrCreate(answers(), entry, () => this.#ask(entry, placement, run)) : entry;
      if (behavior && fits(behavior.match, placement)) merged = merged ? merge(merged, behavior) : behavior;
    }
    return merged ? merge(merged, merged.runs?.[run]) : {};
  }

  /** The pod's controllers, nearest first. */
  ownersOf(pod: Pod): KubeObject[] {
    return this.cluster.api.lineage(pod).slice(1);
  }

  /** All that may fit one of them, in the order declared. */
  #entriesFor(placements: readonly Placement[]): NamedEntry[] {
    const topics = this.#entries.hasTopics
      ? placements.flatMap(({ container, pod, owners }) => topicsOfContainer(container, pod, owners))
      : [];
    return this.#entries.of(topics).map(({ member }) => member);
  }

  #ask(behavior: BehaviorFunction, { pod, container }: Placement, run: number): Behavior<number> | undefined {
    const { namespace = "", name, labels = {} } = pod.metadata;
    return callUserCode("A behaviour function", this.cluster.clock, () => {
      const answer = refusePromise(
        behavior({ namespace, pod: name, container: container.name, image: container.image, labels, run }),
      );
      return answer === undefined ? undefined : parseBehavior(answer, "behavior");
    });
  }

  #noteMatches(pod: Pod): void {
    const owners = this.ownersOf(pod);
    const placements = allContainers(pod.spec).map((container) => ({ pod, owners, container }));
    // One match is sooner tried than looked up.
    const names =
      this.#unmatched.size === 1 ? this.#unmatched.keys() : this.#entriesFor(placements).map(({ name }) => name);
    for (const name of names) {
      const match = this.#unmatched.get(name);
      if (!match || !placements.some((placement) => fits(match, placement))) continue;
      this.#unmatched.delete(name);
      this.cluster.assumptions.retract("unmatched", { part: name });
    }
  }
}
