// Which kinds of guess can decide which question. A kind that a question does not list never bears on it.
import { isPod } from "../../apiserver/api-server";
import { allContainers, isReady, isTerminating, roleOf } from "../../objects/pod";
import type { Container, Deployment, KubeObject, Pod } from "../../objects/types";
import type { Handle, WorkloadHandle } from "../../simulation/handles";
import type { Simulation } from "../../simulation/simulation";
import { isOpen, type Assumption, type AssumptionKind } from "../../trace/assumptions";
import type { Evidence } from "./evidence";

interface Context {
  readonly guess: Assumption;
  readonly subject: Handle;
  readonly pods: readonly Pod[];
  /** For a guess about a process, the container in each of those pods. */
  readonly containers: readonly Container[];
  readonly hasGap: boolean;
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
const nodesWereDisturbed: Decides = ({ subject, hasGap }) =>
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

export const PLACEMENT: Question = {
  ...ANYTHING,
  scheduling: either(({ guess }) => !/\/(preferredAffinity|PreferNoSchedule)$/.test(guess.id), nodesWereDisturbed),
  priorityClass: either(({ pods }) => pods.some(({ spec }) => !spec.nodeName), nodesWereDisturbed),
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
  // With one more node the pod might have been evicted, but could not have been more ready.
  allNodesLost: ({ pods }) => pods.some(isReady),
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

function containersOf({ kind, subject }: Assumption, pods: readonly Pod[]): Container[] {
  const name = subject.split("/").at(kind === "hook" || kind === "hang" ? -2 : -1);
  return pods.flatMap(({ spec }) => allContainers(spec).filter((container) => container.name === name));
}

/** The guesses that belong to no object, and so to every one. */
export function clusterWideGuesses(simulation: Simulation): Assumption[] {
  return simulation.assumptions.filter(
    ({ id, kind }) => kind === "unmatched" || kind === "allNodesLost" || id.startsWith("ignored:kubelet/"),
  );
}

/** What a quota leaves uncounted might have refused a pod. */
export function quotaGuesses(simulation: Simulation, { metadata }: KubeObject): Assumption[] {
  const scope = metadata.namespace === simulation.settings.namespace ? "" : `${metadata.namespace}/`;
  const quotas = simulation.list("resourcequota", { namespace: metadata.namespace });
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
  const others = [...clusterWideGuesses(simulation), ...(isPod(object) ? [] : quotaGuesses(simulation, object))];
  return [...new Set([...subject.assumptions, ...others])].filter(isOpen).filter((guess) => {
    const context = { guess, subject, pods, containers: containersOf(guess, pods), hasGap };
    return questions.some((question) => question[guess.kind]?.(context));
  });
}
