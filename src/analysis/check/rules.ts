/** What each rule means, in a line. The ids are a promise, and docs/rules.md has an entry for each. */
export const RULES = {
  "start-fails": "A pod is refused, not scheduled or never Ready, or a container exits as it starts",
  "killed-while-starting": "A liveness or startup probe kills a container that is still booting",
  "fails-while-running": "A pod that has started crashes, is killed or evicted, or stops being Ready",
  "job-never-ends": "A container holds a Job open for ever",
  "job-deadline-exceeded": "A Job needs longer than its activeDeadlineSeconds",
  "probe-never-runs": "A probe ends in an error, which the kubelet discards",
  "probe-timeout-not-held": "An exec probe outlasts its timeout, as the runtime waits for a child",
  "hook-fails": "A postStart or preStop hook fails",
  "prestop-outlasts-grace": "The preStop hook uses up the grace period",
  "sigterm-ignored": "PID 1 ignores SIGTERM, and is killed",
  "killed-while-stopping": "The app is still shutting down when it is killed",
  "rollout-stalls": "A rollout has no room for its next pod",
  "progress-deadline-exceeded": "A rollout passes its progressDeadlineSeconds",
  "drain-blocked": "A disruption budget refuses an eviction for good",
  "requests-fail": "A rollout or a drain fails requests, even with no routing lag",
  "outage-restarts-pods": "An outage of a system that the app needs has its containers killed",
  "service-port-missing": "A Service sends requests to a port that none of its pods has",
  "budget-selects-nothing": "A disruption budget selects no workload",
  "replicas-beside-autoscaler": "Each apply resets the replicas that an autoscaler has chosen",
  "helm-hook-too-early": "A Helm hook needs an object that Helm creates only after it",
  "scheduling-guessed": "The figures rest on a guess about where and when the pods are scheduled",
  "nothing-checked": "The input has no workload that can be simulated",
  "behavior-unmatched": "An entry of the behaviour file fits no workload",

  // Notes
  "service-selects-nothing": "A Service selects no workload",
  "port-undeclared": "A probe, hook or Service uses a port that the pod does not declare",
  "object-not-in-input": "An object that a pod needs is not in the input, and is taken to exist",
  "signal-assumed": "The stop signal is taken to reach the app, and to do what was declared for SIGTERM",
  "command-assumed": "A base image with no command is taken to keep running",
  "image-user-assumed": "An image that must run as non-root is taken to have such a user",
  "need-without-effect": "A declared need can have no effect",
  "usage-unbounded": "Declared memory or disk use has no limit",
  "policy-unenforced": "A Pod Security level or a NetworkPolicy is not simulated",
} as const;

export type FindingId = keyof typeof RULES;
