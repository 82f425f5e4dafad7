// Which kind of guess can decide which question.
import { TO_LISTEN } from "../../host/providers";
import { findCondition } from "../../objects/conditions";
import { isReady, isTerminating, roleOf } from "../../objects/pod";
import type { Container, Deployment, Pod } from "../../objects/types";
import type { NeededFor } from "../../process/behavior";
import { guessShell } from "../../process/images";
import type { Handle, WorkloadHandle } from "../../simulation/handles";
import { worldOf } from "../../simulation/simulation";
import type { Assumption, GuessKind, Subject } from "../../trace/assumptions";
import { ofType, type Evidence } from "./evidence";

/** What a matcher asks of a pod or a workload. `survival` is whether it is told to stop, and `stop` how it then does. */
export type Question = "placement" | "readiness" | "restarts" | "survival" | "stop" | "rollout";

export interface TrafficContext {
  readonly guess: Assumption;
  readonly subject: Subject;
  readonly evidence: Evidence;
  readonly pods: readonly Pod[];
  /** The trace cannot tell all that has happened. */
  readonly hasGap: boolean;
}

export interface Context extends TrafficContext {
  /** What the question is about. */
  readonly handle: Handle;
  /** For a guess about a process, its container in each of the pods. */
  readonly containers: readonly Container[];
}

type Decides = (context: Context) => unknown;
type Row = Readonly<Record<Question, Decides>> & { readonly traffic: (context: TrafficContext) => unknown };

const always = (): boolean => true;
const never = (): boolean => false;
const either =
  <Given>(...tests: ((context: Given) => unknown)[]) =>
  (context: Given): boolean =>
    tests.some((test) => test(context));
const both =
  (...tests: Decides[]): Decides =>
  (context) =>
    tests.every((test) => test(context));
const isAbout =
  (...parts: string[]) =>
  ({ subject }: TrafficContext): boolean =>
    parts.includes(subject.part ?? "");
/** If the container is no longer known, it may have had anything. */
const has =
  (feature: (container: Container) => unknown) =>
  ({ containers }: Pick<Context, "containers">): boolean =>
    containers.length === 0 || containers.some(feature);

const isKillable = has((each) => each.startupProbe ?? each.livenessProbe ?? each.lifecycle?.postStart);
export const bootCanKill = has((each) => each.startupProbe ?? each.livenessProbe ?? each.lifecycle?.postStart?.httpGet);
export const shellRuns = either(
  has((each) =>
    [each.startupProbe, each.livenessProbe, each.readinessProbe, each.lifecycle?.postStart].some((use) => use?.exec),
  ),
  has(({ image }) => guessShell(image) === "none"),
);

/** The manifest does not show a shell in the image's entry point, but the stop does. */
const shellIsEntrypoint: Decides = (context) => {
  const { evidence, subject, pods, hasGap } = context;
  if (hasGap) return !shellRuns(context);
  const signals = pods.flatMap((pod) => ofType(evidence.about(pod), "container.signaled"));
  return signals.some(({ container, shell }) => shell && container === subject.container);
};

/** Where a pod is placed, and its priority, come to matter when something happens to a node. */
const nodesWereDisturbed = ({ evidence, hasGap }: TrafficContext): boolean =>
  hasGap || evidence.lastStepOnNodes > -Infinity;

/** A guess about stopping was made for a restart, and not only for a deletion. */
const stoppedToRestart: Decides = (context) => {
  const restarted = context.pods.some(({ status }) =>
    status.containerStatuses?.some(({ restartCount }) => restartCount > 0),
  );
  const { handle, guess } = context;
  const handles = "pods" in handle ? (handle as WorkloadHandle).pods : [handle];
  const staysOn = handles.some((pod) => !pod.deleted && !isTerminating(pod.object) && pod.assumptions.includes(guess));
  return staysOn || (restarted && isKillable(context));
};

/** A rolling Deployment does not wait for its old pods to go, unless they hold something that the new ones need. */
const waitsForOldPods: Decides = ({ handle: { object, namespace }, evidence, pods }) => {
  if (object.kind !== "Deployment" || (object as Deployment).spec.strategy.type === "Recreate") return true;
  const excludesOthers = ({ spec }: Pod): unknown =>
    spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length ||
    spec.containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort));
  const { api } = worldOf(evidence.simulation).cluster;
  const rooms = api.nodes.list().map(({ status }) => status.allocatable ?? {});
  const places = rooms.reduce((sum, room) => sum + Number(room.pods), 0);
  return (
    pods.some(excludesOthers) ||
    api.of("ResourceQuota").count(namespace) > 0 ||
    rooms.some((room) => Object.keys(room).length > 1) ||
    api.pods.size + pods.length > places
  );
};

const isUnplaced = ({ spec }: Pod): boolean => !spec.nodeName;
const priorityMatters = (context: TrafficContext): boolean =>
  context.pods.some(isUnplaced) || nodesWereDisturbed(context);
export const bootShows = either(
  bootCanKill,
  has((each) => each.readinessProbe),
);

/** What began on a node that has been Ready ever since has nothing to do with the time when all were lost. */
const mayHaveSeenTheLoss: Decides = ({ handle, evidence }) => {
  const createdAt = handle.object.metadata.creationTimestamp;
  const readiness = evidence.simulation.list("node").map(({ status }) => findCondition(status, "Ready"));
  return !readiness.some((ready) => ready?.status === "True" && (ready.lastTransitionTime ?? "") <= createdAt);
};

/** A row begins from this, so that a question is blocked until someone has said that it need not be. */
const everything = (test: Row["traffic"] = always): Row => ({
  placement: test,
  readiness: test,
  restarts: test,
  survival: test,
  stop: test,
  rollout: test,
  traffic: test,
});
const OF_A_PROCESS: Row = { ...everything(), placement: never, survival: never };
const OF_A_PROXY: Row = { ...everything(never), traffic: always };

/** Through which of a pod's needs a guess about another pod can decide a question. */
export const NEEDS_THAT_DECIDE: Readonly<Record<Question, readonly NeededFor[]>> = {
  placement: [],
  readiness: TO_LISTEN,
  restarts: ["start", "startup", "liveness"],
  survival: [],
  stop: [],
  rollout: TO_LISTEN,
};

export const DECIDES: Readonly<Record<GuessKind, Row>> = {
  boot: {
    ...OF_A_PROCESS,
    readiness: bootShows,
    restarts: bootCanKill,
    stop: has((each) => each.lifecycle?.preStop?.httpGet),
    rollout: bootShows,
  },
  sigterm: { ...OF_A_PROCESS, restarts: stoppedToRestart, rollout: either(stoppedToRestart, waitsForOldPods) },
  hook: {
    ...OF_A_PROCESS,
    restarts: either(isAbout("postStart"), stoppedToRestart),
    rollout: either(isAbout("postStart"), stoppedToRestart, waitsForOldPods),
  },
  shell: {
    ...OF_A_PROCESS,
    restarts: either(shellRuns, stoppedToRestart),
    stop: either(
      has((each) => each.command ?? each.args ?? each.lifecycle?.preStop?.exec),
      shellIsEntrypoint,
    ),
    rollout: either(shellRuns, stoppedToRestart, waitsForOldPods),
  },
  args: OF_A_PROCESS,
  exit: {
    ...OF_A_PROCESS,
    stop: ({ pods, containers }) =>
      pods.some(({ spec }) => containers.some(({ name }) => roleOf(spec, name) !== "init")),
  },
  hang: { ...OF_A_PROCESS, restarts: isAbout("liveness", "startup"), stop: never },
  // What a container really uses moves the start of the pressure, and the order of the victims.
  memory: everything(),
  priorityClass: { ...everything(priorityMatters), restarts: never, survival: never, stop: nodesWereDisturbed },
  scheduling: { ...everything(), restarts: nodesWereDisturbed, survival: nodesWereDisturbed, stop: never },
  autoscaler: { ...everything(never), rollout: always, traffic: always },
  routingLag: OF_A_PROXY,
  routing: OF_A_PROXY,
  allNodesLost: {
    placement: both(mayHaveSeenTheLoss, ({ pods }) => pods.some(isUnplaced)),
    // With one more node a pod might have been evicted, or placed. One on a lost node could not have been more ready.
    readiness: both(mayHaveSeenTheLoss, ({ pods }) => pods.some((pod) => isReady(pod) || isUnplaced(pod))),
    restarts: mayHaveSeenTheLoss,
    survival: mayHaveSeenTheLoss,
    stop: never,
    rollout: mayHaveSeenTheLoss,
    traffic: always,
  },
  // Nobody knows what an ignored field would have done, or which container a misspelt `match` was meant for.
  ignored: everything(),
  unmatched: everything(),
};
