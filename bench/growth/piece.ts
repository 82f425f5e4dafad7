import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** For the smaller size, in milliseconds over all rounds. */
const LONG_ENOUGH = 150;
const ENOUGH_ROUNDS = 7;

setFlagsFromString("--expose-gc");
const collectGarbage: (options: { type: "minor" }) => void = runInNewContext("gc");

type Work = () => unknown;
type Round = [few: number, many: number];

/** Work whose job grows in line with a size. */
export interface Piece {
  readonly name: string;
  readonly sizes: readonly [few: number, many: number];
  /** Does what is not timed, and returns what is. */
  readonly prepare: (size: number, afterwards: (cleanUp: Work) => void) => Work | Promise<Work>;
  /** Its work can be done again and again, and needs no cleaning up, so each size is prepared once. */
  readonly isRepeatable?: boolean;
}

/** At its usual size, and at ten times that. */
export function tenfold(name: string, size: number, prepare: Piece["prepare"]): Piece {
  return { name, sizes: [size, 10 * size], prepare };
}

/** In milliseconds. The clock also counts other processes, and CPU time the compiler's threads, so the lesser holds. */
function stopwatch(): () => number {
  const [began, usage] = [performance.now(), process.cpuUsage()];
  return () => {
    const [took, { user, system }] = [performance.now() - began, process.cpuUsage(usage)];
    return Math.min(took, (user + system) / 1000);
  };
}

/** Returns the function that times the piece once more at that size. */
function timerOf({ prepare, isRepeatable }: Piece, size: number): () => Promise<number> {
  let kept: Work | undefined;
  return async () => {
    const cleanUps: Work[] = [];
    const work = kept ?? (await prepare(size, (cleanUp) => cleanUps.push(cleanUp)));
    if (isRepeatable) kept = work;
    // What was prepared leaves the young generation in two collections, for which the work must not pay.
    collectGarbage({ type: "minor" });
    collectGarbage({ type: "minor" });
    const elapsed = stopwatch();
    await work();
    const took = elapsed();
    for (const cleanUp of cleanUps) await cleanUp();
    return took;
  };
}

function isEnough(rounds: readonly Round[]): boolean {
  return rounds.length >= ENOUGH_ROUNDS && rounds.reduce((sum, [few]) => sum + few, 0) >= LONG_ENOUGH;
}

/**
 * A round times the smaller size before and after the larger, so that neither gains by warmer code or a quieter spell.
 * Returns the round whose ratio is the median.
 * @param patience The milliseconds, preparation included, after which no further round begins.
 */
export async function timeBothSizes(piece: Piece, patience: number): Promise<Round> {
  const { sizes } = piece;
  const [timeFew, timeMany] = [timerOf(piece, sizes[0]), timerOf(piece, sizes[1])];
  const elapsed = stopwatch();
  await timeFew();
  const rounds: Round[] = [];
  let before = await timeFew();
  do {
    const many = await timeMany();
    const after = await timeFew();
    rounds.push([(before + after) / 2, many]);
    before = after;
  } while (!isEnough(rounds) && elapsed() < patience);
  // The first round still pays for compiling, so it counts only where it breaks a tie.
  const counted = rounds.length % 2 === 0 ? rounds.slice(1) : rounds;
  return counted.sort(([fewA, manyA], [fewB, manyB]) => manyA / fewA - manyB / fewB)[counted.length >> 1]!;
}
