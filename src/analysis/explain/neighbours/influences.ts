// What each kind of guess leaves open about a pod, of the things that can bear on another pod.
import { allContainers, allContainerStatuses, isTerminating } from "../../../objects/pod";
import type { Container, Pod } from "../../../objects/types";
import type { Assumption, GuessKind, Subject } from "../../../trace/assumptions";
import { bootCanKill, bootShows, shellRuns } from "../guess-table";

export type Influence =
  /** When it is Ready. */
  | "readiness"
  /** When it ends by itself, or is told to stop. */
  | "lifetime"
  /** How much of its grace period it takes. */
  | "stopTime"
  /** By what rules it is placed, and makes room for itself. */
  | "scheduler"
  /** Whether and where it is placed. */
  | "place"
  /** How many like it there are. */
  | "replicas"
  | "priority"
  | "memory";

interface Context {
  readonly subject: Subject;
  readonly pod: Pod;
  /** For a guess about a process, its container. */
  readonly containers: readonly Container[];
}

type Test = (context: Context) => unknown;

const always = (): boolean => true;
const canEnd: Test = ({ pod }) => pod.spec.restartPolicy !== "Always";
const isPostStart: Test = ({ subject }) => subject.part === "postStart";
const stoppedToRestart: Test = ({ pod }) =>
  !isTerminating(pod) && allContainerStatuses(pod.status).some(({ restartCount }) => restartCount > 0);

const LEAVES_OPEN: Readonly<Record<GuessKind, Partial<Record<Influence, Test>>>> = {
  boot: {
    readiness: bootShows,
    lifetime: (context) => canEnd(context) && bootCanKill(context),
    stopTime: ({ containers }) => containers.some(({ lifecycle }) => lifecycle?.preStop?.httpGet),
  },
  sigterm: { readiness: stoppedToRestart, stopTime: always },
  hook: {
    readiness: (context) => isPostStart(context) || stoppedToRestart(context),
    lifetime: (context) => isPostStart(context) && canEnd(context),
    stopTime: (context) => !isPostStart(context),
  },
  shell: { readiness: shellRuns, lifetime: (context) => canEnd(context) && shellRuns(context), stopTime: always },
  args: { readiness: always, lifetime: canEnd, stopTime: always },
  exit: { readiness: always, lifetime: canEnd },
  hang: { readiness: always },
  memory: { memory: always },
  priorityClass: { priority: always },
  scheduling: { readiness: always, scheduler: always, place: always },
  autoscaler: { replicas: always },
  ignored: { readiness: always, lifetime: canEnd, stopTime: always },
  // These are about no pod, or about every one.
  routingLag: {},
  routing: {},
  allNodesLost: {},
  unmatched: {},
};

export function isAboutAnEnd({ kind }: Assumption): boolean {
  return kind === "sigterm" || kind === "hook" || kind === "exit";
}

export function leavesOpen(kind: GuessKind, subject: Subject, pod: Pod, influence: Influence): boolean {
  const test = LEAVES_OPEN[kind][influence];
  if (!test) return false;
  const containers = allContainers(pod.spec).filter(({ name }) => name === subject.container);
  return Boolean(test({ subject, pod, containers }));
}
