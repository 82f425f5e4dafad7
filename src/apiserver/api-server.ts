import { MAX_UNAVAILABLE } from "../objects/gates/stateful-set";
import { groupKindOf } from "../objects/kinds";
import { extend, getField, isEqual } from "../objects/plain";
import { controllerOf, isPod, isTerminating } from "../objects/pod";
import type { Namespace } from "../objects/schemas/namespace";
import { snapshot } from "../objects/snapshot";
import type { Draft, Kinds, KubeObject, Node, Pod } from "../objects/types";
import type { Environment } from "../trace/environment";
import { Admission, type AdmissionPlugin } from "./admission";
import { withTopologyLabels } from "./admission/pod-topology-labels";
import { Budgets } from "./budgets";
import { assumeAbout, type Cluster } from "./cluster";
import type { Index, Lister, LiveObject, RevisionWatcher } from "./collection";
import { admitCustom, changesGeneration } from "./custom-resources";
import { DEFINITION_KIND, isDefinition } from "./custom-resources/definition";
import { markedForDeletion } from "./custom-resources/definition-status";
import { afterDelete, isUnheld, type DeleteRequest } from "./deletion";
import { EventLog } from "./events";
import { Heartbeats } from "./heartbeats";
import { generateName, makeUid } from "./identity";
import { KindRegistry } from "./kind-registry";
import { LabelIndex } from "./labels";
import { asNewNamespace, isNamespace, Namespaces } from "./namespaces";
import { asNewPod } from "./new-pod";
import { ReferencedObjects } from "./referenced-objects";
import { alreadyExists, notFound } from "./refusals";
import { noteAlphaResize } from "./resize";
import { checkResourceVersion, review, withServerFields, type Reviewed, type WriteRequest } from "./review";
import { Store } from "./store";
import { Subscriptions } from "./subscriptions";
import { asNewVolume, isVolume, withPhaseTime } from "./volume-phase";

/** A write to an object leaves its status alone, and one to `status` all else. `*` is both in one write. */
export type Subresource = "status" | "*";

const NO_GENERATION = new Set([
  "Node",
  "Service",
  "ResourceQuota",
  "LimitRange",
  "ConfigMap",
  "Secret",
  "Namespace",
  "ServiceAccount",
  "Endpoints",
  "ControllerRevision",
  "Event",
  "Lease",
  "HorizontalPodAutoscaler",
  "PersistentVolume",
  "PersistentVolumeClaim",
  "StorageClass",
  "Role",
  "RoleBinding",
  "ClusterRole",
  "ClusterRoleBinding",
]);

/**
 * The only way to read or change an object. A client's write is `review` (conflict check, decode, validate) and then
 * `write` (admit, store). Controllers and kubelets make valid objects, and so call the verbs that `write` calls.
 */
export class ApiServer {
  readonly kinds = new KindRegistry((groupKind) => this.of(groupKind).size > 0);
  readonly budgets = new Budgets(this);
  readonly subscriptions = new Subscriptions(this);
  readonly events: EventLog;
  readonly heartbeats = new Heartbeats();
  readonly namespaces: Namespaces;
  readonly referenced: ReferencedObjects;
  readonly pods: Lister<Pod>;
  readonly nodes: Lister<Node>;
  readonly podsByNode: Index<Pod>;
  readonly podsByLabel: LabelIndex<Pod>;

  readonly #cluster: Cluster;
  readonly #store: Store;
  readonly #admission: Admission;
  #created = 0;
  readonly #unowned = { namesGenerated: 0 };

  constructor(
    environment: Environment,
    private readonly seed: number,
    assumeObjectsExist: boolean,
  ) {
    const { assumptions, clock, trace, rules } = environment;
    this.#cluster = { api: this, ...environment };
    this.#store = new Store(clock, trace);
    this.#admission = new Admission(this.#cluster);
    this.namespaces = new Namespaces(this);
    this.events = new EventLog(clock, trace, this.#store, rules, this.namespaces);
    this.referenced = new ReferencedObjects(this, assumeObjectsExist);
    this.pods = this.of("Pod");
    this.nodes = this.of("Node");
    this.podsByNode = this.pods.index(
      ({ spec }) => spec.nodeName,
      ({ spec }) => (spec.nodeName ? [spec.nodeName] : []),
    );
    this.podsByLabel = new LabelIndex(this.pods);
    noteAlphaResize(environment);
    this.of(DEFINITION_KIND).watch((previous, current) => this.kinds.followDefinition(previous, current));
    this.watch((previous, current) => {
      if (previous && !current) assumptions.release(previous.metadata.uid);
    });
  }

  // Reading

  /** How many objects there are. */
  get size(): number {
    return this.#store.size;
  }

  /** The resource version of the latest write. */
  get revision(): number {
    return this.#store.revision;
  }

  /** By `groupKindOf`. */
  of<Kind extends keyof Kinds>(kind: Kind): Lister<Kinds[Kind]>;
  of(groupKind: string): Lister<KubeObject>;
  of(groupKind: string): unknown {
    return this.#store.of(groupKind);
  }

  /** The objects of every kind in a namespace. */
  inNamespace(namespace: string): KubeObject[] {
    return [...this.#store.collections.values()].flatMap((collection) => collection.list(namespace));
  }

  /** The objects of every kind that are being deleted. It looks at all, and so is only for messages. */
  terminating(): KubeObject[] {
    return [...this.#store.collections.values()].flatMap((collection) => collection.list().filter(isTerminating));
  }

  /** Follows one object for as long as it is held. */
  live(uid: string): Readonly<LiveObject> | undefined {
    return this.#store.live(uid);
  }

  byUid<T extends KubeObject>(uid: string): T | undefined {
    return this.#store.live(uid)?.object as T | undefined;
  }

  /** The newest version of an object; `undefined` once it has gone, even if another has taken its name. */
  latest<T extends KubeObject>(object: T): T | undefined {
    return this.byUid(object.metadata.uid);
  }

  /** The object that has the draft's kind, namespace and name. */
  named(draft: Draft): KubeObject | undefined {
    return this.of(groupKindOf(draft)).get(draft.metadata.namespace, draft.metadata.name ?? "");
  }

  /** The objects that name this UID as an owner. */
  dependentsOf(uid: string): KubeObject[] {
    return this.#store.dependents.get(uid);
  }

  controllerOf(object: KubeObject): KubeObject | undefined {
    const owner = controllerOf(object);
    return owner && this.byUid(owner.uid);
  }

  /** The object and its controllers, nearest first: a pod, its ReplicaSet, their Deployment. */
  lineage(object: KubeObject): KubeObject[] {
    const chain = [object];
    for (let owner = this.controllerOf(object); owner && !chain.includes(owner); owner = this.controllerOf(owner))
      chain.push(owner);
    return chain;
  }

  /** The pods that have the object in their lineage, in order of creation. */
  podsUnder(object: KubeObject): Pod[] {
    const family = new Set([object]);
    for (const { metadata } of family)
      for (const dependent of this.dependentsOf(metadata.uid))
        if (controllerOf(dependent)?.uid === metadata.uid) family.add(dependent);
    const createdIn = (pod: Pod): number => this.#liveOf(pod).createdIn;
    return [...family].filter(isPod).sort((a, b) => createdIn(a) - createdIn(b));
  }

  /** Hears of the writes to every kind, but for those of `events`. Returns the function that ends the watch. */
  watch(watcher: RevisionWatcher): () => void {
    return this.#store.watch(watcher);
  }

  // Writing

  /** It sees each new object after the built-in plugins that change objects, and before those that only judge them. */
  addWebhook(webhook: AdmissionPlugin): void {
    this.#admission.addWebhook(webhook);
  }

  /** The writes in `work` go through every stage but the last, and return what they would have stored. */
  dryRun<T>(work: () => T): T {
    const created = this.#created;
    this.#store.isDryRun = true;
    try {
      return work();
    } finally {
      this.#store.isDryRun = false;
      this.#created = created;
    }
  }

  /** Uses up a resource version, so that all that clients hold are out of date. */
  skipRevision(): void {
    this.#store.nextRevision();
  }

  review(request: WriteRequest): Reviewed {
    return review(request, this.#cluster.rules, this.#cluster.release);
  }

  write(verb: "create" | "replace", reviewed: Reviewed, subresource?: Subresource): KubeObject {
    const custom = admitCustom(this, reviewed, verb, subresource);
    const { draft, dropped, notes = [] } = custom ?? reviewed;
    const part = custom ? (subresource ?? "*") : subresource;
    const object = verb === "create" ? this.create(draft) : this.#replace(draft, part);
    if (this.#store.isDryRun || !this.latest(object)) return object;
    for (const note of notes)
      assumeAbout(this.#cluster, note.about ?? object, "unenforced", note.part, () => ({ message: note.message }));
    for (const path of dropped)
      assumeAbout(this.#cluster, object, "ignored", path === MAX_UNAVAILABLE ? "maxUnavailable" : path, () => ({
        message: `This Kubernetes version silently drops ${path}.`,
      }));
    return object;
  }

  create<T extends KubeObject>(draft: Draft<T>): T {
    this.namespaces.checkCreate(draft);
    const groupKind = groupKindOf(draft);
    const name = draft.metadata.name ?? this.#generateName(draft, groupKind);
    const existing = this.of(groupKind).get(draft.metadata.namespace, name);
    if (existing) throw alreadyExists(groupKind, name, isTerminating(existing));

    const hasGeneration = groupKind === "Pod" ? this.#cluster.rules.podsHaveGeneration : !NO_GENERATION.has(groupKind);
    const metadata = {
      name,
      ...draft.metadata,
      uid: makeUid(this.#cluster.salt.of(`${draft.kind}/${name}`), ++this.#created, this.seed),
      resourceVersion: "",
      generation: hasGeneration ? 1 : undefined,
      creationTimestamp: this.#cluster.timestamps.now,
    };
    let object = this.#admission.admit({ ...draft, metadata });
    if (isPod(object)) object = asNewPod(object, this.#cluster.clock.wallTime);
    else if (isNamespace(object)) object = asNewNamespace(object);
    else if (isVolume(object)) object = asNewVolume(this.#cluster, object);
    else this.#learnKind(object);
    if (this.#store.isDryRun) this.#cluster.assumptions.release(metadata.uid);
    return this.#store.add(object) as T;
  }

  /** Stores a changed copy of the newest version, but for its status. */
  update<T extends KubeObject>(object: T): T {
    return this.#update(extend(object, { status: getField(this.#liveOf(object).object, "status") }));
  }

  /** The `status` subresource. */
  updateStatus<T extends KubeObject & { readonly status: unknown }>(object: T, status: T["status"]): T {
    const live = this.#liveOf(object);
    return this.#store.replaceStatus(live, withPhaseTime(this.#cluster, live.object, status));
  }

  /** The `binding` subresource. It places a pod, which is no change of its generation. */
  bind(pod: Pod, nodeName: string, status: Pod["status"]): Pod {
    const live = this.#liveOf(pod);
    const bound = { ...live.object, spec: extend((live.object as Pod).spec, { nodeName }), status };
    return this.#store.replace(live, withTopologyLabels(this.#cluster, bound));
  }

  /** The `resize` subresource, for a pod that `reviewResize` gave. */
  resize(pod: Pod): Pod {
    const previous = this.#liveOf(pod).object as Pod;
    this.#admission.admitResize(pod, previous);
    if (!this.#store.isDryRun && !isEqual(pod.spec.resources, previous.spec.resources))
      assumeAbout(this.#cluster, pod, "ignored", "spec.resources", () => ({
        message: "The kubelet's part in a resize of pod-level resources is not modelled.",
      }));
    return this.update(pod);
  }

  /** The `finalize` subresource, which alone can take a name out of a Namespace's `spec.finalizers`. */
  finalizeNamespace(namespace: Namespace, finalizer: string): void {
    const others = namespace.spec.finalizers?.filter((name) => name !== finalizer);
    this.update({ ...namespace, spec: { finalizers: others?.length ? others : undefined } });
  }

  /** Returns the object as the request leaves it, or its last version if it has gone. */
  delete(target: KubeObject, request: DeleteRequest = {}): KubeObject {
    const { clock, rules } = this.#cluster;
    const live = this.#liveOf(target);
    const { object } = live;
    if (isNamespace(object)) this.namespaces.checkDelete(object.metadata.name);
    checkResourceVersion(request.resourceVersion, object);
    const next =
      isDefinition(object) && !isTerminating(object)
        ? markedForDeletion(object, clock.wallTime)
        : afterDelete(object, request, clock.wallTime, rules);
    const marked = this.#store.replace(live, next);
    if (this.#store.isDryRun) return marked;
    if (!live.gone && isUnheld(live.object)) this.#store.remove(live);
    return live.object;
  }

  #learnKind(object: KubeObject): void {
    if (!this.#store.isDryRun) this.kinds.learnFrom(object);
  }

  #replace(draft: Draft, subresource: Subresource | undefined): KubeObject {
    const stored = this.named(draft);
    if (!stored) throw notFound(groupKindOf(draft), draft.metadata.name ?? "");
    if (subresource === "status") return this.#store.replaceStatus(this.#liveOf(stored), getField(draft, "status"));
    const kept = isNamespace(stored) && { spec: stored.spec };
    const submitted = { ...withServerFields(draft, stored.metadata), ...kept } as KubeObject;
    const object = this.#admission.admitReplace(submitted, stored);
    this.#learnKind(object);
    if (subresource === "*") return this.#update(object);
    // A Deployment hands its annotations on to its ReplicaSet, and so they count as its spec does.
    const isNewGeneration =
      groupKindOf(object) === "Deployment" && !isEqual(object.metadata.annotations, stored.metadata.annotations);
    return this.#update({ ...object, status: getField(stored, "status") }, isNewGeneration);
  }

  #update<T extends KubeObject>(object: T, isNewGeneration = false): T {
    const live = this.#liveOf(object);
    const { generation } = live.object.metadata;
    let next = snapshot(object, live.object);
    if (generation && (isNewGeneration || changesGeneration(this, next, live.object)))
      next = { ...next, metadata: { ...next.metadata, generation: generation + 1 } };
    if (!isTerminating(next) || !isUnheld(next)) return this.#store.replace(live, next);
    this.#store.remove(live);
    return next;
  }

  #liveOf(object: KubeObject): LiveObject {
    const live = this.#store.live(object.metadata.uid);
    if (!live) throw notFound(groupKindOf(object), object.metadata.name);
    return live;
  }

  #generateName(draft: Draft, groupKind: string): string {
    const owner = this.#store.live(controllerOf(draft)?.uid ?? "") ?? this.#unowned;
    const counter = this.#store.isDryRun ? { ...owner } : owner;
    for (;;) {
      const prefix = draft.metadata.generateName ?? "";
      const name = generateName(prefix, counter.namesGenerated++, this.seed, this.#cluster.salt);
      if (!this.of(groupKind).get(draft.metadata.namespace, name)) return name;
    }
  }
}
