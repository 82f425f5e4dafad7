// What an object costs under a quota. Admission and the quota controller must agree on this.
import { groupKindOf, resourceOf } from "../../objects/kinds";
import { isPod } from "../../objects/pod";
import { parseQuantity, quantityOfCount, ZERO, type Quantity, type Resources } from "../../objects/quantity";
import { classOf, isClaim } from "../../objects/storage";
import type {
  KubeObject,
  PersistentVolumeClaim,
  PodSpec,
  ResourceQuota,
  ScopeRequirement,
  Service,
} from "../../objects/types";
import { chargedLimits, chargedRequests, qosClass } from "../../objects/usage";

const ONE = quantityOfCount(1);
/** The counts that are older than the `count/` prefix, and may go without it. */
const BARE_COUNTS = new Set(["pods", "services", "configmaps", "secrets", "replicationcontrollers", "resourcequotas"]);
const SERVICE_RESOURCES = new Set(["services.loadbalancers", "services.nodeports"]);
const COMPUTE = /^(?:(requests|limits)\.)?(cpu|memory|ephemeral-storage|hugepages-.+)$|^(requests)\.(.+\/.+)$/;
const STORAGE = /^(?:(.+)\.storageclass\.storage\.k8s\.io\/)?(requests\.storage|persistentvolumeclaims)$/;
/** A real cluster makes objects of these kinds that the simulator does not, or not as many. */
const UNCOUNTED = /^count\/(endpoints|endpointslices|events|leases|controllerrevisions)(\.|$)/;

/** What a name such as `limits.cpu`, `memory` or `requests.nvidia.com/gpu` measures in a pod. */
export function computeResource(name: string): { side: "requests" | "limits"; resource: string } | undefined {
  const [, side, standard, , extended] = COMPUTE.exec(name) ?? [];
  const resource = standard ?? extended;
  return resource ? { side: side === "limits" ? side : "requests", resource } : undefined;
}

/** What a name such as `requests.storage` or `fast.storageclass.storage.k8s.io/persistentvolumeclaims` measures in a claim. */
export function storageResource(name: string): { storageClass: string | undefined; isCount: boolean } | undefined {
  const [, storageClass, resource] = STORAGE.exec(name) ?? [];
  return resource ? { storageClass, isCount: resource === "persistentvolumeclaims" } : undefined;
}

export function isModelled(name: string): boolean {
  if (name.startsWith("count/")) return !UNCOUNTED.test(name);
  return BARE_COUNTS.has(name) || SERVICE_RESOURCES.has(name) || COMPUTE.test(name) || STORAGE.test(name);
}

function serviceAmount({ spec: { type, ports = [] } }: Service, name: string): Quantity {
  if (name === "services.loadbalancers") return type === "LoadBalancer" ? ONE : ZERO;
  return type === "LoadBalancer" || type === "NodePort" ? quantityOfCount(ports.length) : ZERO;
}

function claimAmount(claim: PersistentVolumeClaim, name: string): Quantity | undefined {
  const storage = storageResource(name);
  if (!storage) return undefined;
  if (storage.storageClass !== undefined && storage.storageClass !== classOf(claim)) return ZERO;
  return storage.isCount ? ONE : parseQuantity(claim.spec.resources.requests?.storage ?? "0");
}

/** `undefined` if the name says nothing about objects of this kind. */
function amountOf(object: KubeObject, plural: string, name: string): Quantity | undefined {
  if (name === `count/${plural}` || name === plural) return isModelled(name) ? ONE : undefined;
  if (plural === "services" && SERVICE_RESOURCES.has(name)) return serviceAmount(object as Service, name);
  if (isClaim(object)) return claimAmount(object, name);
  if (!isPod(object)) return undefined;
  const compute = computeResource(name);
  if (!compute) return undefined;
  return (compute.side === "limits" ? chargedLimits : chargedRequests)(object).get(compute.resource) ?? ZERO;
}

/** The object's full cost in each resource of the quota that applies to its kind, whatever the quota's scopes. */
export function costOf(quota: ResourceQuota, object: KubeObject): Resources {
  const plural = resourceOf(groupKindOf(object));
  const cost = new Map<string, Quantity>();
  for (const name in quota.spec.hard) {
    const amount = amountOf(object, plural, name);
    if (amount) cost.set(name, amount);
  }
  return cost;
}

function reachesOtherNamespaces({ affinity }: PodSpec): boolean {
  return [affinity?.podAffinity, affinity?.podAntiAffinity]
    .flatMap((each) => [
      ...(each?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
      ...(each?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => term.podAffinityTerm),
    ])
    .some((term) => term.namespaces?.length || term.namespaceSelector);
}

function isInScope(spec: PodSpec, { scopeName, operator, values = [] }: ScopeRequirement): boolean {
  switch (scopeName) {
    // Despite their names, these two have nothing to do with deletion.
    case "Terminating":
    case "NotTerminating":
      return (spec.activeDeadlineSeconds !== undefined) === (scopeName === "Terminating");
    case "BestEffort":
    case "NotBestEffort":
      return (qosClass(spec) === "BestEffort") === (scopeName === "BestEffort");
    case "PriorityClass": {
      const name = spec.priorityClassName ?? "";
      if (operator === "In" || operator === "NotIn") return values.includes(name) === (operator === "In");
      return (name !== "") === (operator === "Exists");
    }
    case "CrossNamespacePodAffinity":
      return reachesOtherNamespaces(spec);
    case "VolumeAttributesClass":
      return false;
  }
}

/** The first of the quota's scopes that leaves the object out. Only a pod can be in any. */
export function scopeExcluding({ spec }: ResourceQuota, object: KubeObject): string | undefined {
  const requirements = [
    ...(spec.scopes ?? []).map((scopeName): ScopeRequirement => ({ scopeName, operator: "Exists" })),
    ...(spec.scopeSelector?.matchExpressions ?? []),
  ];
  return requirements.find((requirement) => !isPod(object) || !isInScope(object.spec, requirement))?.scopeName;
}
