import type * as k8s from "../types";
import {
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
import { conditions, header, labelSelector, objectReference } from "./meta";
import { ifZero, omitZero, orEmpty, setElsewhere } from "./presence";
import { each, listOf, openStruct, struct, unread } from "./struct";

export const inertObject = openStruct<k8s.KubeObject>(header).schema;

const taint = struct<k8s.Taint>({ key: textOrEmpty, value: text, effect: textOrEmpty, timeAdded: time });

const nodeSpec = struct<k8s.Node["spec"]>({
  taints: listOf(taint),
  unschedulable: omitZero(flag),
  podCIDR: text,
  ...unread("providerID externalID", text),
  ...unread("podCIDRs", texts),
  ...unread("configSource podPreemptionPolicy", opaque),
});

const nodeStatus = openStruct<k8s.Node["status"]>({
  ...each("capacity allocatable", resourceList),
  conditions,
  addresses: listOf(openStruct({ type: textOrEmpty, address: textOrEmpty })),
  nodeInfo: opaque,
});

export const node = struct<k8s.Node>({ ...header, spec: orEmpty(nodeSpec), status: orEmpty(nodeStatus) }).schema;

const servicePort = struct<k8s.ServicePort>({
  name: text,
  protocol: ifZero(text, "TCP"),
  appProtocol: text,
  port: ifZero(int32, 0),
  nodePort: omitZero(int32),
  targetPort: setElsewhere(intOrString),
});

const serviceSpec = struct<k8s.Service["spec"]>({
  selector: textMap,
  ports: listOf(servicePort),
  type: ifZero(text, "ClusterIP"),
  ...each("clusterIP externalName", text),
  ...unread("loadBalancerIP loadBalancerClass ipFamily ipFamilyPolicy", text),
  sessionAffinity: ifZero(text, "None"),
  ...each("externalTrafficPolicy internalTrafficPolicy trafficDistribution", text),
  ...unread("clusterIPs externalIPs ipFamilies loadBalancerSourceRanges topologyKeys", texts),
  publishNotReadyAddresses: flag,
  ...unread("allocateLoadBalancerNodePorts", flag),
  ...unread("healthCheckNodePort", int32),
  ...unread("sessionAffinityConfig", opaque),
});

export const service = struct<k8s.Service>({
  ...header,
  spec: orEmpty(serviceSpec),
  ...unread("status", opaque),
}).schema;

const endpoint = struct<k8s.Endpoint>({
  addresses: ifZero(texts, []),
  conditions: orEmpty(struct({ ready: flag, serving: flag, terminating: flag })),
  ...each("hostname nodeName zone", text),
  targetRef: objectReference,
  ...unread("hints topology deprecatedTopology", opaque),
});

export const endpointSlice = struct<k8s.EndpointSlice>({
  ...header,
  addressType: textOrEmpty,
  endpoints: ifZero(listOf(endpoint), []),
  ports: listOf(
    struct({ name: textOrEmpty, protocol: ifZero(text, "TCP"), ...unread("appProtocol", text), port: int32 }),
  ),
}).schema;

export const event = struct<k8s.Event>({
  ...header,
  type: ifZero(text, "Normal"),
  ...each("reason message", textOrEmpty),
  ...unread("action reportingComponent reportingInstance", text),
  involvedObject: ifZero(objectReference, {}),
  source: openStruct({ component: text, host: text }),
  ...unread("related series", opaque),
  ...each("firstTimestamp lastTimestamp", setElsewhere(time)),
  ...unread("eventTime", time),
  count: ifZero(int32, 1),
}).schema;

const scopeRequirement = struct<k8s.ScopeRequirement>({ scopeName: textOrEmpty, operator: textOrEmpty, values: texts });

export const resourceQuota = struct<k8s.ResourceQuota>({
  ...header,
  spec: orEmpty(
    struct({
      hard: resourceList,
      scopes: texts,
      scopeSelector: struct({ matchExpressions: listOf(scopeRequirement) }),
    }),
  ),
  status: orEmpty(openStruct({ hard: resourceList, used: resourceList })),
}).schema;

const limit = struct<k8s.LimitRangeItem>({
  type: textOrEmpty,
  ...each("max min default defaultRequest maxLimitRequestRatio", resourceList),
});

export const limitRange = struct<k8s.LimitRange>({
  ...header,
  spec: orEmpty(struct({ limits: ifZero(listOf(limit), []) })),
}).schema;

export const priorityClass = struct<k8s.PriorityClass>({
  ...header,
  value: ifZero(int32, 0),
  globalDefault: flag,
  description: text,
  preemptionPolicy: ifZero(text, "PreemptLowerPriority"),
}).schema;

export const podDisruptionBudget = struct<k8s.PodDisruptionBudget>({
  ...header,
  spec: orEmpty(
    struct({
      selector: labelSelector,
      ...each("minAvailable maxUnavailable", intOrString),
      unhealthyPodEvictionPolicy: text,
    }),
  ),
  status: orEmpty(
    openStruct({
      observedGeneration: int64,
      ...each("disruptionsAllowed currentHealthy desiredHealthy expectedPods", int32),
      disruptedPods: textMap,
      conditions,
    }),
  ),
}).schema;
