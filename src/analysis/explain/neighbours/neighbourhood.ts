import { SECOND } from "../../../clock/duration";
import { getOrCreate } from "../../../objects/plain";
import type { Deployment, KubeObject, Node } from "../../../objects/types";
import { assumptionsAbout } from "../../../host/providers";
import { worldOf } from "../../../simulation/simulation";
import { isOpen, ownerNamed, type Assumption, type GuessKind, type Owner } from "../../../trace/assumptions";
import type { Evidence } from "../evidence";
import { isAboutAnEnd, leavesOpen, type Influence } from "./influences";
import { AFTER_GRACE, succeeds, type Stay } from "./stay";
import { Stays } from "./stays";

/** Something about another pod that can change what happens to this one. */
export interface Tie {
  readonly to: Stay;
  readonly by: Influence;
  /** It can only put off this pod's start, by no more than the other's grace period. */
  readonly onlyDelays?: boolean;
}

export function tiesTo(stays: readonly Stay[], ...influences: Influence[]): Tie[] {
  return stays.flatMap((to) => influences.map((by) => ({ to, by })));
}

function keyOf({ kind, namespace, name }: Owner): string {
  return `${kind} ${namespace}/${name}`;
}

/** Every pod that there has been, and what the open guesses leave unknown about each. */
export class Neighbourhood {
  readonly stays: Stays;
  readonly nodes: readonly Node[];
  readonly #openKinds: ReadonlySet<string>;
  readonly #guessesByOwner = new Map<string, Assumption[]>();
  readonly #guesses = new Map<Stay, Assumption[]>();
  /** By workload, its pods whose readiness is a guess. */
  readonly #unsureOfReadiness = new Map<KubeObject, Stay[]>();
  readonly #latestEnds = new Map<Stay, number>();

  constructor(readonly evidence: Evidence) {
    const { simulation } = evidence;
    const { cluster, departures } = worldOf(simulation);
    const { api, assumptions } = cluster;
    const objects = new Map<string, KubeObject>();
    for (const object of departures.all.flatMap(({ pod, owners }) => [...owners, pod]))
      objects.set(object.metadata.uid, object);
    for (const [uid, object] of evidence.index.objects) objects.set(uid, object);
    for (const object of [...api.nodes.list(), ...api.pods.list().flatMap((pod) => api.lineage(pod))])
      objects.set(object.metadata.uid, object);

    const all = [...objects.values()];
    this.nodes = all.filter(({ kind, apiVersion }) => kind === "Node" && apiVersion === "v1") as Node[];
    this.stays = new Stays(evidence, objects);
    this.#openKinds = new Set(assumptions.open.map(({ kind }) => kind));
    for (const guess of assumptions.open)
      for (const { owner } of assumptions.subjectsOf(guess))
        if (owner) getOrCreate(this.#guessesByOwner, keyOf(owner), () => []).push(guess);
  }

  hasOpenGuess(kind: GuessKind): boolean {
    return this.#openKinds.has(kind);
  }

  nodeAt(node: Node, time: number): Node | undefined {
    const versions = this.evidence.versionsOf(node);
    const version = versions.findLast(({ at }) => at <= time);
    if (version) return version.type === "object.deleted" ? undefined : version.object;
    // The first nodes are older than the trace.
    return versions[0]?.type === "object.added" ? undefined : (versions[0]?.object ?? node);
  }

  /** The open guesses that leave this unknown. How long a pod takes to stop matters only once it is told to. */
  guessesOn(stay: Stay, influence: Influence): Assumption[] {
    if (influence === "stopTime" && stay.stoppedAt === Infinity) return [];
    const { assumptions } = worldOf(this.evidence.simulation).cluster;
    return getOrCreate(this.#guesses, stay, () => this.#allGuessesOn(stay)).filter((guess) =>
      assumptions
        .subjectsOf(guess)
        .some((subject) => leavesOpen(guess.kind as GuessKind, subject, stay.pod, influence)),
    );
  }

  /** Those about how pods ended, where nothing is left of pods that may have been there since then. */
  guessesOnForgotten(since: number): Assumption[] {
    const { departures } = worldOf(this.evidence.simulation);
    const ofEnds = [...this.#guessesByOwner.values()].flat().filter(isAboutAnEnd);
    if (ofEnds.length === 0) return [];
    const { forgottenUntil } = departures;
    // A pod that is only taken to have exited may still be running.
    const mayOutlast = ({ kind }: Assumption): boolean =>
      kind === "exit" ? forgottenUntil > -Infinity : forgottenUntil + AFTER_GRACE >= since;
    const answeredFor = (stay: Stay): Assumption[] =>
      this.#allGuessesOn(stay).filter((guess) => !departures.of(stay.pod) || !mayOutlast(guess));
    const known = new Set(this.stays.all.flatMap(answeredFor));
    return ofEnds.filter((guess) => !known.has(guess));
  }

  isUnknown(stay: Stay, influence: Influence): boolean {
    return this.guessesOn(stay, influence).length > 0;
  }

  /** How many more like it an autoscaler may ask for. */
  furtherReplicas(stay: Stay): number {
    if (!this.isUnknown(stay, "replicas")) return 0;
    const { kind, metadata, spec } = stay.owner as Deployment;
    const autoscaler = this.evidence.simulation
      .list("horizontalpodautoscaler", { namespace: metadata.namespace })
      .find(({ spec: { scaleTargetRef: target } }) => target.kind === kind && target.name === metadata.name);
    return autoscaler ? Math.max(0, autoscaler.spec.maxReplicas - spec.replicas) : 0;
  }

  /** Until when it may hold its place, if the guesses are wrong. */
  latestEnd(stay: Stay): number {
    return getOrCreate(this.#latestEnds, stay, () => {
      if (this.isUnknown(stay, "lifetime") || this.#mayBeReplacedLater(stay)) return this.#latestDeletion(stay);
      return this.isUnknown(stay, "stopTime")
        ? Math.max(stay.endedAt, stay.stoppedAt + stay.longestStop)
        : stay.endedAt;
    });
  }

  /** Whether it was there, or may have been, at some time between the two. */
  mayBeThere(stay: Stay, from: number, to: number): boolean {
    return stay.createdAt <= to && this.latestEnd(stay) >= from;
  }

  #latestDeletion({ deletedBy, changedAt, pod, endedAt }: Stay): number {
    return deletedBy === "step"
      ? Math.max(endedAt, changedAt + pod.spec.terminationGracePeriodSeconds * SECOND)
      : Infinity;
  }

  /** A rollout deleted it once a new pod was Ready, and when that was is a guess. */
  #mayBeReplacedLater(stay: Stay): boolean {
    if (stay.deletedBy !== "cluster") return false;
    const unsure = getOrCreate(this.#unsureOfReadiness, stay.owner, () =>
      this.stays.ofWorkload(stay.owner).filter((other) => this.isUnknown(other, "readiness")),
    );
    return unsure.some((other) => succeeds(other, stay));
  }

  /** A pod that has gone has taken its own list with it, so those of its workload stand in. */
  #allGuessesOn({ pod, owner }: Stay): Assumption[] {
    const { cluster, hosts } = worldOf(this.evidence.simulation);
    if (!cluster.api.latest(pod)) return this.#guessesByOwner.get(keyOf(ownerNamed(owner))) ?? [];
    return assumptionsAbout(hosts, [pod])
      .flatMap((id) => cluster.assumptions.get(id) ?? [])
      .filter(isOpen);
  }
}
