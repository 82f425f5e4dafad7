import { lazily } from "../settings";
import { z } from "zod";
import { container, resources } from "./container";
import {
  conditions,
  each,
  fields,
  kubeObject,
  labelSelector,
  listOf,
  objectMeta,
  rarely,
  type Schema,
  selectorRequirements,
  type Shape,
  status,
  struct,
} from "./fields";

const OTHER_VOLUME_SOURCES =
  "awsElasticBlockStore azureDisk azureFile cephfs cinder csi downwardAPI emptyDir ephemeral fc flexVolume flocker gcePersistentDisk gitRepo glusterfs hostPath image iscsi nfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume";

function volumes(): Schema {
  const { text, flag, opaque } = fields();
  const configMap = z.looseObject({ name: text, optional: flag }).optional();
  const projection = z.looseObject({ configMap, secret: configMap });
  return listOf(
    struct(
      {
        name: text,
        configMap,
        secret: z.looseObject({ secretName: text, optional: flag }).optional(),
        persistentVolumeClaim: struct({ claimName: text, readOnly: flag }, { claimName: "" }).optional(),
        projected: z.looseObject({ sources: listOf(projection) }).optional(),
        ...each(OTHER_VOLUME_SOURCES, opaque),
      },
      { name: "" },
    ),
  );
}

function affinity(): Schema {
  const { text, texts, int32 } = fields();
  const nodeTerm = struct(each("matchExpressions matchFields", selectorRequirements()));
  const podTerm = struct(
    {
      ...each("labelSelector namespaceSelector", labelSelector()),
      ...each("namespaces matchLabelKeys mismatchLabelKeys", texts),
      topologyKey: text,
    },
    { topologyKey: "" },
  );
  const terms = (required: Schema, preferred: Shape): Schema =>
    struct({
      requiredDuringSchedulingIgnoredDuringExecution: required,
      preferredDuringSchedulingIgnoredDuringExecution: listOf(struct({ weight: int32, ...preferred }, { weight: 0 })),
    }).optional();
  const nodeSelector = struct({ nodeSelectorTerms: listOf(nodeTerm) }, { nodeSelectorTerms: [] });
  return struct({
    nodeAffinity: terms(nodeSelector.optional(), { preference: nodeTerm.prefault({}) }),
    ...each("podAffinity podAntiAffinity", terms(listOf(podTerm), { podAffinityTerm: podTerm.prefault({}) })),
  });
}

function topologySpreadConstraints(): Schema {
  const { text, texts, int32 } = fields();
  return listOf(
    struct(
      {
        ...each("maxSkew minDomains", int32),
        ...each("topologyKey whenUnsatisfiable nodeAffinityPolicy nodeTaintsPolicy", text),
        labelSelector: labelSelector(),
        matchLabelKeys: texts,
      },
      { maxSkew: 0, topologyKey: "", whenUnsatisfiable: "" },
    ),
  );
}

const podSpec = lazily(() => {
  const { text, flag, int32, int64, textMap, resourceList, opaque, opaques } = fields();
  const named = (): Schema => struct({ name: text }, { name: "" });
  return struct(
    {
      ...each("initContainers containers", listOf(container())),
      restartPolicy: text,
      ...each("terminationGracePeriodSeconds activeDeadlineSeconds", int64),
      readinessGates: rarely(() => listOf(struct({ conditionType: text }, { conditionType: "" }))),
      ...each("schedulerName nodeName priorityClassName preemptionPolicy runtimeClassName", text),
      priority: int32,
      nodeSelector: textMap,
      affinity: rarely(affinity),
      tolerations: rarely(() =>
        listOf(struct({ ...each("key operator value effect", text), tolerationSeconds: int64 })),
      ),
      topologySpreadConstraints: rarely(topologySpreadConstraints),
      schedulingGates: rarely(() => listOf(named())),
      resources: rarely(resources),
      overhead: resourceList,
      os: rarely(named),
      volumes: rarely(volumes),
      imagePullSecrets: rarely(() => listOf(struct({ name: text }))),
      ...each("serviceAccountName serviceAccount dnsPolicy hostname hostnameOverride subdomain", text),
      ...each("hostNetwork hostPID hostIPC hostUsers shareProcessNamespace", flag),
      ...each("automountServiceAccountToken enableServiceLinks setHostnameAsFQDN", flag),
      ...each("securityContext dnsConfig workloadRef schedulingGroup", opaque),
      ...each("ephemeralContainers hostAliases resourceClaims evictionResponders", opaques),
    },
    {
      containers: [],
      restartPolicy: "Always",
      schedulerName: "default-scheduler",
      dnsPolicy: "ClusterFirst",
      securityContext: {},
      hostNetwork: undefined,
      hostPID: undefined,
      hostIPC: undefined,
    },
  ).prefault({});
});

export const podTemplate = lazily(() => struct({ metadata: objectMeta(), spec: podSpec() }).prefault({}));

function podStatus(): Shape {
  const { text, flag, int32, time } = fields();
  const why = each("reason message", text);
  const state = z.looseObject({
    waiting: z.looseObject(why).optional(),
    running: z.looseObject({ startedAt: time }).optional(),
    terminated: z.looseObject({ exitCode: int32.default(0), ...why, ...each("startedAt finishedAt", time) }).optional(),
  });
  const containerStatus = z.looseObject({
    name: z.string(),
    ...each("state lastState", state.default({})),
    ready: flag.default(false),
    started: flag,
    restartCount: int32.default(0),
  });
  return {
    phase: z.enum(["Pending", "Running", "Succeeded", "Failed", "Unknown"]).default("Pending"),
    ...why,
    conditions: conditions(),
    ...each("initContainerStatuses containerStatuses", listOf(containerStatus)),
    ...each("podIP hostIP qosClass", text),
    startTime: time,
  };
}

export const pod = lazily(() => kubeObject({ spec: podSpec(), status: status(podStatus, { phase: "Pending" }) }));
