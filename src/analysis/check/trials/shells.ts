import { SHELLS } from "../../../process/command";
import { Notebook } from "../notebook";
import type { Findings, TrialResult, Subject } from "../trial";

type Claim = TrialResult["figures"][number] | Findings[number];

/** It is seldom the one that was guessed, and so the likeliest to end the repeats. */
const BASH_FIRST = ["bash" as const, ...SHELLS.filter((shell) => shell !== "bash")];

function isAboutShell(id: string): boolean {
  return id.startsWith("shell:");
}

function claimsIn({ figures, findings }: TrialResult): Claim[] {
  return [...figures, ...findings];
}

function keyOf(claim: Claim): string {
  const parts = "id" in claim ? [claim.id, claim.line] : [claim.name, claim.milliseconds];
  return [claim.container, ...parts].join("/");
}

/** The first run of a trial, under the shell that was guessed. */
export interface FirstRun {
  readonly subject: Subject;
  readonly result: TrialResult;
}

/** A figure that rests on another guess too would be no surer for a repeat. */
function shellGuessesIn({ figures, findings }: TrialResult): Set<string> {
  const claims = [...figures.filter(({ guesses }) => guesses.every(isAboutShell)), ...findings];
  return new Set(claims.flatMap(({ guesses }) => guesses.filter(isAboutShell)));
}

/**
 * What holds under every shell is no guess. The simulator notes a guess when the shells differ on any of a container's
 * commands, so where one is noted the trial is repeated under each, to see which of its results it decides.
 * @param reported Only those of the first run's claims that are in it are worth a repeat.
 */
export function settleShells<T extends TrialResult>(
  reported: T,
  { subject, result }: FirstRun,
  run: (subject: Subject) => TrialResult,
): T {
  const ids = shellGuessesIn(result);
  const containers = [...ids].map((id) => id.slice(id.lastIndexOf("/") + 1));
  const isInDoubt = ({ guesses }: Claim): boolean => guesses.some((id) => ids.has(id));
  let holding = claimsIn(result).filter((claim) => isInDoubt(claim) && claimsIn(reported).includes(claim));
  for (const shell of BASH_FIRST) {
    if (holding.length === 0) return reported;
    const supposed = containers.map((container) => ({ match: { container }, shell }));
    const keys = new Set(claimsIn(run({ ...subject, supposed, notebook: new Notebook() })).map(keyOf));
    holding = holding.filter((claim) => keys.has(keyOf(claim)));
  }
  const settled = <R extends Claim>(claim: R): R =>
    holding.includes(claim) ? { ...claim, guesses: claim.guesses.filter((id) => !ids.has(id)) } : claim;
  return { ...reported, figures: reported.figures.map(settled), findings: reported.findings.map(settled) };
}

export function underEveryShell<T extends TrialResult>(subject: Subject, run: (subject: Subject) => T): T {
  const result = run(subject);
  return settleShells(result, { subject, result }, run);
}
