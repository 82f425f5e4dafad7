import type { Cluster } from "../../apiserver/cluster";
import { formatDuration } from "../../clock/duration";
import { isTerminating } from "../../objects/pod";
import type { PersistentVolume, Pod } from "../../objects/types";
import { noteAssumedDisk } from "./provisioner";

const source = { component: "attachdetach-controller" };

/** The node that still has a volume. */
export interface Obstacle {
  readonly node: string;
  readonly isDetaching: boolean;
  /** `Infinity` if no time is set for that. */
  readonly detachesAt: number;
}

function namesOf(pods: readonly Pod[]): string {
  return pods.map(({ metadata }) => metadata.name).join(", ");
}

function describeWait(holders: readonly Pod[], { node, isDetaching, detachesAt }: Obstacle): string {
  if (isDetaching) return `is being detached from ${node}.`;
  if (holders.length > 0) {
    const until = holders.every(isTerminating)
      ? "until the API shows that it has stopped, or it is deleted by force"
      : "for as long as it runs there";
    return `is attached to one node at a time, and ${namesOf(holders)} keeps it on ${node} ${until}.`;
  }
  const wait = `stays attached to ${node}, whose kubelet has not reported it unmounted.`;
  if (detachesAt === Infinity) return wait;
  const forced = `It is detached by force at ${formatDuration(detachesAt)}, 6m after its last pod there went`;
  return `${wait} ${forced}, or at once if the node is tainted out of service.`;
}

/** Tells pods, in Events and in decisions, what becomes of their volumes. */
export class AttachReports {
  /** By volume, what each waiting pod was last told. An entry goes with its pod. */
  readonly #told = new WeakMap<object, Map<string, string>>();

  constructor(private readonly cluster: Cluster) {}

  /** @param holders The pods that need the volume where it is. */
  blocked(volume: PersistentVolume, pods: readonly Pod[], holders: readonly Pod[], obstacle: Obstacle): void {
    const { name } = volume.metadata;
    const detail =
      holders.length > 0
        ? `Volume is already used by pod(s) ${namesOf(holders)}`
        : "Volume is already exclusively attached to one node and can't be attached to another";
    const why = `The volume of its claim ${volume.spec.claimRef?.name} ${describeWait(holders, obstacle)}`;
    for (const pod of pods) {
      const told = this.#toldOf(pod).get(name);
      if (told === why) continue;
      this.#toldOf(pod).set(name, why);
      this.#decide(pod, why);
      // A real controller reports it once, however long it lasts.
      if (told) continue;
      this.#event(pod, "Warning", "FailedAttachVolume", `Multi-Attach error for volume "${name}" ${detail}`);
      noteAssumedDisk(this.cluster, pod, volume);
    }
  }

  attached(volume: string, pods: readonly Pod[]): void {
    for (const pod of pods) {
      if (this.#toldOf(pod).delete(volume))
        this.#decide(pod, `The volume that it had waited for was attached to ${pod.spec.nodeName}.`);
      this.#event(pod, "Normal", "SuccessfulAttachVolume", `AttachVolume.Attach succeeded for volume "${volume}" `);
    }
  }

  forced(volume: string, node: string): void {
    const message = `The volume is detached from ${node} by force, though its kubelet has not reported it unmounted.`;
    const subject = `persistentvolume/${volume}`;
    this.cluster.trace.record({ type: "controller.decided", subject, namespace: undefined, message });
  }

  #toldOf(pod: Pod): Map<string, string> {
    const live = this.cluster.api.live(pod.metadata.uid) ?? pod;
    const told = this.#told.get(live) ?? new Map<string, string>();
    this.#told.set(live, told);
    return told;
  }

  #decide({ metadata: { name, namespace } }: Pod, message: string): void {
    const type = "controller.decided";
    this.cluster.trace.recordAside(type, () => ({ type, subject: `pod/${name}`, namespace, message }));
  }

  #event(pod: Pod, type: "Normal" | "Warning", reason: string, message: string): void {
    this.cluster.api.events.record(pod, { source, type, reason, message });
  }
}
