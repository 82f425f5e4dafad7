import type { GeneratedScenario } from "./parts";

/** Every leaf of a value as `path=value`, with no array indexes: `manifests.spec.containers.name=app`. */
function leavesOf(value: unknown, path = ""): string[] {
  if (typeof value !== "object" || value === null) return [`${path.slice(1)}=${value}`];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, Array.isArray(value) ? path : `${path}.${key}`));
}

/** Each ingredient is a pattern that some leaf fits, or a function of all the leaves. */
type Ingredients = Record<string, RegExp | ((leaves: string[], scenario: GeneratedScenario) => boolean)>;

const OF_LIFECYCLE: Ingredients = {
  "bare pod": /^manifests\.kind=Pod$/,
  Deployment: /kind=Deployment$/,
  Service: /kind=Service$/,
  publishNotReadyAddresses: /publishNotReadyAddresses/,
  quota: /kind=ResourceQuota$/,
  "two containers or more": /containers\.name=app-2$/,
  "three containers": /containers\.name=app-3$/,
  "init container": /initContainers\.name=init/,
  sidecar: /initContainers\.restartPolicy=Always$/,
  "restartPolicy OnFailure": /restartPolicy=OnFailure$/,
  "restartPolicy Never": /restartPolicy=Never$/,
  "grace period": /spec\.terminationGracePeriodSeconds/,
  activeDeadlineSeconds: /activeDeadlineSeconds/,
  "startup probe": /startupProbe/,
  "liveness probe": /livenessProbe/,
  "readiness probe": /readinessProbe/,
  "exec probe": /Probe\.exec/,
  "HTTP probe": /Probe\.httpGet/,
  "TCP probe": /Probe\.tcpSocket/,
  "probe-level grace period": /Probe\.terminationGracePeriodSeconds/,
  "slow probe": /probes\.\w+\.takes/,
  "failing probe": /\.failing\./,
  "hanging probe": /\.hanging\./,
  inChild: /\.inChild/,
  leavesChild: /\.leavesChild/,
  "postStart hook": /lifecycle\.postStart/,
  "preStop hook": /lifecycle\.preStop/,
  "exec hook": /lifecycle\.\w+\.exec/,
  "HTTP hook": /lifecycle\.\w+\.httpGet/,
  "sleep action": /lifecycle\.\w+\.sleep/,
  "failing hook": /hooks\.\w+\.code=1$/,
  "preStop hook that overruns": (leaves) => {
    const numbers = (pattern: RegExp) => leaves.flatMap((leaf) => pattern.exec(leaf)?.slice(1) ?? []).map(Number);
    const [grace = 30] = numbers(/spec\.terminationGracePeriodSeconds=(\d+)$/);
    return numbers(/preStop\.takes=(\d+)s$/).some((takes) => takes > grace);
  },
  "slow start": /listensAfter/,
  "ignores SIGTERM": /onSigterm=ignore$/,
  closesPort: /closesPort/,
  crash: /exit\.code=[^0]/,
  "out of memory": /exit\.oom/,
  "runs that differ": /^behaviors\.runs/,
  delete: /^steps\.delete/,
  "delete with a grace period": /^steps\.gracePeriodSeconds=[^0]/,
  "forced delete": /^steps\.gracePeriodSeconds=0$/,
  "second delete": (_, { steps }) => steps.filter((step) => step.delete ?? step.evict).length > 1,
  eviction: /^steps\.evict/,
  "rollout restart": /^steps\.rolloutRestart/,
  "new image": /^steps\.with\.spec\.template\.spec\.containers/,
  Recreate: /strategy\.type=Recreate$/,
  scaling: /^steps\.with\.spec\.replicas/,
};

const OF_ENDINGS: Ingredients = {
  "memory line": /^behaviors\.(runs\.)?memory\./,
  "pod-level limit": /spec\.resources\.limits/,
  "disk line": /^behaviors\.disk\./,
  "node pressure": /^kubelet\.evictionHard/,
  resize: /^steps\.resize/,
  "resize with a restart": /restartPolicy=RestartContainer$/,
  "resize of cpu": /^steps\.with\..*requests\.cpu/,
  priority: /priorityClassName/,
  "preemptionPolicy Never": /preemptionPolicy=Never$/,
  budget: /kind=PodDisruptionBudget$/,
  "pod affinity": /podAffinity/,
  "pod anti-affinity": /podAntiAffinity/,
  "topology spread": /topologySpreadConstraints/,
  matchLabelKeys: /matchLabelKeys/,
  claim: /kind=PersistentVolumeClaim$/,
  ReadWriteOncePod: /=ReadWriteOncePod$/,
  "claim template": /volumeClaimTemplates/,
  "foreground delete": /cascade=foreground$/,
  "orphaning delete": /cascade=orphan$/,
  "Namespace delete": /delete=namespace\//,
  backoffLimitPerIndex: /backoffLimitPerIndex/,
  maxFailedIndexes: /maxFailedIndexes/,
  successPolicy: /successPolicy/,
  managedBy: /managedBy/,
};

const countOf = (leaves: string[], pattern: RegExp) => leaves.filter((leaf) => pattern.test(leaf)).length;

const all =
  (...patterns: RegExp[]) =>
  (leaves: string[]) =>
    patterns.every((pattern) => countOf(leaves, pattern) > 0);

const OF_WORKLOADS: Ingredients = {
  pause: /paused=true$/,
  rollback: /^steps\.with\..*image=example\/app:1$/,
  "second rollout": /image=example\/app:3$/,
  "bad version": /^steps\.with\..*image=example\/app:bad$/,
  revisionHistoryLimit: /revisionHistoryLimit/,
  ReplicaSet: /kind=ReplicaSet$/,
  adoption: /^steps\.apply\.kind=ReplicaSet$/,
  relabelling: all(/^steps\.patch=pod\//, /^steps\.with\.metadata\.labels/),
  "new Service selector": /^steps\.with\.spec\.selector/,
  "StatefulSet rollout": all(/^steps\.patch=statefulset\//, /^steps\.with\.spec\.template/),
  "start ordinal": /^manifests\.spec\.ordinals/,
  "new start ordinal": /^steps\.with\.spec\.ordinals/,
  partition: /rollingUpdate\.partition/,
  "Parallel rollout": all(/podManagementPolicy=Parallel$/, /^steps\.with\.spec\.template/),
  OnDelete: /type=OnDelete$/,
  DaemonSet: /kind=DaemonSet$/,
  "DaemonSet surge": /updateStrategy\.rollingUpdate\.maxSurge/,
  "new nodeSelector": /^steps\.with\..*nodeSelector/,
  "node patch": /^steps\.patch=node\//,
  "suspended Job": all(/kind=Job$/, /suspend=true$/),
  "suspended Job with a deadline": all(/kind=Job$/, /suspend=true$/, /activeDeadlineSeconds/),
  "new parallelism": /^steps\.with\.spec\.parallelism/,
  "work queue": (leaves) => countOf(leaves, /^manifests\.spec\.parallelism/) > countOf(leaves, /\.completions=/),
  "Job that loses a pod": /^steps\.labels\.app=batch$/,
  podReplacementPolicy: /podReplacementPolicy/,
  ttlSecondsAfterFinished: /ttlSecondsAfterFinished/,
  CronJob: /kind=CronJob$/,
  "suspended CronJob": all(/kind=CronJob$/, /suspend=true$/),
  concurrencyPolicy: /concurrencyPolicy/,
  startingDeadlineSeconds: /startingDeadlineSeconds/,
  "Job history limit": /JobsHistoryLimit/,
  "two budgets": (leaves) => countOf(leaves, /kind=PodDisruptionBudget$/) > 1,
  "percent budget": /^manifests\.spec\.(minAvailable|maxUnavailable)=\d+%$/,
  unhealthyPodEvictionPolicy: /unhealthyPodEvictionPolicy/,
  LimitRange: /kind=LimitRange$/,
};

const OF_RESTART_RULES: Ingredients = {
  "container's restartPolicy": /\.containers\.restartPolicy=/,
  "Restart rule": /action=Restart$/,
  RestartAllContainers: /action=RestartAllContainers$/,
};

const INGREDIENTS = { ...OF_LIFECYCLE, ...OF_ENDINGS, ...OF_WORKLOADS, ...OF_RESTART_RULES };

export const ENDING_NAMES = Object.keys(OF_ENDINGS);
export const WORKLOAD_NAMES = Object.keys(OF_WORKLOADS);
export const RESTART_RULE_NAMES = Object.keys(OF_RESTART_RULES);
export const INGREDIENT_NAMES = Object.keys(INGREDIENTS);

export function ingredientsOf(scenario: GeneratedScenario): string[] {
  const leaves = leavesOf(scenario);
  return Object.entries(INGREDIENTS)
    .filter(([, test]) => (test instanceof RegExp ? leaves.some((leaf) => test.test(leaf)) : test(leaves, scenario)))
    .map(([name]) => name);
}
