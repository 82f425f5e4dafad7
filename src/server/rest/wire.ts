// Fields that a real server always prints, if only as null or "", and that the simulation does not store.
import { isDefinition } from "../../apiserver/custom-resources/definition";
import { SOURCE as SCHEDULER } from "../../controllers/scheduler/reporter";
import { groupKindOf } from "../../objects/kinds";
import { isPod } from "../../objects/pod";
import type { Event, KubeObject, Opaque, Pod, StatefulSet } from "../../objects/types";

export const EMPTY_EVENT = {
  involvedObject: {},
  source: {},
  firstTimestamp: null,
  lastTimestamp: null,
  eventTime: null,
  reportingComponent: "",
  reportingInstance: "",
};

const SCHEDULER_ACTIONS = new Map([
  ["Scheduled", "Binding"],
  ["Preempted", "Preempting"],
]);

const inMicroseconds = (time: string): string => time.replace("Z", ".000000Z");

/** The scheduler writes to events.k8s.io, so its Events have no source, count or `lastTimestamp`. */
function asOfScheduler({ source, count, firstTimestamp, lastTimestamp, ...rest }: Event): object {
  return {
    ...rest,
    eventTime: inMicroseconds(firstTimestamp),
    series: count > 1 ? { count, lastObservedTime: inMicroseconds(lastTimestamp) } : undefined,
    action: SCHEDULER_ACTIONS.get(rest.reason) ?? "Scheduling",
    reportingComponent: source?.component,
  };
}

function wireEvent(event: Event): object {
  const isOfScheduler = event.source?.component === SCHEDULER.component && event.firstTimestamp && event.lastTimestamp;
  return { ...EMPTY_EVENT, ...(isOfScheduler ? asOfScheduler(event) : event) };
}

/** Only a client writes a condition with no times. Any other pod stays the same object, whose JSON watchers share. */
function wirePod(pod: Pod): object {
  const { conditions = [] } = pod.status;
  if (conditions.every((each) => each.lastProbeTime !== undefined && each.lastTransitionTime)) return pod;
  const timed = conditions.map((each) => ({ lastProbeTime: null, lastTransitionTime: null, ...each }));
  return { ...pod, status: { ...pod.status, conditions: timed } };
}

function wireStatefulSet({ spec, status, ...rest }: StatefulSet): object {
  return { ...rest, spec: { serviceName: "", ...spec }, status: { availableReplicas: 0, ...status } };
}

function wireAutoscaler(autoscaler: KubeObject & { readonly status?: Opaque }): object {
  return { ...autoscaler, status: { ...autoscaler.status, currentMetrics: autoscaler.status?.currentMetrics ?? null } };
}

export function onTheWire(object: KubeObject): object {
  if (isPod(object)) return wirePod(object);
  if (isDefinition(object)) return { ...object, status: { conditions: null, ...object.status } };
  const kind = groupKindOf(object);
  if (kind === "HorizontalPodAutoscaler" && object.apiVersion === "autoscaling/v2") return wireAutoscaler(object);
  if (kind === "Event") return wireEvent(object as Event);
  return kind === "StatefulSet" ? wireStatefulSet(object as StatefulSet) : object;
}
