// The fields that only some releases have, after the types in k8s.io/api. A status is left out: it is never strict here.
import type { RuleName, Rules } from "./rules";
import { isAtLeast, type Version } from "./version";

/** A field that has come or gone, or that holds such fields. A list counts as its items. */
export interface FieldHistory {
  /** The first release that has it, even behind a gate that is off. */
  readonly since?: string;
  /** The first release that no longer has it. */
  readonly until?: string;
  /** While this is on, any release has it. */
  readonly rule?: RuleName;
  /** While its rule is off, `objects/gates/` drops it and makes a guess (start-scheduling-gate-v1.25.3). */
  readonly isDropped?: boolean;
  /** The simulator's own default, which a stored object has in any release. */
  readonly stored?: unknown;
  readonly fields?: Fields;
}
export type Fields = Readonly<Record<string, FieldHistory>>;

const since = (release: string, rule?: RuleName): FieldHistory => ({ since: release, rule });
const gated = (release: string, rule: RuleName): FieldHistory => ({ since: release, rule, isDropped: true });
const within = (fields: Fields): FieldHistory => ({ fields });

const metadata = within({ clusterName: { until: "1.25" } });
const httpGet = within({ protocol: since("1.37") });
const hook = within({ httpGet, sleep: gated("1.29", "sleepAction") });
const probe = within({
  httpGet,
  grpc: { ...gated("1.23", "grpcProbe"), fields: { mode: since("1.37") } },
  terminationGracePeriodSeconds: gated("1.21", "probeTerminationGracePeriod"),
});
const security: Fields = {
  seccompProfile: since("1.19"),
  appArmorProfile: since("1.30"),
  windowsOptions: within({ hostProcess: since("1.22") }),
};

const container = within({
  env: within({ valueFrom: within({ fileKeyRef: since("1.34") }) }),
  resources: within({ claims: { since: "1.26", fields: { request: since("1.31") } } }),
  startupProbe: probe,
  livenessProbe: probe,
  readinessProbe: probe,
  lifecycle: within({ postStart: hook, preStop: hook, stopSignal: gated("1.33", "containerStopSignals") }),
  resizePolicy: since("1.27", "inPlaceResize"),
  restartPolicy: gated("1.28", "sidecarContainers"),
  restartPolicyRules: gated("1.34", "containerRestartRules"),
  volumeMounts: within({ recursiveReadOnly: since("1.30"), bindMountOptions: since("1.37") }),
  securityContext: within(security),
});

const claim = within({ spec: within({ dataSourceRef: since("1.22"), volumeAttributesClassName: since("1.29") }) });
const user = since("1.37");
const items = within({ user });
const files = within({ items, defaultUser: user });
const projection = within({
  configMap: within({ items }),
  secret: within({ items }),
  downwardAPI: within({ items }),
  serviceAccountToken: within({ user }),
  clusterTrustBundle: { since: "1.29", fields: { user } },
  podCertificate: { since: "1.34", fields: { user, userAnnotations: since("1.35") } },
});
const volume = within({
  configMap: files,
  secret: files,
  downwardAPI: files,
  projected: within({ sources: projection, defaultUser: user }),
  emptyDir: within({ mode: since("1.37") }),
  ephemeral: { since: "1.19", fields: { readOnly: { until: "1.21" }, volumeClaimTemplate: claim } },
  image: since("1.31"),
});

const affinityTerm = within({
  namespaceSelector: gated("1.21", "affinityNamespaceSelector"),
  matchLabelKeys: gated("1.29", "affinityMatchLabelKeys"),
  mismatchLabelKeys: gated("1.29", "affinityMatchLabelKeys"),
});
const podAffinity = within({
  requiredDuringSchedulingIgnoredDuringExecution: affinityTerm,
  preferredDuringSchedulingIgnoredDuringExecution: within({ podAffinityTerm: affinityTerm }),
});

const podSpec: Fields = {
  containers: container,
  initContainers: container,
  ephemeralContainers: container,
  volumes: volume,
  affinity: within({ podAffinity, podAntiAffinity: podAffinity }),
  topologySpreadConstraints: within({
    minDomains: gated("1.24", "spreadMinDomains"),
    nodeAffinityPolicy: gated("1.25", "spreadNodePolicies"),
    nodeTaintsPolicy: gated("1.25", "spreadNodePolicies"),
    matchLabelKeys: gated("1.25", "spreadMatchLabelKeys"),
  }),
  securityContext: within({
    ...security,
    fsGroupChangePolicy: since("1.18"),
    supplementalGroupsPolicy: since("1.31"),
    seLinuxChangePolicy: since("1.32"),
  }),
  resourceClaims: {
    since: "1.26",
    fields: { source: { until: "1.31" }, resourceClaimName: since("1.31"), resourceClaimTemplateName: since("1.31") },
  },
  setHostnameAsFQDN: since("1.19"),
  os: since("1.23"),
  hostUsers: since("1.25"),
  schedulingGates: gated("1.26", "schedulingGates"),
  resources: gated("1.32", "podLevelResources"),
  hostnameOverride: since("1.34"),
  workloadRef: { since: "1.35", until: "1.36" },
  schedulingGroup: since("1.36"),
  evictionResponders: since("1.37"),
};
const template = within({ metadata, spec: within(podSpec) });

const jobSpec: Fields = {
  template,
  completionMode: { since: "1.21", stored: "NonIndexed" },
  suspend: { since: "1.21", stored: false },
  podFailurePolicy: gated("1.25", "jobPodFailurePolicy"),
  backoffLimitPerIndex: gated("1.28", "jobBackoffLimitPerIndex"),
  maxFailedIndexes: gated("1.28", "jobBackoffLimitPerIndex"),
  podReplacementPolicy: gated("1.28", "jobPodReplacementPolicy"),
  successPolicy: gated("1.30", "jobSuccessPolicy"),
  managedBy: gated("1.30", "jobManagedBy"),
  scheduling: since("1.37"),
};

const rollingUpdate = (fields: Fields): FieldHistory => within({ rollingUpdate: within(fields) });
const scalingRules = within({ tolerance: since("1.33") });
const withSpec = (spec: Fields): Fields => ({ metadata, spec: within(spec) });

const BY_KIND: Readonly<Record<string, Fields>> = {
  Pod: withSpec(podSpec),
  ReplicaSet: withSpec({ template }),
  Deployment: withSpec({ template }),
  DaemonSet: withSpec({ template, updateStrategy: rollingUpdate({ maxSurge: { since: "1.21", stored: 0 } }) }),
  StatefulSet: withSpec({
    template,
    volumeClaimTemplates: claim,
    updateStrategy: rollingUpdate({ maxUnavailable: since("1.24") }),
    minReadySeconds: since("1.22"),
    persistentVolumeClaimRetentionPolicy: since("1.23", "statefulSetDeletesClaims"),
    ordinals: since("1.26"),
  }),
  Job: withSpec(jobSpec),
  CronJob: withSpec({ jobTemplate: within(withSpec(jobSpec)), timeZone: gated("1.24", "cronJobTimeZone") }),
  HorizontalPodAutoscaler: withSpec({
    metrics: within({ containerResource: since("1.20") }),
    behavior: { since: "1.18", fields: { scaleUp: scalingRules, scaleDown: scalingRules } },
  }),
  PodDisruptionBudget: withSpec({ unhealthyPodEvictionPolicy: gated("1.26", "unhealthyPodEvictionPolicy") }),
  Service: withSpec({
    ports: within({ appProtocol: since("1.18") }),
    ipFamily: { until: "1.20" },
    topologyKeys: { until: "1.22" },
    clusterIPs: since("1.20", "dualStackServices"),
    ipFamilies: since("1.20", "dualStackServices"),
    ipFamilyPolicy: since("1.20", "dualStackServices"),
    allocateLoadBalancerNodePorts: { since: "1.20", stored: true },
    loadBalancerClass: since("1.21"),
    internalTrafficPolicy: { since: "1.21", stored: "Cluster" },
    trafficDistribution: since("1.30"),
  }),
  EndpointSlice: { metadata, endpoints: within({ hints: within({ forNodes: since("1.33") }) }) },
  Node: withSpec({ podPreemptionPolicy: since("1.37") }),
  PersistentVolumeClaim: { metadata, ...claim.fields },
  PersistentVolume: withSpec({
    csi: within({ nodeExpandSecretRef: since("1.25") }),
    volumeAttributesClassName: since("1.29"),
  }),
  CSIDriver: withSpec({
    storageCapacity: since("1.19"),
    fsGroupPolicy: since("1.19"),
    tokenRequests: since("1.20"),
    requiresRepublish: since("1.20"),
    seLinuxMount: since("1.25"),
    nodeAllocatableUpdatePeriodSeconds: since("1.33"),
    serviceAccountTokenInSecrets: since("1.35"),
    preventPodSchedulingIfMissing: since("1.36"),
  }),
  ConfigMap: { metadata, immutable: since("1.18") },
  Secret: { metadata, immutable: since("1.18") },
};

export function changingFieldsOf(kind: string): Fields {
  return (Object.hasOwn(BY_KIND, kind) && BY_KIND[kind]) || { metadata };
}

/** Why a release does not have a field, if it does not. */
export function whyAbsent(field: FieldHistory, release: Version, rules: Rules): string | undefined {
  if (field.rule && rules[field.rule]) return undefined;
  const lacks = `Kubernetes ${release.major}.${release.minor} does not have this field`;
  if (field.since && !isAtLeast(release, field.since)) return `${lacks}: it is new in ${field.since}.`;
  if (field.until && isAtLeast(release, field.until)) return `${lacks}: it was removed in ${field.until}.`;
  return undefined;
}
