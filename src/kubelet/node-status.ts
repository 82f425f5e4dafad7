import type { Timer } from "../clock/clock";
import type { Grid } from "../clock/grid";
import { findCondition, isConditionTrue } from "../objects/conditions";
import { extend } from "../objects/plain";
import type { Condition, Draft, Node } from "../objects/types";
import type { KubeletContext } from "./context";
import type { Pressure } from "./eviction/pressure";

function condition(type: string, status: Condition["status"], reason: string, message: string): Condition {
  return { type, status, reason, message };
}

const ENOUGH_MEMORY = condition(
  "MemoryPressure",
  "False",
  "KubeletHasSufficientMemory",
  "kubelet has sufficient memory available",
);
const LOW_MEMORY = condition(
  "MemoryPressure",
  "True",
  "KubeletHasInsufficientMemory",
  "kubelet has insufficient memory available",
);
const ENOUGH_DISK = condition("DiskPressure", "False", "KubeletHasNoDiskPressure", "kubelet has no disk pressure");
const LOW_DISK = condition("DiskPressure", "True", "KubeletHasDiskPressure", "kubelet has disk pressure");
const ENOUGH_PIDS = condition(
  "PIDPressure",
  "False",
  "KubeletHasSufficientPID",
  "kubelet has sufficient PID available",
);
const READY = condition("Ready", "True", "KubeletReady", "kubelet is posting ready status");
const SHUTTING_DOWN = condition("Ready", "False", "KubeletNotReady", "node is shutting down");

/** The kubelet's two heartbeats: its lease and its Node's status. While all is well, neither takes a place in the queue. */
export class NodeStatus {
  isShuttingDown = false;
  #isRegistered = false;
  readonly #update: Timer;
  readonly #renewal: Timer;

  /** @param registration The Node as this kubelet would create it. */
  constructor(
    private readonly kubelet: KubeletContext,
    private readonly registration: Draft<Node>,
    private readonly pressure: Pressure,
    private readonly updates: Grid,
    private readonly renewals: Grid,
  ) {
    this.#update = kubelet.scope.timer(() => this.update());
    this.#renewal = kubelet.scope.timer(() => kubelet.client.renewLease());
  }

  get #ready(): Condition {
    return this.isShuttingDown ? SHUTTING_DOWN : READY;
  }

  get #pressures(): Condition[] {
    return [
      this.pressure.isOn("memory") ? LOW_MEMORY : ENOUGH_MEMORY,
      this.pressure.isOn("disk") ? LOW_DISK : ENOUGH_DISK,
    ];
  }

  connected(): void {
    const { client, clock, rules } = this.kubelet;
    const atOnce = !this.#isRegistered || rules.nodeStatusRetriesUntilHealed;
    if (this.#isRegistered) this.#renewal.set(atOnce ? clock.now : this.renewals.atOrAfter(clock.now));
    else client.renewLease();
    if (atOnce) this.update();
    else this.#update.set(this.updates.atOrAfter(clock.now));
  }

  disconnected(): void {
    const { client, clock, startedAt } = this.kubelet;
    this.#renewal.cancel();
    client.stopRenewingLease(Math.max(startedAt, this.renewals.atOrBefore(clock.now)));
  }

  /** Someone has written the Node. If it no longer says what the kubelet knows, the next update corrects it. */
  nodeChanged(node: Node): void {
    const differs = ({ type, status }: Condition): boolean => findCondition(node.status, type)?.status !== status;
    if (differs(this.#ready) || this.#pressures.some(differs)) this.updateSoon();
  }

  /** At the next periodic update. Until then the scheduler knows nothing of it. */
  updateSoon(): void {
    this.#update.setNoLaterThan(this.updates.after(this.kubelet.clock.now));
  }

  /** A kubelet registers only once, so a Node that is deleted stays away until the kubelet restarts. */
  update(): void {
    const { client, timestamps } = this.kubelet;
    if (!client.isConnected) return;
    const { node } = client;
    const lastHeartbeatTime = timestamps.now;
    const conditions = [...this.#pressures, ENOUGH_PIDS, this.#ready].map(
      ({ type, status, reason, message }): Condition => {
        const before = node && findCondition(node.status, type);
        const lastTransitionTime = (before?.status === status && before.lastTransitionTime) || lastHeartbeatTime;
        return { type, status, reason, message, lastHeartbeatTime, lastTransitionTime };
      },
    );
    const others = node?.status.conditions?.filter(({ type }) => !conditions.some((own) => own.type === type)) ?? [];
    const status = extend({ ...this.registration.status, ...node?.status }, { conditions: [...others, ...conditions] });
    if (node) this.#reportPressureChanges(node);
    if (node) client.updateNodeStatus(node, status);
    else if (!this.#isRegistered) client.createNode({ ...this.registration, status });
    this.#isRegistered = true;
  }

  #reportPressureChanges(node: Node): void {
    for (const { type, status, reason = "" } of this.#pressures) {
      if (isConditionTrue(node.status, type) === (status === "True")) continue;
      const event = reason.replace("Kubelet", "Node");
      this.kubelet.client.recordEvent(node, "Normal", event, `Node ${node.metadata.name} status is now: ${event}`);
    }
  }
}
