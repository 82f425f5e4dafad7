import { SECOND } from "../../../clock/duration";
import { locate } from "../../../objects/source";
import type { PodDisruptionBudget } from "../../../objects/types";
import { figure, together, untried, type Findings, type TrialResult } from "../trial";
import { Cost } from "./cost";
import { replicasOf, TIMING, type FullSizeTrial } from "./full-size";

function judgeBlock(trial: FullSizeTrial, names: readonly string[], refusal: string): Findings {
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
        ? [`the budget ${budget.name} cannot be calculated: ${failure}`, "Use a whole number for minAvailable."]
        : stranded
          ? [`the budget ${budget.name} ${counts}, as the replacement has no node to go to`, "Add a node."]
          : [
              `the budget ${budget.name} ${counts}`,
              "Run more replicas than the PodDisruptionBudget requires, or set `maxUnavailable: 1`.",
            ];
  const field = names.length > 1 ? "selector" : spec.maxUnavailable === undefined ? "minAvailable" : "maxUnavailable";
  return [
    trial.finding("drain-blocked", locate(budget.source, `spec.${field}`), {
      evidence: `A drain of its node never ends: ${why}. The server says: ${refusal}`,
      fix,
      guesses: trial.guessesOnRoom(),
    }),
  ];
}

/** The node with the most of the workload's pods. */
function busiestNode(trial: FullSizeTrial): string | undefined {
  const counts = new Map<string, number>();
  for (const pod of trial.sim.list("pod")) {
    const { nodeName } = pod.spec;
    if (nodeName && trial.owns(pod)) counts.set(nodeName, (counts.get(nodeName) ?? 0) + 1);
  }
  const [busiest] = [...counts].sort(([a, onA], [b, onB]) => onB - onA || (a < b ? -1 : 1));
  return busiest?.[0];
}

/** Drains a node of the workload, and waits until its pods have been replaced. */
export function tryDrain(trial: FullSizeTrial): TrialResult {
  const { sim, subject } = trial;
  const { workload, budgets } = subject;
  trial.apply(budgets);
  sim.advance(SECOND);
  const node = busiestNode(trial);
  if (!node) return untried("drain", "its pod does not stay up");

  // Nothing replaces a bare pod.
  const cost = workload.kind === "Pod" ? undefined : new Cost(trial, "drain");
  const beganAt = sim.now;
  const drain = sim.drain(node);
  trial.whileProgressing(() => drain.finishedAt !== undefined);
  if (!drain.done) {
    const [block] = drain.blocked;
    return {
      figures: [figure("drainTakes", Infinity, trial.guessesOnRoom())],
      findings: block ? judgeBlock(trial, block.budget.split(", "), block.message) : [],
    };
  }
  const timing = { figures: [figure("drainTakes", sim.now - beganAt, trial.guesses(TIMING))], findings: [] };
  if (!cost) return timing;
  const recovers = trial.comesUp();
  trial.settle();
  return together(timing, cost.judge({ isDownByDesign: replicasOf(subject, workload) === 1 || !recovers, recovers }));
}
