import type { RuleTable } from "../rule";

export const CLUSTER_RULES = {
  longerNodeMonitorGrace: {
    means: "A silent node is given 50 s, not 40 s.",
    since: "1.32",
    evidence: "recording",
  },
  noExecuteTaintOnSameTick: {
    means: "A node is queued for its NoExecute taint on the tick that finds it lost.",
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
    means: "A quota's `must specify` refusal names the containers.",
    since: "1.24",
    evidence: "recording",
  },
  quotaFollowsScopeChanges: {
    means: "A pod that gains `activeDeadlineSeconds` makes its namespace's quotas recount.",
    since: "1.33",
    evidence: "recording",
  },
  schedulerExplainsPreemption: {
    means: "`FailedScheduling` says why preemption would not help, and calls a taint untolerated.",
    since: "1.24",
    evidence: "recording",
  },
  schedulerHidesTaints: {
    means: "`FailedScheduling` does not name the untolerated taint.",
    since: "1.34",
    evidence: "recording",
  },
  schedulerMentionsClaims: {
    means: "`FailedScheduling` says that there are no new claims to deallocate.",
    since: "1.34",
    evidence: "recording",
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
