import { SHELLS } from "../../process/command";
import type { Outcome, Subject } from "./trial";

type Result = Outcome["figures"][number] | Outcome["findings"][number];

function isAboutShell(id: string): boolean {
  return id.startsWith("shell:");
}

function resultsOf({ figures, findings }: Outcome): Result[] {
  return [...figures, ...findings];
}

function claimOf(result: Result): string {
  const claim = "id" in result ? [result.id, result.line] : [result.name, result.milliseconds];
  return [result.container, ...claim].join("/");
}

/**
 * What holds under every shell is no guess. The simulator notes a guess when the shells differ on any of a container's
 * commands, so where one is noted the trial is repeated under each, to see which of its results it decides.
 */
export function underEveryShell<T extends Outcome>(subject: Subject, run: (subject: Subject) => T): T {
  const outcome = run(subject);
  // A figure that rests on another guess too would be no surer for it.
  const figures = outcome.figures.filter(({ guesses }) => guesses.every(isAboutShell));
  const ids = new Set(resultsOf({ ...outcome, figures }).flatMap(({ guesses }) => guesses.filter(isAboutShell)));
  if (ids.size === 0) return outcome;

  const containers = [...ids].map((id) => id.slice(id.lastIndexOf("/") + 1));
  const claims = SHELLS.map((shell) => {
    const supposed = containers.map((container) => ({ match: { container }, shell }));
    return new Set(resultsOf(run({ ...subject, supposed, simulations: [] })).map(claimOf));
  });
  const settled = <R extends Result>(result: R): R =>
    claims.every((each) => each.has(claimOf(result)))
      ? { ...result, guesses: result.guesses.filter((id) => !ids.has(id)) }
      : result;
  return { ...outcome, figures: outcome.figures.map(settled), findings: outcome.findings.map(settled) };
}
