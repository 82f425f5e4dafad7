import type { Clock } from "../clock/clock";
import { storageKind } from "../objects/kinds";
import { controllerOf, isTerminating } from "../objects/pod";
import { isEqual } from "../objects/plain";
import { snapshot } from "../objects/snapshot";
import { formatTime } from "../objects/time";
import type { Draft, Kinds, KubeObject, Node, Pod } from "../objects/types";
import { qosClass } from "../objects/usage";
import type { Trace } from "../trace/trace";
import type { Rules } from "../versions/rules";
import type { Cell, Collection, Index } from "./collection";
import { isUnheld, plainDeletion, podDeletion } from "./deletion";
import { EventLog } from "./events";
import { Heartbeats } from "./heartbeats";
import { generateName, makeUid } from "./identity";
import { LabelIndex } from "./labels";
import { alreadyExists, notFound } from "./refusals";
import { Store } from "./store";

/** Sees each object before it is created. It returns the object, changed or not, or throws an `ApiError`. */
export type AdmissionPlugin = (object: KubeObject) => KubeObject;

const NO_GENERATION = new Set(["Node", "Service", "ResourceQuota", "LimitRange", "ConfigMap", "Secret", "Namespace"]);

export function isPod(object: KubeObject): object is Pod {
  return object.kind === "Pod" && object.apiVersion === "v1";
}

/** The verbs of the API. Objects that reach it are valid: users' input has been through objects/decode.ts. */
export class ApiServer {
  readonly store: Store;
  readonly events: EventLog;
  readonly heartbeats = new Heartbeats();
  /** In order: those that change an object, then those that only judge it. */
  readonly admission: AdmissionPlugin[] = [];

  readonly pods: Collection<Pod>;
  readonly nodes: Collection<Node>;
  readonly podsByNode: Index<Pod>;
  readonly podsByLabel: LabelIndex<Pod>;

  #created = 0;
  readonly #unowned = { namesGenerated: 0 };

  constructor(
    private readonly clock: Clock,
    trace: Trace,
    private readonly rules: Rules,
    private readonly seed: number,
  ) {
    this.store = new Store(clock, trace);
    this.events = new EventLog(clock, trace, this.store, rules);
    this.pods = this.of("Pod");
    this.nodes = this.of("Node");
    this.podsByNode = this.pods.index(
      ({ spec }) => spec.nodeName,
      ({ spec }) => (spec.nodeName ? [spec.nodeName] : []),
    );
    this.podsByLabel = new LabelIndex(this.pods);
  }

  of<Kind extends keyof Kinds>(kind: Kind): Collection<Kinds[Kind]> {
    return this.store.of(kind);
  }

  /** The newest version of an object; `undefined` once it has gone, even if another has taken its name. */
  latest<T extends KubeObject>(object: T): T | undefined {
    return this.store.cell(object.metadata.uid)?.object as T | undefined;
  }

  controllerOf(object: KubeObject): KubeObject | undefined {
    const owner = controllerOf(object);
    return owner && this.store.cell(owner.uid)?.object;
  }

  /** The object and its controllers, nearest first: a pod, its ReplicaSet, their Deployment. */
  lineage(object: KubeObject): KubeObject[] {
    const chain = [object];
    for (let owner = this.controllerOf(object); owner && !chain.includes(owner); owner = this.controllerOf(owner))
      chain.push(owner);
    return chain;
  }

  create<T extends KubeObject>(draft: Draft<T>): T {
    const collection = this.store.collectionOf(draft);
    const name = draft.metadata.name ?? this.#generateName(draft, collection);
    const existing = collection.get(draft.metadata.namespace, name);
    if (existing) throw alreadyExists(storageKind(draft.apiVersion, draft.kind), name, isTerminating(existing));

    const metadata = {
      name,
      ...draft.metadata,
      uid: makeUid(`${draft.kind}/${name}`, ++this.#created, this.seed),
      resourceVersion: "",
      generation: this.#hasGeneration(draft) ? 1 : undefined,
      creationTimestamp: formatTime(this.clock.wallTime),
    };
    let object: KubeObject = { ...draft, metadata };
    for (const admit of this.admission) object = admit(object);
    if (isPod(object)) object = { ...object, status: { phase: "Pending", qosClass: qosClass(object.spec) } } as Pod;
    return this.store.add(object) as T;
  }

  /** Stores a changed copy of the newest version. */
  update<T extends KubeObject>(object: T): T {
    const cell = this.#cellOf(object);
    const { generation } = cell.object.metadata;
    const specOf = (each: KubeObject): unknown => (each as { spec?: unknown }).spec;
    let next = snapshot(object, cell.object);
    if (generation && !isEqual(specOf(next), specOf(cell.object)))
      next = { ...next, metadata: { ...next.metadata, generation: generation + 1 } };
    if (isTerminating(next) && isUnheld(next.metadata)) {
      this.store.remove(cell);
      return next;
    }
    return this.store.replace(cell, next);
  }

  updateStatus<T extends KubeObject & { readonly status: unknown }>(object: T, status: T["status"]): T {
    return this.store.replaceStatus(this.#cellOf(object), status);
  }

  /** Places a pod, which is no change of its generation. */
  bind(pod: Pod, nodeName: string, status: Pod["status"]): Pod {
    const cell = this.#cellOf(pod);
    return this.store.replace(cell, { ...cell.object, spec: { ...(cell.object as Pod).spec, nodeName }, status });
  }

  delete(target: KubeObject, gracePeriodSeconds?: number): void {
    const cell = this.#cellOf(target);
    const { object } = cell;
    const { wallTime } = this.clock;
    const deletion = isPod(object)
      ? podDeletion(object, gracePeriodSeconds, wallTime, this.rules)
      : plainDeletion(object, wallTime);
    if (deletion) {
      const generation = object.metadata.generation && object.metadata.generation + (isTerminating(object) ? 0 : 1);
      this.store.replace(cell, { ...object, metadata: { ...object.metadata, ...deletion, generation } });
    }
    if (!cell.gone && isUnheld(cell.object.metadata)) this.store.remove(cell);
  }

  #cellOf({ kind, metadata }: KubeObject): Cell {
    const cell = this.store.cell(metadata.uid);
    if (!cell) throw notFound(kind, metadata.name);
    return cell;
  }

  #hasGeneration({ kind }: Draft): boolean {
    return kind === "Pod" ? this.rules.podsHaveGeneration : !NO_GENERATION.has(kind);
  }

  #generateName(draft: Draft, collection: Collection<KubeObject>): string {
    const counter = this.store.cell(controllerOf(draft)?.uid ?? "") ?? this.#unowned;
    for (;;) {
      const name = generateName(draft.metadata.generateName ?? "", counter.namesGenerated++, this.seed);
      if (!collection.get(draft.metadata.namespace, name)) return name;
    }
  }
}
