import { z } from "zod";
import { lazily } from "../settings";
import type * as k8s from "../types";
import { container, containerStatus, resources } from "./container";
import { flag, int32, int64, opaque, opaques, resourceList, text, textMap, textOrEmpty, texts, time } from "./fields";
import { conditions, header, labelSelector, selectorRequirements, templateMeta } from "./meta";
import { ifAbsent, ifZero, omitZero, orEmpty, setElsewhere } from "./presence";
import { each, type Field, listOf, openStruct, struct, unread } from "./struct";

const reference = openStruct<k8s.NamedReference>({ name: text, optional: flag });

const volume = struct<k8s.Volume>({
  name: textOrEmpty,
  configMap: reference,
  secret: openStruct({ secretName: text, optional: flag }),
  persistentVolumeClaim: struct({ claimName: textOrEmpty, readOnly: flag }),
  projected: openStruct({ sources: listOf(openStruct({ configMap: reference, secret: reference })) }),
  ...each("emptyDir ephemeral hostPath", opaque),
  ...unread("awsElasticBlockStore azureDisk azureFile cephfs cinder csi downwardAPI fc flexVolume flocker", opaque),
  ...unread("gcePersistentDisk gitRepo glusterfs image iscsi nfs photonPersistentDisk portworxVolume", opaque),
  ...unread("quobyte rbd scaleIO storageos vsphereVolume", opaque),
});

const weight = ifZero(int32, 0);
const nodeTerm = struct<k8s.NodeSelectorTerm>(each("matchExpressions matchFields", selectorRequirements));
const nodeAffinity = struct<k8s.NodeAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: struct({ nodeSelectorTerms: ifZero(listOf(nodeTerm), []) }),
  preferredDuringSchedulingIgnoredDuringExecution: listOf(struct({ weight, preference: orEmpty(nodeTerm) })),
});

const podTerm = struct<k8s.PodAffinityTerm>({
  labelSelector,
  namespaceSelector: labelSelector,
  ...each("namespaces matchLabelKeys mismatchLabelKeys", texts),
  topologyKey: textOrEmpty,
});
const podAffinity = struct<k8s.PodAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: listOf(podTerm),
  preferredDuringSchedulingIgnoredDuringExecution: listOf(struct({ weight, podAffinityTerm: orEmpty(podTerm) })),
});

const spreadConstraint = struct<k8s.TopologySpreadConstraint>({
  maxSkew: ifZero(int32, 0),
  ...unread("minDomains", int32),
  ...each("topologyKey whenUnsatisfiable", textOrEmpty),
  ...unread("nodeAffinityPolicy nodeTaintsPolicy", text),
  labelSelector,
  ...unread("matchLabelKeys", texts),
});

const podSpec = struct<k8s.PodSpec>({
  initContainers: listOf(container),
  containers: ifZero(listOf(container), []),
  restartPolicy: ifZero(text, "Always"),
  terminationGracePeriodSeconds: setElsewhere(int64),
  activeDeadlineSeconds: int64,
  readinessGates: listOf(struct({ conditionType: textOrEmpty })),
  schedulerName: ifZero(text, "default-scheduler"),
  ...each("nodeName priorityClassName preemptionPolicy runtimeClassName", text),
  priority: int32,
  nodeSelector: textMap,
  affinity: struct({ nodeAffinity, podAffinity, podAntiAffinity: podAffinity }),
  tolerations: listOf(struct({ key: text, operator: text, value: text, effect: text, tolerationSeconds: int64 })),
  topologySpreadConstraints: listOf(spreadConstraint),
  schedulingGates: listOf(struct({ name: textOrEmpty })),
  resources,
  overhead: resourceList,
  os: struct({ name: textOrEmpty }),
  volumes: listOf(volume),
  imagePullSecrets: listOf(struct({ name: text })),
  serviceAccountName: text,
  ...unread("serviceAccount", text),
  ...unread("dnsPolicy", ifZero(text, "ClusterFirst")),
  hostname: text,
  ...unread("hostnameOverride", text),
  subdomain: text,
  ...each("hostNetwork hostPID", omitZero(flag)),
  ...unread("hostIPC", omitZero(flag)),
  ...unread("hostUsers", flag),
  shareProcessNamespace: flag,
  ...unread("automountServiceAccountToken", flag),
  enableServiceLinks: flag,
  ...unread("setHostnameAsFQDN", flag),
  ...unread("securityContext", ifZero(opaque, {})),
  ...unread("dnsConfig workloadRef schedulingGroup", opaque),
  ephemeralContainers: opaques,
  ...unread("hostAliases", opaques),
  resourceClaims: opaques,
  ...unread("evictionResponders", opaques),
});

export const podTemplate = orEmpty(struct<k8s.PodTemplateSpec>({ metadata: templateMeta, spec: orEmpty(podSpec) }));

const phase: Field<string> = { schema: lazily(() => z.enum(["Pending", "Running", "Succeeded", "Failed", "Unknown"])) };
const addresses = listOf(openStruct<{ ip: string }>({ ip: textOrEmpty }));

const podStatus = openStruct<k8s.PodStatus>({
  phase: ifAbsent(phase, "Pending"),
  ...each("reason message", text),
  conditions,
  initContainerStatuses: listOf(containerStatus),
  containerStatuses: listOf(containerStatus),
  ...each("podIP hostIP qosClass", text),
  startTime: time,
  ...each("hostIPs podIPs", addresses),
  observedGeneration: int64,
});

export const pod = struct<k8s.Pod>({ ...header, spec: orEmpty(podSpec), status: orEmpty(podStatus) }).schema;
