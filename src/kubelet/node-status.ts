import type { Timer } from "../clock/clock";
import type { Grid } from "../clock/grid";
import { findCondition, transitionTime } from "../objects/conditions";
import { formatTime } from "../objects/time";
import type { Condition, Draft, Node } from "../objects/types";
import type { KubeletContext } from "./context";

function condition(type: string, status: Condition["status"], reason: string, message: string): Condition {
  return { type, status, reason, message };
}

const NO_PRESSURE = [
  condition("MemoryPressure", "False", "KubeletHasSufficientMemory", "kubelet has sufficient memory available"),
  condition("DiskPressure", "False", "KubeletHasNoDiskPressure", "kubelet has no disk pressure"),
  condition("PIDPressure", "False", "KubeletHasSufficientPID", "kubelet has sufficient PID available"),
];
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
    private readonly updates: Grid,
    private readonly renewals: Grid,
  ) {
    this.#update = kubelet.scope.timer(() => this.update());
    this.#renewal = kubelet.scope.timer(() => kubelet.client.renewLease());
  }

  get #ready(): Condition {
    return this.isShuttingDown ? SHUTTING_DOWN : READY;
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
    if (findCondition(node.status, "Ready")?.status !== this.#ready.status)
      this.#update.setNoLaterThan(this.updates.after(this.kubelet.clock.now));
  }

  /** A kubelet registers only once, so a Node that is deleted stays away until the kubelet restarts. */
  update(): void {
    const { client, clock } = this.kubelet;
    if (!client.isConnected) return;
    const { node } = client;
    const lastHeartbeatTime = formatTime(clock.wallTime);
    const conditions = [...NO_PRESSURE, this.#ready].map(({ type, status, reason, message }): Condition => {
      const lastTransitionTime = transitionTime(node && findCondition(node.status, type), status, clock.wallTime);
      return { type, status, reason, message, lastHeartbeatTime, lastTransitionTime };
    });
    const others = node?.status.conditions?.filter(({ type }) => !conditions.some((own) => own.type === type)) ?? [];
    const status = { ...this.registration.status, ...node?.status, conditions: [...others, ...conditions] };
    if (node) client.updateNodeStatus(node, status);
    else if (!this.#isRegistered) client.createNode({ ...this.registration, status });
    this.#isRegistered = true;
  }
}
