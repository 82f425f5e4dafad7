import { MINUTE } from "../../clock/duration";
import { getOrCreate } from "../../objects/plain";
import { allContainerStatuses, isTerminal, isTerminating } from "../../objects/pod";
import { attachmentNameOf, claimNamesOf, isForOneNode } from "../../objects/storage";
import type { Node, PersistentVolume, Pod } from "../../objects/types";
import type { ControlPlane } from "../control-plane";
import { readiness } from "../nodes/taints";
import { WorkQueue } from "../work-queue";
import { doubtAttachLimit } from "./attach-limit";
import { AttachReports, type Obstacle } from "./attach-reports";
import { pin } from "./provisioner";

const MAX_WAIT_FOR_UNMOUNT = 6 * MINUTE;
const OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";

/** One volume on one node. */
interface Attachment {
  readonly volume: string;
  readonly node: string;
  /** The volume's name in the Node's status. */
  readonly name: string;
  state: "attaching" | "attached" | "detaching";
  /** When the attaching or the detaching ends. */
  doneAt: number;
  /** Since when no pod on the node has needed it. */
  unwantedSince?: number;
  /** What the kubelet last reported. That stands even if the Node is deleted. */
  isMounted: boolean;
}

/** Whether the pod is on a node and may yet run there, as far as the API shows (volume/util.go). */
function needsVolumes(pod: Pod | undefined): boolean {
  if (!pod?.spec.nodeName || isTerminal(pod)) return false;
  return !isTerminating(pod) || allContainerStatuses(pod.status).some(({ state }) => state.running);
}

/** Attaches each disk to the nodes whose pods need it, and detaches it once the kubelet has unmounted it. */
export class AttachDetachController {
  /** By the volume's name, and then by the node's. */
  readonly #byVolume = new Map<string, Map<string, Attachment>>();
  /** By node, the volumes that are attached to it or wait for it to exist. */
  readonly #byNode = new Map<string, Set<string>>();
  readonly #queue: WorkQueue;
  readonly #reports: AttachReports;

  constructor(private readonly cluster: ControlPlane) {
    const { api, clock } = cluster;
    const claims = api.of("PersistentVolumeClaim");
    this.#queue = new WorkQueue(clock, (volume) => this.#sync(volume));
    this.#reports = new AttachReports(cluster);
    api.pods.watch((previous, current) => {
      const pod = current ?? previous;
      if (claims.size === 0 || !pod?.spec.volumes) return;
      const isDeleted = previous?.metadata.deletionTimestamp !== current?.metadata.deletionTimestamp;
      if (!isDeleted && needsVolumes(previous) === needsVolumes(current)) return;
      for (const name of claimNamesOf(pod)) this.#enqueue(claims.get(pod.metadata.namespace, name)?.spec.volumeName);
    });
    claims.watch((previous, current) => {
      if (previous?.status.phase !== current?.status.phase) this.#enqueue((current ?? previous)?.spec.volumeName);
    });
    api.of("CSIDriver").watch(() => {
      for (const { metadata } of api.of("PersistentVolume").list()) this.#enqueue(metadata.name);
    });
    api.nodes.watch((previous, current) => this.#onNode(previous, current));
  }

  #enqueue(volume: string | undefined): void {
    if (volume) this.#queue.add(volume);
  }

  #onNode(previous: Node | undefined, current: Node | undefined): void {
    const name = (current ?? previous)?.metadata.name ?? "";
    for (const volume of this.#byNode.get(name) ?? []) {
      const attachment = this.#byVolume.get(volume)?.get(name);
      if (attachment && current) attachment.isMounted = current.status.volumesInUse?.includes(attachment.name) ?? false;
      if (!previous || attachment?.unwantedSince !== undefined) this.#queue.add(volume);
    }
  }

  /** The pods that need the volume, by node. */
  #usersOf(volume: PersistentVolume | undefined): Map<string, Pod[]> {
    const { api } = this.cluster;
    const users = new Map<string, Pod[]>();
    const claim = api.byUid(volume?.spec.claimRef?.uid ?? "");
    for (const pod of claim ? api.referenced.podsUsing(claim.metadata.namespace, claim.metadata.name) : [])
      if (needsVolumes(pod)) getOrCreate(users, pod.spec.nodeName ?? "", () => []).push(pod);
    return users;
  }

  #sync(volumeName: string): void {
    const { api } = this.cluster;
    const volume = api.of("PersistentVolume").get("", volumeName);
    const name = volume && attachmentNameOf(volume, api.of("CSIDriver"));
    const users = this.#usersOf(name ? volume : undefined);
    const attachments = getOrCreate(this.#byVolume, volumeName, () => new Map());
    this.#queue.cancelDelayed(volumeName);
    for (const attachment of attachments.values()) this.#advance(attachment, users.get(attachment.node));

    for (const [nodeName, pods] of users) {
      if (!volume || !name || attachments.has(nodeName)) continue;
      const [other] = isForOneNode(volume) ? attachments.values() : [];
      if (other) this.#reports.blocked(volume, pods, users.get(other.node) ?? [], this.#whyStillThere(other));
      else this.#attach(volume, name, nodeName, pods);
    }
    if (attachments.size === 0) this.#byVolume.delete(volumeName);
  }

  #attach(volume: PersistentVolume, name: string, nodeName: string, pods: readonly Pod[]): void {
    const { api, clock, latencies } = this.cluster;
    const node = api.nodes.get("", nodeName);
    getOrCreate(this.#byNode, nodeName, () => new Set()).add(volume.metadata.name);
    if (!node) return;
    pin(api, volume, node);
    const attachment: Attachment = {
      volume: volume.metadata.name,
      node: nodeName,
      name,
      state: "attaching",
      doneAt: clock.now + latencies.volumeAttach,
      isMounted: node.status.volumesInUse?.includes(name) ?? false,
    };
    this.#byVolume.get(attachment.volume)?.set(nodeName, attachment);
    const driver = volume.spec.csi?.driver;
    doubtAttachLimit(this.cluster, node, pods, driver, this.#countWanted(nodeName, driver));
    this.#advance(attachment, pods);
  }

  /** As the scheduler counts them: a disk that no pod needs any more leaves its place free. */
  #countWanted(node: string, driver: string | undefined): number {
    const volumes = this.cluster.api.of("PersistentVolume");
    return [...(this.#byNode.get(node) ?? [])].filter((name) => {
      const isWanted = this.#byVolume.get(name)?.get(node)?.unwantedSince === undefined;
      return isWanted && volumes.get("", name)?.spec.csi?.driver === driver;
    }).length;
  }

  /** Takes the attachment as far as it can go now. @param pods Those on its node that need it. */
  #advance(attachment: Attachment, pods: readonly Pod[] | undefined): void {
    const { clock, latencies } = this.cluster;
    const { volume, node } = attachment;
    const isDue = (at: number): boolean => {
      if (at > clock.now && at !== Infinity) this.#queue.addAt(volume, at);
      return at <= clock.now;
    };
    if (attachment.state === "attaching" && isDue(attachment.doneAt)) {
      attachment.state = "attached";
      this.#reports.attached(volume, pods ?? []);
    }
    if (attachment.state === "attached") {
      attachment.unwantedSince = pods ? undefined : (attachment.unwantedSince ?? clock.now);
      const mayDetach = isDue(this.#detachTime(attachment));
      if (mayDetach && attachment.isMounted) this.#reports.forced(volume, node);
      this.#showOnNode(attachment, !mayDetach);
      if (mayDetach) Object.assign(attachment, { state: "detaching", doneAt: clock.now + latencies.volumeDetach });
    }
    if (attachment.state === "detaching" && isDue(attachment.doneAt)) {
      this.#byVolume.get(volume)?.delete(node);
      this.#byNode.get(node)?.delete(volume);
    }
  }

  /** `Infinity` for as long as it is needed, or only the kubelet can free it (attachdetach's reconciler.go). */
  #detachTime({ node: name, unwantedSince = Infinity, isMounted }: Attachment): number {
    const { api, config, rules } = this.cluster;
    const node = api.nodes.get("", name);
    const isOutOfService = rules.outOfServiceTaint && node?.spec.taints?.some(({ key }) => key === OUT_OF_SERVICE);
    if (!isMounted || isOutOfService) return unwantedSince;
    const isSpared = rules.forcedDetachSparesHealthyNodes && node && readiness(node) === "True";
    return isSpared || config.disableForceDetachOnTimeout ? Infinity : unwantedSince + MAX_WAIT_FOR_UNMOUNT;
  }

  #whyStillThere(attachment: Attachment): Obstacle {
    const detachesAt = attachment.state === "detaching" ? attachment.doneAt : this.#detachTime(attachment);
    return { node: attachment.node, isDetaching: attachment.state === "detaching", detachesAt };
  }

  /** The kubelet mounts a volume only once its Node lists it. */
  #showOnNode({ node: nodeName, name }: Attachment, isAttached: boolean): void {
    const { api } = this.cluster;
    const node = api.nodes.get("", nodeName);
    const listed = node?.status.volumesAttached ?? [];
    if (!node || listed.some((each) => each.name === name) === isAttached) return;
    const next = isAttached ? [...listed, { name, devicePath: "" }] : listed.filter((each) => each.name !== name);
    api.updateStatus(node, { ...node.status, volumesAttached: next.length > 0 ? next : undefined });
  }
}
