import { costOf, isModelled, scopeExcluding } from "../../apiserver/admission/quota-usage";
import { assumeAbout } from "../../apiserver/cluster";
import { formatDuration } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import { isEqual } from "../../objects/plain";
import { isPod, isTerminal } from "../../objects/pod";
import { formatResourceList } from "../../objects/quantity";
import { snapshot } from "../../objects/snapshot";
import type { KubeObject, Pod, ResourceList, ResourceQuota, Service } from "../../objects/types";
import type { ControlPlane } from "../control-plane";
import { WorkQueue } from "../work-queue";
import { chargedUntil, isCharged, usageOf } from "./charges";
import { Ledger } from "./ledger";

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

/** Whether an update can change what an object costs. */
function mayCostOtherwise(previous: KubeObject, current: KubeObject): boolean {
  if (!isPod(previous) || !isPod(current))
    return current.kind === "Service" && !isEqual((previous as Service).spec, (current as Service).spec);
  return (
    previous.status.phase !== current.status.phase ||
    previous.metadata.deletionGracePeriodSeconds !== current.metadata.deletionGracePeriodSeconds ||
    (previous.spec !== current.spec && previous.spec.nodeName === current.spec.nodeName)
  );
}

/**
 * Recounts `status.used`, and only on upstream's triggers: a pod that outlasts its grace is no trigger.
 * A triggered recount happens within the write, as no client is quick enough to see the quota before it.
 */
export class QuotaController {
  /** By namespace, and then by the quota's name. */
  readonly #ledgers = new Map<string | undefined, Map<string, Ledger>>();
  readonly #resyncGrid: Grid;
  readonly #resyncs: WorkQueue<Ledger>;

  constructor(private readonly plane: ControlPlane) {
    const period = plane.config.resourceQuotaSyncPeriod;
    this.#resyncGrid = new Grid(plane.startedAt, period);
    this.#resyncs = new WorkQueue(plane.clock, (ledger) =>
      this.#recount(ledger, `the resync every ${formatDuration(period)} came round`),
    );
    plane.api.of("ResourceQuota").watch((previous, current) => this.#onQuota(previous, current));
    plane.api.watch((previous, current) => {
      if (this.#ledgers.size > 0) this.#onObject(previous, current);
    });
  }

  charges(quota: ResourceQuota): QuotaCharge[] {
    return this.plane.api.pods.list(quota.metadata.namespace).map((pod) => {
      const usage = usageOf(this.plane, quota, pod);
      const charged = usage.size > 0 && isCharged(this.plane, pod);
      const counted = !charged && usage.size > 0 ? "; count/pods counts it until its object is gone" : "";
      const why = `${this.#why(quota, pod)}${counted}.`;
      return snapshot({ pod: pod.metadata.name, charged, usage: formatResourceList(usage), why });
    });
  }

  #why(quota: ResourceQuota, pod: Pod): string {
    const { plane } = this;
    const scope = scopeExcluding(quota, pod);
    if (scope) return `It is outside the quota's scope ${scope}`;
    if (costOf(quota, pod).size === 0) return "The quota limits nothing that pods use";
    if (isTerminal(pod)) return `It has ended, in phase ${pod.status.phase}`;
    if (!pod.metadata.deletionTimestamp) return `It is ${pod.status.phase}, and counts until it ends or is deleted`;
    const until = chargedUntil(plane, pod);
    if (until === Infinity) return "It is terminating, and under quotaChargesStuckPods counts until it ends or is gone";
    const threshold = `${formatDuration(Math.max(0, until))} (deletionTimestamp plus its grace period)`;
    if (isCharged(plane, pod)) return `It is terminating, and counts until it ends or until ${threshold}`;
    const stuck = `It is stuck terminating, and stopped counting at ${threshold}`;
    if (!this.#ledgers.get(quota.metadata.namespace)?.get(quota.metadata.name)?.holdsTerminating(pod)) return stuck;
    const resync = formatDuration(this.#resyncGrid.after(until));
    return `${stuck}, but status.used includes it until the next recount, at ${resync} at the latest`;
  }

  #onQuota(previous: ResourceQuota | undefined, current: ResourceQuota | undefined): void {
    const quota = current ?? previous;
    if (!quota) return;
    const { namespace, name } = quota.metadata;
    const ledgers = this.#ledgers.get(namespace) ?? new Map<string, Ledger>();
    const known = ledgers.get(name);
    if (known && previous?.spec === current?.spec) return this.#planResync(known);

    if (known) this.#resyncs.cancelDelayed(known);
    if (!current) {
      if (ledgers.delete(name) && ledgers.size === 0) this.#ledgers.delete(namespace);
      return;
    }
    const ledger = new Ledger(this.plane, current);
    this.#ledgers.set(namespace, ledgers.set(name, ledger));
    this.#noteUnmodelled(current);
    this.#recount(ledger, previous ? "its spec changed" : "it was created");
  }

  #onObject(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const object = current ?? previous;
    const ledgers = object && this.#ledgers.get(object.metadata.namespace);
    if (!ledgers) return;
    if (previous && current && !mayCostOtherwise(previous, current)) return;

    const trigger = previous && this.#trigger(previous, current);
    for (const ledger of ledgers.values()) {
      if (costOf(ledger.quota, object).size === 0) continue;
      if (current) ledger.enter(current);
      else ledger.strike(object);
      if (trigger) this.#recount(ledger, `${object.kind.toLowerCase()}/${object.metadata.name} ${trigger}`);
      else this.#planResync(ledger);
    }
  }

  #trigger(previous: KubeObject, current: KubeObject | undefined): string | undefined {
    if (!current) return "was removed";
    if (!isPod(previous) || !isPod(current)) return "changed";
    // Both copies are judged at the present time, so a pod that lapsed earlier shows no change (update_filter.go).
    if (isCharged(this.plane, previous) && !isCharged(this.plane, current))
      return isTerminal(current) ? "ended" : "had its grace period cut short";
    const changedScope = !previous.spec.activeDeadlineSeconds !== !current.spec.activeDeadlineSeconds;
    return changedScope && this.plane.rules.quotaFollowsScopeChanges ? "changed its scope" : undefined;
  }

  #recount(ledger: Ledger, trigger: string): void {
    const { api, clock, trace } = this.plane;
    const quota = api.latest(ledger.quota);
    if (!quota) return;
    const lapsed = ledger.releaseLapsed().map(({ metadata }) => `pod/${metadata.name}`);
    const { total } = ledger;
    const { used } = quota.status;
    const changes = differences(used, total).map(
      (name) => `${name} from ${used?.[name] ?? "unknown"} to ${total[name]}`,
    );
    let { cause } = clock;
    if (used && changes.length > 0) {
      const { name, namespace } = quota.metadata;
      const released = lapsed.length > 0 ? ` Stuck terminating, and no longer counted: ${lapsed.join(", ")}.` : "";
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
      this.#planResync(ledger);
    });
  }

  /** Sets the periodic resync for its first instant that could change anything. */
  #planResync(ledger: Ledger): void {
    const { api, clock } = this.plane;
    const isStale = differences(api.latest(ledger.quota)?.status.used, ledger.total).length > 0;
    const from = isStale ? clock.now : Math.max(clock.now, ledger.firstLapse);
    if (from === Infinity) this.#resyncs.cancelDelayed(ledger);
    else this.#resyncs.addAt(ledger, this.#resyncGrid.after(from));
  }

  #noteUnmodelled(quota: ResourceQuota): void {
    for (const name of Object.keys(quota.spec.hard ?? {}).filter((each) => !isModelled(each))) {
      assumeAbout(this.plane, quota, "ignored", name, () => ({
        message: `The quota "${quota.metadata.name}" limits ${name}, which is not counted, and so never runs out.`,
      }));
    }
  }
}
