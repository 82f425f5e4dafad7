import type { Cause, Timer } from "../../clock/clock";
import { formatDuration, SECOND } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import { findCondition } from "../../objects/conditions";
import { getOrCreate } from "../../objects/plain";
import { parseTime } from "../../objects/time";
import type { Node } from "../../objects/types";
import type { ControlPlane } from "../control-plane";
import { deletePodsOf, markPodsNotReady, markUnknown, reportRemoval } from "./lost-node";
import { managedTaints, readiness, readinessKeys, setManagedTaints } from "./taints";
import { countsForHealth, evictionRate, Zone, zoneOf } from "./zones";

/** A node that is silent, not Ready, or still tainted for having been so. The monitor looks at no other. */
interface UnhealthyNode {
  cause: Cause;
  /** Under the what-if rules, the pods are deleted once in an outage. */
  podsWereDeleted: boolean;
}

/** The node lifecycle controller's loop: it finds silent nodes, and taints failed ones NoExecute. */
export class NodeMonitor {
  readonly #grid: Grid;
  readonly #tick: Timer;
  readonly #unhealthy = new Map<string, UnhealthyNode>();
  readonly #zones = new Map<string, Zone>();
  /** When each kubelet last changed its Ready condition, which is a sign of life as a lease renewal is. */
  readonly #postedAt = new Map<string, number>();
  #areAllLost = false;
  #graceResetAt = -Infinity;

  constructor(private readonly cluster: ControlPlane) {
    const { api, clock, config, startedAt } = cluster;
    this.#grid = new Grid(startedAt, config.nodeMonitorPeriod);
    this.#tick = clock.timer(() => this.#monitor());
    api.nodes.watch((previous, current) => this.#onNode(previous, current));
    api.heartbeats.watch((name) => {
      const node = api.nodes.get("", name);
      if (node) this.#track(node);
    });
  }

  get #deletesPodsItself(): boolean {
    const { rules } = this.cluster;
    return rules.nodeControllerForceDeletesPods || rules.nodeControllerMarksNodeLost;
  }

  #onNode(previous: Node | undefined, current: Node | undefined): void {
    const hasMoved = !previous || !current || zoneOf(previous) !== zoneOf(current);
    if (hasMoved || this.#counts(previous) !== this.#counts(current)) {
      if (previous && this.#counts(previous)) this.#zone(previous).size--;
      if (current && this.#counts(current)) this.#zone(current).size++;
      if (this.#unhealthy.size > 0) this.#wake();
    }
    if (hasMoved && previous) this.#leaveZone(previous);
    if (hasMoved && current) this.#zone(current).members++;
    if (previous && !current) {
      this.#unhealthy.delete(previous.metadata.name);
      this.#postedAt.delete(previous.metadata.name);
      reportRemoval(this.cluster, previous);
    }
    if (!current) return;
    const isPosted = previous && findCondition(previous.status, "Ready") !== findCondition(current.status, "Ready");
    if (isPosted && readiness(current) !== "Unknown") this.#postedAt.set(current.metadata.name, this.cluster.clock.now);
    this.#track(current);
  }

  #counts(node: Node): boolean {
    return countsForHealth(node, this.cluster.rules);
  }

  #zone(node: Node): Zone {
    const { clock, config } = this.cluster;
    const create = (): Zone => new Zone(clock, config.nodeEvictionRate, (name) => this.#evict(name));
    return getOrCreate(this.#zones, zoneOf(node), create);
  }

  #leaveZone(node: Node): void {
    const zone = this.#zone(node);
    zone.dequeue(node.metadata.name);
    if (--zone.members === 0) this.#zones.delete(zoneOf(node));
  }

  #isUnhealthy(node: Node): boolean {
    const isSilent = this.cluster.api.heartbeats.silentSince(node.metadata.name) !== undefined;
    return isSilent || readiness(node) !== "True" || managedTaints(node, "NoExecute").length > 0;
  }

  #track(node: Node): void {
    const { name } = node.metadata;
    const known = this.#unhealthy.get(name);
    if (!known && !this.#isUnhealthy(node)) return;
    this.#unhealthy.set(name, { cause: this.cluster.clock.cause, podsWereDeleted: known?.podsWereDeleted ?? false });
    this.#wake();
  }

  #wake(): void {
    this.#tick.setNoLaterThan(this.#grid.after(this.cluster.clock.now));
  }

  /** The tick that noticed a silent node's last sign of life; `Infinity` while it renews its lease. */
  #lastSeen(name: string): number {
    const renewed = this.cluster.api.heartbeats.silentSince(name);
    if (renewed === undefined) return Infinity;
    return Math.max(this.#grid.after(Math.max(renewed, this.#postedAt.get(name) ?? renewed)), this.#graceResetAt);
  }

  #lostAt(node: Node): number {
    if (readiness(node) === "Unknown") return Infinity;
    return this.#lastSeen(node.metadata.name) + this.cluster.config.nodeMonitorGracePeriod;
  }

  /** When the what-if rules give up on a node's pods. */
  #evictionTimeoutAt(node: Node): number {
    const { clock, config } = this.cluster;
    const { name } = node.metadata;
    if (!this.#deletesPodsItself || readiness(node) === "True" || this.#unhealthy.get(name)?.podsWereDeleted)
      return Infinity;
    if (readiness(node) === "Unknown") return this.#lastSeen(name) + config.podEvictionTimeout;
    const since = findCondition(node.status, "Ready")?.lastTransitionTime;
    return Math.max(since ? parseTime(since) - clock.epoch : 0, this.#graceResetAt) + config.podEvictionTimeout;
  }

  #unhealthyNodes(): Node[] {
    return [...this.#unhealthy.keys()].flatMap((name) => this.cluster.api.nodes.get("", name) ?? []);
  }

  #monitor(): void {
    const { clock } = this.cluster;
    for (const node of this.#unhealthyNodes())
      clock.because(this.#unhealthy.get(node.metadata.name)?.cause, () => this.#examine(node));
    this.#assessZones();
    for (const node of this.#unhealthyNodes()) {
      if (!this.#isUnhealthy(node)) this.#unhealthy.delete(node.metadata.name);
      for (const deadline of [this.#lostAt(node), this.#evictionTimeoutAt(node)])
        if (deadline > clock.now && deadline < Infinity) this.#tick.setNoLaterThan(this.#grid.atOrAfter(deadline));
    }
  }

  #examine(observed: Node): void {
    const { cluster } = this;
    const { name } = observed.metadata;
    if (cluster.clock.now < this.#lostAt(observed)) return this.#followReadiness(observed);

    const silence = formatDuration(cluster.clock.now - (cluster.api.heartbeats.silentSince(name) ?? 0));
    const message = `The node has not renewed its lease for ${silence}, and is assumed to be lost.`;
    cluster.trace.record({ type: "controller.decided", subject: `node/${name}`, message });
    const lost = markUnknown(cluster, observed);
    cluster.clock.because(this.#unhealthy.get(name)?.cause, () => {
      // A node that had reported itself not Ready, as in a shutdown, keeps its pods Ready.
      if (readiness(observed) === "True") markPodsNotReady(cluster, lost);
      if (cluster.rules.noExecuteTaintOnSameTick) this.#followReadiness(lost);
    });
  }

  /** Only a node's first NoExecute taint waits its turn. Swapping or removing one does not. */
  #followReadiness(node: Node): void {
    if (readiness(node) === "True") this.#cancelEviction(node);
    else if (managedTaints(node, "NoExecute").length > 0)
      setManagedTaints(this.cluster, node, "NoExecute", readinessKeys(node));
    else if (!this.#deletesPodsItself || this.cluster.clock.now >= this.#evictionTimeoutAt(node))
      this.#zone(node).enqueue(node.metadata.name);
  }

  #cancelEviction(node: Node): void {
    const unhealthy = this.#unhealthy.get(node.metadata.name);
    if (unhealthy) unhealthy.podsWereDeleted = false;
    this.#zone(node).dequeue(node.metadata.name);
    setManagedTaints(this.cluster, node, "NoExecute", []);
  }

  #evict(name: string): void {
    const node = this.cluster.api.nodes.get("", name);
    const unhealthy = this.#unhealthy.get(name);
    if (!node || !unhealthy || readiness(node) === "True") return;
    if (!this.#deletesPodsItself) return setManagedTaints(this.cluster, node, "NoExecute", readinessKeys(node));
    unhealthy.podsWereDeleted = true;
    deletePodsOf(this.cluster, name);
  }

  #assessZones(): void {
    const { clock, config } = this.cluster;
    const failed = this.#unhealthyNodes().filter((node) => readiness(node) !== "True");
    const wereAllLost = this.#areAllLost;
    const counted = failed.filter((node) => this.#counts(node));
    const size = [...this.#zones.values()].reduce((sum, zone) => sum + zone.size, 0);
    this.#areAllLost = size > 0 && counted.length === size;
    if (wereAllLost && !this.#areAllLost) this.#graceResetAt = clock.now;
    if (this.#areAllLost && !wereAllLost) {
      this.#noteAllLost(size);
      for (const node of failed) this.#cancelEviction(node);
    }
    for (const [key, zone] of this.#zones) {
      const notReady = counted.filter((node) => zoneOf(node) === key).length;
      const rate = this.#areAllLost && zone.size > 0 ? 0 : evictionRate(config, zone.size, notReady);
      if (rate === zone.rate) continue;
      zone.rate = rate;
      const pace =
        rate === 0 ? "from no further node" : `from one node every ${formatDuration(Math.round(SECOND / rate))}`;
      const message = `${notReady} of ${zone.size} nodes are not Ready, so pods are evicted ${pace}.`;
      this.cluster.trace.record({ type: "controller.decided", subject: `zone/${key || "default"}`, message });
    }
  }

  #noteAllLost(counted: number): void {
    const others = counted < this.cluster.api.nodes.size ? ", apart from those labelled exclude-disruption" : "";
    this.cluster.assumptions.assume("allNodesLost", { part: "cluster" }, () => ({
      message:
        `No node is Ready${others}, so Kubernetes suspects its own network and evicts no pod. ` +
        "In a cluster with one more Ready node, it would.",
      declare: `new Simulation({ nodes: ${this.cluster.api.nodes.size + 1} })`,
    }));
  }
}
