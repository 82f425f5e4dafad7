import { parseDuration, SECOND } from "../src/clock/duration";
import { compareFact, isIgnored, type Recording } from "../test/conformance/compare";
import { factsOf, type Fact, type Facts, type Topic } from "../test/conformance/facts";
import { NAMES_A_PLACE } from "../test/conformance/placement";
import type { TraceLine } from "../test/conformance/trace";
import { wordingOf, type Wording } from "../test/conformance/wording";
import { treatmentOfContainer } from "./commands";
import { everyContainerIn } from "./containers";
import { PROBES } from "./kinds";
import { hasKubelet, minorOf, type Scenario } from "./scenario";

// In seconds.
const USUAL_TOLERANCE = 2;
const TIGHT_TOLERANCE = 1;
const CLOSE_AGREEMENT = 0.3;
const LADDER = [CLOSE_AGREEMENT, 0.6, 1, 1.5, 2, 3, 4, 6, 8, 11, 15, 20, 30, 45, 60, 90];
/** A shorter state that one take alone passed through widens nothing. */
const FLEETING = 2.5;

const MARGIN = 1.5;
const TIMED_BY_THE_PROCESS = / (sigterms|exits|preStop hooks)$/;

const UNSEEN_WITHOUT_KUBELETS = [
  { pattern: "^(pod|app)/[^ ]+/", why: "no container runs on a node with no kubelet" },
  {
    pattern: "^(pod|app)/.* (phase|reason|Initialized|(Containers)?Ready|ready|Succeeded|Failed|removedAs)$|^service/",
    why: "the lab writes the status of a pod on a node with no kubelet",
  },
  { pattern: " event (Killing|FailedMount)$", why: "only a kubelet reports it" },
];

/** The scheduler breaks a tie by chance, so where pods are is a fact only if every take puts them in the same places. */
function leftToChance(stories: Facts[]): Recording["ignore"] {
  const settled = (fact: Fact = []): string =>
    String(fact.filter(([at], index) => (fact[index + 1]?.[0] ?? Infinity) - at > FLEETING).map(([, value]) => value));
  const patterns = stories.flatMap(Object.keys).flatMap((key) => {
    const [, subject, verb] = NAMES_A_PLACE.exec(key) ?? [];
    const paths = new Set(stories.map((story) => settled(story[key])));
    return subject && paths.size > 1 ? `^${subject} ${verb}( |$)` : [];
  });
  return [...new Set(patterns)].map((pattern) => ({ pattern, why: "the takes chose different nodes" }));
}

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
  const topics: Topic[] = ["decisions", hasKubelet(scenario) ? "status" : "placement"];
  const stories = traces.map((trace) => factsOf(trace, topics));
  const ignore = hasKubelet(scenario) ? unseenIn(scenario) : [...UNSEEN_WITHOUT_KUBELETS, ...leftToChance(stories)];
  const facts: Recording["facts"] = {};
  for (const key of new Set(stories.flatMap(Object.keys))) {
    if (isIgnored(key, ignore)) continue;
    const takes = stories.map((story) => story[key] ?? []);
    const tolerance = toleranceOf(key, takes, until);
    facts[key] = tolerance === USUAL_TOLERANCE ? { takes } : { tolerance, takes };
  }
  return { recordedOn, until, tolerance: USUAL_TOLERANCE, topics, ignore, facts };
}

/** The facts judge which of several nodes a pod was given, and the lab writes the status of a pod there. */
const UNSAID_WITHOUT_KUBELETS = /^(Pod Normal Scheduled:|conditions:|generations:|Pod status\.)/;

export function wordingFor(scenario: Scenario, traces: TraceLine[][]): Wording {
  const wording = wordingOf(traces);
  if (hasKubelet(scenario)) return wording;
  return { always: wording.always.filter((line) => !UNSAID_WITHOUT_KUBELETS.test(line)), sometimes: [] };
}
