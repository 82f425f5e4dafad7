import type { RuleTable } from "../rule";

export const WORKLOAD_RULES = {
  podDeletionCost: {
    means: "A ReplicaSet scales down by `pod-deletion-cost`, and compares ages in log2 buckets.",
    since: "1.22",
    evidence: "source",
  },
  availabilityIsCheckedOnTime: {
    means: "A ReplicaSet counts each pod as available the moment that `minReadySeconds` have passed.",
    since: "1.34",
    evidence: "recording",
  },
  scalingEventsGiveOldSize: {
    means: "A `ScalingReplicaSet` Event also gives the earlier size: `to 2 from 3`.",
    since: "1.25",
    evidence: "recording",
  },
  scalingEventsGiveOldSizeFirst: {
    means: "A `ScalingReplicaSet` Event reads `from 3 to 2`, for a new ReplicaSet too.",
    since: "1.32",
    evidence: "recording",
  },
  countsTerminatingReplicas: {
    means: "ReplicaSets and Deployments report `status.terminatingReplicas`.",
    since: "1.35",
    gate: { name: "DeploymentReplicaSetTerminatingReplicas", from: "1.33" },
    evidence: "source",
  },
  podIndexLabel: {
    means: "The pods of StatefulSets and Indexed Jobs carry their index as a label.",
    since: "1.28",
    evidence: "source",
  },
  statefulSetReplacesSucceededPods: {
    means: "A StatefulSet recreates a Succeeded pod.",
    since: "1.29",
    backports: ["1.27.9", "1.28.5"],
    evidence: "source",
  },
  statefulSetMinReadySeconds: {
    means: "A StatefulSet can have `minReadySeconds`.",
    since: "1.23",
    gate: { name: "StatefulSetMinReadySeconds", from: "1.22", locked: "1.25" },
    evidence: "source",
  },
  statefulSetStartOrdinal: {
    means: "A StatefulSet can have `ordinals.start`.",
    since: "1.27",
    gate: { name: "StatefulSetStartOrdinal", from: "1.26", locked: "1.31" },
    evidence: "recording",
  },
  statefulSetRolloutAwaitsAvailability: {
    means: "The rolling update of a `Parallel` StatefulSet waits out `minReadySeconds` (kubernetes#130909).",
    since: "1.34",
    evidence: "recording",
  },
  statefulSetChecksAvailabilityOnTime: {
    means: "A StatefulSet counts a pod as available the moment that `minReadySeconds` have passed. Before, it polls.",
    since: "1.35",
    evidence: "recording",
  },
  statefulSetMaxUnavailable: {
    means:
      "A StatefulSet's rollout keeps to `maxUnavailable`, 1 by default. Any unavailable pod counts, so one can stop a `Parallel` set too (kubernetes#137409).",
    since: "1.35",
    except: [["1.35.4", "1.37"]],
    gate: { name: "MaxUnavailableStatefulSet", from: "1.24" },
    evidence: "recording",
  },
  statefulSetUpdatesBrokenPodsFirst: {
    means:
      "With `statefulSetMaxUnavailable`, a `Parallel` set replaces all its unavailable old pods at once (kubernetes#137666).",
    since: "1.37",
    evidence: "source",
  },
  statefulSetCompletesOnDelete: {
    means: "Under `OnDelete` too, `currentRevision` moves on once every pod is updated (kubernetes#136833).",
    since: "1.37",
    evidence: "source",
  },
  statefulSetEventsAreCapitalized: {
    means: "A StatefulSet's Events read `Create Pod`, not `create Pod`.",
    since: "1.35",
    evidence: "source",
  },
  daemonSetSurgeSkipsTaintedNodes: {
    means:
      "A DaemonSet's surge deletes the old pod on a `NoSchedule` node. Before, it waits for a new one there (kubernetes#119317).",
    since: "1.29",
    backports: ["1.25.15", "1.26.10", "1.27.7", "1.28.3"],
    evidence: "recording",
  },
  daemonSetWakesOnlyForWork: {
    means:
      "A new `NoSchedule` taint does not trigger a sync of a DaemonSet, whose status shows it only after the next sync.",
    since: "1.34",
    evidence: "source",
  },
  daemonSetReplacesSucceededPods: {
    means: "A DaemonSet deletes a Succeeded pod.",
    since: "1.27",
    evidence: "source",
  },
  daemonSetOverlooksEndedPods: {
    means: "A DaemonSet replaces a deleted pod once it has ended, without waiting for its object to go.",
    since: "1.28",
    evidence: "source",
  },
  jobBatchesPodChanges: {
    means: "The Job controller acts on a change of a pod up to 1 s later.",
    since: "1.24",
    evidence: "recording",
  },
  jobLabelsHavePrefix: {
    means: "A Job's generated labels also come with the prefix `batch.kubernetes.io/`, which its selector uses.",
    since: "1.27",
    evidence: "source",
  },
  jobPodNamesAlwaysHaveIndex: {
    means: "The pods of a Job that is not Indexed have the index -1 in their names (fixed by kubernetes#105676).",
    since: "1.22",
    until: "1.22.10",
    evidence: "recording",
  },
  jobDelaysFirstReplacement: {
    means: "A Job waits before it replaces its first failed pod too, not only from the second on.",
    since: "1.27",
    evidence: "recording",
  },
  jobForgetsBackOff: {
    means: "A Job replaces every failed pod at once (kubernetes#114391).",
    since: "1.24",
    until: "1.26.1",
    except: [
      ["1.24.10", "1.25"],
      ["1.25.6", "1.26"],
    ],
    evidence: "recording",
  },
  jobBackOffTenMinutes: {
    means: "A Job's replacement delay is capped at 10 minutes, not 6, and its API errors retry from 1 s.",
    since: "1.28",
    evidence: "source",
  },
  jobWaitsForTerminatingPods: {
    means: "A Job is `Failed` or `Complete` only once its terminating pods have ended.",
    since: "1.31",
    evidence: "recording",
  },
  jobTracksWithFinalizers: {
    means:
      "A finalizer keeps a Job's pod until it is counted. Without it, a deleted pod does not count as a failure, and a removed pod is not counted at all.",
    since: "1.23",
    except: [["1.23.7", "1.25"]],
    gate: { name: "JobTrackingWithFinalizers", from: "1.22", locked: "1.26" },
    evidence: "recording",
  },
  jobBackOffHidesActive: {
    means:
      "A Job that waits out a back-off reports no active pod. With `jobManagedBy` and a ready pod, that status is refused, and no pod is counted meanwhile.",
    since: "1.27",
    until: "1.36.3",
    // Both releases are inferred from when the fix of kubernetes#139428 was backported.
    except: [
      ["1.34.10", "1.35"],
      ["1.35.7", "1.36"],
    ],
    evidence: "recording",
  },
  jobKnowsFailIndex: {
    means:
      "A `FailIndex` rule is not refused as unsupported. It is dropped as long as `backoffLimitPerIndex` is dropped.",
    since: "1.28",
    evidence: "source",
  },
  jobBackoffLimitPerIndex: {
    means: "A Job can have `backoffLimitPerIndex` and `maxFailedIndexes`.",
    since: "1.29",
    gate: { name: "JobBackoffLimitPerIndex", from: "1.28", locked: "1.33" },
    evidence: "recording",
  },
  jobSuccessPolicy: {
    means: "A Job can have a `successPolicy`.",
    since: "1.31",
    gate: { name: "JobSuccessPolicy", from: "1.30", locked: "1.33" },
    evidence: "recording",
  },
  suspendingClearsStartTime: {
    means: "Suspending a Job clears its `startTime`. Otherwise a Job that is resumed after its deadline fails at once.",
    since: "1.36",
    gate: { name: "MutableSchedulingDirectivesForSuspendedJobs", from: "1.35" },
    evidence: "recording",
  },
  budgetWarnsOfUnmanagedPods: {
    means: "A PodDisruptionBudget that counts replicas gets an `UnmanagedPods` Event for pods without a controller.",
    since: "1.27",
    evidence: "recording",
  },
  jobManagedBy: {
    means: "A Job can be left to another controller with `managedBy`.",
    since: "1.32",
    gate: { name: "JobManagedBy", from: "1.30", locked: "1.35" },
    evidence: "recording",
  },
} as const satisfies RuleTable;
