import { podRow } from "../kubectl/pod-table";
import { RESIZE_IN_PROGRESS, RESIZE_PENDING } from "../kubelet/resize/conditions";
import { findCondition } from "../objects/conditions";
import { isEqual } from "../objects/plain";
import { allContainerStatuses, findContainerStatus, isReady, isTerminating } from "../objects/pod";
import { isClaim } from "../objects/storage";
import type {
  Endpoint,
  EndpointSlice,
  Job,
  KubeObject,
  Node,
  PersistentVolumeClaim,
  Pod,
  ResourceQuota,
} from "../objects/types";
import type { Rules } from "../versions/rules";
import { whoIs, type ObjectRecord, type Who } from "./describe";
import type { Excerpt } from "./excerpt";

/** What one write to the API changed, in a reader's terms. */
export interface Change {
  readonly who: Who;
  readonly what: string;
}

/** Statuses that only say that the pod is on its way, which its containers' lines say better. */
const IN_PASSING = /^(Pending|ContainerCreating|PodInitializing|Init:\d+\/\d+)$/;

export function statusOf(pod: Pod, rules: Rules): string {
  return podRow(pod, 0, rules).status;
}

function resizeChanges(before: Pod, pod: Pod): string[] {
  const setbacks = [RESIZE_PENDING, RESIZE_IN_PROGRESS].flatMap((type) => {
    const { reason, message } = findCondition(pod.status, type) ?? {};
    const isNew = reason && reason !== findCondition(before.status, type)?.reason;
    return isNew ? `resize ${reason === "Error" ? "fails" : reason.toLowerCase()}: ${message}` : [];
  });
  const resized = allContainerStatuses(pod.status).flatMap(({ name, resources }) => {
    const earlier = findContainerStatus(before.status, name)?.resources;
    return earlier && resources && !isEqual(earlier, resources) ? `container ${name} resized` : [];
  });
  return [...setbacks, ...resized];
}

function podChanges(before: Pod | undefined, pod: Pod, rules: Rules): string[] {
  const [status, { phase }] = [statusOf(pod, rules), pod.status];
  const isNewStatus = status !== (before && statusOf(before, rules)) && !IN_PASSING.test(status);
  const isNewPhase = phase !== (before?.status.phase ?? "Pending") && !(isNewStatus && phase === status);
  const turnsTerminating = isTerminating(pod) && !(before && isTerminating(before));
  const wasReady = before !== undefined && isReady(before);
  return [
    pod.spec.nodeName !== before?.spec.nodeName && `scheduled to ${pod.spec.nodeName}`,
    turnsTerminating && `Terminating${wasReady && isReady(pod) ? ", and still Ready" : ""}`,
    isNewStatus && status !== "Terminating" && status,
    isNewPhase && `phase ${phase}`,
    isReady(pod) !== wasReady && (wasReady ? "not Ready" : "Ready"),
    ...(before ? resizeChanges(before, pod) : []),
  ].filter((phrase) => phrase !== false);
}

function nodeChanges(before: Node, node: Node): string[] {
  const taintsOf = ({ spec }: Node): string[] => spec.taints?.map(({ key, effect }) => `${key}:${effect}`) ?? [];
  const [had, has] = [taintsOf(before), taintsOf(node)];
  const ready = findCondition(node.status, "Ready");
  const isNewReady = ready && ready.status !== findCondition(before.status, "Ready")?.status;
  const why = ready?.message ? ` (${ready.message})` : "";
  return [
    ...(isNewReady ? [ready.status === "True" ? "Ready" : `Ready=${ready.status}${why}`] : []),
    ...(!node.spec.unschedulable === !before.spec.unschedulable
      ? []
      : [node.spec.unschedulable ? "cordoned" : "uncordoned"]),
    ...has.filter((taint) => !had.includes(taint)).map((taint) => `tainted ${taint}`),
    ...had.filter((taint) => !has.includes(taint)).map((taint) => `loses the taint ${taint}`),
  ];
}

function quotaChanges(before: ResourceQuota | undefined, { status }: ResourceQuota): string[] {
  const uses = Object.entries(status.used ?? {})
    .filter(([name, used]) => used !== (before?.status.used?.[name] ?? "0"))
    .map(([name, used]) => `${name} ${used} of ${status.hard?.[name]}`);
  return uses.length > 0 ? [`uses ${uses.join(", ")}`] : [];
}

function jobChanges(before: Job | undefined, job: Job): string[] {
  const isComplete = (each?: Job): boolean =>
    each !== undefined && findCondition(each.status, "Complete") !== undefined;
  const { failedIndexes } = job.status;
  return [
    ...(failedIndexes && failedIndexes !== before?.status.failedIndexes ? [`failed indexes: ${failedIndexes}`] : []),
    ...(isComplete(job) && !isComplete(before) ? ["Complete"] : []),
  ];
}

function claimChanges(before: PersistentVolumeClaim | undefined, { spec, status }: PersistentVolumeClaim): string[] {
  return status.phase === "Bound" && before?.status.phase !== "Bound" ? [`bound to ${spec.volumeName}`] : [];
}

/** A pod is told of when it becomes a ready endpoint, and when it stops being one. */
function endpointChanges(
  before: EndpointSlice | undefined,
  slice: EndpointSlice | undefined,
  excerpt: Excerpt,
): Change[] {
  const isTold = ({ conditions, targetRef }: Endpoint): unknown => conditions.ready && excerpt.hasPod(targetRef?.uid);
  const readyIn = (each?: EndpointSlice): Map<string | undefined, Endpoint> =>
    new Map(each?.endpoints.filter(isTold).map((one) => [one.targetRef?.uid, one]));
  const [had, has] = [readyIn(before), readyIn(slice)];
  const { labels, namespace } = (slice ?? before)?.metadata ?? {};
  const service = `service/${labels?.["kubernetes.io/service-name"]}`;
  const told = (these: typeof had, others: typeof had, verb: string): Change[] =>
    [...these]
      .filter(([uid]) => uid !== undefined && !others.has(uid))
      .map(([, { targetRef }]) => ({ who: { ref: `pod/${targetRef?.name}`, namespace }, what: `${verb} ${service}` }));
  return [...told(had, has, "leaves"), ...told(has, had, "joins")];
}

function phrasesOf({ type, object }: ObjectRecord, before: KubeObject | undefined, rules: Rules): string[] {
  if (type === "object.deleted") return ["gone"];
  const created = type === "object.added" && object.metadata.ownerReferences ? ["created"] : [];
  if (object.kind === "Pod") return [...created, ...podChanges(before as Pod | undefined, object as Pod, rules)];
  if (object.kind === "Job") return [...created, ...jobChanges(before as Job | undefined, object as Job)];
  if (object.kind === "Node") return before ? nodeChanges(before as Node, object as Node) : [];
  if (isClaim(object)) return claimChanges(before as PersistentVolumeClaim | undefined, object);
  if (object.kind !== "ResourceQuota") return [];
  return quotaChanges(before as ResourceQuota | undefined, object as ResourceQuota);
}

/** @param before The object's previous version, if the trace has one. */
export function changesIn(record: ObjectRecord, before: KubeObject | undefined, excerpt: Excerpt): Change[] {
  const { type, object } = record;
  if (object.kind !== "EndpointSlice")
    return phrasesOf(record, before, excerpt.rules).map((what) => ({ who: whoIs(object), what }));
  const slice = type === "object.deleted" ? undefined : (object as EndpointSlice);
  return endpointChanges(before as EndpointSlice | undefined, slice, excerpt);
}
