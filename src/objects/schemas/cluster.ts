import { lazily } from "../settings";
import { z } from "zod";
import { conditions, each, fields, kubeObject, labelSelector, listOf, objectMeta, status, struct } from "./fields";

export const inertObject = lazily(() =>
  z.looseObject({ ...each("apiVersion kind", fields().text), metadata: objectMeta() }),
);

export const node = lazily(() => {
  const { text, texts, flag, time, resourceList, opaque, opaques } = fields();
  return kubeObject({
    spec: struct(
      {
        taints: listOf(struct({ ...each("key value effect", text), timeAdded: time }, { key: "", effect: "" })),
        unschedulable: flag,
        ...each("podCIDR providerID externalID", text),
        podCIDRs: texts,
        ...each("configSource podPreemptionPolicy", opaque),
      },
      { unschedulable: undefined },
    ).prefault({}),
    status: status(() => ({
      ...each("capacity allocatable", resourceList),
      conditions: conditions(),
      addresses: opaques,
    })),
  });
});

export const service = lazily(() => {
  const { text, texts, flag, int32, intOrString, textMap, opaque } = fields();
  const port = struct(
    { ...each("name protocol appProtocol", text), ...each("port nodePort", int32), targetPort: intOrString },
    { port: 0, protocol: "TCP", nodePort: undefined },
  );
  return kubeObject({
    spec: struct(
      {
        selector: textMap,
        ports: listOf(port),
        ...each("type clusterIP externalName loadBalancerIP loadBalancerClass ipFamily ipFamilyPolicy", text),
        ...each("sessionAffinity externalTrafficPolicy internalTrafficPolicy trafficDistribution", text),
        ...each("clusterIPs externalIPs ipFamilies loadBalancerSourceRanges topologyKeys", texts),
        ...each("publishNotReadyAddresses allocateLoadBalancerNodePorts", flag),
        healthCheckNodePort: int32,
        sessionAffinityConfig: opaque,
      },
      { type: "ClusterIP", sessionAffinity: "None" },
    ).prefault({}),
    status: opaque,
  });
});

export const endpointSlice = lazily(() => {
  const { text, texts, flag, int32, opaque } = fields();
  const endpoint = struct(
    {
      addresses: texts,
      conditions: struct(each("ready serving terminating", flag)).prefault({}),
      ...each("hostname nodeName zone", text),
      ...each("targetRef hints topology deprecatedTopology", opaque),
    },
    { addresses: [] },
  );
  const port = struct({ ...each("name protocol appProtocol", text), port: int32 }, { name: "", protocol: "TCP" });
  return kubeObject(
    { addressType: text, endpoints: listOf(endpoint), ports: listOf(port) },
    { addressType: "", endpoints: [] },
  );
});

export const event = lazily(() => {
  const { text, int32, time, opaque } = fields();
  return kubeObject(
    {
      ...each("type reason message action reportingComponent reportingInstance", text),
      ...each("involvedObject related source series", opaque),
      ...each("firstTimestamp lastTimestamp eventTime", time),
      count: int32,
    },
    { involvedObject: {}, type: "Normal", reason: "", message: "", count: 1 },
  );
});

export const resourceQuota = lazily(() => {
  const { text, texts, resourceList } = fields();
  const requirement = struct({ ...each("scopeName operator", text), values: texts }, { scopeName: "", operator: "" });
  const scopeSelector = struct({ matchExpressions: listOf(requirement) }).optional();
  return kubeObject({
    spec: struct({ hard: resourceList, scopes: texts, scopeSelector }).prefault({}),
    status: status(() => each("hard used", resourceList)),
  });
});

export const limitRange = lazily(() => {
  const { text, resourceList } = fields();
  const item = struct(
    { type: text, ...each("max min default defaultRequest maxLimitRequestRatio", resourceList) },
    { type: "" },
  );
  return kubeObject({ spec: struct({ limits: listOf(item) }, { limits: [] }).prefault({}) });
});

export const priorityClass = lazily(() => {
  const { text, flag, int32 } = fields();
  return kubeObject(
    { value: int32, globalDefault: flag, ...each("description preemptionPolicy", text) },
    { value: 0, preemptionPolicy: "PreemptLowerPriority" },
  );
});

export const podDisruptionBudget = lazily(() => {
  const { text, int32, int64, intOrString, textMap } = fields();
  return kubeObject({
    spec: struct({
      selector: labelSelector(),
      ...each("minAvailable maxUnavailable", intOrString),
      unhealthyPodEvictionPolicy: text,
    }).prefault({}),
    status: status(() => ({
      observedGeneration: int64,
      ...each("disruptionsAllowed currentHealthy desiredHealthy expectedPods", int32),
      disruptedPods: textMap,
      conditions: conditions(),
    })),
  });
});
