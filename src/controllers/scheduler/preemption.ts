import type { Cluster } from "../../apiserver/cluster";
import { markDisrupted } from "../../apiserver/eviction";
import { findCondition } from "../../objects/conditions";
import { getOrCreate } from "../../objects/plain";
import { isTerminating, priorityOf } from "../../objects/pod";
import type { Pod } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import { NOT_HELPFUL, summary } from "./diagnosis";
import type { Rejection } from "./filters";
import type { Fit, SchedulerState } from "./fit";
import { type KnownNode } from "./node-info";
import { SOURCE } from "./reporter";
import { cheapest, NO_VICTIMS, podsBelow, victimsOn, type Candidate, type Victim } from "./victims";

const REASON = "PreemptionByScheduler";

/** Why a pod preempts nothing, in the words of `FailedScheduling`. */
export interface Refusal {
  readonly why: string;
  readonly keepsNomination: boolean;
}

/** What preempting on each node would come to, by its name. Pods that are alike share it while the node stays the same. */
export type Prospects = Map<string, Candidate | Rejection>;

export function refusalByPolicy({ spec }: Pod, rules: Rules): Refusal | undefined {
  if (spec.preemptionPolicy !== "Never" || !rules.nonPreemptingPriority) return undefined;
  return { why: "not eligible due to preemptionPolicy=Never.", keepsNomination: true };
}

function isPreempted(pod: Pod, rules: Rules): boolean {
  if (!isTerminating(pod)) return false;
  return !rules.disruptionConditions || findCondition(pod.status, "DisruptionTarget")?.reason === REASON;
}

/** A pod preempts no more while its victims are going, unless their going would no longer help. */
function refusalWhileWaiting({ cache, cluster }: SchedulerState, fit: Fit): Refusal | undefined {
  const nominated = cache.get(fit.pod.status.nominatedNodeName);
  if (!nominated || !fit.reject(nominated)?.isCrowded) return undefined;
  const lower = podsBelow(cluster, fit.pod, nominated.node.metadata.name);
  if (!lower.some((pod) => isPreempted(pod, cluster.rules))) return undefined;
  return { why: "not eligible due to a terminating pod on the nominated node.", keepsNomination: true };
}

/** The node on which deleting pods would make room at the least cost, for a pod that every node has rejected. */
export function planPreemption(
  state: SchedulerState,
  fit: Fit,
  rejections: ReadonlyMap<KnownNode, Rejection>,
  prospects: Prospects,
): Candidate | Refusal {
  const { cache, cluster } = state;
  const refusal = refusalByPolicy(fit.pod, cluster.rules) ?? refusalWhileWaiting(state, fit);
  if (refusal) return refusal;

  const outranksAny = cache.hasPodsBelow(priorityOf(fit.pod));
  // Of a large cluster a sample is enough, once it has a way that breaks no budget.
  const enough = Math.max(100, rejections.size / 10);
  const candidates: Candidate[] = [];
  const reasons: string[] = [];
  const prospectOn = (info: KnownNode): Candidate | Rejection =>
    getOrCreate(prospects, info.node.metadata.name, () => victimsOn(cluster, fit, info));
  let canSpareBudgets = false;
  for (const [info, { isCrowded }] of rejections) {
    if (canSpareBudgets && candidates.length >= enough) break;
    const outcome = !isCrowded ? NOT_HELPFUL : outranksAny ? prospectOn(info) : NO_VICTIMS;
    if ("reasons" in outcome) reasons.push(...outcome.reasons);
    else {
      candidates.push(outcome);
      canSpareBudgets ||= !outcome.victims.some(({ breaks }) => breaks);
    }
  }
  return cheapest(candidates) ?? { why: summary(rejections.size, reasons), keepsNomination: false };
}

/** As one pod's explanation names another. */
function nameFor(reader: Pod, { metadata: { namespace, name } }: Pod): string {
  return namespace === reader.metadata.namespace ? `pod ${name}` : `pod ${namespace}/${name}`;
}

function decide({ trace }: Cluster, { metadata: { namespace, name } }: Pod, message: string): void {
  trace.record({ type: "controller.decided", subject: `pod/${name}`, namespace, message });
}

function describeVictim(preemptor: Pod, { pod, breaks }: Victim, node: string): string {
  const priorities = `whose priority is ${priorityOf(preemptor)} while its own is ${priorityOf(pod)}`;
  const why = `The scheduler preempted it to make room on ${node} for ${nameFor(pod, preemptor)}, ${priorities}.`;
  if (!breaks) return why;
  return `${why} That violates the PodDisruptionBudget ${breaks.metadata.name}, which the scheduler respects only if it can.`;
}

function nameInEvent({ metadata: { namespace, name, uid } }: Pod, rules: Rules): string {
  if (rules.preemptedEventGivesUid) return `pod ${uid}`;
  return rules.preemptedEventHidesName ? "a pod" : `${namespace}/${name}`;
}

/** Deletes the victims, each with its whole grace period. It is no eviction, so no budget can refuse it. */
export function preempt(cluster: Cluster, preemptor: Pod, { node, victims }: Candidate): void {
  const { api, clock, rules } = cluster;
  const names = victims.map(({ pod }) => nameFor(preemptor, pod)).join(", ");
  decide(cluster, preemptor, `No node had room, so the scheduler nominated it to ${node}, and preempted ${names}.`);

  const { cause } = clock;
  for (const victim of victims) {
    const { pod } = victim;
    if (rules.preemptionSkipsTerminating && isTerminating(pod)) continue;
    clock.because(cause, () => {
      decide(cluster, pod, describeVictim(preemptor, victim, node));
      const purpose = `${preemptor.spec.schedulerName}: preempting to accommodate a higher priority pod`;
      markDisrupted(cluster, pod, REASON, purpose);
      api.delete(pod);
      const message = `Preempted by ${nameInEvent(preemptor, rules)} on node ${node}`;
      api.events.record(pod, { source: SOURCE, type: "Normal", reason: "Preempted", message });
    });
  }
}
