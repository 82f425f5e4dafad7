import type { Disruption, Figure, FigureName } from "../../analysis/check";
import { amountOf, disruptionOf, FIGURES, roundedValue } from "../../analysis/gate/figures";
import { counted } from "../../render/words";

const LABEL_WIDTH = 34;
const GUESS_COLUMN = LABEL_WIDTH + 9;

/** A line of figures, and the kinds of guess that they rest on. */
export interface FigureLine {
  readonly text: string;
  readonly guessed: string;
}

function lineOf(text: string, figures: readonly Figure[]): FigureLine {
  const kinds = new Set(figures.flatMap(({ guesses }) => guesses).map((id) => id.slice(0, id.indexOf(":"))));
  if (kinds.size === 0) return { text, guessed: "" };
  return { text: `${text.padEnd(GUESS_COLUMN)} `, guessed: `guessed: ${[...kinds].join(", ")}` };
}

/** What a rollout or a drain costs, in one line. A cost of nothing goes without saying. */
function costLines(what: Disruption, figures: readonly Figure[], indent: string): FigureLine[] {
  const named = (name: FigureName): Figure | undefined => figures.find((each) => each.name === name);
  const [fewest, downtime] = [named(`${what}FewestReady`), named(`${what}Downtime`)];
  const [failing, lag] = [named(`${what}FailsRequestsFor`), named(`${what}SurvivesLag`)];
  const timed = (figure: Figure, bounded: string, unbounded: string): string =>
    figure.milliseconds === null ? unbounded : `${bounded} ${roundedValue(figure)}`;

  const parts: string[] = [];
  if (fewest) parts.push(`keeps ${fewest.pods ? counted(fewest.pods, "pod") : "no pod"} Ready`);
  if (downtime && amountOf(downtime) > 0) parts.push(timed(downtime, "serves nothing for", "never serves again"));
  if (failing && amountOf(failing) > 0 && failing.milliseconds !== downtime?.milliseconds)
    parts.push(timed(failing, "fails requests for", "never stops failing requests"));
  if (lag?.milliseconds === 0) parts.push("loses requests with any routing lag");
  else if (lag) parts.push(timed(lag, "survives a routing lag of", "survives any routing lag"));

  const all = [fewest, downtime, failing, lag].flatMap((figure) => figure ?? []);
  return parts.length > 0 ? [lineOf(`${indent}  ${parts.join(", ")}`, all)] : [];
}

export function figureLines(figures: readonly Figure[], indent: string): FigureLine[] {
  return Object.entries(FIGURES).flatMap(([name, { label, unbounded }]) => {
    const disruption = disruptionOf(name as FigureName);
    if (disruption && !name.endsWith("Takes")) return [];
    const lines = figures
      .filter((figure) => figure.name === name)
      .map((figure) => {
        const bounded = `${indent}${label} `.padEnd(LABEL_WIDTH) + roundedValue(figure);
        return lineOf(figure.milliseconds === null ? indent + unbounded : bounded, [figure]);
      });
    return disruption ? [...lines, ...costLines(disruption, figures, indent)] : lines;
  });
}
