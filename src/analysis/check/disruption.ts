import { SECOND } from "../../clock/duration";
import { isTerminating } from "../../objects/pod";
import { locate } from "../../objects/source";
import type { HorizontalPodAutoscaler, PodDisruptionBudget } from "../../objects/types";
import { counted } from "../../render/printable";
import type { AssumptionKind } from "../../trace/assumptions";
import { fieldAt, type Workload } from "./inventory";
import { nodesFor } from "./nodes";
import { neverStarts, whatIsAwaited } from "./start";
import {
  figure,
  isBatch,
  LONGEST_WAIT,
  Trial,
  withoutGates,
  type Findings,
  type TrialResult,
  type Subject,
} from "./trial";

// The trials that need the workload at its full size.

const FEWEST_NODES = 3;
const MOST_PODS = 1000;
const TIMING: readonly AssumptionKind[] = ["boot", "sigterm", "hook", "shell", "args", "exit", "autoscaler"];
const NOTHING: TrialResult = { figures: [], findings: [] };

function untried(what: string, why: string): TrialResult {
  return { ...NOTHING, notes: [`No ${what} was tried: ${why}.`] };
}

function replicasOf({ autoscalers }: Subject, { draft, name }: Workload): number {
  const floors = autoscalers
    .map((each) => (each.draft as HorizontalPodAutoscaler).spec)
    .flatMap(({ scaleTargetRef, minReplicas }) => (scaleTargetRef.name === name ? minReplicas : []));
  const replicas = Number(fieldAt(draft, "spec.replicas") ?? 1);
  return replicas === 0 ? 0 : Math.max(replicas, ...floors);
}

/** Why the workloads cannot be brought up in full, as far as their manifests tell. */
function obstacleTo(subject: Subject, workloads: readonly Workload[]): string | undefined {
  if (fieldAt(subject.workload.draft, "spec.paused")) return "it is paused";
  if (replicasOf(subject, subject.workload) === 0) return "it has no replicas";
  const pods = workloads.reduce((sum, each) => sum + replicasOf(subject, each), 0);
  return pods > MOST_PODS ? `it needs more than ${MOST_PODS} pods` : undefined;
}

/** Whether it came to hold before the count of pods that have ever run stood still. */
function whileProgressing(trial: Trial, predicate: () => boolean): boolean {
  const starts = trial.watch("container.started", ({ restartCount }) => restartCount === 0);
  const within = LONGEST_WAIT + 2 * trial.subject.workload.podSpec.terminationGracePeriodSeconds * SECOND;
  for (let round = 0, seen = -1; seen < starts.length && round < MOST_PODS; round++) {
    seen = starts.length;
    if (trial.until(predicate, within)) return true;
  }
  return false;
}

interface FullSize {
  readonly trial: Trial;
  readonly isUp: boolean;
}

/** Applies the workloads, with a node to spare for each unless the user has said how many there are. */
function bringUp(subject: Subject, workloads: readonly Workload[]): FullSize {
  const most = Math.max(...workloads.map((each) => replicasOf(subject, each)));
  const count = subject.options.nodes ?? Math.max(FEWEST_NODES, workloads.length * (most + 1));
  const specs = workloads.map(({ podSpec }) => podSpec);
  const trial = new Trial(subject, nodesFor(specs, count));
  const { sim } = trial;
  trial.apply([...workloads.map((each) => ({ ...each, draft: withoutGates(each) })), ...subject.autoscalers]);

  const checks = workloads.map(({ kind, name, ref, namespace }) => {
    const handle = kind === "Pod" ? sim.pod(name, { namespace }) : sim.workload(ref, { namespace });
    return () => ("ready" in handle ? handle.ready : handle.rolledOut);
  });
  // An autoscaler has its say only once time moves.
  sim.advance(SECOND);
  return { trial, isUp: whileProgressing(trial, () => checks.every((isUp) => isUp())) };
}

/** Whether nothing but an autoscaler, whose metrics are not modelled, could have made room. */
function guessesOnRoom(trial: Trial): string[] {
  return trial.guesses(["autoscaler"]);
}

function onNodes({ sim }: Trial): string {
  return `On ${counted(sim.list("node").length, "node")}`;
}

/** As `kubectl rollout restart`, followed by `kubectl rollout status`. */
function tryRollout(trial: Trial): TrialResult {
  const { sim, subject } = trial;
  const { kind, ref, namespace, draft, source } = subject.workload;
  if (kind === "Pod" || kind === "ReplicaSet") return NOTHING;
  if (fieldAt(draft, "spec.updateStrategy.type") === "OnDelete") return untried("rollout", "its strategy is OnDelete");

  const [workload, beganAt] = [sim.workload(ref, { namespace }), sim.now];
  sim.rolloutRestart(workload);
  if (whileProgressing(trial, () => workload.rolledOut))
    return { figures: [figure("rolloutTakes", sim.now - beganAt, trial.guesses(TIMING))], findings: [] };
  const guesses = guessesOnRoom(trial);
  const stall = trial.finding(
    "rollout-stalls",
    locate(source, `spec.${kind === "Deployment" ? "strategy" : "updateStrategy"}`),
    {
      evidence: `${onNodes(trial)}, a rollout comes to a halt: ${whatIsAwaited(trial)}`,
      fix: "Let an old pod go first, with `maxUnavailable: 1`, or make room for one more pod.",
      guesses,
    },
  );
  return { figures: [figure("rolloutTakes", Infinity, guesses)], findings: [stall] };
}

function judgeBlock(trial: Trial, names: readonly string[], refusal: string): Findings {
  const budget = trial.subject.budgets.find(({ name }) => name === names[0]);
  if (!budget) return [];
  const { spec, status } = trial.sim.get(budget.ref, { namespace: budget.namespace }) as PodDisruptionBudget;
  const { currentHealthy = 0, desiredHealthy = 0, expectedPods = 0, conditions } = status;
  const stranded = trial.sim.list("pod").some((pod) => !pod.spec.nodeName);
  const failure = conditions?.find(({ reason }) => reason === "SyncFailed")?.message;
  const counts = `wants ${desiredHealthy} of ${expectedPods} pods healthy, and ${currentHealthy} ${currentHealthy === 1 ? "is" : "are"}`;
  const [why, fix] =
    names.length > 1
      ? [`the budgets ${names.join(" and ")} select the same pod`, "Let only one budget select each pod."]
      : failure
        ? [`the budget ${budget.name} cannot be worked out: ${failure}`, "Use a whole number for minAvailable."]
        : stranded
          ? [`the budget ${budget.name} ${counts}, as the replacement has no node to go to`, "Add a node."]
          : [
              `the budget ${budget.name} ${counts}`,
              "Run more replicas than the budget wants, or set `maxUnavailable: 1`.",
            ];
  const field = names.length > 1 ? "selector" : spec.maxUnavailable === undefined ? "minAvailable" : "maxUnavailable";
  return [
    trial.finding("drain-blocked", locate(budget.source, `spec.${field}`), {
      evidence: `A drain of its node never ends: ${why}. The server says: ${refusal}`,
      fix,
      guesses: guessesOnRoom(trial),
    }),
  ];
}

/** Drains the node of one of the workload's pods. */
function tryDrain({ trial, isUp }: FullSize): TrialResult {
  if (!isUp) return untried("drain", `not all the pods under its budget become Ready: ${whatIsAwaited(trial)}`);
  const { sim, subject } = trial;
  const { workload, budgets } = subject;
  const { kind, name, ref, namespace } = workload;
  trial.apply(budgets);
  sim.advance(SECOND);
  // Pods that a rollout has replaced may still be on their way out.
  whileProgressing(trial, () => !sim.list("pod").some(isTerminating));
  const [pod] = kind === "Pod" ? [sim.pod(name, { namespace })] : sim.workload(ref, { namespace }).pods;
  if (!pod?.node) return untried("drain", "its pod does not stay up");
  const [drain, beganAt] = [sim.drain(pod.node), sim.now];
  whileProgressing(trial, () => drain.finishedAt !== undefined);
  if (drain.done) return { figures: [figure("drainTakes", sim.now - beganAt, trial.guesses(TIMING))], findings: [] };
  const [block] = drain.blocked;
  return {
    figures: [figure("drainTakes", Infinity, guessesOnRoom(trial))],
    findings: block ? judgeBlock(trial, block.budget.split(", "), block.message) : [],
  };
}

/** A rollout and a drain, as far as they make sense: a drain spares daemon pods, and a Job's pods end by themselves. */
export function tryInFull(subject: Subject): TrialResult[] {
  const { workload } = subject;
  if (isBatch(workload)) return [];
  const underBudget = [workload, ...subject.siblings.filter((each) => !isBatch(each))];
  const obstacle = obstacleTo(subject, underBudget);
  if (obstacle) return [untried("rollout or drain", obstacle)];

  const alone = bringUp(subject, [workload]);
  const { trial } = alone;
  if (!alone.isUp && workload.kind === "Pod") return [untried("drain", "its pod ends too soon")];
  if (!alone.isUp) {
    const evidence = `${onNodes(trial)}, not all its pods become Ready: ${whatIsAwaited(trial)}`;
    return [{ figures: [], findings: [neverStarts(trial, evidence, guessesOnRoom(trial))] }];
  }
  const rollout = tryRollout(trial);
  if (workload.kind === "DaemonSet") return [rollout];
  const isReusable = underBudget.length === 1 && rollout.findings.length === 0;
  return [rollout, tryDrain(isReusable ? alone : bringUp(subject, underBudget))];
}
