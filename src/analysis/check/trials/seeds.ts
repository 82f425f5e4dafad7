import { amountOf, FIGURES } from "../../gate/figures";
import { distinct } from "../distinct";
import type { Figure } from "../report";
import type { Subject, TrialResult } from "../trial";
import { settleShells } from "./shells";

const SEEDS = [1, 2, 3];

function keyOf({ name, container }: Figure): string {
  return `${name}/${container}`;
}

function worseOf(a: Figure, b: Figure): Figure {
  const isWorse = FIGURES[a.name].worseIf === "more" ? amountOf(b) > amountOf(a) : amountOf(b) < amountOf(a);
  return isWorse ? b : a;
}

function worstOf<T extends TrialResult>(results: readonly T[]): T {
  const all = results.flatMap(({ figures }) => figures);
  const worstLike = (figure: Figure): Figure => all.filter((other) => keyOf(other) === keyOf(figure)).reduce(worseOf);
  const figures = distinct(all, keyOf).map(worstLike);
  const lossy = figures.filter(({ name, milliseconds }) => name.endsWith("FailsRequestsFor") && milliseconds !== 0);
  const isMoot = ({ name }: Figure): boolean =>
    lossy.some((loss) => name === loss.name.replace("FailsRequestsFor", "SurvivesLag"));
  const findings = results.flatMap((result) => result.findings);
  return {
    ...(results[0] as T),
    figures: figures.filter((figure) => !isMoot(figure)),
    findings: distinct(findings, ({ id, line, container }) => `${id}/${line}/${container}`),
  };
}

/** The phases of Kubernetes' timers are random. So a trial is repeated, for the worst of each figure and every finding. */
export function worstOfSeeds<T extends TrialResult>(subject: Subject, run: (subject: Subject) => T): T {
  return worstOf(SEEDS.map((seed) => run({ ...subject, seed })));
}

/** The same, for a trial whose results may also depend on the image's shell. */
export function atWorst<T extends TrialResult>(subject: Subject, run: (subject: Subject) => T): T {
  const runs = SEEDS.map((seed) => ({ ...subject, seed })).map((seeded) => ({ subject: seeded, result: run(seeded) }));
  const worst = worstOf(runs.map(({ result }) => result));
  return runs.reduce((reported, first) => settleShells(reported, first, run), worst);
}
