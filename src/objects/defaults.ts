// The defaults that depend on other fields or on the version. Constant ones are in the schemas.
import type { Rules } from "../versions/rules";
import { extend, getField, isRecord, setField } from "./plain";
import { podSpecOf } from "./pod-specs";
import { formatResourceList } from "./quantity";
import { NAME_LABEL } from "./schemas/namespace";
import { hasNodePorts, needsClusterIP } from "./service";
import type {
  Container,
  Draft,
  Job,
  LimitRange,
  Namespace,
  Opaque,
  Pod,
  PodSpec,
  RawObject,
  Service,
  StatefulSet,
  Volume,
} from "./types";
import { podRequests } from "./usage";

/** A draft that decoding has just made, and may still change. */
type Mutable<T> = { -readonly [Key in keyof T]: Mutable<T[Key]> };

function withRequestsFromLimits(container: Container): Container {
  const { limits, requests = {} } = container.resources;
  if (!limits || Object.keys(limits).every((name) => Object.hasOwn(requests, name))) return container;
  return { ...container, resources: { ...container.resources, requests: { ...limits, ...requests } } };
}

function withHostPorts(container: Container): Container {
  if (!container.ports?.some((port) => !port.hostPort)) return container;
  return {
    ...container,
    ports: container.ports.map((port) => ({ ...port, hostPort: port.hostPort || port.containerPort })),
  };
}

/** A pod-level limit implies a request: what the containers ask for together, or else the limit. */
function withPodLevelRequests(spec: PodSpec): PodSpec {
  const { limits, requests = {} } = spec.resources ?? {};
  if (!limits) return spec;
  const together = podRequests({ ...spec, resources: undefined, overhead: undefined });
  const shared = new Map([...together].filter(([name]) => name === "cpu" || name === "memory"));
  const implied = { ...limits, ...formatResourceList(shared) };
  if (Object.keys(implied).every((name) => Object.hasOwn(requests, name))) return spec;
  return { ...spec, resources: { ...spec.resources, requests: { ...implied, ...requests } } };
}

/** The defaults that a pod gets and a template does not. */
export function defaultPodSpec(spec: PodSpec): PodSpec {
  const complete = (container: Container): Container =>
    withRequestsFromLimits(spec.hostNetwork ? withHostPorts(container) : container);
  const containers = spec.containers.map(complete);
  const initContainers = spec.initContainers?.map(complete);
  const { enableServiceLinks = true, serviceAccountName } = spec;
  const completed = extend(spec, {
    containers,
    enableServiceLinks,
    ...(initContainers && { initContainers }),
    ...(serviceAccountName && { serviceAccount: serviceAccountName }),
  });
  return withPodLevelRequests(completed);
}

function pullPolicyOf(image: string): Container["imagePullPolicy"] {
  const [name = "", digest] = image.split("@");
  const tag = name.slice(name.lastIndexOf("/") + 1).split(":")[1];
  return tag === "latest" || (!tag && !digest) ? "Always" : "IfNotPresent";
}

const FILE_MODE = 0o644;

function defaultVolume(volume: Mutable<Volume>): void {
  if (Object.keys(volume).length === 1) volume.emptyDir = {};
  for (const source of ["configMap", "secret", "projected", "downwardAPI"] as const) {
    const files = volume[source];
    // A Job shares its CronJob's volumes, which are frozen and have their defaults.
    if (files && getField(files, "defaultMode") === undefined)
      setField(volume, source, { ...files, defaultMode: FILE_MODE });
  }
}

function defaultTemplateSpec(spec: Mutable<PodSpec> & { serviceAccount?: string }, rules: Rules): void {
  spec.terminationGracePeriodSeconds ??= 30;
  if (spec.terminationGracePeriodSeconds < 0 && rules.negativeSpecGraceBecomesOne)
    spec.terminationGracePeriodSeconds = 1;
  if (spec.serviceAccount) spec.serviceAccountName ??= spec.serviceAccount;
  for (const container of [...(spec.initContainers ?? []), ...spec.containers]) {
    container.imagePullPolicy ??= pullPolicyOf(container.image);
  }
  for (const volume of spec.volumes ?? []) defaultVolume(volume);
}

function defaultJob({ metadata, spec }: Mutable<Job>, rules: Rules): void {
  if (spec.parallelism === undefined) spec.completions ??= 1;
  spec.parallelism ??= 1;
  spec.backoffLimit ??= spec.backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1;
  spec.completionMode ??= "NonIndexed";
  spec.suspend ??= false;
  spec.manualSelector ??= false;
  if (rules.jobPodReplacementPolicy)
    spec.podReplacementPolicy ??= spec.podFailurePolicy ? "Failed" : "TerminatingOrFailed";
  if (spec.template.metadata.labels) metadata.labels ??= { ...spec.template.metadata.labels };
}

function defaultService({ spec }: Mutable<Service>): void {
  for (const port of spec.ports ?? []) port.targetPort ||= port.port;
  if (spec.clusterIPs) spec.clusterIP ??= spec.clusterIPs[0];
  if (hasNodePorts(spec)) spec.externalTrafficPolicy ??= "Cluster";
  if (needsClusterIP(spec)) spec.internalTrafficPolicy ??= "Cluster";
  if (spec.type === "LoadBalancer") spec.allocateLoadBalancerNodePorts ??= true;
  if (spec.sessionAffinity === "ClientIP") spec.sessionAffinityConfig ??= { clientIP: { timeoutSeconds: 10800 } };
  else delete spec.sessionAffinityConfig;
}

function defaultLimitRange({ spec }: Mutable<LimitRange>): void {
  for (const item of spec.limits) {
    if (item.type !== "Container") continue;
    if (item.max) item.default = { ...item.max, ...item.default };
    if (item.min || item.default) item.defaultRequest = { ...item.min, ...item.default, ...item.defaultRequest };
  }
}

function defaultStatefulSet({ spec }: Mutable<StatefulSet>, rules: Rules): void {
  const strategy = spec.updateStrategy;
  // A type that is written out gets no `rollingUpdate`, unlike a Deployment's (pkg/apis/apps/v1/defaults.go).
  if (!strategy.type) strategy.rollingUpdate ??= { partition: 0 };
  strategy.type ||= "RollingUpdate";
  if (strategy.rollingUpdate && strategy.type === "RollingUpdate" && rules.statefulSetMaxUnavailable)
    strategy.rollingUpdate.maxUnavailable ??= 1;
  if (!rules.statefulSetDeletesClaims) return;
  const policy = getField(spec, "persistentVolumeClaimRetentionPolicy") as Opaque | undefined;
  setField(spec, "persistentVolumeClaimRetentionPolicy", { whenDeleted: "Retain", whenScaled: "Retain", ...policy });
}

function toBase64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));
}

/** `stringData` is only ever written: it ends up in `data`, over any key of the same name. */
function defaultSecret(secret: RawObject): void {
  const { data, stringData } = secret;
  secret.type ||= "Opaque";
  if (!isRecord(stringData)) return;
  const encoded = Object.entries(stringData).map(([key, value]) => [key, toBase64(String(value))]);
  if (encoded.length > 0) secret.data = { ...(isRecord(data) && data), ...Object.fromEntries(encoded) };
  delete secret.stringData;
}

const CPU_METRIC = {
  type: "Resource",
  resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } },
};

function defaultAutoscaler({ apiVersion, spec }: RawObject): void {
  if (apiVersion === "autoscaling/v2" && isRecord(spec)) spec.metrics ??= [CPU_METRIC];
}

const RBAC = "rbac.authorization.k8s.io";

function defaultRoleBinding({ roleRef, subjects }: RawObject): void {
  if (isRecord(roleRef)) roleRef.apiGroup ||= RBAC;
  for (const subject of Array.isArray(subjects) ? subjects : [])
    if (isRecord(subject) && (subject.kind === "User" || subject.kind === "Group")) subject.apiGroup ||= RBAC;
}

function defaultNamespace({ metadata }: Mutable<Namespace>): void {
  if (metadata.name) metadata.labels = { ...metadata.labels, [NAME_LABEL]: metadata.name };
}

/** Completes a fresh draft in place. */
export function applyDefaults(kind: string, draft: Draft, rules: Rules): void {
  const spec = podSpecOf(kind, draft)?.spec;
  if (spec) defaultTemplateSpec(spec as Mutable<PodSpec>, rules);
  if (spec && kind === "Pod") (draft as { spec?: Pod["spec"] }).spec = defaultPodSpec(spec);
  if (kind === "Job") defaultJob(draft as Mutable<Job>, rules);
  if (kind === "Service") defaultService(draft as Mutable<Service>);
  if (kind === "StatefulSet") defaultStatefulSet(draft as Mutable<StatefulSet>, rules);
  if (kind === "Secret") defaultSecret(draft);
  if (kind === "HorizontalPodAutoscaler") defaultAutoscaler(draft);
  if (kind === "RoleBinding" || kind === "ClusterRoleBinding") defaultRoleBinding(draft);
  if (kind === "Namespace") defaultNamespace(draft as Mutable<Namespace>);
  if (kind === "LimitRange") defaultLimitRange(draft as Mutable<LimitRange>);
}
