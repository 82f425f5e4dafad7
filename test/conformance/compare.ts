import type { Value } from "./describe";
import type { Fact, Facts, Topic } from "./facts";

/** What several takes of one scenario showed. Times are in seconds. */
export interface Recording {
  recordedOn: string;
  until: number;
  tolerance: number;
  topics?: Topic[];
  ignore: { pattern: string; why: string }[];
  facts: Record<string, { tolerance?: number; takes: Fact[] }>;
}

interface Limits {
  until: number;
  tolerance: number;
  /** A shorter simulated state need not be real. */
  mayInvent?: number;
}

/** A shorter real state need not be simulated. */
const MUST_SHOW_SECONDS = 2.5;
/** The end of a take is left out for as long as the tolerance, but no longer than this. */
const LONGEST_BLIND_END = 5;

interface Segment {
  from: number;
  to: number;
  value: Value | null;
}

function segmentsOf(fact: Fact): Segment[] {
  const steps: Fact = [[0, null], ...fact];
  return steps.map(([from, value], index) => ({ from, to: steps[index + 1]?.[0] ?? Infinity, value }));
}

const segmentAt = (segments: Segment[], second: number) => segments.findLast(({ from }) => from <= second)!;

/** What the simulation shows, some take showed about then; what every take showed, the simulation shows about then. */
function compareStates(fact: Fact, takes: Fact[], { until, tolerance, mayInvent = 1 }: Limits): string | undefined {
  const simulated = segmentsOf(fact);
  const real = takes.map(segmentsOf);
  for (let tenth = 0; tenth <= (until - Math.min(tolerance, LONGEST_BLIND_END)) * 10; tenth++) {
    const second = tenth / 10;
    const shows = (segments: Segment[], wanted: Segment["value"]) =>
      segments.some(
        ({ from, to, value }) => value === wanted && from <= second + tolerance && to >= second - tolerance,
      );
    const ours = segmentAt(simulated, second);
    const theirs = real.map((take) => segmentAt(take, second));
    const first = theirs[0]!.value;

    const invented = ours.to - ours.from >= mayInvent && !real.some((take) => shows(take, ours.value));
    const agreed = theirs.every(({ from, to, value }) => value === first && to - from >= MUST_SHOW_SECONDS);
    const missed = agreed && second + tolerance <= until && !shows(simulated, first);
    if (invented || missed) {
      const seen = new Set(theirs.map(({ value }) => JSON.stringify(value)));
      return `at ${second} s is ${JSON.stringify(ours.value)}; real: ${[...seen].join(" or ")}`;
    }
  }
  return undefined;
}

/** Each probe run needs a real one near it, each run that all takes have needs a simulated one, and the counts must be alike. */
function compareRuns(runs: Fact, takes: Fact[], { until, tolerance }: Limits): string | undefined {
  const ranWithin = (margin: number, fact: Fact, second: number) =>
    fact.some(([at]) => Math.abs(at - second) <= margin);
  const near = (fact: Fact, second: number) => second > until - tolerance || ranWithin(tolerance, fact, second);

  const invented = runs.find(([second]) => !takes.some((take) => near(take, second)));
  if (invented) return `ran at ${invented[0]} s, which no take did`;

  const counts = takes.map((take) => take.length);
  const slack = 1 + Math.max(...counts) * 0.15;
  const alike = runs.length >= Math.min(...counts) - slack && runs.length <= Math.max(...counts) + slack;
  if (!alike || (runs.length === 0 && !counts.includes(0)))
    return `ran ${runs.length} times; real: ${counts.join(", ")}`;

  const missed = takes[0]?.find(([second]) => takes.every((take) => ranWithin(1, take, second)) && !near(runs, second));
  return missed && `did not run at ${missed[0]} s, as every take did`;
}

/** How one fact disagrees with the takes, if it does. */
export function compareFact(key: string, fact: Fact, takes: Fact[], limits: Limits): string | undefined {
  return key.endsWith(" probes") ? compareRuns(fact, takes, limits) : compareStates(fact, takes, limits);
}

export const isIgnored = (key: string, ignore: Recording["ignore"]): boolean =>
  ignore.some(({ pattern }) => new RegExp(pattern).test(key));

/** The facts that disagree with a recording, a sentence each. */
export function mismatches(facts: Facts, recording: Recording): string[] {
  const { until, ignore, facts: recorded } = recording;
  return [...new Set([...Object.keys(recorded), ...Object.keys(facts)])]
    .filter((key) => !isIgnored(key, ignore))
    .flatMap((key) => {
      const never: Fact[] = (Object.values(recorded)[0]?.takes ?? [[]]).map(() => []);
      const { takes = never, tolerance = recording.tolerance } = recorded[key] ?? {};
      const problem = compareFact(key, facts[key] ?? [], takes, { until, tolerance });
      return problem ? [`${key} ${problem}`] : [];
    });
}
