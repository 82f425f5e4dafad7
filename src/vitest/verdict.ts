import type { Evidence } from "../analysis/explain/evidence";
import { causesOf } from "../analysis/explain";
import { describeCase } from "../analysis/sweep-cases";
import { formatDuration, MINUTE } from "../clock/duration";
import { UsageError } from "../errors";
import { printable } from "../escape";
import { timeline } from "../render/timeline";
import type { PodHandle, WorkloadHandle } from "../simulation/handles";
import type { Simulation } from "../simulation/simulation";
import { AssumptionError, describeGuesses, type Assumption } from "../trace/assumptions";

/** What vitest and Jest both give a matcher as `this`. */
export interface MatcherState {
  readonly isNot?: boolean;
}

export interface MatcherResult {
  readonly pass: boolean;
  message(): string;
}

export interface Verdict {
  readonly subject: PodHandle | WorkloadHandle | { readonly ref: string; readonly simulation: Simulation };
  /** As in `to be Ready`. */
  readonly expected: string;
  /** `undefined` if what it asks about has not happened, so that neither it nor its negation holds. */
  readonly holds: boolean | undefined;
  /** A clause that says what happened. */
  readonly found: string;
  /** The open guesses that can decide it. */
  readonly guesses: readonly Assumption[];
  readonly causes?: readonly string[];
  /** The instant that the timeline should lead up to. Default now. */
  readonly at?: number;
}

const NEARBY = 2 * MINUTE;
const MOST_LINES = 20;

function section(title: string, lines: readonly string[]): string[] {
  return ["", title, ...lines.map((line) => `  ${line}`)];
}

function nearby({ subject, at = subject.simulation.now }: Verdict): string[] {
  const shown = "object" in subject ? subject : subject.simulation;
  // Its closing paragraph lists every open guess, and only those that decide belong here.
  const upTo = (from: number): string[] => (timeline(shown, { from, to: at }).split("\n\n")[0] ?? "").split("\n");
  const recent = upTo(Math.max(0, at - NEARBY));
  const lines = recent.length > 1 ? recent : upTo(0);
  return lines.length > MOST_LINES ? ["…", ...lines.slice(-MOST_LINES)] : lines;
}

/**
 * Where there is no answer it throws, since a result would pass one way round.
 * That also keeps a search from counting it as an outcome.
 */
export function conclude({ isNot }: MatcherState, evidence: Evidence, verdict: Verdict): MatcherResult {
  const { subject, expected, holds, found, guesses } = verdict;
  const { simulation } = subject;
  const claim = printable(`Expected ${subject.ref} ${isNot ? "not " : ""}${expected}`);
  const diagnosis = (): string[] => [
    ...section("Why:", "object" in subject ? causesOf(evidence, subject) : (verdict.causes ?? []).map(printable)),
    ...section("Timeline:", nearby(verdict)),
    "",
    `At ${formatDuration(simulation.now)} on ${describeCase(simulation.settings)}.`,
  ];
  if (guesses.length > 0) {
    const error = new AssumptionError(guesses);
    const lead = `${claim}, but the answer rests on guesses:`;
    const settle = describeGuesses(guesses).split("\n").map(printable);
    const comesFirst = guesses.some(({ declare }) => /^sim\.(behave|apply)\(/.test(declare));
    if (comesFirst)
      settle.push(
        "Add these lines before you apply the manifests. They do not change a container that has already started.",
      );
    error.message = [lead, ...settle, "", `With those guesses, ${printable(found)}.`, ...diagnosis()].join("\n");
    // Some reporters print the stack, whose first lines are the message.
    Error.captureStackTrace?.(error, conclude);
    throw error;
  }
  const message = (): string => [`${claim}, but ${printable(found)}.`, ...diagnosis()].join("\n");
  if (holds === undefined && isNot) throw new UsageError(message());
  return { pass: holds ?? false, message };
}
