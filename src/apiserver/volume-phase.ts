// The API server, and no controller, notes when a PersistentVolume's phase changed (persistentvolume/strategy.go).
import { groupKindOf } from "../objects/kinds";
import { formatTime } from "../objects/time";
import type { KubeObject, PersistentVolume } from "../objects/types";
import type { Cluster } from "./cluster";

type VolumeStatus = PersistentVolume["status"];

export function isVolume(object: KubeObject): object is PersistentVolume {
  return object.kind === "PersistentVolume" && groupKindOf(object) === "PersistentVolume";
}

export function asNewVolume({ clock, rules }: Cluster, volume: PersistentVolume): PersistentVolume {
  if (!rules.volumesHavePhaseTime) return volume;
  return { ...volume, status: { ...volume.status, lastPhaseTransitionTime: formatTime(clock.wallTime) } };
}

/** The new status of an object. That of any other kind passes unchanged. */
export function withPhaseTime<Status>({ clock, rules }: Cluster, previous: KubeObject, status: Status): Status {
  if (!isVolume(previous) || !rules.volumesHavePhaseTime) return status;
  const isSamePhase = (status as VolumeStatus).phase === previous.status.phase;
  const lastPhaseTransitionTime = isSamePhase ? previous.status.lastPhaseTransitionTime : formatTime(clock.wallTime);
  return { ...status, lastPhaseTransitionTime };
}
