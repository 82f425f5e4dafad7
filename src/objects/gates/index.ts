// A field whose feature gate is off is dropped without a word, not refused (pkg/api/pod/util.go).
import type { Rules } from "../../versions/rules";
import { jobSpecOf, podSpecOf } from "../pod-specs";
import type { CronJob, Draft, PodDisruptionBudget, StatefulSet } from "../types";
import { dropFromContainer } from "./container";
import type { Drop } from "./drop";
import { dropFromJob } from "./job";
import { dropFromScheduling } from "./scheduling";
import { dropFromStatefulSet } from "./stateful-set";

/** Removes from a fresh draft what the version does not have, and gives the paths. */
export function dropGatedFields(kind: string, draft: Draft, rules: Rules): string[] {
  const dropped: string[] = [];
  const drop: Drop = (owner, path, field) => {
    if (owner?.[field] === undefined) return;
    Reflect.deleteProperty(owner, field);
    dropped.push(`${path}.${field}`);
  };
  const pod = podSpecOf(kind, draft);
  if (pod) {
    const { spec, path } = pod;
    dropFromScheduling(spec, path, rules, drop);
    if (!rules.podLevelResources) drop(spec, path, "resources");
    spec.initContainers?.forEach((each, i) =>
      dropFromContainer(each, true, `${path}.initContainers[${i}]`, rules, drop),
    );
    spec.containers.forEach((each, i) => dropFromContainer(each, false, `${path}.containers[${i}]`, rules, drop));
  }
  const job = jobSpecOf(kind, draft);
  if (job) dropFromJob(job.spec, job.path, rules, drop);
  if (kind === "StatefulSet") dropFromStatefulSet(draft as StatefulSet, rules, drop);
  if (kind === "CronJob" && !rules.cronJobTimeZone) drop((draft as CronJob).spec, "spec", "timeZone");
  if (kind === "PodDisruptionBudget" && !rules.unhealthyPodEvictionPolicy) {
    drop((draft as PodDisruptionBudget).spec, "spec", "unhealthyPodEvictionPolicy");
  }
  return dropped;
}
