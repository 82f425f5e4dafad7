// The reasons of the Events that the simulator makes. That any other is absent proves nothing.
import type { Question } from "../analysis/explain/guess-table";
import { InputError } from "../errors";
import { didYouMean } from "../objects/hints";

const ANY: readonly Question[] = ["readiness", "restarts", "stop"];

function all(reasons: string, questions: readonly Question[]): [string, readonly Question[]][] {
  return reasons.split(/\s+/).map((reason) => [reason, questions]);
}

/** Each with the questions whose guesses can decide it. */
const OF_PODS = new Map([
  ...all("Scheduled FailedScheduling Pulling Pulled Created Started", ["placement"]),
  ...all("BackOff", ["restarts"]),
  ...all("Killing", ["restarts", "survival"]),
  ...all("Preempted", ["survival"]),
  ...all("FailedPreStopHook FailedKillPod", ["stop"]),
  ...all("Unhealthy FailedPostStartHook", ["readiness"]),
  ...all("Failed ErrImageNeverPull SandboxChanged DeadlineExceeded NodeAffinity NodePorts NodeShutdown Shutdown", ANY),
  ...all("FailedMount InspectFailed FailedCreatePodSandBox SysctlForbidden", ANY),
  ...all("PodOSNotSupported PodOSSelectorNodeLabelDoesNotMatch", ANY),
  ...all("NodeNotReady NodeControllerEviction TaintManagerEviction OutOfcpu OutOfmemory OutOfpods", ANY),
  ...all("OutOfephemeral-storage UnexpectedAdmissionError Evicted Preempting ExceededGracePeriod", ANY),
  ...all("FailedAttachVolume SuccessfulAttachVolume FailedBinding", ["placement"]),
  ...all("MultiplePodDisruptionBudgets", []),
  ...all("ResizeStarted ResizeCompleted ResizeDeferred ResizeInfeasible ResizeError", ANY),
]);

const OF_WORKLOADS = new Map([
  ...OF_PODS,
  ...all("FailedCreate ScalingReplicaSet ReplicaSetCreateError SuccessfulCreate SuccessfulDelete", ["rollout"]),
  ...all("SuccessfulUpdate", ANY),
  ...all("FailedDaemonPod SucceededDaemonPod Completed BackoffLimitExceeded PodFailurePolicy", ANY),
  ...all("FailedIndexes MaxFailedIndexesExceeded", ANY),
  ...all("Suspended Resumed MissingJob SawCompletedJob JobAlreadyActive", ANY),
  ...all("UnexpectedJob TooManyMissedTimes FailedNeedsStart InvalidSchedule UnsupportedSchedule", ANY),
]);

/** What people know from `kubectl get pods`, and no Event has as its reason. */
const STATUSES = new Map([
  ["CrashLoopBackOff", 'Its Event is "BackOff".'],
  ["ImagePullBackOff", 'Its Event is "BackOff".'],
  ["CreateContainerConfigError", 'Its Event is "Failed".'],
  ["InvalidImageName", 'Its Event is "InspectFailed".'],
  ["ErrImagePull", 'Its Event is "Failed".'],
  ["OOMKilled", "Use toHaveBeenKilled()."],
]);

/** Refuses a reason that the subject has not had and never could have. */
export function questionsBehind(reason: string, isPod: boolean, hasIt: boolean): readonly Question[] {
  const known = isPod ? OF_PODS : OF_WORKLOADS;
  const questions = known.get(reason);
  // Which pods a workload has had depends on how its rollouts went.
  if (questions) return isPod || hasIt ? questions : [...questions, "rollout"];
  if (hasIt) return [...ANY, "rollout"];
  const hint = OF_WORKLOADS.has(reason)
    ? "Check the Events of its workload."
    : (STATUSES.get(reason) ?? didYouMean(reason, known.keys()) ?? `The reasons are: ${[...known.keys()].join(", ")}.`);
  const subject = isPod ? "a pod" : "a workload";
  throw new InputError(
    "reason",
    `the simulator gives ${subject} no Event with the reason ${JSON.stringify(reason)}. ${hint}`,
  );
}
