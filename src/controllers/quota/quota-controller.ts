import { costOf, isModelled, scopeExcluding, storageResource } from "../../apiserver/admission/quota-usage";
import { assumeAbout } from "../../apiserver/cluster";
import { formatDuration } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import { isEqual } from "../../objects/plain";
import { allContainerStatuses, findContainerStatus, isPod, isTerminal } from "../../objects/pod";
import { formatResourceList } from "../../objects/quantity";
import { snapshot } from "../../objects/snapshot";
import { classOf, isClaim } from "../../objects/storage";
import type { KubeObject, PersistentVolumeClaim, Pod, ResourceList, ResourceQuota, Service } from "../../objects/types";
import { chargedRequests } from "../../objects/usage";
import type { ControlPlane } from "../control-plane";
import { WorkQueue } from "../work-queue";
import { chargedUntil, isCharged, usageOf } from "./charges";
import { UsageTracker } from "./usage-tracker";

/** How a quota sees one pod of its namespace. */
export interface QuotaCharge {
  readonly pod: string;
  /** Whether a recount now would charge the pod. `count/pods` aside, which counts every stored pod. */
  readonly charged: boolean;
  /** What that recount would charge. */
  readonly usage: ResourceList;
  readonly why: string;
}

function differences(before: ResourceList | undefined, after: ResourceList): string[] {
  return Object.keys(after).filter((name) => before?.[name] !== after[name]);
}

/** Whether a container that the kubelet had reported now has other resources. Its first start is such a change. */
function hasOtherResources(previous: Pod, current: Pod): boolean {
  if (previous.status === current.status) return false;
  return allContainerStatuses(previous.status).some(({ name, resources }) => {
    const status = findContainerStatus(current.status, name);
    return status && !isEqual(resources, status.resources);
  });
}

/** Whether an update can change what an object costs. */
function mayChangeCost(previous: KubeObject, current: KubeObject): boolean {
  if (isClaim(previous) && isClaim(current))
    return classOf(previous) !== classOf(current) || !isEqual(previous.spec.resources, current.spec.resources);
  if (!isPod(previous) || !isPod(current))
    return current.kind === "Service" && !isEqual((previous as Service).spec, (current as Service).spec);
  return (
    previous.status.phase !== current.status.phase ||
    previous.metadata.deletionGracePeriodSeconds !== current.metadata.deletionGracePeriodSeconds ||
    (previous.spec !== current.spec && previous.spec.nodeName === current.spec.nodeName) ||
    chargedRequests(previous) !== chargedRequests(current) ||
    hasOtherResources(previous, current)
  );
}

/**
 * Recounts `status.used`, and only on upstream's triggers: a pod that outlasts its grace is no trigger.
 * A triggered recount happens within the write, as no client is quick enough to see the quota before it.
 */
export class QuotaController {
  /** By namespace, and then by the quota's name. */
  readonly #trackers = new Map<string | undefined, Map<string, UsageTracker>>();
  readonly #resyncGrid: Grid;
  readonly #resyncs: WorkQueue<UsageTracker>;

  constructor(private readonly cluster: ControlPlane) {
    const period = cluster.config.resourceQuotaSyncPeriod;
    this.#resyncGrid = new Grid(cluster.startedAt, period);
    this.#resyncs = new WorkQueue(cluster.clock, (tracker) =>
      this.#recount(tracker, `the resync every ${formatDuration(period)} came round`),
    );
    cluster.api.of("ResourceQuota").watch((previous, current) => this.#onQuota(previous, current));
    cluster.api.watch((previous, current) => {
      if (this.#trackers.size > 0) this.#onObject(previous, current);
    });
  }

  charges(quota: ResourceQuota): QuotaCharge[] {
    return this.cluster.api.pods.list(quota.metadata.namespace).map((pod) => {
      const usage = usageOf(this.cluster, quota, pod);
      const charged = usage.size > 0 && isCharged(this.cluster, pod);
      const counted = !charged && usage.size > 0 ? "; count/pods counts it until its object is gone" : "";
      const why = `${this.#why(quota, pod)}${counted}.`;
      return snapshot({ pod: pod.metadata.name, charged, usage: formatResourceList(usage), why });
    });
  }

  #why(quota: ResourceQuota, pod: Pod): string {
    const { cluster } = this;
    const scope = scopeExcluding(quota, pod);
    if (scope) return `It is outside the quota's scope ${scope}`;
    if (costOf(quota, pod).size === 0) return "The quota limits nothing that pods use";
    if (isTerminal(pod)) return `It has ended, in phase ${pod.status.phase}`;
    if (!pod.metadata.deletionTimestamp) return `It is ${pod.status.phase}, and counts until it ends or is deleted`;
    const until = chargedUntil(cluster, pod);
    if (until === Infinity) return "It is terminating, and under quotaChargesStuckPods counts until it ends or is gone";
    const threshold = `${formatDuration(Math.max(0, until))} (deletionTimestamp plus its grace period)`;
    if (isCharged(cluster, pod)) return `It is terminating, and counts until it ends or until ${threshold}`;
    const stuck = `It is stuck terminating, and stopped counting at ${threshold}`;
    if (!this.#trackers.get(quota.metadata.namespace)?.get(quota.metadata.name)?.holdsTerminating(pod)) return stuck;
    const resync = formatDuration(this.#resyncGrid.after(until));
    return `${stuck}, but status.used includes it until the next recount, at ${resync} at the latest`;
  }

  #onQuota(previous: ResourceQuota | undefined, current: ResourceQuota | undefined): void {
    const quota = current ?? previous;
    if (!quota) return;
    const { namespace, name } = quota.metadata;
    const trackers = this.#trackers.get(namespace) ?? new Map<string, UsageTracker>();
    const known = trackers.get(name);
    if (known && previous?.spec === current?.spec) return this.#planResync(known);

    if (known) this.#resyncs.cancelDelayed(known);
    if (!current) {
      if (trackers.delete(name) && trackers.size === 0) this.#trackers.delete(namespace);
      return;
    }
    const tracker = new UsageTracker(this.cluster, current);
    this.#trackers.set(namespace, trackers.set(name, tracker));
    this.#noteUnmodelled(current);
    this.#recount(tracker, previous ? "its spec changed" : "it was created");
  }

  #onObject(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const object = current ?? previous;
    const trackers = object && this.#trackers.get(object.metadata.namespace);
    if (!trackers) return;
    if (previous && current && !mayChangeCost(previous, current)) return;

    const trigger = previous && this.#trigger(previous, current);
    for (const tracker of trackers.values()) {
      if (costOf(tracker.quota, object).size === 0) continue;
      if (current && isClaim(current)) this.#guessClass(tracker.quota, current);
      if (current) tracker.count(current);
      else tracker.uncount(object);
      if (trigger) this.#recount(tracker, `${object.kind.toLowerCase()}/${object.metadata.name} ${trigger}`);
      else this.#planResync(tracker);
    }
  }

  #trigger(previous: KubeObject, current: KubeObject | undefined): string | undefined {
    if (!current) return "was removed";
    if (!isPod(previous) || !isPod(current)) return "changed";
    // Both copies are judged at the present time, so a pod that expired earlier shows no change (update_filter.go).
    if (isCharged(this.cluster, previous) && !isCharged(this.cluster, current))
      return isTerminal(current) ? "ended" : "had its grace period cut short";
    if (hasOtherResources(previous, current)) return "showed other resources in its status";
    const changedScope = !previous.spec.activeDeadlineSeconds !== !current.spec.activeDeadlineSeconds;
    return changedScope && this.cluster.rules.quotaFollowsScopeChanges ? "changed its scope" : undefined;
  }

  #recount(tracker: UsageTracker, trigger: string): void {
    const { api, clock, trace } = this.cluster;
    const quota = api.latest(tracker.quota);
    if (!quota) return;
    const expired = tracker.releaseExpired().map(({ metadata }) => `pod/${metadata.name}`);
    const { total } = tracker;
    const { used } = quota.status;
    const changes = differences(used, total).map(
      (name) => `${name} from ${used?.[name] ?? "unknown"} to ${total[name]}`,
    );
    let { cause } = clock;
    if (used && changes.length > 0) {
      const { name, namespace } = quota.metadata;
      const released = expired.length > 0 ? ` Stuck terminating, and no longer counted: ${expired.join(", ")}.` : "";
      const message = `Recounted because ${trigger}: ${changes.join(", ")}.${released}`;
      cause = trace.recordAside("controller.decided", () => ({
        type: "controller.decided",
        subject: `resourcequota/${name}`,
        namespace,
        message,
      }));
    }
    clock.because(cause, () => {
      api.updateStatus(quota, { hard: quota.spec.hard, used: total });
      this.#planResync(tracker);
    });
  }

  /** Sets the periodic resync for its first instant that could change anything. */
  #planResync(tracker: UsageTracker): void {
    const { api, clock } = this.cluster;
    const isStale = differences(api.latest(tracker.quota)?.status.used, tracker.total).length > 0;
    const from = isStale ? clock.now : Math.max(clock.now, tracker.firstExpiry);
    if (from === Infinity) this.#resyncs.cancelDelayed(tracker);
    else this.#resyncs.addAt(tracker, this.#resyncGrid.after(from));
  }

  #noteUnmodelled(quota: ResourceQuota): void {
    for (const name of Object.keys(quota.spec.hard ?? {}).filter((each) => !isModelled(each))) {
      assumeAbout(this.cluster, quota, "ignored", name, () => ({
        message: `The quota "${quota.metadata.name}" limits ${name}, which is not counted, and so never runs out.`,
      }));
    }
    for (const claim of this.cluster.api.of("PersistentVolumeClaim").list(quota.metadata.namespace))
      this.#guessClass(quota, claim);
  }

  /** The cluster's default class, which was not applied, may be one that the quota limits. */
  #guessClass(quota: ResourceQuota, claim: PersistentVolumeClaim): void {
    if (classOf(claim) !== undefined) return;
    for (const name of Object.keys(quota.spec.hard ?? {})) {
      const storageClass = storageResource(name)?.storageClass;
      if (!storageClass) continue;
      assumeAbout(this.cluster, quota, "ignored", name, () => ({
        message: `The claim "${claim.metadata.name}" names no class, and no default StorageClass was applied before it. It is assumed not to be of the class "${storageClass}", which the quota "${quota.metadata.name}" limits.`,
      }));
    }
  }
}
