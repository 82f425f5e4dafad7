// A behaviour file may have an entry for each of a thousand workloads, and a trial needs only those for its own pods.
import { allContainers } from "../../objects/pod";
import type { Behavior, BehaviorMatch } from "../../process/behavior";
import { allows, isWorkload } from "../../process/behaviors";
import { isAddedLabel } from "./added-labels";
import type { Workload } from "./inventory";

/** A long name is cut to make room for a suffix, but never to less than this. */
const KEPT_OF_NAME = 40;

export interface DeclaredBehavior {
  /** Its place in the behaviour file. */
  readonly index: number;
  readonly behavior: Behavior<number>;
}

/** An exported pod is tried without its controllers, and a behaviour that names one of those is still for it. */
function forPodOf({ name, formerOwners }: Workload, behavior: Behavior<number>): Behavior<number> {
  const pattern = behavior.match?.workload;
  if (pattern === undefined || !formerOwners.some((owner) => isWorkload(pattern, owner))) return behavior;
  return { ...behavior, match: { ...behavior.match, workload: `pod/${name}` } };
}

/** The names of a workload's pods, and of the controllers in between, begin with its own. */
export function mayName(pattern: string | undefined, { name }: Workload): boolean {
  if (pattern === undefined) return true;
  const wanted = pattern.slice(pattern.indexOf("/") + 1);
  for (let at = 0; at < Math.min(name.length, KEPT_OF_NAME); at++) {
    if (wanted[at] === "*") return true;
    if (wanted[at] !== "?" && wanted[at] !== name[at]) return false;
  }
  return true;
}

/** A pod may have labels that its template lacks, and gets those of its topology from its node. */
function mayHaveLabels(labels: BehaviorMatch["labels"] = {}, { podLabels = {} }: Workload): boolean {
  return Object.entries(labels).every(
    ([key, value]) => (podLabels[key] ?? value) === value || isAddedLabel(key) || key.startsWith("topology."),
  );
}

/** False only if the manifest shows that no pod of the workload can fit. */
function mayFit(match: BehaviorMatch, workload: Workload): boolean {
  return (
    mayName(match.workload, workload) &&
    mayName(match.pod, workload) &&
    allows(match.namespace, workload.namespace) &&
    mayHaveLabels(match.labels, workload) &&
    allContainers(workload.podSpec).some(
      ({ name, image }) => allows(match.container, name) && allows(match.image, image),
    )
  );
}

/** @param others The workloads that may run beside it. */
export function behaviorsFor(
  workload: Workload,
  others: readonly Workload[],
  all: readonly Behavior<number>[],
): DeclaredBehavior[] {
  const workloads = [workload, ...others];
  return all
    .map((behavior, index) => ({ index, behavior: forPodOf(workload, behavior) }))
    .filter(({ behavior: { match } }) => !match || workloads.some((each) => mayFit(match, each)));
}
