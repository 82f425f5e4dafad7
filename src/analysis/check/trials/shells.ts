import { SHELLS } from "../../../process/command";
import type { Findings, TrialResult, Subject } from "../trial";

type Claim = TrialResult["figures"][number] | Findings[number];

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

/**
 * What holds under every shell is no guess. The simulator notes a guess when the shells differ on any of a container's
 * commands, so where one is noted the trial is repeated under each, to see which of its results it decides.
 */
export function underEveryShell<T extends TrialResult>(subject: Subject, run: (subject: Subject) => T): T {
  const result = run(subject);
  // A figure that rests on another guess too would be no surer for it.
  const figures = result.figures.filter(({ guesses }) => guesses.every(isAboutShell));
  const ids = new Set(claimsIn({ ...result, figures }).flatMap(({ guesses }) => guesses.filter(isAboutShell)));
  if (ids.size === 0) return result;

  const containers = [...ids].map((id) => id.slice(id.lastIndexOf("/") + 1));
  const keysByShell = SHELLS.map((shell) => {
    const supposed = containers.map((container) => ({ match: { container }, shell }));
    return new Set(claimsIn(run({ ...subject, supposed, simulations: [] })).map(keyOf));
  });
  const settled = <R extends Claim>(claim: R): R =>
    keysByShell.every((each) => each.has(keyOf(claim)))
      ? { ...claim, guesses: claim.guesses.filter((id) => !ids.has(id)) }
      : claim;
  return { ...result, figures: result.figures.map(settled), findings: result.findings.map(settled) };
}
