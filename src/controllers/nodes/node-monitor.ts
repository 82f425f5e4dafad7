import type { Cause, Timer } from "../../clock/clock";
import { formatDuration, SECOND } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import { findCondition } from "../../objects/conditions";
import { parseTime } from "../../objects/time";
import type { Node } from "../../objects/types";
import type { ControlPlane } from "../control-plane";
import { deletePodsOf, markPodsNotReady, markUnknown, reportRemoval } from "./lost-node";
import { managedTaints, readiness, readinessKeys, setManagedTaints } from "./taints";
import { evictionRate, Zone, zoneOf } from "./zones";

/** A node that is silent, not Ready, or still tainted for having been so. The monitor looks at no other. */
interface Suspect {
  cause: Cause;
  /** Under the what-if rules, the pods are deleted once in an outage. */
  wasEmptied: boolean;
}

/** The node lifecycle controller's loop: it finds silent nodes, and taints failed ones NoExecute. */
export class NodeMonitor {
  readonly #grid: Grid;
  readonly #tick: Timer;
  readonly #suspects = new Map<string, Suspect>();
  readonly #zones = new Map<string, Zone>();
  /** When each kubelet last changed its Ready condition, which is a sign of life as a lease renewal is. */
  readonly #postedAt = new Map<string, number>();
  #areAllLost = false;
  #graceResetAt = -Infinity;

  constructor(private readonly plane: ControlPlane) {
    const { api, clock, config, startedAt } = plane;
    this.#grid = new Grid(startedAt, config.nodeMonitorPeriod);
    this.#tick = clock.timer(() => this.#monitor());
    api.nodes.watch((previous, current) => this.#onNode(previous, current));
    api.heartbeats.watch((name) => {
      const node = api.nodes.get("", name);
      if (node) this.#watchOver(node);
    });
  }

  get #deletesPodsItself(): boolean {
    const { rules } = this.plane;
    return rules.nodeControllerForceDeletesPods || rules.nodeControllerMarksNodeLost;
  }

  #onNode(previous: Node | undefined, current: Node | undefined): void {
    if (!previous || !current || zoneOf(previous) !== zoneOf(current)) {
      if (previous) this.#leaveZone(previous);
      if (current) this.#zone(current).size++;
      if (this.#suspects.size > 0) this.#wake();
    }
    if (previous && !current) {
      this.#suspects.delete(previous.metadata.name);
      this.#postedAt.delete(previous.metadata.name);
      reportRemoval(this.plane, previous);
    }
    if (!current) return;
    const isPosted = previous && findCondition(previous.status, "Ready") !== findCondition(current.status, "Ready");
    if (isPosted && readiness(current) !== "Unknown") this.#postedAt.set(current.metadata.name, this.plane.clock.now);
    this.#watchOver(current);
  }

  #zone(node: Node): Zone {
    const { clock, config } = this.plane;
    const key = zoneOf(node);
    const zone = this.#zones.get(key) ?? new Zone(clock, config.nodeEvictionRate, (name) => this.#evict(name));
    this.#zones.set(key, zone);
    return zone;
  }

  #leaveZone(node: Node): void {
    const zone = this.#zone(node);
    zone.dequeue(node.metadata.name);
    if (--zone.size === 0) this.#zones.delete(zoneOf(node));
  }

  #isSuspect(node: Node): boolean {
    const isSilent = this.plane.api.heartbeats.silentSince(node.metadata.name) !== undefined;
    return isSilent || readiness(node) !== "True" || managedTaints(node, "NoExecute").length > 0;
  }

  #watchOver(node: Node): void {
    const { name } = node.metadata;
    const known = this.#suspects.get(name);
    if (!known && !this.#isSuspect(node)) return;
    this.#suspects.set(name, { cause: this.plane.clock.cause, wasEmptied: known?.wasEmptied ?? false });
    this.#wake();
  }

  #wake(): void {
    this.#tick.setNoLaterThan(this.#grid.after(this.plane.clock.now));
  }

  /** The tick that noticed a silent node's last sign of life; `Infinity` while it renews its lease. */
  #lastSeen(name: string): number {
    const renewed = this.plane.api.heartbeats.silentSince(name);
    if (renewed === undefined) return Infinity;
    return Math.max(this.#grid.after(Math.max(renewed, this.#postedAt.get(name) ?? renewed)), this.#graceResetAt);
  }

  #lostAt(node: Node): number {
    if (readiness(node) === "Unknown") return Infinity;
    return this.#lastSeen(node.metadata.name) + this.plane.config.nodeMonitorGracePeriod;
  }

  /** When the what-if rules give up on a node's pods. */
  #givenUpAt(node: Node): number {
    const { clock, config } = this.plane;
    const { name } = node.metadata;
    if (!this.#deletesPodsItself || readiness(node) === "True" || this.#suspects.get(name)?.wasEmptied) return Infinity;
    if (readiness(node) === "Unknown") return this.#lastSeen(name) + config.podEvictionTimeout;
    const since = findCondition(node.status, "Ready")?.lastTransitionTime;
    return Math.max(since ? parseTime(since) - clock.epoch : 0, this.#graceResetAt) + config.podEvictionTimeout;
  }

  #suspectNodes(): Node[] {
    return [...this.#suspects.keys()].flatMap((name) => this.plane.api.nodes.get("", name) ?? []);
  }

  #monitor(): void {
    const { clock } = this.plane;
    for (const node of this.#suspectNodes())
      clock.because(this.#suspects.get(node.metadata.name)?.cause, () => this.#examine(node));
    this.#assessZones();
    for (const node of this.#suspectNodes()) {
      if (!this.#isSuspect(node)) this.#suspects.delete(node.metadata.name);
      for (const deadline of [this.#lostAt(node), this.#givenUpAt(node)])
        if (deadline > clock.now && deadline < Infinity) this.#tick.setNoLaterThan(this.#grid.atOrAfter(deadline));
    }
  }

  #examine(observed: Node): void {
    const { plane } = this;
    const { name } = observed.metadata;
    if (plane.clock.now < this.#lostAt(observed)) return this.#followReadiness(observed);

    const silence = formatDuration(plane.clock.now - (plane.api.heartbeats.silentSince(name) ?? 0));
    const message = `The node has not renewed its lease for ${silence}, and is taken to be lost.`;
    plane.trace.record({ type: "controller.decided", subject: `node/${name}`, message });
    const lost = markUnknown(plane, observed);
    plane.clock.because(this.#suspects.get(name)?.cause, () => {
      // A node that had reported itself not Ready, as in a shutdown, keeps its pods Ready.
      if (readiness(observed) === "True") markPodsNotReady(plane, lost);
      if (plane.rules.noExecuteTaintOnSameTick) this.#followReadiness(lost);
    });
  }

  /** Only a node's first NoExecute taint waits its turn. Swapping or removing one does not. */
  #followReadiness(node: Node): void {
    if (readiness(node) === "True") this.#reprieve(node);
    else if (managedTaints(node, "NoExecute").length > 0)
      setManagedTaints(this.plane, node, "NoExecute", readinessKeys(node));
    else if (!this.#deletesPodsItself || this.plane.clock.now >= this.#givenUpAt(node))
      this.#zone(node).enqueue(node.metadata.name);
  }

  #reprieve(node: Node): void {
    const suspect = this.#suspects.get(node.metadata.name);
    if (suspect) suspect.wasEmptied = false;
    this.#zone(node).dequeue(node.metadata.name);
    setManagedTaints(this.plane, node, "NoExecute", []);
  }

  #evict(name: string): void {
    const node = this.plane.api.nodes.get("", name);
    const suspect = this.#suspects.get(name);
    if (!node || !suspect || readiness(node) === "True") return;
    if (!this.#deletesPodsItself) return setManagedTaints(this.plane, node, "NoExecute", readinessKeys(node));
    suspect.wasEmptied = true;
    deletePodsOf(this.plane, name);
  }

  #assessZones(): void {
    const { api, clock, config } = this.plane;
    const failed = this.#suspectNodes().filter((node) => readiness(node) !== "True");
    const wereAllLost = this.#areAllLost;
    this.#areAllLost = failed.length > 0 && failed.length === api.nodes.size;
    if (wereAllLost && !this.#areAllLost) this.#graceResetAt = clock.now;
    if (this.#areAllLost && !wereAllLost) {
      this.#noteAllLost();
      for (const node of failed) this.#reprieve(node);
    }
    for (const [key, zone] of this.#zones) {
      const notReady = failed.filter((node) => zoneOf(node) === key).length;
      const rate = this.#areAllLost ? 0 : evictionRate(config, zone.size, notReady);
      if (rate === zone.rate) continue;
      zone.rate = rate;
      const pace =
        rate === 0 ? "from no further node" : `from one node every ${formatDuration(Math.round(SECOND / rate))}`;
      const message = `${notReady} of ${zone.size} nodes are not Ready, so pods are evicted ${pace}.`;
      this.plane.trace.record({ type: "controller.decided", subject: `zone/${key || "default"}`, message });
    }
  }

  #noteAllLost(): void {
    this.plane.assumptions.assume("allNodesLost", { part: "cluster" }, () => ({
      message:
        "No node is Ready, so Kubernetes suspects its own network and evicts no pod. " +
        "In a cluster with one more Ready node, it would.",
      declare: `new Simulation({ nodes: ${this.plane.api.nodes.size + 1} })`,
    }));
  }
}
