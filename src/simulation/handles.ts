import { outermostOwner } from "../apiserver/cluster";
import type { LiveObject } from "../apiserver/collection";
import { UsageError } from "../errors";
import { podRow } from "../kubectl/pod-table";
import { referenceTo } from "../kubectl/references";
import { availablePods, rolloutStatus } from "../kubectl/rollout";
import {
  allContainers,
  allContainerStatuses,
  findContainerStatus,
  isPod,
  isReady,
  isTerminating,
} from "../objects/pod";
import type { ContainerStatus, Event, KubeObject, Pod, PodPhase } from "../objects/types";
import type { Assumption } from "../trace/assumptions";
import { restartsOf, type PodState } from "./histories";
import type { KindTag, TaggedObject } from "./object-of";
import type { Simulation } from "./simulation";
import type { World } from "./world";

/** A live view of one object as the API shows it. It is bound to the object's UID, and outlives the object. */
export interface Handle<T extends KubeObject = KubeObject> {
  readonly simulation: Simulation;
  /** As in `pod/web`. */
  readonly ref: string;
  readonly name: string;
  readonly namespace: string;
  readonly uid: string;
  /** The newest version or, once it has gone, the last. */
  readonly object: T;
  /** The object has gone from the API. */
  readonly deleted: boolean;
  /** Those of the last hour, oldest first. */
  readonly events: readonly Event[];
  /** Those that bear on this object, its controllers or its pods. */
  readonly assumptions: readonly Assumption[];
}

export interface PodHandle extends Handle<Pod> {
  readonly phase: PodPhase;
  /** The Ready condition. Deletion alone never clears it; a pod that has gone is not ready. */
  readonly ready: boolean;
  /** It has a `deletionTimestamp`, and has not gone yet. */
  readonly terminating: boolean;
  /** The STATUS column of `kubectl get pods`. */
  readonly status: string;
  /** Of all its containers together. */
  readonly restarts: number;
  readonly node: string | undefined;
  /** Init containers first. Empty until the kubelet has reported. */
  readonly containers: readonly ContainerStatus[];
  /** Its last 200 changes of phase, readiness, deletion and restarts. */
  readonly history: readonly PodState[];
  /** Throws if the pod has no such container; `undefined` until the kubelet has reported. */
  container(name: string): ContainerStatus | undefined;
}

/** Its `object` has the type of the kind that the reference named. */
export interface WorkloadHandle<Tag = KindTag> extends Handle<TaggedObject<Tag>> {
  /** All that are in the API, terminating and ended ones too, by name. */
  readonly pods: readonly PodHandle[];
  /** How many pods its status calls available. */
  readonly available: number;
  /** Whether `kubectl rollout status` would return. For a Job, whether it is complete. */
  readonly rolledOut: boolean;
  /** What `kubectl rollout status` would print. */
  readonly rolloutStatus: string;
}

/** These lead back to the view. */
const CIRCULAR = new Set(["simulation", "handles"]);
/** These can be compared, but would swamp a printed view. */
const BULKY = new Set(["object", "events", "assumptions", "containers", "history", "pods"]);

function summary(this: Record<string, unknown>): object {
  const keys = Object.keys(this).filter((key) => !BULKY.has(key) && typeof this[key] !== "function");
  return Object.fromEntries(keys.map((key) => [key, this[key]]));
}

/**
 * Makes a live view's getters its own properties, so that it prints and compares as plain data.
 * A test runner copies those to show a failed comparison, and on its copy an inherited getter finds no private field.
 */
export function asData<T extends object>(view: T, properties = dataPropertiesOf(view)): T {
  return Object.defineProperties(view, properties);
}

function dataPropertiesOf(view: object): PropertyDescriptorMap {
  const own: PropertyDescriptorMap = {
    toJSON: { value: summary },
    [Symbol.for("nodejs.util.inspect.custom")]: { value: summary },
  };
  for (let each: object = view; each !== Object.prototype; each = Object.getPrototypeOf(each) as object)
    for (const [key, { get }] of Object.entries(Object.getOwnPropertyDescriptors(each)))
      if (get) own[key] ??= { get, enumerable: !CIRCULAR.has(key) };
  return own;
}

export class ObjectView<T extends KubeObject> implements Handle<T> {
  readonly ref: string;
  readonly name: string;
  readonly namespace: string;
  readonly uid: string;
  readonly #live: LiveObject;
  readonly #handles: Handles;
  readonly #assumptionIds: readonly (readonly string[])[];

  constructor(handles: Handles, live: LiveObject) {
    const { api, assumptions } = handles.world.cluster;
    const { name, namespace = "", uid } = live.object.metadata;
    [this.ref, this.name, this.namespace, this.uid] = [referenceTo(live.object), name, namespace, uid];
    this.#live = live;
    this.#handles = handles;
    this.#assumptionIds = api.lineage(live.object).map(({ metadata }) => assumptions.about(metadata.uid));
  }

  get simulation(): Simulation {
    return this.#handles.simulation;
  }

  get object(): T {
    return this.#live.object as T;
  }

  get deleted(): boolean {
    return this.#live.gone;
  }

  get events(): readonly Event[] {
    return this.handles.world.cluster.api.events.list(this.uid);
  }

  get assumptions(): readonly Assumption[] {
    return [...new Set(this.#assumptionIds.flat())].flatMap(
      (id) => this.handles.world.cluster.assumptions.get(id) ?? [],
    );
  }

  protected get handles(): Handles {
    return this.#handles;
  }

  toString(): string {
    return this.ref;
  }
}

class PodView extends ObjectView<Pod> implements PodHandle {
  readonly #history = this.handles.world.histories.of(this.object);

  get phase(): PodPhase {
    return this.object.status.phase;
  }

  get ready(): boolean {
    return !this.deleted && isReady(this.object);
  }

  get terminating(): boolean {
    return !this.deleted && isTerminating(this.object);
  }

  get status(): string {
    const { clock, rules } = this.handles.world.cluster;
    return podRow(this.object, clock.wallTime, rules).status;
  }

  get restarts(): number {
    return restartsOf(this.object);
  }

  get node(): string | undefined {
    return this.object.spec.nodeName;
  }

  get containers(): readonly ContainerStatus[] {
    return allContainerStatuses(this.object.status);
  }

  get history(): readonly PodState[] {
    return Object.freeze([...this.#history]);
  }

  container(name: string): ContainerStatus | undefined {
    checkContainer(this.object, name);
    return findContainerStatus(this.object.status, name);
  }
}

export function checkContainer(pod: Pod, name: string): void {
  const names = allContainers(pod.spec).map((container) => container.name);
  if (!names.includes(name))
    throw new UsageError(`The pod "${pod.metadata.name}" has no container "${name}". It has: ${names.join(", ")}.`);
}

class WorkloadView extends ObjectView<KubeObject> implements WorkloadHandle {
  readonly #owner = outermostOwner(this.handles.world.cluster, this.object);

  get pods(): readonly PodHandle[] {
    const { api } = this.handles.world.cluster;
    const owners = new Set([this.uid]);
    const pods: Pod[] = [];
    for (const owner of owners) {
      for (const object of api.dependentsOf(owner)) {
        if (isPod(object)) pods.push(object);
        else owners.add(object.metadata.uid);
      }
    }
    return pods.sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1)).map((pod) => this.handles.pod(pod));
  }

  get available(): number {
    return this.deleted ? 0 : availablePods(this.object);
  }

  get rolledOut(): boolean {
    return !this.deleted && rolloutStatus(this.object).done;
  }

  get rolloutStatus(): string {
    return rolloutStatus(this.object).message;
  }

  /** By its name too, so that what was guessed of pods that have gone still counts. */
  override get assumptions(): readonly Assumption[] {
    const byName = this.handles.world.cluster.assumptions.guessesAbout(this.#owner);
    const all = [...super.assumptions, ...this.pods.flatMap((pod) => pod.assumptions), ...byName];
    return [...new Set(all)];
  }
}

const POD_PROPERTIES = dataPropertiesOf(PodView.prototype);
const WORKLOAD_PROPERTIES = dataPropertiesOf(WorkloadView.prototype);

/** Gives out one handle for each object, so that handles can be compared with `===`. */
export class Handles {
  readonly #byObject = new WeakMap<LiveObject, Handle>();

  constructor(
    readonly simulation: Simulation,
    readonly world: World,
  ) {}

  pod(pod: KubeObject): PodHandle {
    return this.#handleOf(pod, (live) => asData(new PodView(this, live), POD_PROPERTIES));
  }

  workload(workload: KubeObject): WorkloadHandle {
    return this.#handleOf(workload, (live) => asData(new WorkloadView(this, live), WORKLOAD_PROPERTIES));
  }

  #handleOf<T extends Handle>(object: KubeObject, view: (live: LiveObject) => T): T {
    const live = this.world.cluster.api.live(object.metadata.uid) as LiveObject;
    const handle = (this.#byObject.get(live) as T | undefined) ?? view(live);
    this.#byObject.set(live, handle);
    return handle;
  }
}
