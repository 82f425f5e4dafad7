import { formatDuration, MINUTE, SECOND } from "../../../clock/duration";
import { findCondition } from "../../../objects/conditions";
import { fieldAt } from "../../../objects/plain";
import { isTerminal } from "../../../objects/pod";
import { jobSpecOf } from "../../../objects/pod-specs";
import { locate } from "../../../objects/source";
import type { Container, Job } from "../../../objects/types";
import type { PodHandle } from "../../../simulation/handles";
import type { Workload } from "../inventory";
import {
  commandField,
  LONGEST_WAIT,
  LONGEST_WATCH,
  MOST_PODS,
  NOTHING,
  Trial,
  type Findings,
  type Subject,
  type TrialResult,
} from "../trial";
import { dueAtOnce } from "./drafts";

/** The path of the Job's deadline or its pods', whichever is shorter, and its length. */
function deadlineOf(workload: Workload): { path: string; seconds: number } | undefined {
  const specPaths = [jobSpecOf(workload.kind, workload.draft)?.path ?? [], workload.podSpecPath].flat();
  const paths = specPaths.map((spec) => `${spec}.activeDeadlineSeconds`);
  const stated = paths.map((path) => ({ path, seconds: Number(fieldAt(workload.draft, path) ?? Infinity) }));
  return stated.filter(({ seconds }) => seconds < Infinity).sort((a, b) => a.seconds - b.seconds)[0];
}

/** A container that never exits holds a Job open, whether or not others have done its work. */
export function judgeEndless(trial: Trial, pod: PodHandle): Findings {
  const { workload } = trial.subject;
  const { containers } = pod.object.spec;
  const neverExits = ({ name }: Container): boolean => {
    const program = trial.runOf(name)?.spec.program;
    // The simulator takes a bare pod's program for a server, and that of a hook is none.
    return workload.kind === "Pod" ? program?.declared.exit === "never" : !program?.ending;
  };
  const endless = containers.filter(neverExits);
  const holdsOthers = endless.length < containers.length;
  if (endless.length === 0 || (!holdsOthers && deadlineOf(workload))) return [];
  if (trial.until(() => pod.deleted || isTerminal(pod.object))) return [];
  const consequence = holdsOthers ? "does not complete when the others exit" : "never completes";
  return endless.map((container) =>
    trial.finding("job-never-ends", trial.locate(commandField(container), container.name), {
      container: container.name,
      evidence: `The container still runs after ${formatDuration(LONGEST_WAIT)}, so the Job ${consequence}.`,
      fix: holdsOthers
        ? "Make it a sidecar: move it to initContainers, with `restartPolicy: Always`."
        : "Have it exit when its work is done, or run it as a Deployment.",
      guesses: trial.guesses(["shell", "args"], container.name),
    }),
  );
}

/** Runs the whole Job, with all its completions, until it ends or its deadline has passed. */
export function tryDeadline(subject: Subject): TrialResult {
  const { workload } = subject;
  const deadline = deadlineOf(workload);
  if (!deadline) return NOTHING;
  const { completions = 1, parallelism = 1 } = jobSpecOf(workload.kind, workload.draft)?.spec ?? {};
  if (Math.max(completions, parallelism) > MOST_PODS)
    return { ...NOTHING, notes: [`Its deadline was not tried: it needs more than ${MOST_PODS} pods.`] };

  const trial = new Trial(subject);
  const { sim } = trial;
  const stops = trial.watch("pod.stopping", ({ reason }) => reason === "DeadlineExceeded");
  trial.apply([{ ...workload, draft: dueAtOnce(workload) }]);
  const firstJob = (): Job | undefined => sim.list("job")[0];
  const conditionOf = (type: string): ReturnType<typeof findCondition> => findCondition(firstJob()?.status ?? {}, type);
  const hasEnded = (): unknown => stops[0] ?? conditionOf("Complete") ?? conditionOf("Failed");
  const grace = workload.podSpec.terminationGracePeriodSeconds;
  trial.until(hasEnded, Math.min(LONGEST_WATCH, (deadline.seconds + grace) * SECOND + 5 * MINUTE));
  if (stops.length === 0 && conditionOf("Failed")?.reason !== "DeadlineExceeded") return NOTHING;

  const { spec, status } = firstJob() ?? {};
  const progress =
    (spec?.completions ?? 1) > 1 ? `, with ${status?.succeeded ?? 0} of ${spec?.completions} completions` : "";
  const finding = trial.finding("job-deadline-exceeded", locate(workload.source, deadline.path), {
    evidence: `It is still running after ${formatDuration(deadline.seconds * SECOND)}${progress}, and fails with DeadlineExceeded.`,
    fix: "Raise activeDeadlineSeconds. A Job's deadline covers all its pods, including their init containers and retries.",
    guesses: trial.guesses(["shell", "args", "exit"]),
  });
  return { figures: [], findings: [finding] };
}
