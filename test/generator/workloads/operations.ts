import fc from "fast-check";
import { between, type Plain } from "../choices";
import type { Sketch, TimedStep } from "../parts";

/** Steps in order, with gaps for those left out this time. When they are taken is decided later. */
export type Story = (Plain | undefined)[];

/** A story whose steps are each given or drawn. */
export const story = (...steps: (Plain | fc.Arbitrary<Plain | undefined>)[]): fc.Arbitrary<Story> =>
  fc.tuple(...steps.map((step) => (step instanceof fc.Arbitrary ? step : fc.constant(step))));

export const patch = (target: string, spec: Plain): Plain => ({ patch: target, with: { spec } });

export const relabel = (target: string, labels: Plain): Plain => ({ patch: target, with: { metadata: { labels } } });

/** To another count, of three at most. */
export const scale = (target: string, from: number, least = 0): fc.Arbitrary<Plain> =>
  between(least, 3)
    .filter((replicas) => replicas !== from)
    .map((replicas) => patch(target, { replicas }));

export const deletion = (target: string, ...cascades: string[]): fc.Arbitrary<Plain> =>
  fc.constantFrom(...cascades).map((cascade) => ({ delete: target, cascade }));

/** The least seconds between a step and the next, short enough that it often finds the last one's work half done. */
export const gaps = fc.array(fc.constantFrom(2, 2, 3, 5, 6, 9), { minLength: 3, maxLength: 3 });

/** The seconds at which each phase ends, if they follow each other three times over. */
export function rounds(...phases: number[]): number[] {
  let elapsed = 0;
  return [...phases, ...phases, ...phases].map((seconds) => (elapsed += seconds));
}

interface Timing {
  first: number;
  gaps: number[];
  /** The seconds after a step at which a controller is likely to make its next move. */
  moves: number[];
  /** The same after the manifests, if they differ. */
  firstMoves?: number[];
}

const LATEST_STEP = 50;
const LATEST_END = 60;
const AFTERMATH = 22;

/** Gives each step a second that is clear of the controllers' moves, as a tie would go either way in the lab. */
export function timed(
  story: Story,
  { first, gaps, moves, firstMoves = moves }: Timing,
): Pick<Sketch, "steps" | "until"> {
  const busy = [...firstMoves];
  const steps: TimedStep[] = [];
  let second = first;
  for (const step of story.filter((one) => one !== undefined)) {
    while (busy.some((moment) => Math.abs(moment - second) < 1)) second++;
    if (second > LATEST_STEP) break;
    steps.push([second, step]);
    busy.push(...moves.map((after) => second + after));
    second += gaps[(steps.length - 1) % gaps.length] ?? 0;
  }
  const [last = first] = steps.at(-1) ?? [];
  return { steps, until: Math.min(LATEST_END, last + AFTERMATH) };
}
