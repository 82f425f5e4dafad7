// What every real cluster has, and a simulation gets only once a client may look for it.
import type { ApiServer } from "../apiserver/api-server";
import type { Cluster } from "../apiserver/cluster";
import { startEndpointsController } from "../controllers/endpoints/endpoints-controller";
import { WorkQueue } from "../controllers/work-queue";
import { attempt } from "../controllers/workloads/reconciler";
import type { Draft, KubeObject, Service } from "../objects/types";
import { SYSTEM_PRIORITIES } from "../objects/validation/cluster";
import { worldOf, type Simulation } from "../simulation/simulation";

const SYSTEM_NAMESPACES = ["default", "kube-node-lease", "kube-public", "kube-system"];

const KUBERNETES_SERVICE: Draft<Service> = {
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "kubernetes", namespace: "default", labels: { component: "apiserver", provider: "kubernetes" } },
  spec: {
    type: "ClusterIP",
    clusterIP: "10.96.0.1",
    ports: [{ name: "https", protocol: "TCP", port: 443, targetPort: 6443 }],
    sessionAffinity: "None",
    internalTrafficPolicy: "Cluster",
  },
};

/** The objects that the control plane puts in a namespace, and puts back if they are deleted. */
function fixturesOf(namespace: string): Draft[] {
  const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default", namespace } };
  // The server has no certificate, and so the bundle is empty.
  const data = { "ca.crt": "" };
  const rootCa = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "kube-root-ca.crt", namespace }, data };
  return namespace === "default" ? [account, rootCa, KUBERNETES_SERVICE] : [account, rootCa];
}

function isFixture({ kind, metadata: { name, namespace = "" } }: KubeObject): boolean {
  return kind !== "Pod" && fixturesOf(namespace).some((each) => each.kind === kind && each.metadata.name === name);
}

/** A quota may refuse a fixture, as it may in a real cluster. */
function furnish(api: ApiServer, name: string): void {
  if (!api.namespaces.accepts(name)) return;
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name } };
  for (const draft of [namespace, ...fixturesOf(name)]) if (!api.named(draft)) attempt(() => api.create(draft));
}

function keepNamespacesFurnished({ api, clock, namespace }: Cluster): () => void {
  const namespaces = api.of("Namespace");
  const applied = namespaces.list().map(({ metadata }) => metadata.name);
  for (const name of new Set([...SYSTEM_NAMESPACES, namespace, ...applied, ...api.namespaces.implied()]))
    furnish(api, name);

  const queue = new WorkQueue(clock, (name) => furnish(api, name));
  return api.watch((previous, current) => {
    if (previous && current) return;
    const object = (previous ?? current) as KubeObject;
    const { name, namespace: scope } = object.metadata;
    if (!scope) {
      if (current && namespaces.get("", name) === current) queue.add(name);
    } else if (current ? !namespaces.get("", scope) : isFixture(object)) queue.add(scope);
  });
}

function addSystemPriorities({ api }: Cluster): void {
  for (const [name, value] of SYSTEM_PRIORITIES) {
    const type = { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass" };
    const draft = { ...type, metadata: { name }, value, preemptionPolicy: "PreemptLowerPriority" };
    if (!api.named(draft)) api.create(draft);
  }
}

/** Gives a simulation what every real cluster has and clients look for. Returns the function that stops keeping it up. */
export function bootstrap(sim: Simulation): () => void {
  const { cluster } = worldOf(sim);
  addSystemPriorities(cluster);
  const stops = [keepNamespacesFurnished(cluster), startEndpointsController(cluster)];
  return () => stops.forEach((stop) => stop());
}
