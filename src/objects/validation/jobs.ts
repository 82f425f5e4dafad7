import type { Rules } from "../../versions/rules";
import { checkSchedule } from "../cron/schedule";
import { isTimeZone } from "../cron/time-zone";
import { checkLabelValue, checkQualifiedName } from "../names";
import { matchesSelector } from "../selector";
import type { CronJob, Job, JobSpec, PodFailurePolicyRule } from "../types";
import type { Causes } from "./causes";
import { validateIndexedFields, validateManagedBy } from "./job-policies";
import { validateTemplateUpdate } from "./job-template";
import { validateTemplate } from "./pod";
import { validateSelectsTemplate } from "./workloads";

const JOB_NUMBERS = [
  "parallelism",
  "completions",
  "activeDeadlineSeconds",
  "backoffLimit",
  "ttlSecondsAfterFinished",
  "backoffLimitPerIndex",
  "maxFailedIndexes",
] as const;

function validateFailureRule(
  causes: Causes,
  path: string,
  rule: PodFailurePolicyRule,
  spec: JobSpec,
  rules: Rules,
): void {
  const { action, onExitCodes, onPodConditions } = rule;
  causes.oneOf(`${path}.action`, action, [
    "Count",
    ...(rules.jobKnowsFailIndex ? ["FailIndex"] : []),
    "FailJob",
    "Ignore",
  ]);
  if (action === "FailIndex" && rules.jobKnowsFailIndex && spec.backoffLimitPerIndex === undefined) {
    causes.invalid(`${path}.action`, action, "requires the backoffLimitPerIndex to be set");
  }
  if (onExitCodes && onPodConditions)
    causes.invalid(path, rule, "specifying both OnExitCodes and OnPodConditions is not supported");
  if (!onExitCodes && !onPodConditions)
    causes.invalid(path, rule, "specifying one of OnExitCodes and OnPodConditions is required");
  onPodConditions?.forEach(({ type, status }, i) => {
    causes.syntax(`${path}.onPodConditions[${i}].type`, type, checkQualifiedName);
    causes.oneOf(`${path}.onPodConditions[${i}].status`, status, ["False", "True", "Unknown"]);
  });
  if (!onExitCodes) return;

  const at = `${path}.onExitCodes`;
  const { operator, containerName, values } = onExitCodes;
  const { containers, initContainers = [] } = spec.template.spec;
  causes.oneOf(`${at}.operator`, operator, ["In", "NotIn"]);
  if (containerName && ![...containers, ...initContainers].some(({ name }) => name === containerName)) {
    const detail = "must be one of the container or initContainer names in the pod template";
    causes.invalid(`${at}.containerName`, containerName, detail);
  }
  if (values.length === 0) causes.invalid(`${at}.values`, values, "at least one value is required");
  if (operator === "In" && values.includes(0)) {
    causes.invalid(`${at}.values[${values.indexOf(0)}]`, 0, "must not be 0 for the In operator");
  }
  if (values.some((value, i) => value < (values[i - 1] ?? value)))
    causes.invalid(`${at}.values`, values, "must be ordered");
}

function validateJobSpec(causes: Causes, path: string, spec: JobSpec, rules: Rules): void {
  for (const field of JOB_NUMBERS) causes.nonNegative(`${path}.${field}`, spec[field]);
  causes.oneOf(`${path}.completionMode`, spec.completionMode, ["NonIndexed", "Indexed"]);
  validateIndexedFields(causes, path, spec);
  validateManagedBy(causes, `${path}.managedBy`, spec.managedBy);
  const { podFailurePolicy } = spec;
  podFailurePolicy?.rules.forEach((rule, i) =>
    validateFailureRule(causes, `${path}.podFailurePolicy.rules[${i}]`, rule, spec, rules),
  );
  const replacements = podFailurePolicy ? ["Failed"] : ["Failed", "TerminatingOrFailed"];
  causes.oneOf(`${path}.podReplacementPolicy`, spec.podReplacementPolicy, replacements);
  validateTemplate(causes, `${path}.template`, spec.template, rules);

  const [at, { restartPolicy }] = [`${path}.template.spec.restartPolicy`, spec.template.spec];
  if (restartPolicy === "Always") {
    causes.required(at, 'valid values: "OnFailure", "Never"', "Set restartPolicy: Never. The default is Always.");
  } else if (podFailurePolicy && restartPolicy !== "Never") {
    causes.invalid(at, restartPolicy, 'only "Never" is supported when podFailurePolicy is specified');
  }
}

/** A selector that is not marked as manual may ask only for the labels that the server adds. */
function hasGeneratedSelector({ metadata: { name = "", uid = "" }, spec }: Job): boolean {
  return matchesSelector(spec.selector ?? {}, {
    "job-name": name,
    "controller-uid": uid,
    "batch.kubernetes.io/job-name": name,
    "batch.kubernetes.io/controller-uid": uid,
  });
}

export function validateJob(causes: Causes, job: Job, rules: Rules, previous?: Job): void {
  const { spec } = job;
  validateJobSpec(causes, "spec", spec, rules);
  if (spec.manualSelector) validateSelectsTemplate(causes, spec.selector, spec.template);
  else if (!previous) {
    // The name becomes the value of a label.
    causes.syntax("metadata.name", job.metadata.name, checkLabelValue);
    const fix = "Remove the selector, or set manualSelector: true.";
    if (!hasGeneratedSelector(job))
      causes.invalid("spec.selector", spec.selector, "`selector` not auto-generated", fix);
  }
  if (!previous) return;
  const isElastic = spec.completionMode === "Indexed" && spec.completions === spec.parallelism;
  if (!isElastic) causes.immutable("spec.completions", spec.completions, previous.spec.completions);
  validateTemplateUpdate(causes, spec.template, previous, rules);
  for (const field of ["selector", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy"] as const) {
    causes.immutable(`spec.${field}`, spec[field], previous.spec[field]);
  }
  causes.immutable("spec.completionMode", spec.completionMode, previous.spec.completionMode ?? "NonIndexed");
}

function faultOfZone(name: string): string {
  if (name === "") return "timeZone must be nil or non-empty string";
  if (name === "Local") return "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones";
  return `unknown time zone ${name}`;
}

export function validateCronJob(causes: Causes, { metadata, spec }: CronJob, rules: Rules): void {
  // Each Job's name gains eleven characters, and must fit in a label.
  if ((metadata.name?.length ?? 0) > 52)
    causes.invalid("metadata.name", metadata.name, "must be no more than 52 characters");
  causes.requiredSyntax("spec.schedule", spec.schedule, checkSchedule);
  if (spec.schedule.includes("TZ") && (rules.scheduleRefusesTimeZone || spec.timeZone !== undefined)) {
    const detail = rules.scheduleRefusesTimeZone
      ? "cannot use TZ or CRON_TZ in schedule, use timeZone field instead"
      : "cannot use both timeZone field and TZ or CRON_TZ in schedule";
    causes.invalid("spec.schedule", spec.schedule, detail);
  }
  if (spec.timeZone !== undefined && !isTimeZone(spec.timeZone))
    causes.invalid("spec.timeZone", spec.timeZone, faultOfZone(spec.timeZone), 'Write one like "Europe/Berlin".');
  causes.oneOf("spec.concurrencyPolicy", spec.concurrencyPolicy, ["Allow", "Forbid", "Replace"]);
  for (const field of ["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"] as const) {
    causes.nonNegative(`spec.${field}`, spec[field]);
  }
  const [at, job] = ["spec.jobTemplate.spec", spec.jobTemplate.spec];
  validateJobSpec(causes, at, job, rules);
  if (job.selector) causes.invalid(`${at}.selector`, job.selector, "`selector` will be auto-generated");
  if (job.manualSelector) causes.oneOf(`${at}.manualSelector`, "true", ["nil", "false"]);
}
