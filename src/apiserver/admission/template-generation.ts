import { groupKindOf } from "../../objects/kinds";
import { isEqual } from "../../objects/plain";
import type { DaemonSet, KubeObject } from "../../objects/types";

const ANNOTATION = "deprecated.daemonset.template.generation";

export function templateGenerationOf({ metadata }: KubeObject): number {
  return Number(metadata.annotations?.[ANNOTATION] ?? 0);
}

/** A DaemonSet counts its templates in a field that apps/v1 shows as an annotation. */
export function templateGeneration(object: KubeObject, previous?: KubeObject): KubeObject {
  if (groupKindOf(object) !== "DaemonSet") return object;
  const before = previous ? templateGenerationOf(previous) : 0;
  const isNew = !isEqual((object as DaemonSet).spec.template, (previous as DaemonSet | undefined)?.spec.template);
  const annotations = { ...object.metadata.annotations, [ANNOTATION]: String(isNew ? before + 1 : before) };
  return { ...object, metadata: { ...object.metadata, annotations } };
}
