import type { Rules } from "../../versions/rules";
import { checkDnsLabel } from "../names";
import { matchesSelector } from "../selector";
import type {
  DaemonSet,
  Deployment,
  HorizontalPodAutoscaler,
  IntOrString,
  LabelSelector,
  PodTemplateSpec,
  ReplicaSet,
  StatefulSet,
} from "../types";
import { type Causes, isSame, RECREATE } from "./causes";
import { validateSelector } from "./meta";
import { validateTemplate } from "./pod";

type Workload = ReplicaSet | Deployment | StatefulSet | DaemonSet;

function isZero(value: IntOrString): boolean {
  return parseInt(String(value)) === 0;
}

export function validateSelectsTemplate(
  causes: Causes,
  selector: LabelSelector | undefined,
  template: PodTemplateSpec,
): void {
  if (!selector) causes.required("spec.selector", undefined, "Add matchLabels, with the template's labels.");
  validateSelector(causes, "spec.selector", selector);
  const { labels } = template.metadata;
  if (matchesSelector(selector, labels)) return;
  const fix = selector && "Give the template every label that the selector asks for.";
  causes.invalid("spec.template.metadata.labels", labels, "`selector` does not match template `labels`", fix);
}

function validateWorkload(causes: Causes, { kind, spec }: Workload, rules: Rules, claims?: readonly string[]): void {
  if ("replicas" in spec) causes.nonNegative("spec.replicas", spec.replicas);
  causes.nonNegative("spec.minReadySeconds", spec.minReadySeconds);
  // To a StatefulSet, a negative limit means none.
  if ("revisionHistoryLimit" in spec && kind !== "StatefulSet")
    causes.nonNegative("spec.revisionHistoryLimit", spec.revisionHistoryLimit);
  if (spec.selector && !spec.selector.matchLabels && !spec.selector.matchExpressions) {
    const name = kind === "ReplicaSet" ? "deployment" : kind.toLowerCase();
    causes.invalid("spec.selector", spec.selector, `empty selector is invalid for ${name}`);
  }
  validateSelectsTemplate(causes, spec.selector, spec.template);
  validateTemplate(causes, "spec.template", spec.template, rules, claims);
  const { restartPolicy, activeDeadlineSeconds } = spec.template.spec;
  causes.oneOf("spec.template.spec.restartPolicy", restartPolicy, ["Always"], "Use a Job for pods that finish.");
  if (activeDeadlineSeconds !== undefined) {
    const name = kind === "Deployment" ? "ReplicaSet" : kind;
    causes.forbidden("spec.template.spec.activeDeadlineSeconds", `activeDeadlineSeconds in ${name} is not Supported`);
  }
}

export function validateReplicaSet(
  causes: Causes,
  set: ReplicaSet | Deployment,
  rules: Rules,
  previous?: ReplicaSet | Deployment,
): void {
  validateWorkload(causes, set, rules);
  if (previous) causes.immutable("spec.selector", set.spec.selector, previous.spec.selector);
}

export function validateDeployment(causes: Causes, deployment: Deployment, rules: Rules, previous?: Deployment): void {
  validateReplicaSet(causes, deployment, rules, previous);
  const { strategy, progressDeadlineSeconds, minReadySeconds = 0 } = deployment.spec;
  causes.oneOf("spec.strategy.type", strategy.type, ["Recreate", "RollingUpdate"]);
  const at = "spec.strategy.rollingUpdate";
  if (strategy.rollingUpdate && strategy.type === "Recreate") {
    causes.forbidden(at, "may not be specified when strategy `type` is 'Recreate'", "Remove it, or set it to null.");
  } else if (strategy.rollingUpdate) {
    const { maxSurge, maxUnavailable } = strategy.rollingUpdate;
    causes.countOrPercent(`${at}.maxUnavailable`, maxUnavailable);
    causes.countOrPercent(`${at}.maxSurge`, maxSurge, true);
    if (isZero(maxSurge) && isZero(maxUnavailable)) {
      causes.invalid(`${at}.maxUnavailable`, maxUnavailable, "may not be 0 when `maxSurge` is 0");
    }
  }
  if (progressDeadlineSeconds <= minReadySeconds) {
    causes.invalid("spec.progressDeadlineSeconds", progressDeadlineSeconds, "must be greater than minReadySeconds");
  }
}

export function validateStatefulSet(causes: Causes, set: StatefulSet, rules: Rules, previous?: StatefulSet): void {
  const { spec } = set;
  causes.oneOf("spec.podManagementPolicy", spec.podManagementPolicy, ["OrderedReady", "Parallel"]);
  const { type, rollingUpdate } = spec.updateStrategy;
  const at = "spec.updateStrategy.rollingUpdate";
  causes.oneOf("spec.updateStrategy.type", type, ["RollingUpdate", "OnDelete"]);
  if (rollingUpdate && type === "OnDelete")
    causes.invalid(at, rollingUpdate, "only allowed for updateStrategy 'RollingUpdate'");
  causes.nonNegative(`${at}.partition`, rollingUpdate?.partition);
  causes.countOrPercent(`${at}.maxUnavailable`, rollingUpdate?.maxUnavailable);
  if (rollingUpdate?.maxUnavailable !== undefined && isZero(rollingUpdate.maxUnavailable))
    causes.invalid(`${at}.maxUnavailable`, rollingUpdate.maxUnavailable, "cannot be 0");
  causes.nonNegative("spec.ordinals.start", spec.ordinals?.start);
  if (!previous) causes.syntax("spec.serviceName", spec.serviceName, checkDnsLabel);
  validateWorkload(
    causes,
    set,
    rules,
    spec.volumeClaimTemplates?.flatMap(({ metadata }) => metadata?.name ?? []),
  );

  const fixed = ["selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates"] as const;
  if (previous && !fixed.every((field) => isSame(spec[field], previous.spec[field]))) {
    const mutable =
      "'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds'";
    causes.forbidden("spec", `updates to statefulset spec for fields other than ${mutable} are forbidden`, RECREATE);
  }
}

export function validateDaemonSet(causes: Causes, set: DaemonSet, rules: Rules, previous?: DaemonSet): void {
  validateWorkload(causes, set, rules);
  if (previous) causes.immutable("spec.selector", set.spec.selector, previous.spec.selector);
  const { type, rollingUpdate } = set.spec.updateStrategy;
  causes.oneOf("spec.updateStrategy.type", type, ["RollingUpdate", "OnDelete"]);
  if (!rollingUpdate || type !== "RollingUpdate") return;
  const at = "spec.updateStrategy.rollingUpdate";
  const { maxSurge, maxUnavailable } = rollingUpdate;
  causes.countOrPercent(`${at}.maxUnavailable`, maxUnavailable);
  causes.countOrPercent(`${at}.maxSurge`, maxSurge);
  if (isZero(maxSurge) && isZero(maxUnavailable))
    causes.required(`${at}.maxUnavailable`, "cannot be 0 when maxSurge is 0");
  if (!isZero(maxSurge) && !isZero(maxUnavailable)) {
    causes.invalid(
      `${at}.maxSurge`,
      maxSurge,
      "may not be set when maxUnavailable is non-zero",
      "Set maxUnavailable: 0.",
    );
  }
}

export function validateAutoscaler(causes: Causes, { spec }: HorizontalPodAutoscaler, rules: Rules): void {
  const { minReplicas, maxReplicas, scaleTargetRef, metrics = [] } = spec;
  const fewest = rules.autoscalerScalesToZero ? 0 : 1;
  if (minReplicas < fewest)
    causes.invalid("spec.minReplicas", minReplicas, `must be greater than or equal to ${fewest}`);
  if (maxReplicas < 1) causes.invalid("spec.maxReplicas", maxReplicas, "must be greater than 0");
  if (maxReplicas < minReplicas)
    causes.invalid("spec.maxReplicas", maxReplicas, "must be greater than or equal to `minReplicas`");
  if (!scaleTargetRef.kind) causes.required("spec.scaleTargetRef.kind");
  if (!scaleTargetRef.name) causes.required("spec.scaleTargetRef.name");
  if (minReplicas === 0 && !metrics.some(({ type }) => type === "Object" || type === "External")) {
    const detail = "must specify at least one Object or External metric to support scaling to zero replicas";
    causes.forbidden("spec.metrics", detail);
  }
}
