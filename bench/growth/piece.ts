type Work = () => unknown;

/** Work whose job grows in line with a size. */
export interface Piece {
  readonly name: string;
  readonly sizes: readonly [few: number, many: number];
  /** Does what is not timed, and returns what is. */
  readonly prepare: (size: number, afterwards: (cleanUp: Work) => void) => Work | Promise<Work>;
  readonly rounds?: number;
}

/** At its usual size, and at ten times that. */
export function tenfold(name: string, size: number, prepare: Piece["prepare"]): Piece {
  return { name, sizes: [size, 10 * size], prepare };
}

/** In milliseconds. The clock also counts other processes, and CPU time the compiler's threads, so the lesser holds. */
async function time({ prepare }: Piece, size: number): Promise<number> {
  const cleanUps: Work[] = [];
  const work = await prepare(size, (cleanUp) => cleanUps.push(cleanUp));
  const [began, usage] = [performance.now(), process.cpuUsage()];
  await work();
  const [took, { user, system }] = [performance.now() - began, process.cpuUsage(usage)];
  for (const cleanUp of cleanUps) await cleanUp();
  return Math.min(took, (user + system) / 1000);
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** The median of each, after a round to warm up. */
export async function timeBothSizes(piece: Piece): Promise<[few: number, many: number]> {
  const { sizes, rounds = 1 } = piece;
  await time(piece, sizes[0]);
  const [few, many]: [number[], number[]] = [[], []];
  while (few.length < rounds) {
    many.push(await time(piece, sizes[1]));
    few.push(await time(piece, sizes[0]));
  }
  return [median(few), median(many)];
}
