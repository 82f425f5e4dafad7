export interface BuiltInKind {
  /** The API group that serves it today; the core group is "". */
  readonly group: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
  readonly namespaced: boolean;
}

/** By API group: each kind with kubectl's short names. A `*` marks one that lives outside namespaces. */
const GROUPS: Readonly<Record<string, string>> = {
  "": "Pod:po Service:svc ConfigMap:cm Secret ServiceAccount:sa Endpoints:ep Event:ev ResourceQuota:quota LimitRange:limits PersistentVolumeClaim:pvc ReplicationController:rc PodTemplate *Node:no *Namespace:ns *PersistentVolume:pv",
  apps: "Deployment:deploy ReplicaSet:rs StatefulSet:sts DaemonSet:ds ControllerRevision",
  batch: "Job CronJob:cj",
  autoscaling: "HorizontalPodAutoscaler:hpa",
  policy: "PodDisruptionBudget:pdb *PodSecurityPolicy:psp",
  "discovery.k8s.io": "EndpointSlice",
  "scheduling.k8s.io": "*PriorityClass:pc",
  "coordination.k8s.io": "Lease",
  "node.k8s.io": "*RuntimeClass",
  "networking.k8s.io": "Ingress:ing NetworkPolicy:netpol *IngressClass",
  "rbac.authorization.k8s.io": "Role RoleBinding *ClusterRole *ClusterRoleBinding",
  "storage.k8s.io": "*StorageClass:sc *CSIDriver *CSINode *VolumeAttachment *VolumeAttributesClass:vac",
  "apiextensions.k8s.io": "*CustomResourceDefinition:crd:crds",
  "apiregistration.k8s.io": "*APIService",
  "admissionregistration.k8s.io":
    "*MutatingWebhookConfiguration *ValidatingWebhookConfiguration *ValidatingAdmissionPolicy *ValidatingAdmissionPolicyBinding",
  "flowcontrol.apiserver.k8s.io": "*FlowSchema *PriorityLevelConfiguration",
  "certificates.k8s.io": "*CertificateSigningRequest:csr",
  "resource.k8s.io": "ResourceClaim ResourceClaimTemplate *DeviceClass *ResourceSlice",
};

export function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  if (word === "endpoints") return word;
  if (/[^aeiou]y$/.test(word)) return `${word.slice(0, -1)}ies`;
  return word.endsWith("s") ? `${word}es` : `${word}s`;
}

const BUILT_IN = new Map<string, BuiltInKind>();
const KIND_BY_WORD = new Map<string, string>();
for (const [group, entries] of Object.entries(GROUPS)) {
  for (const entry of entries.split(" ")) {
    const [kind = "", ...shortNames] = entry.replace("*", "").split(":");
    const plural = pluralOf(kind);
    BUILT_IN.set(kind, { group, plural, shortNames, namespaced: !entry.startsWith("*") });
    for (const word of [kind.toLowerCase(), plural, ...shortNames]) {
      KIND_BY_WORD.set(word, kind).set(group ? `${word}.${group}` : word, kind);
    }
  }
}

/** The built-in kind that kubectl takes a word for: `po`, `pods`, `Pod`, `deployments.apps`. */
export function resolveKind(word: string): string | undefined {
  return KIND_BY_WORD.get(word.toLowerCase());
}

/** `undefined` for a custom kind, whose scope only its simulation knows. */
export function isBuiltInNamespaced(groupKind: string): boolean | undefined {
  return BUILT_IN.get(groupKind)?.namespaced;
}

/** As the server's messages name a kind's objects: `pods`, `deployments.apps`. */
export function resourceOf(kind: string): string {
  const known = BUILT_IN.get(kind);
  if (known) return known.group ? `${known.plural}.${known.group}` : known.plural;
  return kind.replace(/^[^.]*/, pluralOf);
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

/** A custom resource's group must have a dot in it, so a group without one is Kubernetes' own, or a mistake. */
export function isBuiltInGroup(group: string): boolean {
  return !group.includes(".") || Object.hasOwn(GROUPS, group);
}

/** What tells kinds apart. Kubernetes' own go by their bare name, so Knative's `Service.serving.knative.dev` is no `Service`. */
export function groupKindOf({ apiVersion, kind }: { readonly apiVersion: string; readonly kind: string }): string {
  if (apiVersion === "v1") return kind;
  const group = groupOf(apiVersion);
  return !group || (BUILT_IN.has(kind) && isBuiltInGroup(group)) ? kind : `${kind}.${group}`;
}

export function builtInKinds(): string[] {
  return [...BUILT_IN.keys()];
}

export function builtInKind(kind: string): BuiltInKind | undefined {
  return BUILT_IN.get(kind);
}
