import type { RuleTable } from "../rule";

export const WORKLOAD_RULES = {
  podDeletionCost: {
    means: "A ReplicaSet scales down by `pod-deletion-cost`, and compares ages in log2 buckets.",
    since: "1.22",
    evidence: "source",
  },
  statefulSetReplacesSucceededPods: {
    means: "A StatefulSet recreates a Succeeded pod.",
    since: "1.29",
    evidence: "source",
  },
  daemonSetReplacesSucceededPods: {
    means: "A DaemonSet deletes a Succeeded pod.",
    since: "1.27",
    evidence: "source",
  },
  jobBackOffTenMinutes: {
    means: "A Job's replacement delay is capped at 10 minutes, not 6, and its API errors retry from 1 s.",
    since: "1.28",
    evidence: "source",
  },
  jobWaitsForTerminatingPods: {
    means: "A Job is `Failed` or `Complete` only once its terminating pods have ended.",
    since: "1.31",
    evidence: "source",
  },
} as const satisfies RuleTable;
