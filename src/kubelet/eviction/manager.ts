import type { Timer } from "../../clock/clock";
import type { Coroutine } from "../../clock/coroutine";
import { SECOND } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import type { Sandbox } from "../../host/sandbox";
import { isCritical } from "../../objects/pod";
import { firstAbove, totalAt, type UsedResource } from "../../process/usage";
import type { KubeletContext } from "../context";
import { failPod } from "../fail-pod";
import type { PodWorker } from "../pod-worker";
import { guessNoUse, noteEmptyDirs, noteNoUse, noteUnboundedUse } from "./doubts";
import { evictionMessage, whyChosen } from "./messages";
import { byEvictionOrder, statsOf } from "./pod-stats";
import type { Observation, Pressure } from "./pressure";
import { storageLimitsOf } from "./storage-limits";
import { bytesIn, capacityOf, RESOURCE_NAMES, type Threshold } from "./thresholds";

const RESOURCES = ["memory", "disk"] as const;
const CLEANUP_TIMEOUT = 30;
/** The pod worker makes this 1 s or, where `forcedDeleteUsesSpecGrace` holds, the pod's whole grace period. */
const NO_GRACE = 0;

export interface EvictionSetup {
  readonly pressure: Pressure;
  readonly activeWorkers: () => PodWorker[];
  readonly pressureChanged: () => void;
  /** When the manager looks. */
  readonly looks: Grid;
  /** When the runtime measures the containers' writable layers. */
  readonly diskMeasurements: Grid;
}

/**
 * Evicts pods that pass their storage limits, and pods of a node that runs low. A real one looks every 10 s.
 * This one takes only the looks that can find something.
 */
export class EvictionManager {
  readonly #nextLook: Timer;
  #looks: Grid;
  #isBusy = false;
  /** The resources of which some process here has declared its use. */
  readonly #declared = new Set<UsedResource>();

  constructor(
    private readonly kubelet: KubeletContext,
    private readonly setup: EvictionSetup,
  ) {
    this.#looks = setup.looks;
    this.#nextLook = kubelet.scope.timer(() => kubelet.scope.spawn(this.#look()));
    kubelet.host.usage.onChange = this.#usageChanged;
  }

  readonly #usageChanged = (sandbox: Sandbox): void => {
    this.#noteDoubts(sandbox);
    this.#plan();
  };

  /** The node's allocatable amounts may have changed. */
  nodeChanged(): void {
    const { usage } = this.kubelet.host;
    usage.limitPods(this.#capacity("memory"));
    if (usage.declaring.size > 0) this.#plan();
  }

  #capacity(resource: UsedResource): number {
    return capacityOf(this.kubelet.client.node, resource, this.kubelet.config.eviction);
  }

  #plan(): void {
    if (this.#isBusy) return;
    const { now } = this.kubelet.clock;
    const { pressure } = this.setup;
    const due = pressure.isMet ? now : Math.min(pressure.endsAt, this.#nextShortage(), this.#nextOverrun());
    if (due === Infinity) return this.#nextLook.cancel();
    const isDueNow = this.#nextLook.isSet && this.#nextLook.at === now;
    if (!isDueNow) this.#nextLook.set(this.#looks.atOrAfter(Math.max(due, now + 1)));
  }

  /** When the node next crosses a threshold. */
  #nextShortage(): number {
    const { clock, config, host } = this.kubelet;
    const crossing = ({ resource, amount }: Threshold): number => {
      const capacity = this.#capacity(resource);
      if (capacity === Infinity) return Infinity;
      return firstAbove(host.usage.lines(resource), capacity - bytesIn(amount, capacity), clock.now);
    };
    return Math.min(...config.eviction.thresholds.map(crossing));
  }

  /** When the runtime can next find a pod above a storage limit. */
  #nextOverrun(): number {
    const { clock, host } = this.kubelet;
    const { diskMeasurements } = this.setup;
    const evictable = [...host.usage.declaring].filter(({ pod }) => !isCritical(pod));
    const limits = evictable.flatMap((each) =>
      storageLimitsOf(each, diskMeasurements.atOrBefore(clock.now), this.kubelet.rules),
    );
    const first = Math.min(...limits.map(({ exceededAt }) => exceededAt));
    return first === Infinity ? Infinity : diskMeasurements.atOrAfter(first);
  }

  /** After an eviction it looks again as soon as the pod has gone, and its period counts from then. */
  *#look(): Coroutine {
    const { clock } = this.kubelet;
    this.#isBusy = true;
    // What last changed on the node need not be what fills it.
    clock.continueBecause(undefined);
    for (;;) {
      const evicted = yield* this.#evict();
      if (evicted.length === 0) break;
      let seconds = 0;
      do yield SECOND;
      while (++seconds < CLEANUP_TIMEOUT && !evicted.every(({ finished }) => finished.fired));
    }
    this.#looks = new Grid(clock.now, this.#looks.period);
    this.#isBusy = false;
    this.#plan();
  }

  *#evict(): Coroutine<PodWorker[]> {
    const { pressure, pressureChanged } = this.setup;
    const observations = { memory: this.#observe("memory"), disk: this.#observe("disk") };
    const before = RESOURCES.map((resource) => pressure.isOn(resource));
    const [threshold] = pressure.observe(observations, this.kubelet.clock.now);
    if (RESOURCES.some((resource, index) => pressure.isOn(resource) !== before[index])) pressureChanged();

    const overLimit = yield* this.#enforceStorageLimits();
    if (overLimit.length > 0 || !threshold) return overLimit;
    return yield* this.#reclaim(threshold, observations[threshold.resource]);
  }

  #observe(resource: UsedResource): Observation {
    const { clock, host } = this.kubelet;
    const capacity = this.#capacity(resource);
    return { capacity, available: capacity - totalAt(host.usage.lines(resource), clock.now) };
  }

  *#enforceStorageLimits(): Coroutine<PodWorker[]> {
    const { clock } = this.kubelet;
    const measuredAt = this.setup.diskMeasurements.atOrBefore(clock.now);
    const overruns = this.#evictable().flatMap((worker) => {
      const limit = storageLimitsOf(worker.sandbox, measuredAt, this.kubelet.rules).find(
        ({ exceededAt }) => exceededAt === measuredAt,
      );
      return limit ? { worker, limit } : [];
    });
    for (const { worker, limit } of overruns) {
      const { message, because } = limit;
      yield* failPod(worker, { reason: "Evicted", message, because, gracePeriodSeconds: NO_GRACE });
    }
    return overruns.map(({ worker }) => worker);
  }

  /** At most one pod goes at each look. */
  *#reclaim(threshold: Threshold, observation: Observation): Coroutine<PodWorker[]> {
    const { client, clock, rules } = this.kubelet;
    const { resource } = threshold;
    const attempt = `Attempting to reclaim ${RESOURCE_NAMES[resource]}`;
    if (client.node) client.recordEvent(client.node, "Warning", "EvictionThresholdMet", attempt);

    const measuredAt = resource === "disk" ? this.setup.diskMeasurements.atOrBefore(clock.now) : clock.now;
    const pods = this.setup
      .activeWorkers()
      .map((worker) => ({ worker, ...statsOf(worker.sandbox, resource, measuredAt) }));
    for (const { sandbox } of pods) guessNoUse(sandbox, resource);
    const victim = pods.toSorted(byEvictionOrder).find(({ sandbox }) => !isCritical(sandbox.pod));
    if (!victim) return [];

    const message = evictionMessage(threshold, observation, victim, rules);
    const because = whyChosen(threshold, victim, pods);
    const gracePeriodSeconds = threshold.gracePeriod > 0 ? this.#softGrace(victim.sandbox) : NO_GRACE;
    yield* failPod(victim.worker, { reason: "Evicted", message, because, gracePeriodSeconds, disruption: message });
    return [victim.worker];
  }

  #softGrace({ pod }: Sandbox): number {
    const { config, rules } = this.kubelet;
    const most = config.eviction.maxPodGracePeriodSeconds;
    return rules.softEvictionKeepsShorterGrace ? Math.min(most, pod.spec.terminationGracePeriodSeconds) : most;
  }

  #evictable(): PodWorker[] {
    return this.setup.activeWorkers().filter(({ sandbox }) => !isCritical(sandbox.pod));
  }

  #noteDoubts(changed: Sandbox): void {
    noteEmptyDirs(changed);
    for (const resource of RESOURCES) {
      if (this.#capacity(resource) === Infinity) noteUnboundedUse(changed, resource);
      else if (this.#declared.has(resource)) noteNoUse(changed, resource);
      else if (changed.running.some((run) => run.uses(resource).length > 0)) {
        this.#declared.add(resource);
        for (const sandbox of this.kubelet.host.sandboxes.values()) noteNoUse(sandbox, resource);
      }
    }
  }
}
