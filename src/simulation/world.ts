import { mutatingAdmission, validatingAdmission } from "../apiserver/admission";
import { ApiServer, type AdmissionPlugin } from "../apiserver/api-server";
import type { Cluster } from "../apiserver/cluster";
import { Clock } from "../clock/clock";
import { MINUTE } from "../clock/duration";
import { Random } from "../clock/random";
import { startClusterControllers } from "../controllers";
import { startWorkloadControllers } from "../controllers/workloads";
import { DEFAULT_LATENCIES } from "../host/latencies";
import { Site } from "../host/site";
import { Writer, type Change } from "../kubectl/writer";
import type { KubeObject } from "../objects/types";
import type { RuntimeAdapter } from "../runtime/adapter";
import { Assumptions } from "../trace/assumptions";
import { Trace } from "../trace/trace";
import { rulesFor } from "../versions/rules";
import { controllerManagerConfig, runtimeOf, withDefaults } from "./configure";
import { Engine } from "./engine";
import { Histories } from "./histories";
import { Machines } from "./machines";
import type { Settings } from "./options-schema";

const DEFAULT_START_TIME = Date.UTC(2025, 0, 1);
/** The longest period among the controllers' timers, and a multiple of the others. */
const LONGEST_PERIOD = 5 * MINUTE;

/** Every component of one simulation, wired together. */
export class World {
  readonly cluster: Cluster;
  readonly engine: Engine;
  readonly site: Site;
  readonly machines: Machines;
  readonly writer: Writer;
  readonly histories: Histories;
  readonly runtime: RuntimeAdapter;
  readonly controllers: ReturnType<typeof startClusterControllers>;
  readonly admissionHooks: AdmissionPlugin[] = [];
  readonly seed: number;

  constructor(readonly settings: Settings) {
    const { kubernetesVersion = "1.34", namespace = "default", seed = 1, startTime, controllersUptime } = settings;
    const rules = rulesFor({ kubernetesVersion, featureGates: settings.kubelet?.featureGates, rules: settings.rules });
    const clock = new Clock(startTime === undefined ? DEFAULT_START_TIME : new Date(startTime).getTime());
    const trace = new Trace(clock, settings.trace ?? "changes");
    const random = new Random(seed);
    const api = new ApiServer(clock, trace, rules, seed);
    const cluster = { clock, trace, rules, random, api, namespace, assumptions: new Assumptions(trace) };

    const hooks: AdmissionPlugin = (object) => this.admissionHooks.reduce((admitted, hook) => hook(admitted), object);
    const plugins = [...mutatingAdmission(cluster), hooks, ...validatingAdmission(cluster)];
    api.admission.push((object) => {
      try {
        return plugins.reduce((admitted, admit) => admit(admitted), object);
      } catch (refusal) {
        // It is never stored, so no deletion will release what was assumed of it.
        cluster.assumptions.release(object.metadata.uid);
        throw refusal;
      }
    });
    api.store.watch((previous, current) => {
      if (previous && !current) cluster.assumptions.release(previous.metadata.uid);
    });

    const startedAt = -(controllersUptime ?? random.fork("controllers").below(LONGEST_PERIOD));
    const plane = { ...cluster, startedAt, config: controllerManagerConfig(settings.controllerManager, rules) };
    this.controllers = startClusterControllers(plane);
    startWorkloadControllers(plane);

    this.cluster = cluster;
    this.seed = seed;
    this.runtime = runtimeOf(settings.runtime);
    this.engine = new Engine(cluster);
    this.writer = new Writer(cluster);
    this.histories = new Histories(cluster);
    this.site = new Site(cluster, kubernetesVersion, withDefaults(DEFAULT_LATENCIES, settings.latencies));
    this.machines = new Machines(
      this.site,
      settings,
      this.runtime,
      controllersUptime === undefined ? undefined : startedAt,
    );
    clock.cause = undefined;
  }

  apply(changes: readonly Change[]): KubeObject[] {
    return changes.map((change) => {
      const { kind, metadata } = change.draft;
      const target = `${kind.toLowerCase()}/${metadata.name ?? metadata.generateName}`;
      return this.engine.step("apply", { target, namespace: metadata.namespace }, () => this.writer.write(change));
    });
  }
}
