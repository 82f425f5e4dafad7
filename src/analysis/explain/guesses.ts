// Finds the open guesses that can decide an answer.
import { assumptionsAbout, providersOf } from "../../host/providers";
import { allContainers, isPod } from "../../objects/pod";
import type { Pod } from "../../objects/types";
import type { Handle, WorkloadHandle } from "../../simulation/handles";
import { worldOf, type Simulation } from "../../simulation/simulation";
import type { Traffic } from "../../simulation/traffic-handle";
import { isOpen, type Assumption, type Assumptions, type GuessKind, type Subject } from "../../trace/assumptions";
import type { Evidence } from "./evidence";
import { DECIDES, NEEDS_THAT_DECIDE, type Question } from "./guess-table";
import { Neighbours, type Inquiry } from "./neighbours";
import type { Stay } from "./neighbours/stay";
import type { Stays } from "./neighbours/stays";

function assumptionsOf(simulation: Simulation): Assumptions {
  const { cluster, hosts } = worldOf(simulation);
  hosts.behaviors.reportUnmatched();
  return cluster.assumptions;
}

/** The guesses that belong to no object, and so to every one. */
function clusterWideGuesses(simulation: Simulation): Assumption[] {
  return assumptionsOf(simulation).guessesAbout(undefined);
}

/** What a quota leaves uncounted might have refused a pod. */
export function quotaGuesses(simulation: Simulation, namespace: string | undefined): Assumption[] {
  return assumptionsOf(simulation).guessesAbout({ kind: "ResourceQuota", namespace });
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

/**
 * The open guesses that can decide any of the questions about a pod or a workload.
 * @param from The start of the time that is asked about.
 */
export function decidingGuesses(
  evidence: Evidence,
  handle: Handle,
  questions: readonly Question[],
  from = 0,
): Assumption[] {
  const { object, simulation, namespace } = handle;
  if (assumptionsOf(simulation).open.length === 0) return [];
  const present = isPod(object) ? [] : (handle as WorkloadHandle).pods.map((pod) => pod.object);
  const family = evidence.familyOf(object);
  const pods = [...new Set([...family.filter(isPod), ...present])];
  const hasGap = evidence.gapFor(object) !== undefined;
  const ofQuotas = isPod(object) ? [] : quotaGuesses(simulation, namespace);
  const candidates = [...handle.assumptions, ...clusterWideGuesses(simulation), ...ofQuotas];
  const own = deciding(simulation, candidates, (guess, kind, subject) => {
    const containers = pods.flatMap(({ spec }) => allContainers(spec).filter(({ name }) => name === subject.container));
    const context = { guess, subject, evidence, handle, pods, containers, hasGap };
    return questions.some((question) => DECIDES[kind][question](context));
  });
  const owners = family.filter((member) => !isPod(member));
  return withOthers(evidence, own, hasGap, (all) => ({ stays: all.of(pods), owners, questions, from }));
}

/** Adds the guesses about other pods: those that these need, and their neighbours. */
function withOthers(
  evidence: Evidence,
  own: readonly Assumption[],
  hasGap: boolean,
  inquire: (all: Stays) => Inquiry,
): Assumption[] {
  const { simulation } = evidence;
  if (assumptionsOf(simulation).open.every((guess) => own.includes(guess))) return [...own];
  const { hosts } = worldOf(simulation);
  const neighbours = Neighbours.of(evidence);
  const { stays } = neighbours.all;
  const inquiry = inquire(stays);
  const pods = inquiry.stays.map(({ pod }) => pod);
  const direct = neighbours.reachOf(inquiry);
  const uses = inquiry.questions.flatMap((question) => NEEDS_THAT_DECIDE[question]);
  const providers = [...providersOf(hosts, pods, uses), ...direct.providers];
  const indirect =
    providers.length > 0 &&
    neighbours.reachOf({ stays: stays.of(providers), owners: [], questions: ["readiness"], from: 0 });
  const others = [...providersGuesses(evidence, providers, hasGap), ...direct.guesses];
  return [...new Set([...own, ...others, ...(indirect ? indirect.guesses : [])])];
}

/** Whether a Service is up turns on the same guesses as whether it serves requests. */
function providersGuesses(evidence: Evidence, pods: readonly Pod[], hasGap: boolean): Assumption[] {
  const { simulation } = evidence;
  const { cluster, hosts } = worldOf(simulation);
  const candidates = assumptionsAbout(hosts, pods).flatMap((id) => cluster.assumptions.get(id) ?? []);
  return deciding(simulation, candidates, (guess, kind, subject) =>
    DECIDES[kind].traffic({ guess, subject, evidence, pods, hasGap }),
  );
}

/** The pods for which requests to the Service, the workload or the pod are meant. */
function targetsOf({ simulation, ref, namespace }: Traffic, all: Stays): readonly Stay[] {
  if (!ref.startsWith("service/")) return all.named(namespace, ref);
  const service = worldOf(simulation).cluster.api.of("Service").get(namespace, ref.replace("service/", ""));
  const matchLabels = service?.spec.selector;
  return matchLabels ? all.matching(namespace, [{ matchLabels }]) : [];
}

/** The open guesses that can decide what became of a request. */
export function guessesDecidingTraffic(evidence: Evidence, traffic: Traffic): Assumption[] {
  const { simulation, namespace } = traffic;
  if (assumptionsOf(simulation).open.length === 0) return [];
  const { api } = worldOf(simulation).cluster;
  const { hasGap } = evidence;
  const candidates = [
    ...traffic.assumptions,
    ...clusterWideGuesses(simulation),
    ...quotaGuesses(simulation, namespace),
  ];
  const own = deciding(simulation, candidates, (guess, kind, subject) =>
    DECIDES[kind].traffic({ guess, subject, evidence, pods: api.pods.list(namespace), hasGap }),
  );
  return withOthers(evidence, own, hasGap, (all) => {
    const stays = targetsOf(traffic, all);
    const owners = [...new Set(stays.map(({ owner }) => owner))].flatMap((owner) => evidence.familyOf(owner));
    return { stays, owners: owners.filter((owner) => !isPod(owner)), questions: ["rollout"], from: 0 };
  });
}
