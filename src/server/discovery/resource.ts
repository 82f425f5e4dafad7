import type { PrinterColumn, ScalePaths } from "../../apiserver/custom-resources/definition";
import type { Schema } from "../../apiserver/custom-resources/schema";

export type { PrinterColumn };

/** One kind at one version, as a request's path names it. */
export interface Resource {
  /** The core group is "". */
  readonly group: string;
  readonly version: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly singular: string;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  readonly namespaced: boolean;
  /** The key of `api.of`. */
  readonly groupKind: string;
  readonly verbs: readonly string[];
  /** What discovery shows, if that is less. The objects of a deleted definition can still lose their finalizers. */
  readonly listedVerbs?: readonly string[];
  /** Those that are served, of "status", "scale", "eviction", "resize", "log", "binding" and "finalize". */
  readonly subresources: readonly string[];
  /** Only for a custom resource: its definition's entry for this version. */
  readonly custom?: {
    readonly listKind: string;
    readonly printerColumns: readonly PrinterColumn[];
    /** As a field selector names them, such as `spec.color`. */
    readonly selectableFields: readonly string[];
    readonly scale?: ScalePaths;
    /** What an object of another version is fitted to. Absent if that takes a webhook, or nothing defines the kind. */
    readonly conversionSchema?: Schema;
  };
}

export function apiVersionOf(group: string, version: string): string {
  return group ? `${group}/${version}` : version;
}

/** The `v1` of `apps/v1`. */
export function versionOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf("/") + 1);
}
