import { parseDuration, SECOND } from "../src/clock/duration";
import { compareFact, isIgnored, type Recording } from "../test/conformance/compare";
import { factsOf, type Fact } from "../test/conformance/facts";
import type { TraceLine } from "../test/conformance/trace";
import { treatmentOfContainer } from "./commands";
import { everyContainerIn } from "./containers";
import { PROBES } from "./kinds";
import { minorOf, type Scenario } from "./scenario";

// In seconds.
const USUAL_TOLERANCE = 2;
const TIGHT_TOLERANCE = 1;
const CLOSE_AGREEMENT = 0.3;
const LADDER = [CLOSE_AGREEMENT, 0.6, 1, 1.5, 2, 3, 4, 6, 8, 11, 15, 20, 30, 45, 60, 90];
/** A shorter state that one take alone passed through widens nothing. */
const FLEETING = 2.5;

const MARGIN = 1.5;
const TIMED_BY_THE_PROCESS = / (sigterms|exits|preStop hooks)$/;

function unseenIn(scenario: Scenario): Recording["ignore"] {
  const containers = everyContainerIn(scenario);
  const withRealCommand = containers
    .filter(({ container, behavior }) => treatmentOfContainer(container, behavior) === "real")
    .map(({ container }) => container.name);
  const overNetwork = PROBES.filter((name) =>
    containers.some(({ container }) => container[`${name}Probe`]?.httpGet ?? container[`${name}Probe`]?.tcpSocket),
  );
  return [
    ...overNetwork.map((name) => ({
      pattern: ` ${name} probes$`,
      why: "the lab does not see a probe that finds the port closed",
    })),
    ...[...new Set(withRealCommand)].map((name) => ({
      pattern: `/${name} sigterms$`,
      why: "the lab does not see a signal to a real program",
    })),
    ...(minorOf(scenario) < 21 ? [{ pattern: "^service/", why: "the lab watches discovery.k8s.io/v1 only" }] : []),
  ];
}

/** Only as wide as the takes need to agree with each other. One that nothing reconciles took another path. */
function toleranceOf(key: string, takes: Fact[], until: number): number {
  const needs = takes.map((take, index) => {
    const others = takes.toSpliced(index, 1);
    return LADDER.find((tolerance) => !compareFact(key, take, others, { until, tolerance, mayInvent: FLEETING }));
  });
  if (TIMED_BY_THE_PROCESS.test(key) && needs.every((need) => need === CLOSE_AGREEMENT)) return TIGHT_TOLERANCE;
  return Math.max(USUAL_TOLERANCE, ...needs.map((need = 0) => need * MARGIN));
}

/** Makes a recording of two takes or more. */
export function pack(scenario: Scenario, traces: TraceLine[][], recordedOn: string): Recording {
  const until = parseDuration(scenario.until) / SECOND;
  const ignore = unseenIn(scenario);
  const stories = traces.map(factsOf);
  const facts: Recording["facts"] = {};
  for (const key of new Set(stories.flatMap(Object.keys))) {
    if (isIgnored(key, ignore)) continue;
    const takes = stories.map((story) => story[key] ?? []);
    const tolerance = toleranceOf(key, takes, until);
    facts[key] = tolerance === USUAL_TOLERANCE ? { takes } : { tolerance, takes };
  }
  return { recordedOn, until, tolerance: USUAL_TOLERANCE, ignore, facts };
}
