import type { Timer } from "../../clock/clock";
import { findContainerStatus, isTerminal, isTerminalPhase, isTerminating } from "../../objects/pod";
import { snapshot } from "../../objects/snapshot";
import type { Condition, ContainerStatus, Pod, PodStatus } from "../../objects/types";
import type { KubeletContext } from "../context";
import { RESIZE_IN_PROGRESS, RESIZE_PENDING } from "../resize/conditions";
import { ALL_CONTAINERS_RESTARTING } from "../restart-all";
import { containersReady, ready, TRUE } from "./conditions";
import { apiRefuses, kubeletRefuses } from "./transitions";

export const OWNED_CONDITIONS = new Set([
  "PodReadyToStartContainers",
  "Initialized",
  "Ready",
  "ContainersReady",
  "PodScheduled",
  RESIZE_PENDING,
  RESIZE_IN_PROGRESS,
  ALL_CONTAINERS_RESTARTING,
]);

function hasOnlyOwnedConditions({ conditions = [] }: PodStatus): boolean {
  return [...conditions].every(({ type }) => OWNED_CONDITIONS.has(type));
}

/** The pod worker, as its status manager sees it. */
export interface StatusOwner {
  readonly sandbox: { readonly pod: Pod };
  /** Whether it has yet to make sure that the pod's containers have stopped. */
  readonly couldHaveRunningContainers: boolean;
  statusChanged(): void;
}

/** The kubelet's own view of a pod's status, and its writes to the API. The two can differ for a long time. */
export class StatusManager {
  current: PodStatus | undefined;
  /** Whether the API is hearing from this manager at this very moment. */
  isWriting = false;
  #mayDelete = false;
  /** Only while a write is due. Most pods have settled, and have none. */
  #write: Timer | undefined;

  constructor(
    private readonly kubelet: KubeletContext,
    private readonly owner: StatusOwner,
  ) {}

  set(status: PodStatus): void {
    const previous = this.current;
    const { pod } = this.owner.sandbox;
    if (kubeletRefuses(pod.spec, previous ?? pod.status, status)) return;
    this.current = snapshot(status, previous);
    // A deleted pod's status is written even if it has not changed.
    if (this.current !== previous || isTerminating(pod)) this.flush();
    if (this.current !== previous) this.owner.statusChanged();
  }

  /** A probe's result goes straight into the status, even while the pod's worker is blocked. */
  setProbed(name: string, containerID: string, field: "ready" | "started", value: boolean): void {
    const { current } = this;
    const { pod } = this.owner.sandbox;
    const { conditions, rules } = this.kubelet;
    const container = current && findContainerStatus(current, name);
    if (!current || container?.containerID !== containerID || container[field] === value) return;

    const replace = (each: ContainerStatus): ContainerStatus =>
      each === container ? { ...each, [field]: value } : each;
    const status = {
      ...current,
      initContainerStatuses: current.initContainerStatuses?.map(replace),
      containerStatuses: current.containerStatuses?.map(replace),
    };
    const allReady = containersReady(pod.spec, (each) => findContainerStatus(status, each.name), status.phase);
    const condition = conditions.makerFor(pod, current, rules);
    const update = (each: Condition): Condition => {
      if (each.type === "Ready") return condition(each.type, ready(pod, allReady));
      return each.type === "ContainersReady" ? condition(each.type, allReady) : each;
    };
    this.set({ ...status, conditions: status.conditions?.map(update) });
  }

  /** The sync that made the sandbox says so at once, since pulling the images may keep it for long. */
  setSandboxReady(): void {
    const { current } = this;
    if (!current) return;
    const { conditions, rules } = this.kubelet;
    const condition = conditions.makerFor(this.owner.sandbox.pod, current, rules);
    const update = (each: Condition): Condition =>
      each.type === "PodReadyToStartContainers" ? condition(each.type, TRUE) : each;
    this.set({ ...current, conditions: current.conditions?.map(update) });
  }

  /** The pod holds nothing on the node any more. */
  finish(): void {
    this.#mayDelete = true;
    this.flush();
  }

  /** The pod's object has gone. */
  forget(): void {
    this.current = undefined;
    this.owner.statusChanged();
  }

  flush(): void {
    this.#writeBy(this.kubelet.clock.now);
  }

  /** The API's copy may differ, because someone else wrote it or a write was lost. The periodic pass puts it right. */
  reconcile(): void {
    const { clock, statusPasses } = this.kubelet;
    if (this.current) this.#writeBy(statusPasses.after(clock.now));
  }

  #writeBy(time: number): void {
    this.#write ??= this.kubelet.scope.timer(() => this.#writeToApi());
    this.#write.setNoLaterThan(time);
  }

  #writeToApi(): void {
    this.#write = undefined;
    const { client } = this.kubelet;
    const pod = client.getPod(this.owner.sandbox.pod);
    if (!pod || (this.current && apiRefuses(pod.spec, pod.status, this.current))) return;
    this.isWriting = true;
    if (this.current) client.updatePodStatus(pod, this.#merge(pod.status, this.current, isTerminal(pod)));
    if (this.#mayDelete && isTerminating(pod)) client.deletePod(pod, 0);
    this.isWriting = false;
  }

  #merge(api: PodStatus, own: PodStatus, hasEnded: boolean): PodStatus {
    const { kubelet, owner } = this;
    const ends = isTerminalPhase(own.phase) && !hasEnded;
    // Controllers take a terminal phase to mean that nothing runs, so it is held back until that is so.
    const isWithheld = ends && owner.couldHaveRunningContainers && kubelet.rules.podWorkerOwnsTermination;
    const { phase, reason, message } = isWithheld || (hasEnded && own.phase !== api.phase) ? api : own;

    if (!isWithheld && phase === own.phase && hasOnlyOwnedConditions(api) && hasOnlyOwnedConditions(own)) return own;

    const ours = own.conditions?.filter(({ type }) => OWNED_CONDITIONS.has(type) || (ends && !isWithheld)) ?? [];
    const theirs =
      api.conditions?.filter(({ type }) => !OWNED_CONDITIONS.has(type) && !ours.some((each) => each.type === type)) ??
      [];
    const conditions = [...theirs, ...ours];
    return { ...own, phase, reason, message, conditions: conditions.length > 0 ? conditions : undefined };
  }
}
