import type { Rules } from "../versions/rules";
import { didYouMean } from "./hints";
import { builtInKinds, groupOf, isBuiltInGroup } from "./kinds";
import type { ManifestCause } from "./manifest-error";
import type { Kinds } from "./types";

function versionsOf(rules: Rules): Readonly<Record<keyof Kinds, readonly (string | false)[]>> {
  const beta = rules.servesV1beta1Workloads;
  return {
    Pod: ["v1"],
    Node: ["v1"],
    Namespace: ["v1"],
    Service: ["v1"],
    Event: ["v1"],
    ResourceQuota: ["v1"],
    LimitRange: ["v1"],
    EndpointSlice: ["discovery.k8s.io/v1", beta && "discovery.k8s.io/v1beta1"],
    PriorityClass: ["scheduling.k8s.io/v1", beta && "scheduling.k8s.io/v1beta1"],
    PodDisruptionBudget: [rules.servesPolicyV1 && "policy/v1", beta && "policy/v1beta1"],
    PersistentVolumeClaim: ["v1"],
    PersistentVolume: ["v1"],
    StorageClass: ["storage.k8s.io/v1", beta && "storage.k8s.io/v1beta1"],
    CSIDriver: ["storage.k8s.io/v1", beta && "storage.k8s.io/v1beta1"],
    ReplicaSet: ["apps/v1"],
    Deployment: ["apps/v1"],
    StatefulSet: ["apps/v1"],
    DaemonSet: ["apps/v1"],
    Job: ["batch/v1"],
    CronJob: [rules.servesCronJobV1 && "batch/v1", beta && "batch/v1beta1"],
    HorizontalPodAutoscaler: ["autoscaling/v2", "autoscaling/v1", "autoscaling/v2beta2", beta && "autoscaling/v2beta1"],
  };
}

/** The `apiVersion`s in which a kind can be written; `undefined` for one that the simulator does not look into. */
export function acceptedVersions(kind: string, rules: Rules): string[] | undefined {
  const versions = versionsOf(rules);
  if (!Object.hasOwn(versions, kind)) return undefined;
  return versions[kind as keyof Kinds].filter((version) => version !== false);
}

/** Why the server has no such type, if it has none. Custom kinds, and any version of an inert kind, are taken to exist. */
export function checkServed(apiVersion: string, kind: string, rules: Rules): ManifestCause | undefined {
  const group = groupOf(apiVersion);
  if (!isBuiltInGroup(group)) return undefined;
  const message = `no matches for kind "${kind}" in version "${apiVersion}"`;
  const served = acceptedVersions(kind, rules);
  if (served) {
    if (served.includes(apiVersion)) return undefined;
    return { path: "apiVersion", message, fix: `This version of Kubernetes serves it as "${served[0]}".` };
  }
  // The groups with a dot in their name gain kinds with every release.
  if (group.includes(".") || builtInKinds().includes(kind)) return undefined;
  return { path: "kind", message, fix: didYouMean(kind, builtInKinds()) };
}
