// Whether a pod would have found a node, however wrong the guesses about the others are.
import { getOrCreate } from "../../../objects/plain";
import { priorityOf } from "../../../objects/pod";
import { matchesNodeAffinity } from "../../../objects/selector";
import type { Node } from "../../../objects/types";
import { keysApart, requestOf, sharePorts, spareBeside, suits } from "./conflicts";
import type { Neighbourhood } from "./neighbourhood";
import { mayOutrank } from "./priority";
import { searchedUntil, type Stay } from "./stay";

/** The pods that may leave a pod no room, and the nodes that it could have used. */
export interface Contest {
  readonly rivals: readonly Stay[];
  readonly nodes: readonly string[];
}

/** Pods that might be on any node. */
interface Roamers {
  readonly like: Stay;
  readonly count: number;
}

const NO_CONTEST: Contest = { rivals: [], nodes: [] };

export class Room {
  readonly #contests = new Map<Stay, Contest>();
  readonly #contenders = new Map<string, Stay[]>();
  readonly #unsettled: ReadonlySet<Stay>;
  /** The first pod of each workload that has an autoscaler. */
  readonly #autoscaled: readonly Stay[];
  readonly #withAntiAffinity: readonly Stay[];
  readonly #nodesByName: ReadonlyMap<string | undefined, Node>;

  constructor(private readonly all: Neighbourhood) {
    const scaled = all.stays.all.filter((stay) => all.isUnknown(stay, "replicas"));
    this.#autoscaled = [...new Map(scaled.reverse().map((stay) => [stay.owner, stay])).values()];
    this.#withAntiAffinity = all.stays.all.filter(({ pod }) => pod.spec.affinity?.podAntiAffinity);
    this.#nodesByName = new Map(all.nodes.map((node) => [node.metadata.name, node]));
    this.#unsettled = new Set(all.stays.all.filter((stay) => this.#roams(stay)));
  }

  /** For a place on any node that will do. */
  contestOf(stay: Stay): Contest {
    return getOrCreate(this.#contests, stay, () => this.#contest(stay, this.#nodesFor(stay), this.#roamersFor(stay)));
  }

  /** For the very node that it got. */
  contestForItsNode(stay: Stay, until = searchedUntil(stay)): Contest {
    return stay.node
      ? this.#contest(stay, this.#ownNode(stay), this.#roamersFor(stay, until), until)
      : this.contestOf(stay);
  }

  /** For the last of the further replicas that an autoscaler may ask for at that time. */
  contestOfReplicas(stay: Stay, at: number): Contest {
    const replica = { ...stay, pod: { ...stay.pod }, node: undefined, createdAt: at, placedAt: at };
    const others = { like: stay, count: this.all.furtherReplicas(stay) - 1 };
    return this.#contest(replica, this.#nodesFor(replica), [...this.#roamersFor(replica), others]);
  }

  /** The pods that may outrank it, and may have had to preempt. They are the same for all pods of its rank. */
  contendersAbove(stay: Stay): readonly Stay[] {
    const { all } = this;
    const rank = `${priorityOf(stay.pod)} ${stay.pod.spec.priorityClassName} ${all.isUnknown(stay, "priority")}`;
    return getOrCreate(this.#contenders, rank, () =>
      all.stays.all
        .filter((other) => other.pod.spec.preemptionPolicy !== "Never" && mayOutrank(all, other, stay))
        .filter((other) => this.contestOf(other).rivals.length > 0 || all.furtherReplicas(other) > 0),
    );
  }

  #contest(stay: Stay, candidates: Iterable<Node>, roamers: readonly Roamers[], until = searchedUntil(stay)): Contest {
    const rivals = new Set(roamers.map(({ like }) => like));
    let roamersLeft = roamers.reduce((sum, { count }) => sum + count, 0);
    const nodes: Node[] = [];
    for (const node of candidates) {
      nodes.push(node);
      const residents = this.#residents(stay, node, until).filter((other) => !this.#unsettled.has(other));
      roamersLeft -= this.#roamersToFill(stay, node, residents, roamers);
      if (roamersLeft < 0) return NO_CONTEST;
      for (const resident of residents) rivals.add(resident);
    }
    const competes = (rival: Stay): boolean => nodes.some((node) => this.#competes(stay, rival, node));
    return { rivals: [...rivals].filter(competes), nodes: nodes.map(({ metadata }) => metadata.name) };
  }

  #ownNode({ node, placedAt }: Stay): Node[] {
    const own = this.#nodesByName.get(node);
    return own ? [this.all.nodeAt(own, placedAt) ?? own] : [];
  }

  /** Its own first, since that usually settles it. */
  *#nodesFor(stay: Stay): Generator<Node> {
    yield* this.#ownNode(stay);
    if (stay.node && !this.#anyNodeWillDo(stay)) return;
    yield* this.all.nodes
      .filter(({ metadata }) => metadata.name !== stay.node)
      .flatMap((node) => this.all.nodeAt(node, searchedUntil(stay)) ?? [])
      .filter((node) => suits(node, stay.pod));
  }

  /** False if something that is not weighed here holds it to its node, or if nodes have since fared differently. */
  #anyNodeWillDo({ pod, createdAt, placedAt }: Stay): boolean {
    const { affinity, topologySpreadConstraints: spread, volumes } = pod.spec;
    const [first] = this.all.evidence.versionsOf(pod);
    return !(
      (first?.type === "object.added" && first.object.spec.nodeName) ||
      affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length ||
      spread?.some(({ whenUnsatisfiable }) => whenUnsatisfiable === "DoNotSchedule") ||
      volumes?.some((volume) => volume.persistentVolumeClaim ?? volume.ephemeral) ||
      this.all.evidence.lastStepOnNodes > Math.min(createdAt, placedAt)
    );
  }

  /** Those that may have been on the node while the pod looked for one, or in a domain that it may not share. */
  #residents(stay: Stay, node: Node, until: number): Stay[] {
    const wary = stay.pod.spec.affinity?.podAntiAffinity ? this.all.stays.all : this.#withAntiAffinity;
    const near = wary.filter((other) => other.node !== node.metadata.name && this.#repels(stay, other, node));
    return [...this.all.stays.onNode(node.metadata.name), ...near].filter(
      (other) => other.pod !== stay.pod && other.placedAt <= until && this.all.latestEnd(other) >= stay.createdAt,
    );
  }

  #repels(stay: Stay, other: Stay, node: Node): boolean {
    const [here, there] = [node.metadata.labels, this.#nodesByName.get(other.node)?.metadata.labels];
    return keysApart(stay.pod, other.pod).some((key) => here?.[key] !== undefined && here[key] === there?.[key]);
  }

  /** A pod that asks for none of what is short is no rival. */
  #competes(stay: Stay, rival: Stay, node: Node): boolean {
    if (sharePorts(stay.pod, rival.pod) || keysApart(stay.pod, rival.pod).length > 0) return true;
    const canRunOutOfPods = (spare: bigint): boolean =>
      this.#autoscaled.length > 0 || BigInt(this.all.stays.all.length - 1) * requestOf(rival.pod, "pods") > spare;
    return spareBeside(stay.pod, node).some(([resource, spare]) =>
      resource === "pods" ? canRunOutOfPods(spare) : requestOf(rival.pod, resource) > 0n,
    );
  }

  /** The fewest of the roamers that would keep the pod off the node: 0 if its residents do, `Infinity` if none can. */
  #roamersToFill(stay: Stay, node: Node, residents: readonly Stay[], roamers: readonly Roamers[]): number {
    const { pod } = stay;
    const onNode = residents.filter((other) => other.node === node.metadata.name);
    if (residents.some((other) => this.#repels(stay, other, node))) return 0;
    if (onNode.some((other) => sharePorts(pod, other.pod))) return 0;

    const mayCome = roamers.filter(({ like, count }) => count > 0 && matchesNodeAffinity(like.pod.spec, node));
    const repels = mayCome.some(({ like }) => sharePorts(pod, like.pod) || keysApart(pod, like.pod).length > 0);
    const counts = spareBeside(pod, node).map(([resource, spare]) =>
      fewestToExceed(
        onNode.reduce((left, other) => left - requestOf(other.pod, resource), spare),
        mayCome.map(({ like, count }) => ({ size: requestOf(like.pod, resource), count })),
      ),
    );
    return Math.min(repels ? 1 : Infinity, ...counts);
  }

  #roamersFor(stay: Stay, until = searchedUntil(stay)): Roamers[] {
    const unsettled = [...this.#unsettled].filter(
      (other) => other.pod !== stay.pod && other.placedAt <= until && this.all.latestEnd(other) >= stay.createdAt,
    );
    // What its own autoscaler adds are pods like it, and its workload's matchers answer for those.
    const autoscaled = this.#autoscaled.filter(({ owner, createdAt }) => owner !== stay.owner && createdAt <= until);
    return [
      ...unsettled.map((like) => ({ like, count: 1 })),
      ...autoscaled.map((like) => ({ like, count: this.all.furtherReplicas(like) })),
    ];
  }

  /** Whether it may really be elsewhere: its placing is a guess, or it took a place that may not have been free yet. */
  #roams(stay: Stay): boolean {
    if (this.all.isUnknown(stay, "place")) return true;
    const [node] = this.#ownNode(stay);
    if (!node) return false;
    const residents = this.#residents(stay, node, stay.placedAt);
    const mayLinger = (other: Stay): boolean =>
      other.endedAt <= stay.placedAt && this.all.latestEnd(other) > stay.placedAt;
    return residents.some(mayLinger) && this.#roamersToFill(stay, node, residents, []) === 0;
  }
}

/** The fewest things whose sizes come to more than `spare`. */
function fewestToExceed(spare: bigint, things: readonly { size: bigint; count: number }[]): number {
  let [left, taken] = [spare, 0];
  for (const { size, count } of things.filter(({ size }) => size > 0n).sort((a, b) => Number(b.size - a.size))) {
    if (left < 0n) break;
    const needed = Math.min(count, Number(left / size) + 1);
    left -= size * BigInt(needed);
    taken += needed;
  }
  return left < 0n ? taken : Infinity;
}
