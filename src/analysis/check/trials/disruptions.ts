import { fieldAt } from "../../../objects/plain";
import { isBatch, type Workload } from "../inventory";
import { MOST_PODS, NOTHING, together, untried, type Subject, type TrialResult } from "../trial";
import { tryDrain } from "./drain";
import { FullSizeTrial, replicasOf } from "./full-size";
import { tryRollout } from "./rollout";
import { neverStarts } from "./start";

/** Why the workloads cannot be brought up in full, as far as their manifests tell. */
function obstacleTo(subject: Subject, workloads: readonly Workload[]): string | undefined {
  if (fieldAt(subject.workload.draft, "spec.paused")) return "it is paused";
  if (replicasOf(subject, subject.workload) === 0) return "it has no replicas";
  const pods = workloads.reduce((sum, each) => sum + replicasOf(subject, each), 0);
  return pods > MOST_PODS ? `it needs more than ${MOST_PODS} pods` : undefined;
}

function tryDrainAfresh(subject: Subject, underBudget: readonly Workload[]): TrialResult {
  const trial = new FullSizeTrial(subject, underBudget);
  if (!trial.comesUp())
    return untried("drain", `not all the pods under its PodDisruptionBudget become Ready: ${trial.awaited}`);
  trial.settle();
  return tryDrain(trial);
}

/** A rollout and a drain, as far as they make sense: a drain spares daemon pods, and a Job's pods end by themselves. */
export function tryDisruptions(subject: Subject): TrialResult {
  const { workload } = subject;
  if (isBatch(workload)) return NOTHING;
  const underBudget = [workload, ...subject.siblings.filter((each) => !isBatch(each))];
  const obstacle = obstacleTo(subject, underBudget);
  if (obstacle) return untried("rollout or drain", obstacle);

  const trial = new FullSizeTrial(subject, [workload]);
  if (!trial.comesUp()) {
    if (workload.kind === "Pod") return untried("drain", "its pod ends too soon");
    const evidence = `${trial.onNodes}, not all its pods become Ready: ${trial.awaited}`;
    return { figures: [], findings: [neverStarts(trial, evidence, trial.guessesOnRoom())] };
  }
  trial.settle();
  const rollout = tryRollout(trial);
  if (workload.kind === "DaemonSet") return rollout;
  const hasStalled = rollout.findings.some(({ id }) => id === "rollout-stalls");
  const isReusable = underBudget.length === 1 && !hasStalled;
  return together(rollout, isReusable ? tryDrain(trial) : tryDrainAfresh(subject, underBudget));
}
