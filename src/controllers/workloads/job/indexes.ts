// What the pods of an Indexed Job carry: their index, and how often it has failed.
import type { Job, Pod } from "../../../objects/types";
import type { Rules } from "../../../versions/rules";
import type { PodVariation } from "../pod-owner";
import { isIgnoredFailure } from "./failures";

const COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index";
const FAILURE_COUNT = "batch.kubernetes.io/job-index-failure-count";
const IGNORED_FAILURE_COUNT = "batch.kubernetes.io/job-index-ignored-failure-count";
const LONGEST_PREFIX = 58;

/** `NaN` for a pod that has none. */
export function indexOf({ metadata }: Pod): number {
  return Number(metadata.annotations?.[COMPLETION_INDEX]);
}

/** False for a pod of an Indexed Job that has no index, or one that the Job no longer has. */
export function hasValidIndex({ spec }: Job, pod: Pod): boolean {
  return spec.completionMode !== "Indexed" || (indexOf(pod) >= 0 && indexOf(pod) < (spec.completions ?? 0));
}

/** How often the pod's index had failed before it. Nothing but the pod remembers that. */
export function earlierFailures({ metadata }: Pod): { counted: number; ignored: number } {
  const read = (key: string): number =>
    /^\d+$/.test(metadata.annotations?.[key] ?? "") ? Number(metadata.annotations?.[key]) : 0;
  return { counted: read(FAILURE_COUNT), ignored: read(IGNORED_FAILURE_COUNT) };
}

function failureCountsAfter(job: Job, replaced: Pod | undefined): Record<string, string> {
  if (!replaced) return { [FAILURE_COUNT]: "0" };
  const failures = earlierFailures(replaced);
  failures[isIgnoredFailure(job, replaced) ? "ignored" : "counted"]++;
  const { counted, ignored } = failures;
  return { [FAILURE_COUNT]: String(counted), ...(ignored > 0 && { [IGNORED_FAILURE_COUNT]: String(ignored) }) };
}

/** @param replaced Under `backoffLimitPerIndex`, the index's last failed pod. */
export function indexedPod(job: Job, index: number, replaced: Pod | undefined, rules: Rules): PodVariation {
  const { name } = job.metadata;
  const { labels, annotations } = job.spec.template.metadata;
  const mark = { [COMPLETION_INDEX]: String(index) };
  const failureCounts = job.spec.backoffLimitPerIndex === undefined ? {} : failureCountsAfter(job, replaced);
  return {
    metadata: {
      generateName: prefixWithIndex(name, index),
      labels: rules.podIndexLabel ? { ...labels, ...mark } : labels,
      annotations: { ...annotations, ...mark, ...failureCounts },
    },
    spec: { hostname: `${name}-${index}` },
  };
}

export function prefixWithIndex(name: string, index: number): string {
  const suffix = `-${index}-`;
  return name.slice(0, LONGEST_PREFIX - suffix.length) + suffix;
}
