import type { Cluster } from "../apiserver/cluster";
import { notFound } from "../apiserver/refusals";
import { ApiError, InputError, UsageError } from "../errors";
import { findObject, kindsOf, parseReference, type Named } from "../kubectl/references";
import { groupKindOf } from "../objects/kinds";
import { matchesSelector, parseSelector } from "../objects/selector";
import type { Kinds, KubeObject, Service } from "../objects/types";
import type { ListOptions } from "./arguments";
import { ObjectView, type Handle } from "./handles";

/** `"pod/web"`, or a handle. */
export type Reference = string | Handle;

/** A pod's place in a Service. */
export interface ServiceEndpoint {
  readonly pod: string;
  /** It gets new connections. */
  readonly ready: boolean;
  /** The pod is Ready, terminating or not. */
  readonly serving: boolean;
  readonly terminating: boolean;
}

function ownHandle(cluster: Cluster, handle: Handle): KubeObject | undefined {
  const object = cluster.api.byUid(handle.uid);
  if (object === handle.object || (!object && handle.deleted)) return object;
  throw new UsageError(`The handle of ${handle.ref} belongs to another simulation.`);
}

export function lookUp(cluster: Cluster, reference: Reference, namespace: string | undefined): KubeObject | undefined {
  if (reference instanceof ObjectView) return ownHandle(cluster, reference);
  const named = parseReference(cluster, reference);
  if (named.kinds[0] !== "Event") return findObject(cluster, named, namespace);
  return cluster.api.events.get(namespace, named.name);
}

/** @param kind The kind that it must be. A bare name is then a reference too. */
export function resolve<Kind extends keyof Kinds>(
  cluster: Cluster,
  reference: Reference,
  namespace: string | undefined,
  kind: Kind,
): Kinds[Kind];
export function resolve(cluster: Cluster, reference: Reference, namespace: string | undefined): KubeObject;
export function resolve(
  cluster: Cluster,
  reference: Reference,
  namespace: string | undefined,
  kind?: string,
): KubeObject {
  const isHandle = reference instanceof ObjectView;
  const isBareName = kind && typeof reference === "string" && !reference.includes("/");
  const named: Named = isHandle
    ? { kinds: [groupKindOf((reference as Handle).object)], name: reference.name }
    : parseReference(cluster, isBareName ? `${kind}/${reference}` : reference);
  if (kind && named.kinds[0] !== kind) throw new InputError("reference", `${reference} is not a ${kind}`);
  const object = isHandle ? ownHandle(cluster, reference) : findObject(cluster, named, namespace);
  if (object) return object;
  const error = notFound(named.kinds[0], named.name);
  const hint = named.kinds[0] === "Pod" && !isHandle && workloadHint(cluster, named.name, namespace);
  throw hint ? new ApiError(error.code, error.reason, `${error.message}. ${hint}`, error.details) : error;
}

/** For a pod that is asked for by the name of its workload. */
function workloadHint(cluster: Cluster, name: string, namespace = cluster.namespace): string | undefined {
  const kinds = ["Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job", "ReplicaSet"] as const;
  const kind = kinds.find((each) => cluster.api.of(each).get(namespace, name));
  if (!kind) return undefined;
  const options = namespace === cluster.namespace ? "" : `, { namespace: "${namespace}" }`;
  return `That is the name of a ${kind}, whose pods are in sim.workload("${kind.toLowerCase()}/${name}"${options}).pods.`;
}

/** The name, if the reference is to a Namespace that is in use but was never applied. */
export function impliedNamespace(cluster: Cluster, reference: Reference): string | undefined {
  if (reference instanceof ObjectView) return undefined;
  const { kinds, name } = parseReference(cluster, reference);
  return kinds[0] === "Namespace" && cluster.api.namespaces.isImplied(name) ? name : undefined;
}

const compare = (a = "", b = ""): number => (a < b ? -1 : a > b ? 1 : 0);

/** By namespace and name, as kubectl lists objects. */
export function byName({ metadata: a }: KubeObject, { metadata: b }: KubeObject): number {
  return compare(a.namespace, b.namespace) || compare(a.name, b.name);
}

/** By name; Events, oldest first. */
export function listObjects(cluster: Cluster, word: string, { namespace, labels }: ListOptions): KubeObject[] {
  const { api } = cluster;
  const kinds = kindsOf(cluster, word);
  const selector = typeof labels === "string" ? parseSelector(labels, "options.labels") : { matchLabels: labels };
  const matches = ({ metadata }: KubeObject): boolean => matchesSelector(selector, metadata.labels);
  if (kinds[0] === "Event")
    return api.events
      .list()
      .filter((event) => matches(event) && (!namespace || event.metadata.namespace === namespace));

  if (kinds[0] === "Pod" && labels) return api.podsByLabel.search(namespace, selector).sort(byName);
  return kinds
    .flatMap((kind) => api.of(kind).list(api.kinds.isNamespaced(kind) ? namespace : undefined))
    .filter(matches)
    .sort(byName);
}

export function endpointsOf({ api }: Cluster, { metadata }: Service): ServiceEndpoint[] {
  return api
    .dependentsOf(metadata.uid)
    .flatMap((slice) => (slice.kind === "EndpointSlice" ? (slice as Kinds["EndpointSlice"]).endpoints : []))
    .map(({ targetRef, conditions: { ready = true, serving = ready, terminating = false } }) => ({
      pod: targetRef?.name ?? "",
      ready,
      serving,
      terminating,
    }))
    .sort((a, b) => (a.pod < b.pod ? -1 : 1));
}
