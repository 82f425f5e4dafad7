import { evict } from "../apiserver/eviction";
import type { PatchType } from "../apiserver/patch";
import { reviewResize } from "../apiserver/resize";
import { formatDuration, HOUR, parseDuration, type Duration } from "../clock/duration";
import type { QuotaCharge } from "../controllers";
import { InputError, TimeoutError, UsageError } from "../errors";
import { drain, type Drain } from "../kubectl/drain";
import { podTable } from "../kubectl/pod-table";
import { referenceTo } from "../kubectl/references";
import { restartPatch } from "../kubectl/rollout";
import type { NodeFault } from "../kubelet/machine";
import { restoreApiNames } from "../objects/client-names";
import { didYouMean } from "../objects/hints";
import { groupKindOf } from "../objects/kinds";
import { copyData, isRecord } from "../objects/plain";
import { readManifests } from "../objects/read";
import type { KubeObject, ManifestInput, Pod } from "../objects/types";
import type { Behavior, BehaviorFunction } from "../process/behavior";
import { parseBehavior } from "../process/behavior-schema";
import type { Assumption } from "../trace/assumptions";
import { TRACE_TYPES, type TraceRecord, type TraceType } from "../trace/records";
import type { TraceLevel } from "../trace/trace";
import { hookPlugin, type AdmissionHook, type ReturnedPod } from "./admission-hook";
import type * as Options from "./arguments";
import { checkFunction, optionsOf } from "./arguments";
import { singleBehavior } from "./behavior-file";
import type { StepTarget } from "./engine";
import { asData, Handles, type Handle, type PodHandle, type WorkloadHandle } from "./handles";
import type { KindNamedBy, KindTag, ObjectOf } from "./object-of";
import type { SimulationOptions } from "./options";
import { parseOptions } from "./options-schema";
import { noteRunningMatches, runningProcess } from "./process-faults";
import {
  endpointsOf,
  impliedNamespace,
  listObjects,
  lookUp,
  resolve,
  type Reference,
  type ServiceEndpoint,
} from "./queries";
import { checkGuesses } from "./strict";
import { trafficHandle, type Traffic } from "./traffic-handle";
import { describeWaiting, waitUntil } from "./waiting";
import { World } from "./world";

/** What repeats a run. */
export interface RunSettings {
  readonly kubernetesVersion: string;
  /** As in `containerd 2.1`. */
  readonly runtime: string;
  readonly seed: number;
  readonly namespace: string;
  readonly trace: TraceLevel;
}

/** For this package's own use. */
export let worldOf: (simulation: Simulation) => World;

const RESTARTABLE = new Set(["Deployment", "StatefulSet", "DaemonSet"]);

function targetOf(object: KubeObject): StepTarget {
  return { target: referenceTo(object), namespace: object.metadata.namespace };
}

/** A Kubernetes cluster on a virtual clock. Nothing happens in it but when time is advanced. */
export class Simulation {
  readonly #parts: World;
  readonly #handles: Handles;
  #traffics: readonly Traffic[] = Object.freeze([]);

  static {
    worldOf = (simulation) => simulation.#world;
  }

  constructor(options?: SimulationOptions) {
    this.#parts = new World(parseOptions(options));
    this.#handles = new Handles(this, this.#parts);
  }

  get #world(): World {
    this.#parts.beforeUse?.();
    return this.#parts;
  }

  // Declaring

  /** Says what processes do. It governs the runs that start afterwards. */
  behave(...behaviors: readonly (Behavior | BehaviorFunction)[]): void {
    const { dependencies, engine, hosts } = this.#world;
    engine.checkUsable();
    const path = (index: number): string => (behaviors.length > 1 ? `behavior-${index + 1}` : "behavior");
    const entries = behaviors.map((each, index) =>
      typeof each === "function" ? each : parseBehavior(singleBehavior(each, path(index)), path(index)),
    );
    for (const entry of entries) {
      const name = hosts.behaviors.add(entry);
      if (typeof entry === "function") continue;
      noteRunningMatches(hosts, name, entry);
      dependencies.declare(entry);
    }
  }

  /** Has every pod pass through the hook as it is created, as through a mutating webhook. */
  admit(hook: AdmissionHook<ReturnedPod>): void {
    checkFunction(hook, "hook");
    const { cluster } = this.#world;
    cluster.api.addWebhook(hookPlugin(cluster, hook));
  }

  /** Puts a load balancer in front of a Service. It registers the pods, sets their readiness gate, and takes the traffic. */
  loadBalancer(service: string, options: Options.LoadBalancerOptions): void {
    this.#world.engine.checkUsable();
    this.#world.network.addLoadBalancer(service, optionsOf("loadBalancer", options));
  }

  /** Consents to guesses, those still to be made included. An id can be a glob, such as `"boot:*"`. */
  accept(...ids: readonly string[]): void {
    if (ids.some((id) => typeof id !== "string"))
      throw new InputError("ids", 'must be strings, such as "boot:web/app"');
    for (const id of ids) this.#world.cluster.assumptions.accept(id);
  }

  // Time

  /** Virtual milliseconds since the start. */
  get now(): number {
    return this.#world.cluster.clock.now;
  }

  get date(): Date {
    return new Date(this.#world.cluster.clock.wallTime);
  }

  /** Includes what is due at the very end. */
  advance(duration: Duration): void {
    this.#world.engine.runTo(this.now + parseDuration(duration));
    checkGuesses(this.#world);
  }

  /** Advances until the predicate holds, and returns how long that took. It is tested after each instant in which something happened. */
  runUntil(predicate: () => unknown, options?: Options.RunUntilOptions): number {
    checkFunction(predicate, "predicate");
    const { within = HOUR, mayAlreadyHold } = optionsOf("runUntil", options);
    const took = waitUntil(this.#world, predicate, { within, mayAlreadyHold });
    if (took !== undefined) return took;
    const summary = `The predicate did not hold within ${formatDuration(within)}. At ${formatDuration(this.now)}:`;
    throw new TimeoutError([summary, ...describeWaiting(this.#world.cluster)].join("\n  "));
  }

  /** Calls back once that much time has passed. Returns the function that cancels it. */
  after(duration: Duration, callback: () => void): () => void {
    checkFunction(callback, "callback");
    return this.#world.engine.after(parseDuration(duration), callback);
  }

  // API steps

  /** As `kubectl apply`. All objects are validated before any is stored; admission is then one by one. */
  apply(input: ManifestInput, options?: Options.ApplyOptions): KubeObject[] {
    const { filename, namespace } = optionsOf("apply", options);
    const { applier } = this.#world;
    const manifests = applier.leaveToControllers(readManifests(input, filename), namespace);
    return this.#world.apply(applier.plan(manifests, namespace));
  }

  delete(reference: Reference, options?: Options.DeleteOptions): void {
    const {
      namespace,
      force,
      gracePeriodSeconds = force ? 0 : undefined,
      cascade = "background",
    } = optionsOf("delete", options);
    const { cluster, engine } = this.#world;
    const implied = impliedNamespace(cluster, reference);
    if (implied)
      return engine.step("delete", { target: `namespace/${implied}` }, () =>
        cluster.api.namespaces.deleteImplied(implied),
      );
    const object = resolve(cluster, reference, namespace);
    engine.step("delete", targetOf(object), () => cluster.api.delete(object, { gracePeriodSeconds, cascade }));
  }

  /** Through the Eviction API, which a PodDisruptionBudget can refuse with a 429. */
  evict(pod: Reference, options?: Options.EvictOptions): void {
    const { namespace, gracePeriodSeconds } = optionsOf("evict", options);
    const { cluster, engine } = this.#world;
    const object = resolve(cluster, pod, namespace, "Pod");
    engine.step("evict", targetOf(object), () => evict(cluster, object, gracePeriodSeconds));
  }

  /** It can reach `status`, as for a readiness gate. */
  patch<Text extends string>(reference: Text | Handle, patch: object, options?: Options.PatchOptions): ObjectOf<Text> {
    const { namespace, type = "strategic" } = optionsOf("patch", options);
    const object = resolve(this.#world.cluster, reference, namespace);
    const data = copyData(patch, "the patch");
    if (isRecord(data)) restoreApiNames(groupKindOf(object), data);
    return this.#patch("patch", object, data, type) as ObjectOf<Text>;
  }

  /** A strategic patch of the `resize` subresource: new cpu or memory for containers that go on running. */
  resize(pod: Reference, patch: object, options?: Options.InNamespace): Pod {
    const { cluster, engine } = this.#world;
    const object = resolve(cluster, pod, optionsOf("get", options).namespace, "Pod");
    const resized = reviewResize(cluster, object, patch);
    return engine.step("resize", targetOf(object), () => cluster.api.resize(resized));
  }

  rolloutRestart(workload: Reference, options?: Options.InNamespace): void {
    const { cluster } = this.#world;
    const object = resolve(cluster, workload, optionsOf("get", options).namespace);
    if (!RESTARTABLE.has(object.kind))
      throw new UsageError(
        `Cannot restart ${referenceTo(object)}: only a Deployment, StatefulSet or DaemonSet can be restarted.`,
      );
    if ((object as ObjectOf<"deployment">).spec.paused)
      throw new UsageError(`Cannot restart ${referenceTo(object)}: it is paused.`);
    this.#patch("rolloutRestart", object, restartPatch(cluster.clock.wallTime), "strategic");
  }

  /** As `kubectl drain --force --ignore-daemonsets`. It goes on as time advances. */
  drain(node: string, options?: Options.DrainOptions): Drain {
    const { cluster, engine, machines } = this.#world;
    const parsed = optionsOf("drain", options);
    const object = resolve(cluster, machines.get(node).host.name, undefined, "Node");
    return engine.step("drain", targetOf(object), () => asData(drain(cluster, object.metadata.name, parsed)));
  }

  // Faults

  /** The process accepts TCP, times out HTTP and gRPC, and ignores SIGTERM. Its replacement is healthy. */
  hang(pod: Reference, options?: Options.HangOptions): void {
    const { namespace, container } = optionsOf("hang", options);
    const { cluster, engine, hosts } = this.#world;
    const object = resolve(cluster, pod, namespace, "Pod");
    const run = runningProcess(hosts, object, container);
    engine.step("hang", targetOf(object), () => run.hang());
  }

  /** The process exits at once. Its replacement is healthy. */
  crash(pod: Reference, options?: Options.CrashOptions): void {
    const { namespace, container, code, oom } = optionsOf("crash", options);
    if (oom && code !== undefined)
      throw new InputError("options.code", "cannot be given with oom: the OOM killer always leaves code 137");
    const { cluster, engine, hosts } = this.#world;
    const object = resolve(cluster, pod, namespace, "Pod");
    const run = runningProcess(hosts, object, container);
    engine.step("crash", targetOf(object), () =>
      oom ? run.end(137, "oom", "OOMKilled") : run.end(code ?? 1, "crash"),
    );
  }

  /** An external system that behaviours need is down from now, for that long, whatever restarts meanwhile. */
  outage(name: string, duration: Duration): void {
    if (typeof name !== "string" || !name) throw new InputError("name", 'must name an external system, such as "db"');
    const lasts = parseDuration(duration);
    const { dependencies, engine } = this.#world;
    engine.step("outage", { target: `external/${name}` }, () => dependencies.beginOutage(name, lasts));
  }

  /** The machine shuts down, gracefully if its kubelet has a `shutdownGracePeriod`. */
  shutdown(node: string): void {
    this.#fault("shutdown", node);
  }

  powerOff(node: string): void {
    this.#fault("powerOff", node);
  }

  boot(node: string): void {
    this.#fault("boot", node);
  }

  /** Cuts the kubelet off from the API. It goes on probing and restarting. */
  partition(node: string): void {
    this.#fault("partition", node);
  }

  heal(node: string): void {
    this.#fault("heal", node);
  }

  restartKubelet(node: string): void {
    this.#fault("restartKubelet", node);
  }

  // Looking

  /** Sends requests to a Service, a workload or a pod from now on, and counts what becomes of them. It changes no pod. */
  traffic(reference: Reference, options: Options.TrafficOptions): Traffic {
    const { cluster, engine, network } = this.#world;
    engine.checkUsable();
    const { namespace, ...settings } = optionsOf("traffic", options);
    const target = resolve(cluster, reference, namespace);
    const traffic = trafficHandle(this, referenceTo(target), network.startTraffic(target, settings));
    this.#traffics = Object.freeze([...this.#traffics, traffic]);
    this.#world.trafficHandles.add(traffic);
    return traffic;
  }

  /** All traffic so far, stopped or not, in the order started. */
  get traffics(): readonly Traffic[] {
    return this.#traffics;
  }

  /** A frozen API object, or `undefined` if there is none. */
  get<Text extends string>(
    reference: Text | PodHandle | WorkloadHandle,
    options?: Options.InNamespace,
  ): ObjectOf<Text> | undefined {
    return lookUp(this.#world.cluster, reference, optionsOf("get", options).namespace) as ObjectOf<Text> | undefined;
  }

  /** Spans all namespaces, unless given one. */
  list<Kind extends string>(kind: Kind, options?: Options.ListOptions): ObjectOf<Kind>[] {
    return listObjects(this.#world.cluster, kind, optionsOf("list", options)) as ObjectOf<Kind>[];
  }

  pod(name: string, options?: Options.InNamespace): PodHandle {
    return this.#handles.pod(resolve(this.#world.cluster, name, optionsOf("get", options).namespace, "Pod"));
  }

  /** Anything that can own pods, as in `"deployment/web"`. */
  workload<Text extends string>(
    reference: Text,
    options?: Options.InNamespace,
  ): WorkloadHandle<KindTag<KindNamedBy<Text>>> {
    const object = resolve(this.#world.cluster, reference, optionsOf("get", options).namespace);
    if (object.kind === "Pod") throw new InputError("reference", `${reference} is a pod: use sim.pod()`);
    return this.#handles.workload(object) as WorkloadHandle<KindTag<KindNamedBy<Text>>>;
  }

  /** What a Service's EndpointSlices say, by pod name. */
  endpoints(service: string, options?: Options.InNamespace): ServiceEndpoint[] {
    const { cluster } = this.#world;
    return endpointsOf(cluster, resolve(cluster, service, optionsOf("get", options).namespace, "Service"));
  }

  /** Which pods a ResourceQuota charges now, and why. */
  charges(quota: string, options?: Options.InNamespace): QuotaCharge[] {
    const { cluster, controllers } = this.#world;
    return controllers.quotas.charges(resolve(cluster, quota, optionsOf("get", options).namespace, "ResourceQuota"));
  }

  /** What `kubectl get pods` would print, with `--all-namespaces` if a pod lives outside the default one. */
  podTable(options?: Options.ListOptions): string {
    const { clock, namespace, rules } = this.#world.cluster;
    const pods: Pod[] = this.list("pod", options);
    const allNamespaces = !options?.namespace && pods.some(({ metadata }) => metadata.namespace !== namespace);
    return podTable(pods, clock.wallTime, rules, { allNamespaces });
  }

  /** The listener runs after the queue event that caused the record, and may take steps. Returns the function that removes it. */
  on<Type extends TraceType>(type: Type, listener: (record: TraceRecord<Type>) => void): () => void {
    if (!TRACE_TYPES.includes(type))
      throw new InputError(
        "type",
        `"${type}" is not a type of record. ${didYouMean(String(type), TRACE_TYPES) ?? `They are: ${TRACE_TYPES.join(", ")}.`}`,
      );
    checkFunction(listener, "listener");
    return this.#world.cluster.trace.on(type, listener);
  }

  get trace(): readonly TraceRecord[] {
    return this.#world.cluster.trace.records;
  }

  /** What the simulator guessed or ignored. */
  get assumptions(): readonly Assumption[] {
    this.#world.hosts.behaviors.reportUnmatched();
    return this.#world.cluster.assumptions.all;
  }

  get settings(): RunSettings {
    const { cluster, runtime, seed, hosts } = this.#world;
    const { name, version } = runtime;
    const [{ kubernetesVersion }, { namespace, trace }] = [hosts, cluster];
    return { kubernetesVersion, runtime: version ? `${name} ${version}` : name, seed, namespace, trace: trace.level };
  }

  /** How many queue events have fired: a measure of work that does not depend on the machine. */
  get eventsFired(): number {
    return this.#world.cluster.clock.fired;
  }

  #patch(step: string, previous: KubeObject, patch: unknown, type: PatchType): KubeObject {
    const { cluster, engine } = this.#world;
    const reviewed = cluster.api.review({ verb: "patch", previous, patch, type });
    return engine.step(step, targetOf(previous), () => cluster.api.write("replace", reviewed, "*"));
  }

  #fault(fault: NodeFault, node: string): void {
    const machine = this.#world.machines.get(node);
    machine.check(fault);
    this.#world.engine.step(fault, { target: `node/${machine.host.name}` }, () => machine[fault]());
  }
}
