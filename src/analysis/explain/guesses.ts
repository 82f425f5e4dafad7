// Which kinds of guess can decide which question. A kind that a question does not list never bears on it.
import { isPod } from "../../apiserver/api-server";
import { allContainers, isReady, isTerminating, roleOf } from "../../objects/pod";
import type { Container, Deployment, Pod } from "../../objects/types";
import type { Handle, WorkloadHandle } from "../../simulation/handles";
import type { Simulation } from "../../simulation/simulation";
import type { Traffic } from "../../simulation/traffic-handle";
import { isOpen, type Assumption, type AssumptionKind } from "../../trace/assumptions";
import type { Evidence } from "./evidence";

interface PlacementContext {
  readonly guess: Assumption;
  readonly subject: { readonly simulation: Simulation };
  readonly pods: readonly Pod[];
  readonly hasGap: boolean;
}

interface Context extends PlacementContext {
  readonly subject: Handle;
  /** For a guess about a process, the container in each of those pods. */
  readonly containers: readonly Container[];
}

type Decides = (context: Context) => unknown;
export type Question = Readonly<Partial<Record<AssumptionKind, Decides>>>;

const always: Decides = () => true;
const either =
  (...tests: Decides[]): Decides =>
  (context) =>
    tests.some((test) => test(context));
const part =
  (name: string): Decides =>
  ({ guess }) =>
    guess.id.endsWith(`/${name}`);
/** If the container is no longer known, it may have had anything. */
const has =
  (feature: (container: Container) => unknown): Decides =>
  ({ containers }) =>
    containers.length === 0 || containers.some(feature);

const isKillable = has((each) => each.startupProbe ?? each.livenessProbe ?? each.lifecycle?.postStart);
const bootCanKill = has((each) => each.startupProbe ?? each.livenessProbe ?? each.lifecycle?.postStart?.httpGet);
const shellRuns = either(
  has((each) =>
    [each.startupProbe, each.livenessProbe, each.readinessProbe, each.lifecycle?.postStart].some((use) => use?.exec),
  ),
  ({ guess }) => guess.declare.includes('shell: "none"'),
);

/** Where a pod is placed, and its priority, come to matter when something happens to a node. */
const nodesWereDisturbed = ({ subject, hasGap }: PlacementContext): boolean =>
  hasGap ||
  subject.simulation.trace.some((record) => record.type === "request.made" && record.target.startsWith("node/"));

/** A guess about stopping was made for a restart, and not only for a deletion. */
const stoppedToRestart: Decides = (context) => {
  const restarted = context.pods.some(({ status }) =>
    status.containerStatuses?.some(({ restartCount }) => restartCount > 0),
  );
  const { subject, guess } = context;
  const handles = "pods" in subject ? (subject as WorkloadHandle).pods : [subject];
  const staysOn = handles.some((pod) => !pod.deleted && !isTerminating(pod.object) && pod.assumptions.includes(guess));
  return staysOn || (restarted && isKillable(context));
};

/** A rolling Deployment does not wait for its old pods to go, unless they hold something that the new ones need. */
const waitsForOldPods: Decides = ({ subject: { object, simulation, namespace }, pods }) => {
  if (object.kind !== "Deployment" || (object as Deployment).spec.strategy.type === "Recreate") return true;
  const excludesOthers = ({ spec }: Pod): unknown =>
    spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length ||
    spec.containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort));
  const rooms = simulation.list("node").map(({ status }) => status.allocatable ?? {});
  const places = rooms.reduce((sum, room) => sum + Number(room.pods), 0);
  return (
    pods.some(excludesOthers) ||
    simulation.list("resourcequota", { namespace }).length > 0 ||
    rooms.some((room) => Object.keys(room).length > 1) ||
    simulation.list("pod").length + pods.length > places
  );
};

/** Nobody knows which container a misspelt `match` was meant for, or what an ignored field would have done. */
const ANYTHING: Question = { unmatched: always, ignored: always };

const isUnplaced = ({ spec }: Pod): boolean => !spec.nodeName;
const scheduling = (context: PlacementContext): boolean =>
  !/\/(preferredAffinity|PreferNoSchedule)$/.test(context.guess.id) || nodesWereDisturbed(context);
const priorityClass = (context: PlacementContext): boolean =>
  context.pods.some(isUnplaced) || nodesWereDisturbed(context);

export const PLACEMENT: Question = {
  ...ANYTHING,
  scheduling,
  priorityClass,
  allNodesLost: ({ pods }) => pods.some(isUnplaced),
};

export const READINESS: Question = {
  ...PLACEMENT,
  boot: either(
    bootCanKill,
    has((each) => each.readinessProbe),
  ),
  sigterm: always,
  hook: always,
  shell: always,
  args: always,
  exit: always,
  hang: always,
  // With one more node a pod might have been evicted, or placed. One on a lost node could not have been more ready.
  allNodesLost: ({ pods }) => pods.some((pod) => isReady(pod) || isUnplaced(pod)),
};

export const RESTARTS: Question = {
  ...ANYTHING,
  boot: bootCanKill,
  sigterm: stoppedToRestart,
  hook: either(part("postStart"), stoppedToRestart),
  shell: either(shellRuns, stoppedToRestart),
  args: always,
  exit: always,
  hang: either(part("liveness"), part("startup")),
  scheduling: nodesWereDisturbed,
  allNodesLost: always,
};

export const STOP: Question = {
  ...ANYTHING,
  boot: has((each) => each.lifecycle?.preStop?.httpGet),
  sigterm: always,
  hook: always,
  shell: has((each) => each.command ?? each.args ?? each.lifecycle?.preStop?.exec),
  args: always,
  exit: ({ pods, containers }) => pods.some(({ spec }) => containers.some(({ name }) => roleOf(spec, name) !== "init")),
  priorityClass: nodesWereDisturbed,
};

export const ROLLOUT: Question = {
  ...READINESS,
  sigterm: either(stoppedToRestart, waitsForOldPods),
  hook: either(part("postStart"), stoppedToRestart, waitsForOldPods),
  shell: either(shellRuns, stoppedToRestart, waitsForOldPods),
  autoscaler: always,
  allNodesLost: always,
};

/** Its subject ends with a hook or a probe, after the container. */
function hasPart({ kind }: Assumption): boolean {
  return kind === "hook" || kind === "hang";
}

function containersOf(guess: Assumption, pods: readonly Pod[]): Container[] {
  const name = guess.subject.split("/").at(hasPart(guess) ? -2 : -1);
  return pods.flatMap(({ spec }) => allContainers(spec).filter((container) => container.name === name));
}

const OF_A_PROCESS = new Set<AssumptionKind>(["boot", "sigterm", "hook", "shell", "args", "exit", "hang"]);

/** A workload finds its guesses by its name, which a workload of another kind, or a namespace, can have too. */
function isOfNamesake({ guess, subject, containers, hasGap }: Context): boolean {
  if (isPod(subject.object) || !OF_A_PROCESS.has(guess.kind)) return false;
  const namesNamespace = guess.subject.split("/").length > (hasPart(guess) ? 3 : 2);
  if (namesNamespace && subject.namespace === subject.simulation.settings.namespace) return true;
  return !hasGap && containers.length === 0;
}

/** The guesses that belong to no object, and so to every one. */
function clusterWideGuesses(simulation: Simulation): Assumption[] {
  return simulation.assumptions.filter(
    ({ id, kind }) => kind === "unmatched" || kind === "allNodesLost" || id.startsWith("ignored:kubelet/"),
  );
}

/** What a quota leaves uncounted might have refused a pod. */
export function quotaGuesses(simulation: Simulation, namespace: string | undefined): Assumption[] {
  const scope = namespace === simulation.settings.namespace ? "" : `${namespace}/`;
  const quotas = simulation.list("resourcequota", { namespace });
  const ids = quotas.flatMap(({ metadata: { name }, spec }) =>
    Object.keys(spec.hard ?? {}).map((resource) => `ignored:${scope}${name}/${resource}`),
  );
  return simulation.assumptions.filter(({ id }) => ids.includes(id));
}

/** The open guesses that can decide any of the questions about a pod or a workload. */
export function decidingGuesses(evidence: Evidence, subject: Handle, questions: readonly Question[]): Assumption[] {
  const { object, simulation } = subject;
  const present = isPod(object) ? [] : (subject as WorkloadHandle).pods.map((pod) => pod.object);
  const pods = [...new Set([...evidence.familyOf(object).filter(isPod), ...present])];
  const hasGap = evidence.gapFor(object) !== undefined;
  const others = [
    ...clusterWideGuesses(simulation),
    ...(isPod(object) ? [] : quotaGuesses(simulation, subject.namespace)),
  ];
  return [...new Set([...subject.assumptions, ...others])].filter(isOpen).filter((guess) => {
    const context = { guess, subject, pods, containers: containersOf(guess, pods), hasGap };
    if (isOfNamesake(context)) return false;
    return questions.some((question) => question[guess.kind]?.(context));
  });
}

/** Any guess about the traffic or the processes behind it can decide what became of a request. */
export function guessesDecidingTraffic(traffic: Traffic): Assumption[] {
  const { simulation, namespace, assumptions } = traffic;
  const pods = simulation.list("pod", { namespace });
  const hasGap = simulation.settings.trace === "off" || simulation.trace[0]?.type === "trace.truncated";
  const all = new Set([...assumptions, ...clusterWideGuesses(simulation), ...quotaGuesses(simulation, namespace)]);
  return [...all].filter(isOpen).filter((guess) => {
    const context = { guess, subject: traffic, pods, hasGap };
    return guess.kind === "scheduling" ? scheduling(context) : guess.kind !== "priorityClass" || priorityClass(context);
  });
}
