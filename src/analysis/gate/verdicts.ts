import { distinct } from "../check/distinct";
import type { Finding } from "../check/report";
import type { Survey, TriedWorkload } from "../check/survey";
import type { EarlierWorkload } from "./baseline-file";
import { judgeLimits } from "./limits";
import { worseFigures } from "./worse-figures";

/** All that is to be said of one workload: by its trials, by its limits, and by its figures in the baseline. */
export function verdictsOn(tried: TriedWorkload, survey: Survey, earlier: EarlierWorkload | undefined): Finding[] {
  return [...tried.findings, ...judgeLimits(tried, survey), ...(earlier ? worseFigures(tried, earlier) : [])];
}

/** One budget can block the drains of several workloads, and two trials can show the same fault of a probe. */
function keyOf({ id, level, file, line, container, workload, evidence }: Finding): string {
  // These share their place with others of their rule, and an object that was given in code has no lines.
  const isToldByWords = level === "note" || line === undefined || id === "limit-unproven" || id === "figure-worse";
  const whose = id === "drain-blocked" ? "" : workload;
  return JSON.stringify([id, file, line, container, whose, isToldByWords && evidence]);
}

export function withoutRepeats<T extends Finding>(findings: readonly T[]): T[] {
  return distinct(findings, keyOf);
}
