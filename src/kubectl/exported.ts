// An object from `kubectl get -o yaml` holds what its cluster added to it. Some of that cannot be applied to another.
import { REVISION } from "../controllers/workloads/deployment/revisions";
import { fieldAt, getField, isEqual, isRecord, without } from "../objects/plain";
import type { RawObject } from "../objects/types";

/** What was taken out of an exported object, and is worth a note. */
export interface Removed {
  /** The node of another cluster that a pod named. */
  readonly lostNode?: string;
  readonly hadEphemeralContainers?: boolean;
}

export interface Destination {
  hasNode(name: string): boolean;
  /** The object of the same name, if there is one. */
  readonly stored: object | undefined;
}

/** Only a server gives an object a UID. */
export function isExported({ metadata }: RawObject): boolean {
  return getField(metadata, "uid") !== undefined;
}

/** A copy without those keys in the mapping at the path, if there is one. */
function withoutAt(object: RawObject, path: string, keys: readonly string[]): RawObject {
  const [step = "", ...rest] = path.split(".");
  const inner = getField(object, step);
  if (!isRecord(inner)) return object;
  return { ...object, [step]: rest.length > 0 ? withoutAt(inner, rest.join("."), keys) : without(inner, keys) };
}

const JOB_UID_LABELS = ["controller-uid", "batch.kubernetes.io/controller-uid"];

/** The selector and labels that the server made from the Job's old UID. It makes new ones. */
function withoutJobSelector(job: RawObject): RawObject {
  const uid = fieldAt(job, "metadata.uid");
  const selector = fieldAt(job, "spec.selector");
  const isGenerated = JOB_UID_LABELS.some((label) => isEqual(selector, { matchLabels: { [label]: uid } }));
  if (!isGenerated || fieldAt(job, "spec.manualSelector")) return job;
  const unlabelled = ["metadata.labels", "spec.template.metadata.labels"].reduce(
    (object, path) => withoutAt(object, path, JOB_UID_LABELS),
    job,
  );
  return withoutAt(unlabelled, "spec", ["selector"]);
}

/** A cluster IP cannot change, so a Service that is here already, such as `kubernetes`, keeps its own. */
function withStoredAddress(service: RawObject, stored: object | undefined): RawObject {
  const hasAddress = (each: unknown): boolean => (fieldAt(each, "spec.clusterIP") ?? "None") !== "None";
  if (!hasAddress(service) || !hasAddress(stored)) return service;
  const [clusterIP, clusterIPs] = [fieldAt(stored, "spec.clusterIP"), fieldAt(stored, "spec.clusterIPs")];
  return { ...service, spec: { ...(service.spec as RawObject), clusterIP, clusterIPs } };
}

/** Its claim gets a new UID here. With the old one the volume would be released, and perhaps deleted. */
function withClaimByName(volume: RawObject): RawObject {
  const isBound = fieldAt(volume, "status.phase") === "Bound";
  return isBound ? withoutAt(volume, "spec.claimRef", ["uid", "resourceVersion"]) : volume;
}

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

/** The affinity by which a DaemonSet ties each of its pods to one node. */
function isTiedTo(node: string, pod: RawObject): boolean {
  const terms = fieldAt(pod, `spec.affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms`);
  return isEqual(terms, [{ matchFields: [{ key: "metadata.name", operator: "In", values: [node] }] }]);
}

function withoutNode(node: string, pod: RawObject): RawObject {
  const untied = isTiedTo(node, pod) ? withoutAt(pod, "spec.affinity.nodeAffinity", [REQUIRED]) : pod;
  return withoutAt(untied, "spec", ["nodeName"]);
}

/** With the name of a node that is not here, a new pod would never start. One that is here already cannot move. */
function canKeepNode(node: string, destination: Destination): boolean {
  const { stored } = destination;
  return stored ? fieldAt(stored, "spec.nodeName") === node : destination.hasNode(node);
}

function forPod(pod: RawObject, destination: Destination): Removed & { readonly object: RawObject } {
  const node = fieldAt(pod, "spec.nodeName");
  const lostNode = typeof node === "string" && !canKeepNode(node, destination) ? node : undefined;
  const ephemeral = fieldAt(pod, "spec.ephemeralContainers");
  return {
    object: withoutAt(lostNode ? withoutNode(lostNode, pod) : pod, "spec", ["ephemeralContainers"]),
    lostNode,
    hadEphemeralContainers: Array.isArray(ephemeral) && ephemeral.length > 0,
  };
}

/** An object that another cluster exported, as it can be applied here. */
export function fitForCluster(
  groupKind: string,
  object: RawObject,
  destination: Destination,
): Removed & { readonly object: RawObject } {
  switch (groupKind) {
    case "Pod":
      return forPod(object, destination);
    case "Job":
      return { object: withoutJobSelector(object) };
    case "Service":
      return { object: withStoredAddress(object, destination.stored) };
    case "PersistentVolume":
      return { object: withClaimByName(object) };
    case "Deployment":
      // Its controller counts from 1 again, and a second apply would undo that.
      return { object: withoutAt(object, "metadata.annotations", [REVISION]) };
    default:
      return { object };
  }
}
