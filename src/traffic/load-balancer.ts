import type { Timer } from "../clock/clock";
import { formatDuration } from "../clock/duration";
import { endpointOf, selectorOf } from "../controllers/endpoints/endpoint";
import type { Hosts } from "../host/hosts";
import type { Sandbox } from "../host/sandbox";
import { findCondition, isConditionTrue, withCondition } from "../objects/conditions";
import { isTerminating } from "../objects/pod";
import { matchesSelector } from "../objects/selector";
import { parseTime } from "../objects/time";
import type { Node, Pod, Service } from "../objects/types";

export interface LoadBalancerSettings {
  readonly namespace: string;
  /** The Service's name. It need not exist yet, and can be made anew. */
  readonly name: string;
  readonly readinessGate?: string;
  readonly registersAfter: number;
  readonly deregistersAfter: number;
}

/** A pod's address. It can stay registered after the pod has gone. */
export interface Target {
  readonly id: string;
  readonly address: string;
  readonly sandbox: Sandbox;
  isRegistered: boolean;
  /** The changes that are under way, in the order asked for. */
  readonly changes: Change[];
}

interface Change {
  readonly registers: boolean;
  readonly timer: Timer;
}

function isLost(node: Node | undefined): boolean {
  return !node || findCondition(node.status, "Ready")?.status === "Unknown";
}

/** A load balancer that sends to a Service's pods directly, and the controller that is slow to tell it of them. */
export class LoadBalancer {
  /** Each hears of every registration and deregistration. */
  readonly watchers = new Set<(target: Target) => void>();
  /** Those that are registered or have a change under way, by id. */
  readonly #targets = new Map<string, Target>();
  /** Those that ought to be registered, by the pod's UID. */
  readonly #wanted = new Map<string, Target>();

  constructor(
    private readonly hosts: Hosts,
    readonly settings: LoadBalancerSettings,
  ) {
    const { api, clock } = hosts.cluster;
    for (const pod of this.#selected()) {
      const since = findCondition(pod.status, "ContainersReady")?.lastTransitionTime;
      this.#sync(pod, since ? parseTime(since) - clock.epoch : clock.now);
    }

    api.subscriptions.toPodsBehind(settings, (previous, current) => this.#sync((current ?? previous) as Pod));
    api.nodes.watch((previous, current) => {
      if (isLost(previous) === isLost(current)) return;
      for (const pod of api.podsByNode.get(((current ?? previous) as Node).metadata.name)) this.#sync(pod);
    });
    api.subscriptions.toService(settings, () => {
      const formerPods = [...this.#wanted.values()].map(({ sandbox }) => sandbox.pod);
      for (const pod of [...formerPods, ...this.#selected()]) this.#sync(pod);
    });
  }

  /** As a sentence names it. */
  get title(): string {
    return `the load balancer of service/${this.settings.name}`;
  }

  get registered(): Target[] {
    return [...this.#targets.values()].filter(({ isRegistered }) => isRegistered);
  }

  isFor({ metadata: { namespace, name } }: Service): boolean {
    return namespace === this.settings.namespace && name === this.settings.name;
  }

  selects({ metadata }: Pod): boolean {
    const selector = this.#service && selectorOf(this.#service);
    return metadata.namespace === this.settings.namespace && !!selector && matchesSelector(selector, metadata.labels);
  }

  /** When it will register the pod, if that is under way. */
  registersAt({ metadata }: Pod): number | undefined {
    return this.#wanted.get(metadata.uid)?.changes.find(({ registers }) => registers)?.timer.at;
  }

  get #service(): Service | undefined {
    return this.hosts.cluster.api.of("Service").get(this.settings.namespace, this.settings.name);
  }

  #selected(): Pod[] {
    const selector = this.#service && selectorOf(this.#service);
    return selector ? this.hosts.cluster.api.podsByLabel.matching(this.settings.namespace, selector) : [];
  }

  /** Its own gate, if the pod has that. */
  #gateOf({ spec }: Pod): string | undefined {
    return spec.readinessGates?.find(({ conditionType }) => conditionType === this.settings.readinessGate)
      ?.conditionType;
  }

  /** A pod with the gate cannot be Ready until it is registered, so for it the containers' readiness is enough. */
  #isHeldByGate(pod: Pod): boolean {
    if (!this.#gateOf(pod) || isTerminating(pod)) return false;
    if (findCondition(pod.status, "Ready")?.reason !== "ReadinessGatesNotReady") return false;
    // The node controller leaves a pod that is not Ready as it is, so its status would stay the same for ever.
    return !isLost(this.hosts.cluster.api.nodes.get("", pod.spec.nodeName ?? ""));
  }

  /** The address that ought to be registered for the pod, if any. */
  #addressOf(pod: Pod): string | undefined {
    const service = this.#service;
    const endpoint = service && this.selects(pod) && endpointOf(this.hosts.cluster, service, pod);
    if (!endpoint) return undefined;
    return endpoint.conditions.ready || this.#isHeldByGate(pod) ? endpoint.addresses[0] : undefined;
  }

  /** @param since When the pod came to be as it is. */
  #sync(known: Pod, since = this.hosts.cluster.clock.now): void {
    const { uid } = known.metadata;
    const pod = this.hosts.cluster.api.latest(known);
    const address = pod && this.#addressOf(pod);
    const former = this.#wanted.get(uid);
    if (address === former?.address) return;

    if (former) {
      this.#wanted.delete(uid);
      this.#plan(former, false, since + this.settings.deregistersAfter);
    }
    const sandbox = pod && this.hosts.sandboxOf(pod);
    if (!address || !sandbox) return;
    const id = `${uid} ${address}`;
    const target = this.#targets.get(id) ?? { id, address, sandbox, isRegistered: false, changes: [] };
    this.#targets.set(id, target);
    this.#wanted.set(uid, target);
    this.#plan(target, true, since + this.settings.registersAfter);
  }

  #plan(target: Target, registers: boolean, at: number): void {
    const change: Change = { registers, timer: this.hosts.cluster.clock.timer(() => this.#carryOut(target, change)) };
    target.changes.push(change);
    change.timer.set(at);
  }

  #carryOut(target: Target, change: Change): void {
    // With unequal delays a change can overtake older ones, which are then stale.
    const settled = target.changes.splice(0, target.changes.indexOf(change) + 1);
    for (const { timer } of settled) timer.cancel();

    if (change.registers) this.#register(target);
    else this.#deregister(target);
  }

  #register(target: Target): void {
    const { api, clock } = this.hosts.cluster;
    const pod = api.latest(target.sandbox.pod);
    const gate = pod && this.#wanted.get(pod.metadata.uid) === target && this.#gateOf(pod);
    const opensGate = gate && !isConditionTrue(pod.status, gate);
    if (target.isRegistered && !opensGate) return;

    const outcome = opensGate ? `, and sets its readiness gate ${gate}` : "";
    this.#announce(target, true, `registers it, which took ${formatDuration(this.settings.registersAfter)}${outcome}`);
    if (opensGate) api.updateStatus(pod, withCondition(pod.status, { type: gate, status: "True" }, clock.wallTime));
  }

  /** The gate stays open. */
  #deregister(target: Target): void {
    if (target.changes.length === 0) this.#targets.delete(target.id);
    if (!target.isRegistered) return;
    this.#announce(target, false, `deregisters it, which took ${formatDuration(this.settings.deregistersAfter)}`);
  }

  #announce(target: Target, isRegistered: boolean, action: string): void {
    const { namespace, pod } = target.sandbox.about;
    const message = `${this.title} ${action}`;
    this.hosts.cluster.trace.record({ type: "controller.decided", subject: `pod/${pod}`, namespace, message });
    target.isRegistered = isRegistered;
    for (const watcher of this.watchers) watcher(target);
  }
}
