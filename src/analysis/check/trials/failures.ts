import { formatDuration } from "../../../clock/duration";
import { allContainers } from "../../../objects/pod";
import type { Container } from "../../../objects/types";
import type { TraceRecord } from "../../../trace/records";
import { commandField, type Findings, type Trial } from "../trial";

// Findings about a container that ends when it should not.

/** Whether the pod was still starting, or had been up for a while. */
export type Stage = "starting" | "running";

/** What the trial's one pod has done so far. */
export interface History {
  readonly starts: readonly TraceRecord<"container.started">[];
  readonly probes: readonly TraceRecord<"probe.finished">[];
}

function startOf({ starts }: History, container: string): TraceRecord<"container.started"> | undefined {
  return starts.find((each) => each.container === container);
}

export function fixForBoot(probe: "startup" | "liveness"): string {
  const room = probe === "startup" ? "Raise its failureThreshold" : "Add a startupProbe";
  return `${room}, so that failureThreshold × periodSeconds is well over the app's startup time.`;
}

export function judgeKill(
  trial: Trial,
  { container, reason, at }: TraceRecord<"container.killing">,
  history: History,
  stage: Stage,
): Findings {
  if (reason !== "LivenessProbe" && reason !== "StartupProbe") return [];
  const probe = reason === "LivenessProbe" ? "liveness" : "startup";
  const { at: startedAt = 0, listensAt = 0 } = startOf(history, container) ?? {};
  const last = history.probes.findLast((each) => each.container === container && each.probe === probe);
  const isBooting = last !== undefined && !last.because && last.at - last.took < listensAt;
  const why = isBooting
    ? `, but it needs ${formatDuration(listensAt - startedAt)} to start up.`
    : `: ${last?.because ?? last?.output}`;
  const id = stage === "starting" ? "killed-while-starting" : "fails-while-running";
  const fix =
    stage === "starting"
      ? "Fix the probe's command or port, or raise its timeoutSeconds."
      : "If the app recovers by itself, raise the probe's failureThreshold to give it time to recover.";
  return [
    trial.finding(id, trial.locate(`${probe}Probe`, container), {
      container,
      evidence: `The container is killed by its ${probe} probe ${formatDuration(at - startedAt)} after its start${why}`,
      fix: isBooting ? fixForBoot(probe) : fix,
      guesses: trial.guesses(["shell", "args"], container),
    }),
  ];
}

type Ending = Pick<TraceRecord<"container.exited">, "at" | "container" | "exitCode" | "reason" | "because">;

function fixForExit({ exitCode, reason }: Ending, stage: Stage): string {
  if (reason === "OOMKilled") return "Raise its memory limit, or have the app use less.";
  if (exitCode === 0)
    return "Keep its process in the foreground, or move work that ends to an init container or a Job.";
  return stage === "starting" ? "Fix its command." : "Fix the crash. Each crash makes the next restart wait longer.";
}

export function judgeExit(trial: Trial, ending: Ending, history: History, stage: Stage): Findings {
  const { at, container, exitCode, reason, because } = ending;
  const spec = allContainers(trial.subject.workload.podSpec).find(({ name }) => name === container) as Container;
  const age = at - (startOf(history, container)?.at ?? at);
  const when = stage === "running" ? ` ${formatDuration(age)} after its start` : "";
  const why = because ? `, as ${because}` : "";
  const field = reason === "OOMKilled" ? "resources.limits.memory" : commandField(spec);
  return [
    trial.finding(stage === "starting" ? "start-fails" : "fails-while-running", trial.locate(field, container), {
      container,
      evidence: `The container exits ${exitCode} (${reason})${when}${why}${exitCode === 0 ? ", and is restarted each time" : ""}.`,
      fix: fixForExit(ending, stage),
      guesses: trial.guesses(["shell", "args", "exit"], container),
    }),
  ];
}

/** The made-up nodes have room for anything, so only a limit of the pod's own can have it evicted. */
export function judgeEviction(trial: Trial, { at, because }: TraceRecord<"pod.stopping">, history: History): Findings {
  const age = at - (history.starts[0]?.at ?? at);
  return [
    trial.finding("fails-while-running", trial.locate("containers"), {
      evidence: `The pod is evicted ${formatDuration(age)} after its start, as ${because}.`,
      fix: "Raise its ephemeral-storage limit, or have the app write less.",
      guesses: [],
    }),
  ];
}
