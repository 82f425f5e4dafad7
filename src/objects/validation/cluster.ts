import { checkDnsLabel, checkLabelValue, checkQualifiedName } from "../names";
import { getField } from "../plain";
import { QUOTA_SCOPES, type QuotaScope } from "../schemas/cluster";
import type {
  Event,
  LimitRange,
  Node,
  PodDisruptionBudget,
  PriorityClass,
  ResourceQuota,
  Service,
  Taint,
} from "../types";
import type { Rules } from "../../versions/rules";
import { RECREATE, type Causes } from "./causes";
import { PROTOCOLS } from "./container";
import { validatePort } from "./handlers";
import { validateLabels, validateRequirement, validateSelector } from "./meta";
import { checkContainerResourceName, exceeds, validateResourceList } from "./resources";
import { TAINT_EFFECTS } from "./scheduling";

export function validateTaints(causes: Causes, path: string, taints: readonly Taint[] = []): void {
  const seen = new Set<string>();
  taints.forEach(({ key, value, effect }, i) => {
    causes.syntax(`${path}[${i}].key`, key, checkQualifiedName);
    causes.syntax(`${path}[${i}].value`, value, checkLabelValue);
    if (effect) causes.oneOf(`${path}[${i}].effect`, effect, TAINT_EFFECTS);
    else causes.required(`${path}[${i}].effect`, undefined, `Use one of ${TAINT_EFFECTS.join(", ")}.`);
    causes.unique(`${path}[${i}]`, `${key}:${effect}`, seen);
  });
}

export function validateNode(causes: Causes, { spec }: Node): void {
  validateTaints(causes, "spec.taints", spec.taints);
}

export function validateService(causes: Causes, { spec }: Service, _: Rules, previous?: Service): void {
  const { type, ports = [], clusterIP } = spec;
  const oldIP = previous?.spec.clusterIP;
  if (clusterIP && oldIP && clusterIP !== oldIP)
    causes.invalid("spec.clusterIPs[0]", [clusterIP], "may not change once set", RECREATE);
  causes.oneOf("spec.type", type, ["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]);
  if (type === "ExternalName" && !spec.externalName) causes.required("spec.externalName");
  if (type !== "ExternalName" && clusterIP !== "None" && ports.length === 0) causes.required("spec.ports");
  if (clusterIP === "None" && (type === "NodePort" || type === "LoadBalancer")) {
    causes.invalid("spec.clusterIPs[0]", clusterIP, `may not be set to 'None' for ${type} services`);
  }
  const [names, numbers] = [new Set<string>(), new Set<string>()];
  ports.forEach(({ name, port, protocol, targetPort, nodePort }, i) => {
    const at = `spec.ports[${i}]`;
    if (!name && ports.length > 1) causes.required(`${at}.name`, undefined, "Name each port when there are several.");
    causes.syntax(`${at}.name`, name, checkDnsLabel);
    if (name) causes.unique(`${at}.name`, name, names);
    validatePort(causes, `${at}.port`, port);
    causes.oneOf(`${at}.protocol`, protocol, PROTOCOLS);
    validatePort(causes, `${at}.targetPort`, targetPort);
    if (nodePort && type === "ClusterIP")
      causes.forbidden(`${at}.nodePort`, "may not be used when `type` is 'ClusterIP'");
    causes.unique(at, `${port}/${protocol}`, numbers);
  });
  validateLabels(causes, "spec.selector", spec.selector);
  causes.oneOf("spec.sessionAffinity", spec.sessionAffinity, ["ClientIP", "None"]);
  causes.oneOf("spec.externalTrafficPolicy", spec.externalTrafficPolicy, ["Cluster", "Local"]);
  causes.oneOf("spec.internalTrafficPolicy", spec.internalTrafficPolicy, ["Cluster", "Local"]);
}

const POD_QUOTA = /^(pods|((requests|limits)\.)?(cpu|memory))$/;
const OTHER_QUOTA =
  /^(((requests|limits)\.)?ephemeral-storage|requests\.storage|(requests\.)?hugepages-.+|services(\.nodeports|\.loadbalancers)?|resourcequotas|replicationcontrollers|secrets|configmaps|persistentvolumeclaims)$/;

function checkQuotaResourceName(name: string): string[] {
  if (name.includes("/")) return checkQualifiedName(name);
  return POD_QUOTA.test(name) || OTHER_QUOTA.test(name) ? [] : ["must be a standard resource for quota"];
}

function validateScopes(
  causes: Causes,
  path: string,
  scopes: readonly QuotaScope[],
  resources: readonly string[],
): void {
  for (const scope of scopes) {
    const covers = (name: string): boolean =>
      name.includes("/") || (scope === "BestEffort" ? name === "pods" : POD_QUOTA.test(name));
    if (!QUOTA_SCOPES.includes(scope)) causes.invalid(path, scopes, "unsupported scope");
    else if (scope !== "VolumeAttributesClass" && !resources.every(covers)) {
      causes.invalid(path, scopes, "unsupported scope applied to resource");
    }
    if (scopes.some((other) => other === `Not${scope}`)) causes.invalid(path, scopes, "conflicting scopes");
  }
}

export function validateQuota(causes: Causes, { spec }: ResourceQuota, _: Rules, previous?: ResourceQuota): void {
  validateResourceList(causes, "spec.hard", spec.hard, checkQuotaResourceName);
  const resources = Object.keys(spec.hard ?? {});
  validateScopes(causes, "spec.scopes", spec.scopes ?? [], resources);
  const [at, requirements = []] = ["spec.scopeSelector.matchExpressions", spec.scopeSelector?.matchExpressions];
  const selected = requirements.map(({ scopeName }) => scopeName);
  validateScopes(causes, at, selected, resources);
  requirements.forEach(({ scopeName, operator, values }, i) => {
    validateRequirement(causes, `${at}[${i}]`, { key: scopeName, operator, values });
    if (scopeName.endsWith("Class") || operator === "Exists") return;
    causes.invalid(`${at}[${i}].operator`, operator, `must be 'Exists' when scope is ${scopeName}`);
  });
  if (previous) causes.immutable("spec.scopes", spec.scopes?.toSorted(), previous.spec.scopes?.toSorted());
}

/** Each of these must be no larger than the next, with its name in the server's messages. */
const LIMIT_ORDER = [
  ["min", "min"],
  ["defaultRequest", "default request"],
  ["default", "default limit"],
  ["max", "max"],
] as const;

export function validateLimitRange(causes: Causes, { spec }: LimitRange): void {
  const types = new Set<string>();
  spec.limits.forEach((item, i) => {
    const at = `spec.limits[${i}]`;
    if (!item.type.includes("/")) causes.oneOf(`${at}.type`, item.type, ["Container", "PersistentVolumeClaim", "Pod"]);
    causes.unique(`${at}.type`, item.type, types);
    for (const field of ["default", "defaultRequest"] as const) {
      if (item.type === "Pod" && item[field])
        causes.forbidden(`${at}.${field}`, "may not be specified when `type` is 'Pod'");
    }
    const checkName =
      item.type === "Pod" || item.type === "Container" ? checkContainerResourceName : checkQualifiedName;
    LIMIT_ORDER.forEach(([lower, lowerName], rank) => {
      validateResourceList(causes, `${at}.${lower}`, item[lower], checkName);
      for (const [name, amount] of Object.entries(item[lower] ?? {})) {
        for (const [upper, upperName] of LIMIT_ORDER.slice(rank + 1)) {
          const bound = getField(item[upper], name);
          if (typeof bound !== "string" || !exceeds(amount, bound)) continue;
          causes.invalid(
            `${at}.${lower}[${name}]`,
            amount,
            `${lowerName} value ${amount} is greater than ${upperName} value ${bound}`,
          );
        }
      }
    });
  });
}

export const SYSTEM_PRIORITIES = new Map([
  ["system-cluster-critical", 2_000_000_000],
  ["system-node-critical", 2_000_001_000],
]);

export function validatePriorityClass(
  causes: Causes,
  { metadata, value }: PriorityClass,
  _: Rules,
  previous?: PriorityClass,
): void {
  if (previous && value !== previous.value) causes.forbidden("value", "may not be changed in an update.");
  if (SYSTEM_PRIORITIES.get(metadata.name) === value) return;
  if (metadata.name?.startsWith("system-")) {
    causes.forbidden("metadata.name", "priority class names with 'system-' prefix are reserved for system use only.");
  } else if (value > 1_000_000_000) {
    causes.forbidden("value", "maximum allowed value of a user defined priority is 1000000000");
  }
}

export function validateDisruptionBudget(causes: Causes, { spec }: PodDisruptionBudget): void {
  if (spec.minAvailable !== undefined && spec.maxUnavailable !== undefined) {
    causes.invalid("spec", spec, "minAvailable and maxUnavailable cannot be both set");
  }
  causes.countOrPercent("spec.minAvailable", spec.minAvailable);
  causes.countOrPercent("spec.maxUnavailable", spec.maxUnavailable);
  validateSelector(causes, "spec.selector", spec.selector);
  causes.oneOf("spec.unhealthyPodEvictionPolicy", spec.unhealthyPodEvictionPolicy, ["AlwaysAllow", "IfHealthyBudget"]);
}

/** An Event about an object outside namespaces goes in `default`. */
export function validateEvent(causes: Causes, { metadata, involvedObject }: Event): void {
  const { namespace = "" } = involvedObject;
  if ((namespace || "default") !== metadata.namespace)
    causes.invalid("involvedObject.namespace", namespace, "does not match event.namespace");
}
