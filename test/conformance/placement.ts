import type { KubernetesObject, V1Node, V1Pod } from "@kubernetes/client-node";
import { hasRandomName, subjectOf, type Value } from "./describe";

/** A fact that names a node or a zone, and so may turn on how the scheduler broke a tie. It captures the subject. */
export const NAMES_A_PLACE = /^(\S+) (on|in|nominated)( |$)/;

interface Place {
  subject: string;
  node: string;
}

const countsOf = (names: string[]): Map<string, number> =>
  names.reduce((counts, name) => counts.set(name, (counts.get(name) ?? 0) + 1), new Map<string, number>());

/** Such as "2+1+1", whichever node or zone has the two. */
const shapeOf = (counts: Map<string, number>): string | null =>
  [...counts.values()].sort((a, b) => b - a).join("+") || null;

/** Where the pods are that have a node and are not on their way out, and where disks are attached. */
export class Placement {
  private readonly zonesByNode = new Map<string, string>();
  private readonly placesByPod = new Map<string, Place>();

  /** Takes in a change, and gives the facts that it bears on. */
  *after(object: KubernetesObject, deleted: boolean): Iterable<[key: string, value: Value | null]> {
    const { name = "", labels, deletionTimestamp } = object.metadata ?? {};
    if (object.kind === "Node") this.zonesByNode.set(name, labels?.["topology.kubernetes.io/zone"] ?? "no zone");
    if (object.kind === "Node") yield [`disks on ${name}`, (object as V1Node).status?.volumesAttached?.length || null];
    if (object.kind !== "Pod") return;

    const pod = object as V1Pod;
    const subject = subjectOf(pod);
    const node = pod.spec?.nodeName;
    if (!node) return;
    const isThere = !deleted && !deletionTimestamp;
    if (isThere) this.placesByPod.set(name, { subject, node });
    else this.placesByPod.delete(name);
    if (!hasRandomName(pod)) {
      yield [`${subject} scheduled`, isThere || null];
      yield [`${subject} on`, isThere ? node : null];
      return;
    }

    const nodes = [...this.placesByPod.values()].flatMap((place) => (place.subject === subject ? place.node : []));
    const perNode = countsOf(nodes);
    const perZone = countsOf(nodes.map((one) => this.zoneOf(one)));
    yield [`${subject} on ${node}`, perNode.get(node) ?? null];
    yield [`${subject} in ${this.zoneOf(node)}`, perZone.get(this.zoneOf(node)) ?? null];
    yield [`${subject} per node`, shapeOf(perNode)];
    yield [`${subject} per zone`, shapeOf(perZone)];
  }

  private zoneOf(node: string): string {
    return this.zonesByNode.get(node) ?? "no zone";
  }
}
