import { ApiServer } from "../apiserver/api-server";
import type { Cluster } from "../apiserver/cluster";
import { Clock } from "../clock/clock";
import { MINUTE } from "../clock/duration";
import { Random } from "../clock/random";
import { Salt } from "../clock/salt";
import { startClusterControllers } from "../controllers";
import { startWorkloadControllers, type Workloads } from "../controllers/workloads";
import { Dependencies } from "../dependencies/dependencies";
import { Hosts } from "../host/hosts";
import { DEFAULT_LATENCIES } from "../host/latencies";
import { Applier, type Change } from "../kubectl/apply";
import { Timestamps } from "../objects/timestamps";
import type { KubeObject } from "../objects/types";
import type { RuntimeAdapter } from "../runtime/adapter";
import { Assumptions } from "../trace/assumptions";
import { Trace } from "../trace/trace";
import { parseKubernetesVersion, rulesFor } from "../versions/rules";
import { controllerManagerConfig, runtimeOf, withDefaults } from "./configure";
import { Departures } from "./departures";
import { Engine } from "./engine";
import { Histories } from "./histories";
import { Machines } from "./machines";
import { Network } from "./network";
import type { Settings } from "./options-schema";

const DEFAULT_START_TIME = Date.UTC(2025, 0, 1);
/** The longest period among the controllers' timers, and a multiple of the others. */
const LONGEST_PERIOD = 5 * MINUTE;

/** Every component of one simulation, wired together. */
export class World {
  readonly cluster: Cluster;
  readonly engine: Engine;
  readonly hosts: Hosts;
  readonly dependencies: Dependencies;
  readonly machines: Machines;
  readonly network: Network;
  readonly applier: Applier;
  readonly histories: Histories;
  readonly departures = new Departures();
  /** What `sim.traffic()` has returned. */
  readonly trafficHandles = new Set<unknown>();
  readonly runtime: RuntimeAdapter;
  readonly controllers: ReturnType<typeof startClusterControllers>;
  readonly workloads: Workloads;
  readonly seed: number;
  /** Set while another clock is ahead of this one, to catch up before the simulation is read or changed. */
  beforeUse: (() => void) | undefined;
  /** What `analysis/explain` keeps from one question to the next. Its type belongs to that layer. */
  neighbourhood: object | undefined;

  constructor(readonly settings: Settings) {
    const { kubernetesVersion = "1.34", namespace = "default", seed = 1, startTime, controllersUptime } = settings;
    const rules = rulesFor({ kubernetesVersion, featureGates: settings.kubelet?.featureGates, rules: settings.rules });
    const clock = new Clock(startTime === undefined ? DEFAULT_START_TIME : new Date(startTime).getTime());
    const trace = new Trace(clock, settings.trace ?? "changes");
    const random = new Random(seed);
    const assumptions = new Assumptions(trace, namespace);
    const release = parseKubernetesVersion(kubernetesVersion);
    const timestamps = new Timestamps(clock);
    const environment = { clock, timestamps, trace, rules, release, random, salt: new Salt(), namespace, assumptions };
    const cluster = { api: new ApiServer(environment, seed, settings.assumeObjectsExist ?? true), ...environment };

    const startedAt = -(controllersUptime ?? random.fork("controllers").below(LONGEST_PERIOD));
    const config = controllerManagerConfig(settings.controllerManager, rules);
    const plane = { startedAt, config, latencies: withDefaults(DEFAULT_LATENCIES, settings.latencies), ...cluster };
    this.controllers = startClusterControllers(plane);
    this.workloads = startWorkloadControllers(plane);

    this.cluster = cluster;
    this.seed = seed;
    this.runtime = runtimeOf(settings.runtime);
    this.engine = new Engine(cluster);
    this.applier = new Applier(cluster);
    this.histories = new Histories(cluster);
    if (settings.trace === "off") this.departures.follow(cluster, this.histories);
    this.hosts = new Hosts(cluster, kubernetesVersion, (need, scope) => this.dependencies.find(need, scope));
    this.dependencies = new Dependencies(this.hosts);
    const timersBeganAt = controllersUptime === undefined ? undefined : startedAt;
    this.network = new Network(this.hosts);
    this.machines = new Machines(this.hosts, settings, this.runtime, timersBeganAt);
  }

  apply(changes: readonly Change[]): KubeObject[] {
    return changes.map((change) => {
      const { kind, metadata } = change.draft;
      const target = `${kind.toLowerCase()}/${metadata.name ?? metadata.generateName}`;
      return this.engine.step("apply", { target, namespace: metadata.namespace }, () => this.applier.write(change));
    });
  }
}
