import { formatDuration, SECOND } from "../../clock/duration";
import { RESUMED_TOO_LATE } from "../../controllers/workloads/job/suspension";
import { rolloutStatus } from "../../kubectl/rollout";
import { getOrCreate } from "../../objects/plain";
import { isPod, isReady, isTerminal, isTerminating } from "../../objects/pod";
import type { KubeObject, Pod, PodDisruptionBudget, ResourceQuota } from "../../objects/types";
import { counted } from "../../render/words";
import type { WorkloadHandle } from "../../simulation/handles";
import { worldOf } from "../../simulation/simulation";
import { displacementOf, lastPreempted } from "./displacement";
import { sentence, when, type Evidence } from "./evidence";
import { explainIndexes, failureOf } from "./job";
import { explainPod } from "./pod";
import { isResizing } from "./resize";

const MOST_PODS = 3;
const OF_CLAIMS = /(^|\/)(requests\.storage|persistentvolumeclaims)$/;

/** @param since Before this, what was decided is no longer why. */
function lastDecision(evidence: Evidence, object: KubeObject, since = 0): string[] {
  return evidence
    .decisionsOn(object)
    .slice(-1)
    .filter(({ at }) => at >= since)
    .map((decision) => sentence(`${when(decision)}: ${decision.message}`));
}

/** No record marks the end of a wait, so the controller is asked. The garbage collector waits on a terminating object. */
function presentWait(evidence: Evidence, workload: KubeObject, since?: number): string[] {
  const waits = isTerminating(workload) || worldOf(evidence.simulation).workloads.isWaiting(workload);
  return waits ? lastDecision(evidence, workload, since) : [];
}

export function explainQuota(evidence: Evidence, quota: ResourceQuota): string[] {
  const { metadata, status } = quota;
  const amounts = Object.entries(status.hard ?? {}).map(
    ([name, hard]) => `${status.used?.[name] ?? 0} of ${hard} ${name}`,
  );
  const charges = evidence.simulation.charges(metadata.name, { namespace: metadata.namespace });
  const leaving = charges.filter(({ pod }) =>
    isTerminating(evidence.simulation.pod(pod, { namespace: metadata.namespace }).object),
  );
  const shows = `ResourceQuota ${metadata.name} shows ${amounts.join(", ") || "nothing"} used`;
  const names = Object.keys(status.hard ?? {});
  if (names.length > 0 && names.every((name) => OF_CLAIMS.test(name))) return [`${shows}.`];
  return [
    `${shows}, and a recount now would charge ${counted(charges.filter(({ charged }) => charged).length, "pod")}.`,
    ...leaving.slice(0, MOST_PODS).map(({ pod, why }) => `Pod ${pod}: ${why}`),
    ...lastDecision(evidence, quota),
  ];
}

/** The refusals since the owner last created a pod. */
function refusals(evidence: Evidence, owner: KubeObject): string[] {
  const events = evidence.eventsOf(owner);
  const since = events.slice(events.findLastIndex(({ object }) => object.reason === "SuccessfulCreate") + 1);
  const refused = since.filter(({ object }) => object.reason === "FailedCreate");
  const [first, last] = [refused[0], refused.at(-1)];
  if (!first || !last || (owner as { spec?: { replicas?: number } }).spec?.replicas === 0) return [];
  const { message } = last.object;
  const quotas = evidence.simulation.list("resourcequota", { namespace: owner.metadata.namespace });
  const quota = quotas.find(({ metadata }) => message.includes(`exceeded quota: ${metadata.name},`));
  return [
    sentence(
      `${owner.kind} ${owner.metadata.name} has been refused a pod since ${formatDuration(first.at)}, last ${when(last)}: `,
      message.replace(/^.*is forbidden: /, ""),
    ),
    ...(quota ? explainQuota(evidence, quota) : []),
    `${owner.kind} ${owner.metadata.name} waits longer after each refusal${quota ? ", and freed quota does not wake it" : ""}.`,
  ];
}

/** Pods in the same state have the same story, so one of each state is told. */
function notablePods(evidence: Evidence, workload: WorkloadHandle): string[] {
  const { hosts } = worldOf(evidence.simulation);
  const isBlocked = (pod: Pod): boolean => hosts.sandboxOf(pod)?.running.some((run) => run.blockedBy) ?? false;
  const isNotable = (pod: Pod): boolean => !isReady(pod) || isTerminating(pod) || isBlocked(pod) || isResizing(pod);
  const groups = new Map<string, Pod[]>();
  for (const { object, status, restarts, ready } of workload.pods) {
    const isEarly = object.status.containerStatuses?.some(({ started }) => !started);
    const isDone = isTerminal(object) && object.status.phase === "Succeeded" && workload.object.kind.endsWith("Job");
    const displaced = displacementOf(evidence, object)?.reason;
    if ((isDone && !displaced) || !(isNotable(object) || restarts > 0 || isEarly)) continue;
    getOrCreate(groups, `${status} ${ready} ${displaced}`, () => []).push(object);
  }
  return [...groups.values()]
    .slice(0, MOST_PODS)
    .flatMap(([pod, ...others]) => [
      ...(pod ? explainPod(evidence, pod) : []),
      ...(others.length > 0 ? [`The same state holds for ${counted(others.length, "other pod")}.`] : []),
    ]);
}

function failedJob(evidence: Evidence, job: WorkloadHandle): string[] {
  const failed = evidence.versionsOf(job.object).find(({ object }) => failureOf(object));
  const wasResumedTooLate = evidence.decisionsOn(job.object).some(({ message }) => message === RESUMED_TOO_LATE);
  const pods = notablePods(evidence, job);
  // A Job that fails deletes the pods that still run, and the cause with them.
  const all = evidence.familyOf(job.object).filter(isPod);
  const gone = pods.length === 0 && (all.findLast(({ spec }) => spec.nodeName) ?? all.at(-1));
  return [
    sentence(`Job ${job.name} failed`, failed && ` ${when(failed)}`, `: ${failureOf(job.object)?.message}`),
    ...(wasResumedTooLate ? [RESUMED_TOO_LATE] : []),
    ...explainIndexes(job.object),
    ...(gone ? explainPod(evidence, gone) : pods),
  ];
}

function minReady({ object, pods, available }: WorkloadHandle): string[] {
  const seconds = (object as { spec?: { minReadySeconds?: number } }).spec?.minReadySeconds;
  if (!seconds || pods.filter(({ ready, terminating }) => ready && !terminating).length <= available) return [];
  return [`A pod is available only once it has been Ready for minReadySeconds, ${formatDuration(seconds * SECOND)}.`];
}

export function explainWorkload(evidence: Evidence, workload: WorkloadHandle): string[] {
  const { object, name, available, deleted, rolledOut } = workload;
  const title = `${object.kind} ${name}`;
  if (deleted) return [`${title} has left the API.`, ...notablePods(evidence, workload)];
  const versions = evidence.versionsOf(object);
  const before = versions.findLastIndex((version) => !rolloutStatus(version.object).done);
  const done = before >= 0 && versions[before + 1];
  const pods = `${counted(available, "pod")} available`;
  if (rolledOut) {
    const verb = object.kind.endsWith("Job") ? "completed" : "rolled out";
    return [
      `${title} ${done ? `${verb} ${when(done)}` : `has ${verb}`}, and has ${pods}.`,
      // One success says nothing of a CronJob's next run.
      ...(object.kind === "CronJob" ? presentWait(evidence, object) : []),
      ...explainIndexes(object),
      ...notablePods(evidence, workload),
    ];
  }
  if (failureOf(object)) return failedJob(evidence, workload);
  const lastDoneAt = versions.findLast((version) => rolloutStatus(version.object).done)?.at ?? 0;
  const preempted = lastPreempted(evidence, object, lastDoneAt);
  const owners = evidence.familyOf(object).filter((member) => !isPod(member));
  return [
    sentence(`${title} has ${pods}: ${workload.rolloutStatus.replace(/\.\.\.$/, "")}`),
    ...presentWait(evidence, object, lastDoneAt),
    ...explainIndexes(object),
    ...minReady(workload),
    ...notablePods(evidence, workload),
    ...(preempted ? explainPod(evidence, preempted) : []),
    ...owners.flatMap((owner) => refusals(evidence, owner)),
  ];
}

function allowance({ status }: PodDisruptionBudget): string[] {
  const { disruptionsAllowed = 0, currentHealthy = 0, expectedPods = 0, desiredHealthy = 0 } = status;
  const allows = `It allows ${counted(disruptionsAllowed, "disruption")}`;
  return [
    `${allows}: it wants ${desiredHealthy} of ${counted(expectedPods, "pod")} healthy, and has ${currentHealthy}.`,
  ];
}

/** Any other object: a node, a budget, a Service. */
export function explainObject(evidence: Evidence, object: KubeObject): string[] {
  const { conditions = [] } = (object as { status?: Pod["status"] }).status ?? {};
  const [created] = evidence.versionsOf(object);
  const event = evidence.eventsOf(object).at(-1);
  return [
    sentence(
      `${object.kind} ${object.metadata.name} exists`,
      created?.type === "object.added" && `, and was created ${when(created)}`,
    ),
    ...(object.kind === "PodDisruptionBudget" ? allowance(object as PodDisruptionBudget) : []),
    ...conditions.map(({ type, status, message }) =>
      sentence(`its condition ${type} is ${status}`, message && `: ${message}`),
    ),
    ...lastDecision(evidence, object),
    ...(event ? [sentence(`its last Event was ${event.object.reason} ${when(event)}: ${event.object.message}`)] : []),
  ];
}
