// What `kubectl get pods,events` says of each container of a real cluster.
import { decode } from "../../objects/decode";
import { ownersOf, type Owner } from "../../objects/owners";
import { getField, getOrCreate } from "../../objects/plain";
import { allContainers, findContainerStatus } from "../../objects/pod";
import type { Manifest, Source } from "../../objects/read";
import { parseTime } from "../../objects/time";
import type { Container, ContainerStatus, Pod } from "../../objects/types";
import type { Rules } from "../../versions/rules";

/** An Event, which stands for `count` alike from `first` to `last`. */
export interface PodEvent {
  readonly reason: string;
  readonly message: string;
  /** Absent if it is about the whole pod. */
  readonly container: string | undefined;
  readonly first: number;
  readonly last: number;
  readonly count: number;
}

/** One container of one pod. */
export interface ExportedContainer {
  readonly pod: Pod;
  readonly source: Source;
  /** The pod's outermost controller, or else the pod. */
  readonly workload: Owner;
  readonly container: Container;
  readonly status: ContainerStatus;
  /** Its own, and those about the whole pod. */
  readonly events: readonly PodEvent[];
}

/** One container of a workload, in each of its pods. */
export type Group = [ExportedContainer, ...ExportedContainer[]];

/** By the uid of their pod, so that those of an earlier pod of the same name do not count. */
function eventsByPod(manifests: readonly Manifest[]): Map<unknown, PodEvent[]> {
  const byPod = new Map<unknown, PodEvent[]>();
  for (const { object } of manifests) {
    if (object.kind !== "Event") continue;
    // The second name of each field is that of events.k8s.io.
    const subject = object.involvedObject ?? object.regarding;
    const first = object.firstTimestamp ?? object.deprecatedFirstTimestamp ?? object.eventTime;
    const last = object.lastTimestamp ?? object.deprecatedLastTimestamp ?? first;
    getOrCreate(byPod, getField(subject, "uid"), () => []).push({
      reason: String(object.reason),
      message: String(object.message ?? object.note ?? ""),
      container: /\{(.*)\}$/.exec(String(getField(subject, "fieldPath")))?.[1],
      first: parseTime(String(first)),
      last: parseTime(String(last)),
      count: Number(object.count ?? object.deprecatedCount ?? 1),
    });
  }
  byPod.delete(undefined);
  return byPod;
}

function isExportedPod({ object }: Manifest): boolean {
  return object.kind === "Pod" && object.apiVersion === "v1" && Boolean(object.status);
}

/** The containers that have a status. */
export function exportedContainers(manifests: readonly Manifest[], rules: Rules): Group[] {
  const allEvents = eventsByPod(manifests);
  const groups = new Map<string, Group>();
  for (const { object, source } of manifests.filter(isExportedPod)) {
    // A cluster may be newer than the simulator, and have fields that this does not know.
    const pod = decode(object, rules, { source, onUnknown: () => {} }) as Pod;
    const { name, namespace, uid } = pod.metadata;
    const workload = ownersOf(pod).at(-1) ?? { kind: "Pod", name };
    for (const container of allContainers(pod.spec)) {
      const status = findContainerStatus(pod.status, container.name);
      if (!status) continue;
      const events =
        allEvents.get(uid)?.filter((event) => (event.container ?? container.name) === container.name) ?? [];
      const key = JSON.stringify([namespace, workload, container.name]);
      const exported = { pod, source, workload, container, status, events };
      const group = groups.get(key);
      if (group) group.push(exported);
      else groups.set(key, [exported]);
    }
  }
  return [...groups.values()];
}
