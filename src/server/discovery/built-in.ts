// Kubernetes' own resources, as a release serves them by default.
import { builtInKind, builtInKinds } from "../../objects/kinds";
import { acceptedVersions } from "../../objects/served";
import type { Rules } from "../../versions/rules";
import { isAtLeast, type Version } from "../../versions/version";
import { apiVersionOf, type Resource } from "./resource";

/** A version of a kind, from its first release up to the first one without it. */
type Served = readonly [version: string, since?: string, until?: string];

const ALWAYS_V1: readonly Served[] = [["v1"]];

/** The kinds that are not simply at `v1`. An old version is left out if its shape differs and nothing converts it. */
const VERSIONS: Readonly<Record<string, readonly Served[]>> = {
  CronJob: [["v1"], ["v1beta1"]],
  PodDisruptionBudget: [["v1"], ["v1beta1"]],
  PodSecurityPolicy: [["v1beta1", "1.10", "1.25"]],
  HorizontalPodAutoscaler: [["v2", "1.23"], ["v1"], ["v2beta2", "1.12", "1.26"]],
  Ingress: [["v1", "1.19"]],
  IngressClass: [["v1", "1.19"]],
  CertificateSigningRequest: [["v1", "1.19"]],
  RuntimeClass: [["v1", "1.20"]],
  FlowSchema: [["v1", "1.29"]],
  PriorityLevelConfiguration: [["v1", "1.29"]],
  ValidatingAdmissionPolicy: [["v1", "1.30"]],
  ValidatingAdmissionPolicyBinding: [["v1", "1.30"]],
  VolumeAttributesClass: [["v1", "1.34"]],
  DeviceClass: [["v1", "1.34"]],
  ResourceClaim: [["v1", "1.34"]],
  ResourceClaimTemplate: [["v1", "1.34"]],
  ResourceSlice: [["v1", "1.34"]],
};

/** These answer a question about the client, and are never stored. */
const REVIEWS: readonly (readonly [group: string, kind: string, since?: string])[] = [
  ["authentication.k8s.io", "SelfSubjectReview", "1.28"],
  ["authorization.k8s.io", "SelfSubjectAccessReview"],
  ["authorization.k8s.io", "SelfSubjectRulesReview"],
];

const VERBS = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];

/** Each category, with its kinds. */
const CATEGORIES = {
  all: "Pod Service ReplicationController Deployment ReplicaSet StatefulSet DaemonSet Job CronJob HorizontalPodAutoscaler",
  "api-extensions":
    "CustomResourceDefinition APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
};

/** Each subresource, with the kinds that have it. */
const SUBRESOURCES = {
  binding: "Pod",
  eviction: "Pod",
  finalize: "Namespace",
  log: "Pod",
  resize: "Pod",
  scale: "Deployment ReplicaSet StatefulSet",
  status: `${CATEGORIES.all} Namespace Node PersistentVolume PersistentVolumeClaim ResourceQuota PodDisruptionBudget Ingress VolumeAttachment CustomResourceDefinition APIService ValidatingAdmissionPolicy FlowSchema PriorityLevelConfiguration CertificateSigningRequest ResourceClaim`,
};

function rowsWith(kind: string, table: Readonly<Record<string, string>>): string[] {
  return Object.keys(table).filter((row) => ` ${table[row]} `.includes(` ${kind} `));
}

function isIn(release: Version, since?: string, until?: string): boolean {
  return (!since || isAtLeast(release, since)) && !(until && isAtLeast(release, until));
}

function resourcesOf(kind: string, release: Version, rules: Rules): Resource[] {
  const builtIn = builtInKind(kind);
  if (!builtIn) return [];
  const hasResize = rules.inPlaceResize && rules.resizeSubresource;
  const shared = {
    ...builtIn,
    kind,
    groupKind: kind,
    singular: kind.toLowerCase(),
    categories: rowsWith(kind, CATEGORIES),
    verbs: kind === "Namespace" ? VERBS.filter((verb) => verb !== "deletecollection") : VERBS,
    subresources: rowsWith(kind, SUBRESOURCES).filter((name) => name !== "resize" || hasResize),
  };
  const accepted = acceptedVersions(kind, rules);
  return (VERSIONS[kind] ?? ALWAYS_V1)
    .filter(([, since, until]) => isIn(release, since, until))
    .map(([version]) => ({ ...shared, version, apiVersion: apiVersionOf(builtIn.group, version) }))
    .filter(({ apiVersion }) => accepted?.includes(apiVersion) ?? true);
}

function reviewResource(group: string, kind: string): Resource {
  const singular = kind.toLowerCase();
  return {
    group,
    version: "v1",
    apiVersion: `${group}/v1`,
    kind,
    groupKind: `${kind}.${group}`,
    plural: `${singular}s`,
    singular,
    shortNames: [],
    categories: [],
    namespaced: false,
    verbs: ["create"],
    subresources: [],
  };
}

export function builtInResources(release: Version, rules: Rules): Resource[] {
  const stored = builtInKinds().flatMap((kind) => resourcesOf(kind, release, rules));
  const reviews = REVIEWS.filter(([, , since]) => isIn(release, since));
  return [...stored, ...reviews.map(([group, kind]) => reviewResource(group, kind))];
}
