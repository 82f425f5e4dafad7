// Finds the open guesses that can decide an answer.
import { assumptionsAbout, providersOf } from "../../host/providers";
import { allContainers, isPod } from "../../objects/pod";
import type { Pod } from "../../objects/types";
import type { Handle, WorkloadHandle } from "../../simulation/handles";
import { worldOf, type Simulation } from "../../simulation/simulation";
import type { Traffic } from "../../simulation/traffic-handle";
import { isOpen, type Assumption, type GuessKind, type Subject } from "../../trace/assumptions";
import type { Evidence } from "./evidence";
import { DECIDES, NEEDS_THAT_DECIDE, type Question } from "./guess-table";

function guessesWhere(simulation: Simulation, test: (subject: Subject) => boolean): Assumption[] {
  const { cluster, hosts } = worldOf(simulation);
  hosts.behaviors.reportUnmatched();
  return cluster.assumptions.guessesWhere(test);
}

/** The guesses that belong to no object, and so to every one. */
function clusterWideGuesses(simulation: Simulation): Assumption[] {
  return guessesWhere(simulation, ({ owner }) => !owner);
}

/** What a quota leaves uncounted might have refused a pod. */
export function quotaGuesses(simulation: Simulation, namespace: string | undefined): Assumption[] {
  return guessesWhere(simulation, ({ owner }) => owner?.kind === "ResourceQuota" && owner.namespace === namespace);
}

function deciding(
  simulation: Simulation,
  candidates: readonly Assumption[],
  decides: (guess: Assumption, kind: GuessKind, subject: Subject) => unknown,
): Assumption[] {
  const { assumptions } = worldOf(simulation).cluster;
  return [...new Set(candidates)]
    .filter(isOpen)
    .filter((guess) =>
      assumptions.subjectsOf(guess).some((subject) => decides(guess, guess.kind as GuessKind, subject)),
    );
}

/** The open guesses that can decide any of the questions about a pod or a workload. */
export function decidingGuesses(evidence: Evidence, handle: Handle, questions: readonly Question[]): Assumption[] {
  const { object, simulation, namespace } = handle;
  const present = isPod(object) ? [] : (handle as WorkloadHandle).pods.map((pod) => pod.object);
  const pods = [...new Set([...evidence.familyOf(object).filter(isPod), ...present])];
  const hasGap = evidence.gapFor(object) !== undefined;
  const ofQuotas = isPod(object) ? [] : quotaGuesses(simulation, namespace);
  const candidates = [...handle.assumptions, ...clusterWideGuesses(simulation), ...ofQuotas];
  const own = deciding(simulation, candidates, (guess, kind, subject) => {
    const containers = pods.flatMap(({ spec }) => allContainers(spec).filter(({ name }) => name === subject.container));
    const context = { guess, subject, simulation, handle, pods, containers, hasGap };
    return questions.some((question) => DECIDES[kind][question](context));
  });
  return [...new Set([...own, ...providersGuesses(simulation, pods, questions, hasGap)])];
}

/** Whether a Service is up turns on the same guesses as whether it serves requests. */
function providersGuesses(
  simulation: Simulation,
  dependents: readonly Pod[],
  questions: readonly Question[],
  hasGap: boolean,
): Assumption[] {
  const { cluster, hosts } = worldOf(simulation);
  const pods = providersOf(
    hosts,
    dependents,
    questions.flatMap((question) => NEEDS_THAT_DECIDE[question]),
  );
  const candidates = assumptionsAbout(hosts, pods).flatMap((id) => cluster.assumptions.get(id) ?? []);
  return deciding(simulation, candidates, (guess, kind, subject) =>
    DECIDES[kind].traffic({ guess, subject, simulation, pods, hasGap }),
  );
}

/** The open guesses that can decide what became of a request. */
export function guessesDecidingTraffic({ simulation, namespace, assumptions }: Traffic): Assumption[] {
  const pods = simulation.list("pod", { namespace });
  const hasGap = simulation.settings.trace === "off" || simulation.trace[0]?.type === "trace.truncated";
  const candidates = [...assumptions, ...clusterWideGuesses(simulation), ...quotaGuesses(simulation, namespace)];
  return deciding(simulation, candidates, (guess, kind, subject) =>
    DECIDES[kind].traffic({ guess, subject, simulation, pods, hasGap }),
  );
}
