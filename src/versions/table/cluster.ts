import type { RuleTable } from "../rule";

export const CLUSTER_RULES = {
  longerNodeMonitorGrace: {
    means: "A node that stops reporting is marked as lost after 50 s, not 40 s.",
    since: "1.32",
    evidence: "recording",
  },
  noExecuteTaintOnSameTick: {
    means: "A node is queued for its NoExecute taint in the same pass of the node controller that finds it lost.",
    since: "1.34",
    evidence: "recording",
  },
  outOfServiceTaint: {
    means: "Pod GC force-deletes terminating pods on a node tainted out of service.",
    since: "1.26",
    gate: { name: "NodeOutOfServiceVolumeDetach", from: "1.24", locked: "1.28" },
    evidence: "source",
  },
  podGcFailsPods: {
    means: "Pod GC sets a pod's phase to Failed before deleting it.",
    since: "1.26",
    evidence: "source",
  },
  podGcTakesEvictedFirst: {
    means: "Pod GC deletes `Evicted` pods before other terminated ones.",
    since: "1.27",
    evidence: "source",
  },
  quotaNamesContainers: {
    means: "A quota's `must specify` error names the containers.",
    since: "1.24",
    evidence: "recording",
  },
  quotaFollowsScopeChanges: {
    means: "A pod that gains `activeDeadlineSeconds` causes the usage of its namespace's quotas to be recalculated.",
    since: "1.33",
    evidence: "recording",
  },
  schedulerExplainsPreemption: {
    means: "`FailedScheduling` says why preemption would not help, and uses the words `untolerated taint`.",
    since: "1.24",
    evidence: "recording",
  },
  nodeMismatchNamesAffinity: {
    means: "`FailedScheduling` says `Pod's node affinity`, not `node selector`.",
    since: "1.20",
    evidence: "source",
  },
  nodeMismatchNamesBoth: {
    means: "`FailedScheduling` says `Pod's node affinity/selector`.",
    since: "1.21",
    evidence: "source",
  },
  schedulerHidesTaints: {
    means: "`FailedScheduling` does not name the untolerated taint.",
    since: "1.34",
    evidence: "recording",
  },
  schedulerReportsUnnamedNodes: {
    means:
      "For a pod whose affinity names its node, as a DaemonSet's does, `FailedScheduling` says that the other nodes \"didn't satisfy plugin(s)\".",
    since: "1.32",
    evidence: "source",
  },
  schedulerMentionsClaims: {
    means: "`FailedScheduling` says that there are no new claims to deallocate.",
    since: "1.34",
    evidence: "recording",
  },
  schedulerCallsClaimInUse: {
    means: "`FailedScheduling` says that a ReadWriteOncePod claim is already in use.",
    since: "1.34",
    evidence: "recording",
  },
  schedulerRetriesLessOften: {
    means: "If nothing in the cluster changes, an unschedulable pod is retried every 5 min, not every minute.",
    since: "1.24",
    evidence: "source",
  },
  schedulerFavorsPreferences: {
    means: "The scores for taints, node affinity and pod affinity weigh 3, 2 and 2, not 1 each.",
    since: "1.23",
    evidence: "source",
  },
  schedulerScoresChangeOfBalance: {
    means: "A node is scored by what the pod does to its balance of cpu and memory, not by the balance itself.",
    since: "1.36",
    evidence: "source",
  },
  topologySpread: {
    means: "A pod can have `topologySpreadConstraints`.",
    since: "1.18",
    gate: { name: "EvenPodsSpread", from: "1.17", locked: "1.19" },
    evidence: "recording",
  },
  spreadMinDomains: {
    means: "A spread constraint can have `minDomains`.",
    since: "1.27",
    gate: { name: "MinDomainsInPodTopologySpread", from: "1.24", locked: "1.30" },
    evidence: "recording",
  },
  spreadNodePolicies: {
    means: "A spread constraint can have `nodeAffinityPolicy` and `nodeTaintsPolicy`.",
    since: "1.26",
    gate: { name: "NodeInclusionPolicyInPodTopologySpread", from: "1.25", locked: "1.33" },
    evidence: "recording",
  },
  spreadMatchLabelKeys: {
    means: "A spread constraint can have `matchLabelKeys`.",
    since: "1.27",
    gate: { name: "MatchLabelKeysInPodTopologySpread", from: "1.25" },
    evidence: "recording",
  },
  affinityNamespaceSelector: {
    means: "A pod affinity term can have a `namespaceSelector`.",
    since: "1.22",
    gate: { name: "PodAffinityNamespaceSelector", from: "1.21", locked: "1.24" },
    evidence: "source",
  },
  affinityMatchLabelKeys: {
    means: "A pod affinity term can have `matchLabelKeys` and `mismatchLabelKeys`.",
    since: "1.31",
    gate: { name: "MatchLabelKeysInPodAffinity", from: "1.29", locked: "1.33" },
    evidence: "source",
  },
  nonPreemptingPriority: {
    means: "`preemptionPolicy: Never` keeps a pod from preempting.",
    since: "1.19",
    gate: { name: "NonPreemptingPriority", from: "1.17", locked: "1.24" },
    evidence: "recording",
  },
  preemptedEventHidesName: {
    means: "The `Preempted` Event does not name the pod that preempts.",
    since: "1.26.1",
    backports: ["1.23.16", "1.24.10", "1.25.6"],
    evidence: "recording",
  },
  preemptedEventGivesUid: {
    means: "The `Preempted` Event gives the UID of the pod that preempts.",
    since: "1.29",
    evidence: "recording",
  },
  preemptionSkipsTerminating: {
    means: "A preempted pod that is already terminating gets no condition and no Event.",
    since: "1.35",
    evidence: "source",
  },
  endpointsShowTerminating: {
    means: "Terminating pods stay in EndpointSlices, with `serving` and `terminating`.",
    since: "1.22",
    gate: { name: "EndpointSliceTerminatingCondition", from: "1.20", locked: "1.26" },
    evidence: "recording",
  },
  proxyFallsBackToTerminating: {
    means: "With no ready endpoint, kube-proxy uses those that are serving and terminating.",
    since: "1.26",
    gate: { name: "ProxyTerminatingEndpoints", from: "1.24", locked: "1.28" },
    evidence: "source",
  },
  nodeDisruptionExclusion: {
    means: "A node with the label `node.kubernetes.io/exclude-disruption` is left out of its zone's health.",
    since: "1.19",
    gate: { name: "NodeDisruptionExclusion", from: "1.16", locked: "1.21" },
    evidence: "recording",
  },
  cronJobControllerV2: {
    means:
      "A CronJob that has missed over 100 starts keeps starting Jobs, and one that succeeds gets a `lastSuccessfulTime`.",
    since: "1.21",
    gate: { name: "CronJobControllerV2", from: "1.20", locked: "1.22" },
    evidence: "source",
  },
  cronJobKeepsToSchedule: {
    means: "When a CronJob starts a missed run, it uses an exact time from its schedule, not an estimate.",
    since: "1.27.4",
    backports: ["1.25.12", "1.26.7"],
    evidence: "source",
  },
  cronJobAnnotatesJobs: {
    means: "A CronJob's Jobs have the annotation `batch.kubernetes.io/cronjob-scheduled-timestamp`.",
    since: "1.28",
    gate: { name: "CronJobsScheduledAnnotation", from: "1.28", locked: "1.32" },
    evidence: "source",
  },
  cronJobEventSaysCondition: {
    means: "`SawCompletedJob` gives the Job's `condition`, not its `status`.",
    since: "1.31",
    evidence: "source",
  },
  quotaChargesStuckPods: {
    means: "A quota charges a stuck terminating pod for ever, as before kubernetes#46542.",
    evidence: "what-if",
  },
  nodeControllerForceDeletesPods: {
    means: "The node controller force-deletes a lost node's pods, as before 1.5.",
    evidence: "what-if",
  },
  nodeControllerMarksNodeLost: {
    means: "The node controller deletes a lost node's pods gracefully with reason `NodeLost`, as from 1.5.",
    evidence: "what-if",
  },
} as const satisfies RuleTable;
