import type { RuleTable } from "../rule";

export const API_RULES = {
  startupProbe: {
    means: "Startup probes exist.",
    since: "1.18",
    gate: { name: "StartupProbe", from: "1.16", locked: "1.20" },
    evidence: "source",
  },
  probeTerminationGracePeriod: {
    means: "A probe can have a grace period of its own.",
    since: "1.25",
    gate: { name: "ProbeTerminationGracePeriod", from: "1.21", locked: "1.28" },
    evidence: "recording",
  },
  grpcProbe: {
    means: "gRPC probes exist.",
    since: "1.24",
    gate: { name: "GRPCContainerProbe", from: "1.23", locked: "1.27" },
    evidence: "source",
  },
  sidecarContainers: {
    means: "An init container with `restartPolicy: Always` is a sidecar.",
    since: "1.29",
    gate: { name: "SidecarContainers", from: "1.28", locked: "1.33" },
    evidence: "source",
  },
  containerRestartPolicyIsRefused: {
    means: "A `restartPolicy` on a regular container is refused, not dropped.",
    since: "1.28",
    until: "1.34",
    evidence: "recording",
  },
  sleepAction: {
    means: "Hooks have the `sleep` action.",
    since: "1.30",
    gate: { name: "PodLifecycleSleepAction", from: "1.29", locked: "1.34" },
    evidence: "recording",
  },
  droppedSleepTakesItsHook: {
    means:
      "If the `sleep` action is disabled, a hook that uses it is dropped. Without this rule, the empty hook is refused.",
    since: "1.30",
    evidence: "source",
  },
  sleepActionAllowsZero: {
    means: "The `sleep` action may last 0 seconds.",
    since: "1.33",
    gate: { name: "PodLifecycleSleepActionAllowZero", from: "1.32", locked: "1.34" },
    evidence: "recording",
  },
  sleepRefusalNamesGate: {
    means: "If a sleep of 0 seconds is not allowed, the validation error names the feature gate that allows it.",
    since: "1.32",
    evidence: "recording",
  },
  containerStopSignals: {
    means: "`lifecycle.stopSignal` is kept.",
    gate: { name: "ContainerStopSignals", from: "1.33" },
    evidence: "source",
  },
  containerRestartRules: {
    means: "A container can have its own restart policy and rules.",
    since: "1.35",
    gate: { name: "ContainerRestartRules", from: "1.34" },
    evidence: "recording",
  },
  schedulingGates: {
    means: "A pod with `schedulingGates` is not scheduled.",
    since: "1.27",
    gate: { name: "PodSchedulingReadiness", from: "1.26", locked: "1.30" },
    evidence: "recording",
  },
  podLevelResources: {
    means: "A pod can have pod-level `resources`.",
    since: "1.34",
    gate: { name: "PodLevelResources", from: "1.32" },
    evidence: "recording",
  },
  volumesHavePhaseTime: {
    means: "A PersistentVolume's status has `lastPhaseTransitionTime`.",
    since: "1.29",
    gate: { name: "PersistentVolumeLastPhaseTransitionTime", from: "1.28", locked: "1.31" },
    evidence: "recording",
  },
  podsGetTopologyLabels: {
    means: "A pod gets the `topology.kubernetes.io` zone and region labels of its node.",
    since: "1.35",
    gate: { name: "PodTopologyLabelsAdmission", from: "1.33" },
    evidence: "source",
  },
  disruptionConditions: {
    means: "Pods gain the `DisruptionTarget` condition.",
    since: "1.26",
    gate: { name: "PodDisruptionConditions", from: "1.25", locked: "1.31" },
    evidence: "recording",
  },
  jobPodFailurePolicy: {
    means: "A Job can have a `podFailurePolicy`.",
    since: "1.26",
    gate: { name: "JobPodFailurePolicy", from: "1.25", locked: "1.31" },
    evidence: "recording",
  },
  jobPodReplacementPolicy: {
    means: "A Job can have a `podReplacementPolicy`.",
    since: "1.29",
    gate: { name: "JobPodReplacementPolicy", from: "1.28", locked: "1.34" },
    evidence: "source",
  },
  budgetsProtectOnlyRunningPods: {
    means: "A pod that is Pending or terminating can be evicted whatever its PodDisruptionBudget says.",
    since: "1.19",
    evidence: "source",
  },
  unreadyPodsEvictFreely: {
    means:
      "An unready pod can be evicted when its PodDisruptionBudget allows no disruptions, if the budget has enough healthy pods.",
    since: "1.20",
    evidence: "source",
  },
  unhealthyPodEvictionPolicy: {
    means: "A PodDisruptionBudget can have an `unhealthyPodEvictionPolicy`.",
    since: "1.27",
    gate: { name: "PDBUnhealthyPodEvictionPolicy", from: "1.26", locked: "1.31" },
    evidence: "source",
  },
  cronJobTimeZone: {
    means: "A CronJob can have a `timeZone`.",
    since: "1.25",
    gate: { name: "CronJobTimeZone", from: "1.24", locked: "1.27" },
    evidence: "source",
  },
  serviceNamesStartWithDigits: {
    means: "A Service's name may start with a digit.",
    since: "1.36",
    gate: { name: "RelaxedServiceNameValidation", from: "1.34" },
    evidence: "source",
  },
  suspendedJobResizes: {
    means: "The resources of a suspended Job's containers can be changed once it has no active pod.",
    since: "1.36",
    gate: { name: "MutablePodResourcesForSuspendedJobs", from: "1.35" },
    evidence: "source",
  },
  suspendedJobMoves: {
    means: "The scheduling fields of a suspended Job can be changed even after it has run, once it has no active pod.",
    since: "1.36",
    gate: { name: "MutableSchedulingDirectivesForSuspendedJobs", from: "1.35" },
    evidence: "source",
  },
  autoscalerScalesToZero: {
    means: "An autoscaler with an Object or External metric can have `minReplicas: 0`.",
    since: "1.37",
    gate: { name: "HPAScaleToZero", from: "1.16" },
    evidence: "source",
  },
  scheduleRefusesTimeZone: {
    means: "A CronJob's schedule may not start with `TZ=` or `CRON_TZ=`.",
    since: "1.29",
    evidence: "source",
  },
  negativeDeleteGraceBecomesOne: {
    means: "A delete with a negative grace period gets 1 s.",
    since: "1.22",
    evidence: "recording",
  },
  negativeSpecGraceBecomesOne: {
    means: "A negative `terminationGracePeriodSeconds` becomes 1.",
    since: "1.27",
    evidence: "source",
  },
  secondDeleteIsClamped: {
    means: "A shorter second delete never moves `deletionTimestamp` into the past.",
    since: "1.33",
    evidence: "recording",
  },
  podHostIPs: {
    means: "A pod's status has `hostIPs`.",
    since: "1.29",
    gate: { name: "PodHostIPs", from: "1.28", locked: "1.30" },
    evidence: "source",
  },
  dualStackServices: {
    means: "A Service gets `clusterIPs`, `ipFamilies` and an `ipFamilyPolicy`.",
    since: "1.21",
    evidence: "source",
  },
  podsHaveGeneration: {
    means: "Pods have `metadata.generation`.",
    since: "1.33",
    evidence: "recording",
  },
  servesPolicyV1: {
    means: "PodDisruptionBudget is served as `policy/v1`.",
    since: "1.21",
    evidence: "source",
  },
  servesCronJobV1: {
    means: "CronJob is served as `batch/v1`.",
    since: "1.21",
    evidence: "source",
  },
  servesV1beta1Workloads: {
    means: "PodDisruptionBudget and CronJob are served as `v1beta1`.",
    since: "1.17",
    until: "1.25",
    evidence: "source",
  },
  restartsShowAge: {
    means: "The RESTARTS column says how long ago the last restart was.",
    since: "1.22",
    evidence: "recording",
  },
  volumeTablesShowAttributesClass: {
    means: "`kubectl get` shows the VOLUMEATTRIBUTESCLASS of volumes and claims.",
    since: "1.29",
    evidence: "source",
  },
  jobTablesShowStatusAndZone: {
    means: "`kubectl get` shows a Job's STATUS and a CronJob's TIMEZONE.",
    since: "1.30",
    evidence: "source",
  },
  priorityTableShowsPreemption: {
    means: "`kubectl get` shows a PriorityClass's PREEMPTIONPOLICY.",
    since: "1.32",
    evidence: "source",
  },
  terminalPodsShowTerminating: {
    means: "STATUS shows `Terminating` for a deleted pod that has already ended.",
    since: "1.17",
    until: "1.31",
    evidence: "recording",
  },
  statusShowsFailedContainer: {
    means: "In STATUS, a failed container's reason replaces `Completed`.",
    since: "1.35",
    evidence: "source",
  },
  inPlaceResize: {
    means: "A running pod's CPU and memory can be changed through the `resize` subresource.",
    since: "1.33",
    gate: { name: "InPlacePodVerticalScaling", from: "1.27", locked: "1.35" },
    evidence: "recording",
  },
  orderedNamespaceDeletion: {
    means: "In a terminating Namespace, the pods are deleted first, and other objects only when the pods have gone.",
    since: "1.33",
    gate: { name: "OrderedNamespaceDeletion", from: "1.30", locked: "1.34" },
    evidence: "source",
  },
  resizeSubresource: {
    means:
      "In-place resize has its present API. Before this, its feature gate switched on an alpha version that is not modelled.",
    since: "1.33",
    evidence: "recording",
  },
  resizeLowersMemoryLimit: {
    means: "A resize can lower or add a memory limit even if the container's `resizePolicy` is `NotRequired`.",
    since: "1.34",
    evidence: "recording",
  },
  podLevelResize: {
    means: "A pod with pod-level `resources` can be resized, and every pod's status has `resources`.",
    since: "1.36",
    gate: { name: "InPlacePodLevelResourcesVerticalScaling", from: "1.35" },
    evidence: "recording",
  },
  podLevelResizeRefusalNamesGate: {
    means: "If a pod with pod-level `resources` cannot be resized, the error names the feature gate that allows it.",
    since: "1.35",
    evidence: "source",
  },
  initContainerResize: {
    means: "An init container that is not a sidecar can be resized.",
    since: "1.36",
    gate: { name: "InPlacePodVerticalScalingInitContainers", from: "1.36" },
    evidence: "source",
  },
  infeasibleResizeIsRefused: {
    means:
      "A resize to more than the node's allocatable is refused by the API server, instead of being marked infeasible by the kubelet.",
    since: "1.36",
    evidence: "source",
  },
  resizePolicyKnowsInitContainers: {
    means: "The `resizePolicy` of an init container that is not a sidecar may not be `RestartContainer`.",
    since: "1.36",
    evidence: "source",
  },
} as const satisfies RuleTable;
