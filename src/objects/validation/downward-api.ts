// What a pod may ask of the downward API, in its environment and in its volumes.
import { didYouMean } from "../hints";
import { checkQualifiedName } from "../names";
import type { Volume } from "../types";
import type { Causes } from "./causes";

const IDENTITY = ["metadata.name", "metadata.namespace", "metadata.uid"];
const MAPS = ["metadata.annotations", "metadata.labels"];
const OF_SPEC = ["spec.nodeName", "spec.serviceAccountName"];
const IN_ENV = [...IDENTITY, ...OF_SPEC, "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"];
const IN_VOLUMES = [...MAPS, ...IDENTITY];
/** The server knows these three too, and supports them nowhere. */
const KNOWN = [...IN_ENV, ...MAPS, "spec.restartPolicy", "spec.schedulerName", "status.phase"];

const RESOURCES = ["limits", "requests"].flatMap((side) =>
  ["cpu", "ephemeral-storage", "memory"].map((resource) => `${side}.${resource}`),
);

function validateFieldPath(causes: Causes, path: string, fieldPath: string | undefined, supported: string[]): void {
  if (!fieldPath) return causes.required(path);
  const [, map, key = ""] = /^(metadata\.(?:labels|annotations))\['(.*)'\]$/.exec(fieldPath) ?? [];
  if (map) return causes.syntax(path, map === "metadata.labels" ? key : key.toLowerCase(), checkQualifiedName);
  // The old name of spec.nodeName.
  const field = fieldPath === "spec.host" ? "spec.nodeName" : fieldPath;
  if (KNOWN.includes(field)) return causes.oneOf(path, field, supported);
  const detail = `error converting fieldPath: field label not supported: ${fieldPath}`;
  causes.invalid(path, fieldPath, detail, didYouMean(fieldPath, supported));
}

export function validateEnvFieldPath(causes: Causes, path: string, fieldPath: string): void {
  validateFieldPath(causes, path, fieldPath, IN_ENV);
}

export function validateEnvResource(causes: Causes, path: string, resource: string | undefined): void {
  if (!resource) causes.required(path);
  else if (!/^(limits|requests)\.hugepages-/.test(resource)) causes.oneOf(path, resource, RESOURCES);
}

/** The server's paths leave out the number of the item. */
export function validateDownwardVolume(causes: Causes, path: string, { downwardAPI, projected }: Volume): void {
  const validateItems = (at: string, source: Volume["downwardAPI"]): void => {
    for (const { fieldRef } of source?.items ?? [])
      if (fieldRef) validateFieldPath(causes, `${at}.downwardAPI.fieldRef.fieldPath`, fieldRef.fieldPath, IN_VOLUMES);
  };
  validateItems(path, downwardAPI);
  projected?.sources?.forEach((source, i) => validateItems(`${path}.projected.sources[${i}]`, source.downwardAPI));
}
