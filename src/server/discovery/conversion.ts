import { coerce } from "../../apiserver/custom-resources/coerce";
import type { KubeObject } from "../../objects/types";
import { convertAutoscaler } from "./autoscaler-versions";
import type { Resource } from "./resource";

/** The built-in kinds whose old versions differ from today's in name only. */
const ONE_SHAPE = new Set([
  "CronJob",
  "PodDisruptionBudget",
  "PriorityClass",
  "StorageClass",
  "CSIDriver",
  "Lease",
  "IngressClass",
  "Role",
  "RoleBinding",
  "ClusterRole",
  "ClusterRoleBinding",
  "APIService",
]);

/**
 * An object is stored at the version in which it was written, and shown at the one that is asked for.
 * One that cannot be converted keeps its own `apiVersion`, so that it does not pass for what it is not.
 */
export function inVersion(object: KubeObject, { apiVersion, groupKind, custom }: Resource): KubeObject {
  if (groupKind === "HorizontalPodAutoscaler") return convertAutoscaler(object, apiVersion);
  if (object.apiVersion === apiVersion) return object;
  if (custom?.conversionSchema) return coerce({ ...object, apiVersion }, custom.conversionSchema, () => undefined);
  return ONE_SHAPE.has(groupKind) ? { ...object, apiVersion } : object;
}
