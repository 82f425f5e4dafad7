import {
  container,
  containerStatus,
  resources,
  type Container,
  type ContainerStatus,
  type ResourceRequirements,
  type RestartPolicy,
} from "./container";
import {
  choice,
  flag,
  int32,
  int64,
  oneOf,
  opaque,
  opaques,
  resourceList,
  text,
  textMap,
  textOrEmpty,
  texts,
  time,
} from "./fields";
import { conditions, kubeObject, labelSelector, requirements, templateMeta } from "./meta";
import {
  alsoReading,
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
  unread,
  type TypeOf,
} from "./struct";

const items = listOf(openStruct({ key: text }));
const reference = alsoReading(openStruct({ name: text, optional: flag }), { items });
const downwardAPI = alsoReading(opaque, { items: listOf(openStruct({ fieldRef: openStruct({ fieldPath: text }) })) });
const projection = alsoReading(openStruct({ configMap: reference, secret: reference }), { downwardAPI });

const volume = struct({
  name: textOrEmpty,
  configMap: reference,
  secret: alsoReading(openStruct({ secretName: text, optional: flag }), { items }),
  persistentVolumeClaim: struct({ claimName: textOrEmpty, readOnly: flag }),
  projected: openStruct({ sources: listOf(projection) }),
  downwardAPI,
  ...each("emptyDir ephemeral hostPath", opaque),
  ...unread("awsElasticBlockStore azureDisk azureFile cephfs cinder csi fc flexVolume flocker", opaque),
  ...unread("gcePersistentDisk gitRepo glusterfs image iscsi nfs photonPersistentDisk portworxVolume", opaque),
  ...unread("quobyte rbd scaleIO storageos vsphereVolume", opaque),
});
export interface Volume extends TypeOf<typeof volume> {}

export type TaintEffect = "NoSchedule" | "PreferNoSchedule" | "NoExecute";

const toleration = struct({
  key: text,
  operator: choice<"Equal" | "Exists">(),
  value: text,
  effect: choice<TaintEffect>(),
  tolerationSeconds: int64,
});
/** An absent `operator` means `Equal`. */
export interface Toleration extends TypeOf<typeof toleration> {}

const weight = ifZero(int32, 0);
const nodeTerm = struct(each("matchExpressions matchFields", requirements));
export interface NodeSelectorTerm extends TypeOf<typeof nodeTerm> {}

const nodeAffinity = struct({
  requiredDuringSchedulingIgnoredDuringExecution: struct({ nodeSelectorTerms: ifZero(listOf(nodeTerm), []) }),
  preferredDuringSchedulingIgnoredDuringExecution: listOf(struct({ weight, preference: orEmpty(nodeTerm) })),
});
export interface NodeAffinity extends TypeOf<typeof nodeAffinity> {}

const podTerm = struct({
  ...each("labelSelector namespaceSelector", labelSelector),
  ...each("namespaces matchLabelKeys mismatchLabelKeys", texts),
  topologyKey: textOrEmpty,
});
export interface PodAffinityTerm extends TypeOf<typeof podTerm> {}

const podAffinity = struct({
  requiredDuringSchedulingIgnoredDuringExecution: listOf<PodAffinityTerm>(podTerm),
  preferredDuringSchedulingIgnoredDuringExecution: listOf(struct({ weight, podAffinityTerm: orEmpty(podTerm) })),
});
export interface PodAffinity extends TypeOf<typeof podAffinity> {}

const affinity = struct({
  nodeAffinity: maybe<NodeAffinity>(nodeAffinity),
  ...each("podAffinity podAntiAffinity", maybe<PodAffinity>(podAffinity)),
});
export interface Affinity extends TypeOf<typeof affinity> {}

const spreadConstraint = struct({
  maxSkew: ifZero(int32, 0),
  minDomains: int32,
  topologyKey: textOrEmpty,
  whenUnsatisfiable: choice<"DoNotSchedule" | "ScheduleAnyway">(""),
  ...each("nodeAffinityPolicy nodeTaintsPolicy", text),
  labelSelector,
  matchLabelKeys: texts,
});
export interface TopologySpreadConstraint extends TypeOf<typeof spreadConstraint> {}

const sysctls = listOf(openStruct({ name: text }));
const securityContext = alsoReading(opaque, { runAsNonRoot: flag, runAsUser: int64, sysctls });

const podSpec = struct({
  initContainers: listOf<Container>(container),
  containers: ifZero(listOf<Container>(container), []),
  restartPolicy: choice<RestartPolicy>("Always"),
  terminationGracePeriodSeconds: setElsewhere(int64),
  activeDeadlineSeconds: int64,
  readinessGates: listOf(struct({ conditionType: textOrEmpty })),
  schedulerName: ifZero(text, "default-scheduler"),
  ...each("nodeName priorityClassName preemptionPolicy runtimeClassName", text),
  priority: int32,
  nodeSelector: textMap,
  affinity: maybe<Affinity>(affinity),
  tolerations: listOf<Toleration>(toleration),
  topologySpreadConstraints: listOf<TopologySpreadConstraint>(spreadConstraint),
  schedulingGates: listOf(struct({ name: textOrEmpty })),
  resources,
  overhead: resourceList,
  os: struct({ name: textOrEmpty }),
  volumes: listOf<Volume>(volume),
  imagePullSecrets: listOf(struct({ name: text })),
  serviceAccountName: text,
  ...unread("serviceAccount", text),
  ...unread("dnsPolicy", ifZero(text, "ClusterFirst")),
  hostname: text,
  ...unread("hostnameOverride", text),
  subdomain: text,
  ...each("hostNetwork hostPID hostIPC", omitZero(flag)),
  ...unread("hostUsers", flag),
  shareProcessNamespace: flag,
  ...unread("automountServiceAccountToken", flag),
  enableServiceLinks: flag,
  ...unread("setHostnameAsFQDN", flag),
  securityContext: maybe(ifZero(securityContext, {})),
  ...unread("dnsConfig workloadRef schedulingGroup", opaque),
  ephemeralContainers: opaques,
  ...unread("hostAliases", opaques),
  resourceClaims: opaques,
  ...unread("evictionResponders", opaques),
});
export interface PodSpec extends TypeOf<typeof podSpec> {}

export const podTemplate = struct({ metadata: templateMeta, spec: orEmpty<PodSpec>(podSpec) });
export interface PodTemplateSpec extends TypeOf<typeof podTemplate> {}

const PHASES = ["Pending", "Running", "Succeeded", "Failed", "Unknown"] as const;
export type PodPhase = (typeof PHASES)[number];
export type QosClass = "Guaranteed" | "Burstable" | "BestEffort";

const podStatus = openStruct({
  phase: ifAbsent<PodPhase>(oneOf(PHASES), "Pending"),
  ...each("reason message nominatedNodeName", text),
  conditions,
  ...each("initContainerStatuses containerStatuses", listOf<ContainerStatus>(containerStatus)),
  ...each("podIP hostIP", text),
  qosClass: choice<QosClass>(),
  startTime: time,
  ...each("hostIPs podIPs", listOf(openStruct({ ip: textOrEmpty }))),
  observedGeneration: int64,
  allocatedResources: resourceList,
  resources: maybe<ResourceRequirements>(resources),
});
export interface PodStatus extends TypeOf<typeof podStatus> {}

export const pod = kubeObject({ spec: orEmpty<PodSpec>(podSpec), status: orEmpty<PodStatus>(podStatus) });
export interface Pod extends TypeOf<typeof pod> {}
