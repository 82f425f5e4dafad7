import { SECOND } from "../../clock/duration";
import { fieldAt } from "../../objects/plain";
import { allContainers } from "../../objects/pod";
import { capitalized } from "../../render/words";
import type { Workload } from "../check/inventory";
import type { Figure, Finding } from "../check/report";
import type { TriedWorkload } from "../check/survey";
import { FEWEST_NODES } from "../check/trials/full-size";
import type { EarlierWorkload } from "./baseline-file";
import { amountOf, FIGURES, isBestCase, roundedValue, sentenceOf } from "./figures";

/** The kubelet's whole seconds, and its relist, move a time by this much without any cause in the manifest. */
const LEAST_CHANGE = SECOND;
const LEAST_SHARE = 0.05;

function toleranceOf(then: Figure): number {
  const amount = amountOf(then);
  const isFirstFailure = amount === 0 && /(Downtime|FailsRequestsFor)$/.test(then.name);
  if (then.pods !== undefined || isFirstFailure || amount === Infinity) return 0;
  return Math.max(LEAST_CHANGE, amount * LEAST_SHARE);
}

/** How far one run can fall short of the worst of several: each pod may wait a period longer for each of its probes. */
function chanceIn(name: Figure["name"], { podSpec, draft, kind }: Workload): number {
  if (name !== "readyAfter" && name !== "rolloutTakes" && name !== "drainTakes") return 0;
  const probes = allContainers(podSpec).flatMap(({ startupProbe, readinessProbe }) => [startupProbe, readinessProbe]);
  const perPod = probes.reduce((sum, probe) => sum + (probe?.periodSeconds ?? 0) * SECOND, 2 * SECOND);
  const pods = kind === "DaemonSet" ? FEWEST_NODES : Number(fieldAt(draft, "spec.replicas") ?? 1);
  return name === "rolloutTakes" ? perPod * pods : perPod;
}

function isWorse(now: Figure, then: Figure, chance: number): boolean {
  const growth = amountOf(now) - amountOf(then);
  return (FIGURES[now.name].worseIf === "more" ? growth : -growth) > toleranceOf(then) + chance;
}

function evidenceFor(now: Figure, then: Figure): string {
  const before = amountOf(then) === Infinity ? sentenceOf(then) : `it was ${roundedValue(then)}`;
  return `${capitalized(sentenceOf(now))}. In the baseline ${before}.`;
}

/** A figure that only one of the two reports has is not compared. */
export function worseFigures(tried: TriedWorkload, earlier: EarlierWorkload): Finding[] {
  const { file, line, workload, namespace, figures } = tried.report;
  return figures.flatMap((now): Finding[] => {
    const { name, container } = now;
    const found = earlier.figures.find((each) => each.name === name && each.container === container);
    const then = found && { ...found, name };
    const chance = earlier.isOneRun ? chanceIn(name, tried.workload) : 0;
    if (!then || !isWorse(now, then, chance)) return [];
    // A guess that both reports make is not what made the difference.
    const guesses = now.guesses.filter(
      (guess) => !then.guesses.includes(guess) && !(isBestCase(guess) && FIGURES[name].worseIf === "more"),
    );
    const level = guesses.length > 0 ? "warning" : "finding";
    const [evidence, fix] = [evidenceFor(now, then), "Undo the change or, if it is intended, create a new baseline."];
    return [
      { id: "figure-worse", level, file, line, workload, namespace, container, figure: name, evidence, fix, guesses },
    ];
  });
}
