import { formatDuration, SECOND } from "../../../clock/duration";
import { findCondition } from "../../../objects/conditions";
import { fieldAt } from "../../../objects/plain";
import { claimsOf } from "../../../objects/references";
import { locate } from "../../../objects/source";
import { worldOf } from "../../../simulation/simulation";
import { figure, NOTHING, together, untried, type Findings, type Subject, type TrialResult } from "../trial";
import { Cost } from "./cost";
import { replicasOf, TIMING, type FullSizeTrial } from "./full-size";

/** Whether the workload asks for its old pods to go before a new one comes, as one pod that holds a claim must. */
function isDownByDesign(subject: Subject): boolean {
  const { kind, draft, podSpec } = subject.workload;
  if (kind === "DaemonSet") return subject.options.nodes === 1;
  if (fieldAt(draft, "spec.strategy.type") === "Recreate") return true;
  if (replicasOf(subject, subject.workload) > 1) return false;
  const maxSurge = String(fieldAt(draft, "spec.strategy.rollingUpdate.maxSurge"));
  const maxUnavailable = fieldAt(draft, "spec.strategy.rollingUpdate.maxUnavailable");
  const letsOldPodGo = maxUnavailable === "100%" || Number(maxUnavailable) >= 1;
  const handsOverClaim = letsOldPodGo && claimsOf({ spec: podSpec }).length > 0;
  return kind === "StatefulSet" || Number.parseInt(maxSurge) === 0 || handsOverClaim;
}

/** A list that gets the finding if the Deployment passes its deadline. The condition goes again with the next pod. */
function watchDeadline(trial: FullSizeTrial): Findings {
  const { name, source } = trial.subject.workload;
  const findings: Findings[number][] = [];
  const deployments = worldOf(trial.sim).cluster.api.of("Deployment");
  deployments.watch((_, current) => {
    if (findings.length > 0 || current?.metadata.name !== name) return;
    if (findCondition(current.status, "Progressing")?.reason !== "ProgressDeadlineExceeded") return;
    const deadline = formatDuration(current.spec.progressDeadlineSeconds * SECOND);
    findings.push(
      trial.finding("progress-deadline-exceeded", locate(source, "spec.progressDeadlineSeconds"), {
        evidence: `A rollout makes no progress for ${deadline}, so \`kubectl rollout status\` fails, though the rollout ends later: ${trial.awaited}`,
        fix: "Raise progressDeadlineSeconds above the time that a new pod needs to become Ready and an old pod needs to stop.",
        guesses: trial.guesses(["shell", "args", "autoscaler", "scheduling"]),
      }),
    );
  });
  return findings;
}

function judgeStall(trial: FullSizeTrial): TrialResult {
  const { kind, source } = trial.subject.workload;
  const guesses = trial.guessesOnRoom();
  const awaited = trial.awaited;
  const field = kind === "Deployment" ? "spec.strategy" : "spec.updateStrategy";
  const stall = trial.finding("rollout-stalls", locate(source, field), {
    evidence: `${trial.onNodes}, a rollout gets stuck: ${awaited}`,
    fix: /Multi-Attach|ReadWriteOncePod/.test(awaited)
      ? "The old pod holds the volume. Use `strategy: { type: Recreate }`, or a StatefulSet."
      : "Let an old pod stop first, with `maxUnavailable: 1`, or make room for one more pod.",
    guesses,
  });
  return { figures: [figure("rolloutTakes", Infinity, guesses)], findings: [stall] };
}

/** As `kubectl rollout restart`, followed by `kubectl rollout status`. */
export function tryRollout(trial: FullSizeTrial): TrialResult {
  const { sim, subject } = trial;
  const { kind, ref, namespace, draft } = subject.workload;
  if (kind === "Pod" || kind === "ReplicaSet") return NOTHING;
  if (fieldAt(draft, "spec.updateStrategy.type") === "OnDelete") return untried("rollout", "its strategy is OnDelete");

  const cost = new Cost(trial, "rollout");
  const late = watchDeadline(trial);
  const workload = sim.workload(ref, { namespace });
  const beganAt = sim.now;
  sim.rolloutRestart(workload);
  if (!trial.whileProgressing(() => workload.rolledOut)) return judgeStall(trial);
  const figures = [figure("rolloutTakes", sim.now - beganAt, trial.guesses(TIMING))];
  trial.settle();
  return together({ figures, findings: late }, cost.judge({ isDownByDesign: isDownByDesign(subject), recovers: true }));
}
