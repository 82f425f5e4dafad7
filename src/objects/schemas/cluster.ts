import { protocol } from "./container";
import {
  choice,
  flag,
  int32,
  int64,
  intOrString,
  opaque,
  resourceList,
  text,
  textMap,
  textOrEmpty,
  texts,
  time,
} from "./fields";
import { conditions, kubeObject, labelSelector, type ObjectReference, objectReference, spec, status } from "./meta";
import type { TaintEffect } from "./pod";
import {
  each,
  ifAbsent,
  ifZero,
  listOf,
  maybe,
  omitZero,
  openStruct,
  orEmpty,
  setElsewhere,
  struct,
  type TypeOf,
  unread,
} from "./struct";

const taint = struct({ key: textOrEmpty, value: text, effect: choice<TaintEffect>(""), timeAdded: time });
export interface Taint extends TypeOf<typeof taint> {}

export const node = kubeObject({
  spec: spec({
    taints: listOf<Taint>(taint),
    unschedulable: omitZero(flag),
    podCIDR: text,
    ...unread("providerID externalID", text),
    ...unread("podCIDRs", texts),
    ...unread("configSource podPreemptionPolicy", opaque),
  }),
  status: status({
    ...each("capacity allocatable", resourceList),
    conditions,
    addresses: listOf(openStruct({ type: textOrEmpty, address: textOrEmpty })),
    nodeInfo: opaque,
    volumesInUse: texts,
    volumesAttached: listOf(openStruct(each("name devicePath", textOrEmpty))),
  }),
});
export interface Node extends TypeOf<typeof node> {}

const servicePort = struct({
  name: text,
  protocol,
  appProtocol: text,
  port: ifZero(int32, 0),
  nodePort: omitZero(int32),
  targetPort: setElsewhere(intOrString),
});
export interface ServicePort extends TypeOf<typeof servicePort> {}

export const service = kubeObject({
  spec: spec({
    selector: textMap,
    ports: listOf<ServicePort>(servicePort),
    type: choice<"ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName">("ClusterIP"),
    ...each("clusterIP externalName", text),
    ...unread("loadBalancerIP loadBalancerClass ipFamily", text),
    ipFamilyPolicy: text,
    sessionAffinity: choice<"None" | "ClientIP">("None"),
    ...each("externalTrafficPolicy internalTrafficPolicy", choice<"Cluster" | "Local">()),
    trafficDistribution: text,
    ...each("clusterIPs ipFamilies", texts),
    ...unread("externalIPs loadBalancerSourceRanges topologyKeys", texts),
    publishNotReadyAddresses: flag,
    allocateLoadBalancerNodePorts: flag,
    healthCheckNodePort: omitZero(int32),
    sessionAffinityConfig: opaque,
  }),
  status: opaque,
});
export interface Service extends TypeOf<typeof service> {}

const endpoint = struct({
  addresses: ifZero(texts, []),
  conditions: orEmpty(struct(each("ready serving terminating", flag))),
  ...each("hostname nodeName zone", text),
  targetRef: maybe<ObjectReference>(objectReference),
  ...unread("hints topology deprecatedTopology", opaque),
});
export interface Endpoint extends TypeOf<typeof endpoint> {}

export const endpointSlice = kubeObject({
  addressType: textOrEmpty,
  endpoints: ifZero(listOf<Endpoint>(endpoint), []),
  ports: listOf(
    struct({ name: maybe(textOrEmpty), protocol: maybe(protocol), ...unread("appProtocol", text), port: int32 }),
  ),
});
export interface EndpointSlice extends TypeOf<typeof endpointSlice> {}

export const event = kubeObject({
  type: choice<"Normal" | "Warning">("Normal"),
  ...each("reason message", textOrEmpty),
  ...unread("action reportingComponent reportingInstance", text),
  involvedObject: ifZero<ObjectReference>(objectReference, {}),
  source: openStruct({ component: text, host: text }),
  ...unread("related series", opaque),
  ...each("firstTimestamp lastTimestamp", setElsewhere(time)),
  ...unread("eventTime", time),
  count: ifZero(int32, 1),
});
/** An Event of core/v1. */
export interface Event extends TypeOf<typeof event> {}

export const QUOTA_SCOPES = [
  "Terminating",
  "NotTerminating",
  "BestEffort",
  "NotBestEffort",
  "PriorityClass",
  "CrossNamespacePodAffinity",
  "VolumeAttributesClass",
] as const;
export type QuotaScope = (typeof QUOTA_SCOPES)[number];

const scopeRequirement = struct({
  scopeName: choice<QuotaScope>(""),
  operator: choice<"In" | "NotIn" | "Exists" | "DoesNotExist">(""),
  values: texts,
});
export interface ScopeRequirement extends TypeOf<typeof scopeRequirement> {}

export const resourceQuota = kubeObject({
  spec: spec({
    hard: resourceList,
    scopes: listOf(choice<QuotaScope>()),
    scopeSelector: struct({ matchExpressions: listOf<ScopeRequirement>(scopeRequirement) }),
  }),
  status: status({ hard: resourceList, used: resourceList }),
});
export interface ResourceQuota extends TypeOf<typeof resourceQuota> {}

const limit = struct({
  type: textOrEmpty,
  ...each("max min default defaultRequest maxLimitRequestRatio", resourceList),
});
export interface LimitRangeItem extends TypeOf<typeof limit> {}

export const limitRange = kubeObject({ spec: spec({ limits: ifZero(listOf<LimitRangeItem>(limit), []) }) });
export interface LimitRange extends TypeOf<typeof limitRange> {}

export const priorityClass = kubeObject({
  value: ifZero(int32, 0),
  globalDefault: flag,
  description: text,
  preemptionPolicy: maybe(ifZero(text, "PreemptLowerPriority")),
});
export interface PriorityClass extends TypeOf<typeof priorityClass> {}

export const podDisruptionBudget = kubeObject({
  spec: spec({
    selector: labelSelector,
    ...each("minAvailable maxUnavailable", intOrString),
    unhealthyPodEvictionPolicy: choice<"IfHealthyBudget" | "AlwaysAllow">(),
  }),
  status: status({
    observedGeneration: int64,
    ...each("disruptionsAllowed currentHealthy desiredHealthy expectedPods", ifAbsent(int32, 0)),
    disruptedPods: textMap,
    conditions,
  }),
});
/** `status.disruptedPods` says when each pod's eviction was allowed, by the pod's name. */
export interface PodDisruptionBudget extends TypeOf<typeof podDisruptionBudget> {}
