// A field whose feature gate is off is dropped without a word, not refused (pkg/api/pod/util.go).
import type { Rules } from "../versions/rules";
import { jobSpecOf, podSpecOf } from "./pod-specs";
import type { Container, CronJob, Draft, Lifecycle, PodDisruptionBudget } from "./types";

type Drop = <T extends object>(owner: T | undefined, path: string, field: keyof T & string) => void;

function dropFromLifecycle(lifecycle: Lifecycle, path: string, rules: Rules, drop: Drop): void {
  if (!rules.containerStopSignals) drop(lifecycle, path, "stopSignal");
  for (const hook of ["postStart", "preStop"] as const) {
    const handler = lifecycle[hook];
    if (!handler?.sleep || rules.sleepAction) continue;
    drop(handler, `${path}.${hook}`, "sleep");
    if (Object.keys(handler).length === 0 && rules.droppedSleepTakesItsHook) Reflect.deleteProperty(lifecycle, hook);
  }
}

function dropFromContainer(container: Container, isInit: boolean, path: string, rules: Rules, drop: Drop): void {
  if (!rules.startupProbe) drop(container, path, "startupProbe");
  for (const name of ["startupProbe", "livenessProbe", "readinessProbe"] as const) {
    if (!rules.grpcProbe) drop(container[name], `${path}.${name}`, "grpc");
    if (!rules.probeTerminationGracePeriod) drop(container[name], `${path}.${name}`, "terminationGracePeriodSeconds");
  }
  if (container.lifecycle) {
    dropFromLifecycle(container.lifecycle, `${path}.lifecycle`, rules, drop);
    if (Object.keys(container.lifecycle).length === 0) Reflect.deleteProperty(container, "lifecycle");
  }
  const isSidecar = isInit && container.restartPolicy === "Always";
  const isRefused = !isInit && rules.containerRestartPolicyIsRefused;
  if (!isRefused && !(isSidecar ? rules.sidecarContainers : rules.containerRestartRules))
    drop(container, path, "restartPolicy");
  if (!rules.containerRestartRules) drop(container, path, "restartPolicyRules");
}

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
    if (!rules.schedulingGates) drop(spec, path, "schedulingGates");
    if (!rules.podLevelResources) drop(spec, path, "resources");
    spec.initContainers?.forEach((each, i) =>
      dropFromContainer(each, true, `${path}.initContainers[${i}]`, rules, drop),
    );
    spec.containers.forEach((each, i) => dropFromContainer(each, false, `${path}.containers[${i}]`, rules, drop));
  }
  const job = jobSpecOf(kind, draft);
  if (job && !rules.jobPodFailurePolicy) drop(job.spec, job.path, "podFailurePolicy");
  if (job && !rules.jobPodReplacementPolicy) drop(job.spec, job.path, "podReplacementPolicy");
  if (kind === "CronJob" && !rules.cronJobTimeZone) drop((draft as CronJob).spec, "spec", "timeZone");
  if (kind === "PodDisruptionBudget" && !rules.unhealthyPodEvictionPolicy) {
    drop((draft as PodDisruptionBudget).spec, "spec", "unhealthyPodEvictionPolicy");
  }
  return dropped;
}
