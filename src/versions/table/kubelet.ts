import type { RuleTable } from "../rule";

export const KUBELET_RULES = {
  podWorkerOwnsTermination: {
    means: "The pod worker stops a pod, and the API sees no terminal phase while containers may run.",
    since: "1.22",
    evidence: "recording",
  },
  preStopCountsAgainstGrace: {
    means: "Time spent in a preStop hook is subtracted from the grace period of a terminating pod.",
    since: "1.17",
    except: [["1.22", "1.28"]],
    evidence: "recording",
  },
  forcedDeleteUsesSpecGrace: {
    means: "The kubelet gives a force-deleted pod the grace period of its spec.",
    since: "1.22",
    until: "1.31",
    evidence: "recording",
  },
  stoppedPodsGetTerminalPhase: {
    means: "A deleted pod becomes Succeeded or Failed, depending on its exit codes, before it is removed.",
    since: "1.27",
    evidence: "recording",
  },
  sidecarsStopLast: {
    means: "Sidecars get their stop signal after the other containers have ended.",
    since: "1.29",
    evidence: "source",
  },
  sidecarWaitsForAbsentSidecar: {
    means: "A sidecar waits out the grace period for a later sidecar that is not running (kubernetes#125880).",
    since: "1.29",
    until: "1.30.4",
    evidence: "recording",
  },
  initContainersReportStarted: {
    means: "An init container's status has `started`.",
    since: "1.28",
    evidence: "recording",
  },
  readyToStartContainersCondition: {
    means: "Pods have the `PodReadyToStartContainers` condition.",
    since: "1.29",
    gate: { name: "PodReadyToStartContainersCondition", from: "1.28", locked: "1.37" },
    evidence: "recording",
  },
  statusHasObservedGeneration: {
    means: "A pod's status and conditions have `observedGeneration`.",
    since: "1.34",
    gate: { name: "PodObservedGenerationTracking", from: "1.33", locked: "1.35" },
    evidence: "recording",
  },
  statusHasVolumeMounts: {
    means: "A container's status lists its `volumeMounts`.",
    since: "1.31",
    gate: { name: "RecursiveReadOnlyMounts", from: "1.30", locked: "1.33" },
    evidence: "recording",
  },
  pulledEventNamesAccess: {
    means: "The `Pulled` Event for an image on the node adds that the pod can access it.",
    since: "1.35",
    gate: { name: "KubeletEnsureSecretPulledImages", from: "1.33" },
    evidence: "recording",
  },
  crashLoopBackOffMax: {
    means: "`crashLoopBackOff.maxContainerRestartPeriod` caps the back-off.",
    since: "1.35",
    gate: { name: "KubeletCrashLoopBackOffMax", from: "1.32" },
    evidence: "source",
  },
  reducedCrashLoopBackOff: {
    means: "The crash back-off runs from 1 s to 60 s.",
    gate: { name: "ReduceDefaultCrashLoopBackOffDecay", from: "1.33" },
    evidence: "source",
  },
  backOffRequeuesWhenDue: {
    means: "A pod in back-off syncs again when the back-off is nearly over, not every 10 to 15 s.",
    since: "1.35",
    evidence: "source",
  },
  relistOnDemand: {
    means: "After a pod sync that changed something, the kubelet relists the runtime's containers at once.",
    since: "1.36",
    gate: { name: "PLEGOnDemandRelist", from: "1.36", locked: "1.37" },
    evidence: "recording",
  },
  restartAllContainers: {
    means: "A restart rule can have the action `RestartAllContainers`, and a sidecar can have restart rules.",
    since: "1.36",
    gate: { name: "RestartAllContainersOnContainerExits", from: "1.35" },
    evidence: "source",
  },
  restartAllResyncsAtOnce: {
    means: "After `RestartAllContainers` has removed containers that had all ended, the next sync comes at once.",
    since: "1.36",
    evidence: "source",
  },
  lastStateOutlivesContainer: {
    means: "While `restartAllContainers` is on, a `lastState` stays when the runtime no longer has that container.",
    since: "1.36",
    evidence: "source",
  },
  sandboxIsReportedBeforePull: {
    means: "`PodReadyToStartContainers` turns True before images are pulled.",
    since: "1.36",
    evidence: "source",
  },
  sandboxConditionSaysWhy: {
    means: "While `PodReadyToStartContainers` is False, it has a reason and a message.",
    since: "1.37",
    evidence: "source",
  },
  terseHookEvents: {
    means: "Events about failed hooks give no detail.",
    since: "1.26",
    evidence: "recording",
  },
  backOffEventNamesContainer: {
    means: "The `BackOff` Event names the container and pod.",
    since: "1.26",
    evidence: "recording",
  },
  pullBackOffCarriesError: {
    means: "The `ImagePullBackOff` message carries the pull's error.",
    since: "1.32",
    evidence: "recording",
  },
  createdEventHasColon: {
    means: "The `Created` Event reads `Created container: NAME`.",
    since: "1.32",
    evidence: "recording",
  },
  eventLimitIsPerType: {
    means: "Warning Events about an object do not use up the rate limit of its Normal ones.",
    since: "1.32",
    evidence: "recording",
  },
  containerEventsOmitName: {
    means: "Events read `Container created` and `Container started`.",
    since: "1.35",
    evidence: "source",
  },
  nodeStatusRetriesUntilHealed: {
    means: "A kubelet that is cut off keeps retrying its node status, and so reports as soon as it can.",
    since: "1.17",
    until: "1.33",
    evidence: "recording",
  },
  gracefulNodeShutdown: {
    means: "The kubelet stops its pods when the machine shuts down.",
    since: "1.21",
    gate: { name: "GracefulNodeShutdown", from: "1.20" },
    evidence: "source",
  },
  shutdownByPodPriority: {
    means: "`shutdownGracePeriodByPodPriority` is honoured.",
    since: "1.24",
    gate: { name: "GracefulNodeShutdownBasedOnPodPriority", from: "1.23" },
    evidence: "source",
  },
  shutdownWaitsWholeShare: {
    means: "In a node shutdown, critical pods are stopped only after the whole period for the other pods has passed.",
    since: "1.17",
    until: "1.23",
    evidence: "recording",
  },
  shutdownFailsPods: {
    means: "A shutdown sets its pods' phase to Failed.",
    since: "1.17",
    except: [
      ["1.22", "1.22.5"],
      ["1.23", "1.23.1"],
    ],
    evidence: "recording",
  },
  shutdownReasonIsTerminated: {
    means: "A shutdown's reasons are `Terminated` and `NodeShutdown`, not `Shutdown`.",
    since: "1.22",
    evidence: "recording",
  },
  rejectionExplainsPredicate: {
    means: "A rejected pod's message says why the predicate failed.",
    since: "1.31",
    evidence: "recording",
  },
  rejectionSaysRejected: {
    means: "A rejected pod's message starts with `Pod was rejected: `.",
    since: "1.26",
    evidence: "recording",
  },
  shutdownDeletesPods: {
    means: "A shutdown deletes its pods instead of leaving them Failed (kubernetes#113278 asks for this).",
    evidence: "what-if",
  },
  shutdownLeavesPodsToRestart: {
    means: "A shutdown stops its pods, and leaves them to restart in place after the node boots.",
    evidence: "what-if",
  },
  unprivilegedPortSysctlIsSafe: {
    means: "A pod may set the sysctl `net.ipv4.ip_unprivileged_port_start`.",
    since: "1.22",
    evidence: "source",
  },
  reservedPortsSysctlIsSafe: {
    means: "A pod may set the sysctl `net.ipv4.ip_local_reserved_ports`.",
    since: "1.27",
    evidence: "source",
  },
  keepaliveSysctlsAreSafe: {
    means: "A pod may set the sysctls `net.ipv4.tcp_keepalive_*` and `net.ipv4.tcp_fin_timeout`.",
    since: "1.29",
    evidence: "source",
  },
  bufferSysctlsAreSafe: {
    means: "A pod may set the sysctls `net.ipv4.tcp_rmem` and `net.ipv4.tcp_wmem`.",
    since: "1.32",
    evidence: "source",
  },
  idleSysctlsAreSafe: {
    means: "A pod may set the sysctls `net.ipv4.tcp_slow_start_after_idle` and `net.ipv4.tcp_notsent_lowat`.",
    since: "1.37",
    evidence: "source",
  },
  sidecarStorageLimitIsEnforced: {
    means: "A pod is evicted when a sidecar exceeds its own `ephemeral-storage` limit.",
    since: "1.37",
    evidence: "source",
  },
  evictionGivesThreshold: {
    means: "An evicted pod's message gives the threshold, and what was available.",
    since: "1.26",
    evidence: "recording",
  },
  softEvictionKeepsShorterGrace: {
    means: "A soft eviction gives a pod its own grace period, if that is under `evictionMaxPodGracePeriod`.",
    since: "1.32",
    evidence: "recording",
  },
  deferredResizeHasOwnQueue: {
    means: "A deferred resize is tried again when a pod is removed or resized, and not at its own pod's next sync.",
    since: "1.34",
    evidence: "recording",
  },
  stoppedResizeReachesPod: {
    means: "A resize of a container that is not running changes the memory limit of its pod's cgroup too.",
    // Both releases are inferred from when the fix of kubernetes#138760 was backported.
    since: "1.36.4",
    backports: ["1.35.9"],
    evidence: "source",
  },
  resizeReportsCompletion: {
    means: "A finished resize emits a `ResizeCompleted` Event.",
    since: "1.34",
    evidence: "recording",
  },
  resizeReportsEachStep: {
    means: "A resize also emits an Event when it starts, waits or fails.",
    since: "1.35",
    evidence: "source",
  },
} as const satisfies RuleTable;
