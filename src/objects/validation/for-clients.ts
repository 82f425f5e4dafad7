// What a client of the server is held to. A test's own manifests are spared it: they may have placeholders, or be meant
// for a cluster with other flags, and the simulation does not depend on any of it.
import type { Rules } from "../../versions/rules";
import type { Deployment, Node, ObjectMeta, Service } from "../types";
import { getField } from "../plain";
import { isSame, type Causes } from "./causes";
import { validateEvent, validateService, validateTaints } from "./cluster";
import { validateConfigMap, validateSecret } from "./configuration";
import { validateClaim, validateStorageClass, validateVolume } from "./storage";
import { validateDeployment } from "./workloads";

const NODE_PORTS = { least: 30000, most: 32767 };
const STANDARD_FINALIZERS = ["kubernetes", "orphan", "foregroundDeletion"];

export function validateFinalizerNames(causes: Causes, { finalizers }: Partial<ObjectMeta>): void {
  finalizers?.forEach((name, i) => {
    if (name.includes("/") || STANDARD_FINALIZERS.includes(name)) return;
    causes.invalid(
      `metadata.finalizers[${i}]`,
      name,
      "name is neither a standard finalizer name nor is it fully qualified",
    );
  });
}

function validateClientService(causes: Causes, service: Service, rules: Rules, previous?: Service): void {
  validateService(causes, service, rules, previous);
  const { spec, status } = service;
  const { least, most } = NODE_PORTS;
  spec.ports?.forEach(({ nodePort }, i) => {
    if (!nodePort || spec.type === "ClusterIP" || (nodePort >= least && nodePort <= most)) return;
    const detail = `provided port is not in the valid range. The range of valid ports is ${least}-${most}`;
    causes.invalid(`spec.ports[${i}].nodePort`, nodePort, detail);
  });
  const hasIngress = !isSame(getField(status?.loadBalancer, "ingress"), undefined);
  if (hasIngress && spec.type !== "LoadBalancer" && !isSame(status, previous?.status))
    causes.forbidden("status.loadBalancer.ingress", "may only be used when `spec.type` is 'LoadBalancer'");
}

function validateClientDeployment(causes: Causes, deployment: Deployment, rules: Rules, previous?: Deployment): void {
  validateDeployment(causes, deployment, rules, previous);
  const { status } = deployment;
  if (isSame(status, previous?.status)) return;
  const parts = ["updatedReplicas", "readyReplicas", "availableReplicas"] as const;
  for (const field of ["replicas", ...parts, "unavailableReplicas"] as const)
    causes.nonNegative(`status.${field}`, status[field]);
  const { replicas = 0, readyReplicas = 0, availableReplicas = 0 } = status;
  for (const field of parts) {
    const count = status[field] ?? 0;
    if (count > replicas) causes.invalid(`status.${field}`, count, "cannot be greater than status.replicas");
  }
  if (availableReplicas > readyReplicas)
    causes.invalid("status.availableReplicas", availableReplicas, "cannot be greater than readyReplicas");
}

/** These take the place of the usual ones. */
export const VALIDATORS_FOR_CLIENTS = {
  ConfigMap: validateConfigMap,
  Secret: validateSecret,
  Event: validateEvent,
  Service: validateClientService,
  Deployment: validateClientDeployment,
  PersistentVolumeClaim: validateClaim,
  PersistentVolume: validateVolume,
  StorageClass: validateStorageClass,
  // The server gives this wrong path.
  Node: (causes: Causes, { spec }: Node): void => validateTaints(causes, "metadata.taints", spec.taints),
};
