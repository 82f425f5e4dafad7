import { formatDuration, MINUTE } from "../../clock/duration";
import { ApiError } from "../../errors";
import { allContainers, isTerminal, lastingContainers, roleOf } from "../../objects/pod";
import type { Container } from "../../objects/types";
import type { PodHandle } from "../../simulation/handles";
import { worldOf } from "../../simulation/simulation";
import { describeWaiting } from "../../simulation/waiting";
import type { TraceRecord } from "../../trace/records";
import { judgeHook, judgeProbes, watchProbes } from "./handlers";
import { placeOf } from "./inventory";
import {
  commandField,
  figure,
  isBatch,
  LONGEST_WAIT,
  timeToFail,
  Trial,
  type Findings,
  type Subject,
  type TrialResult,
} from "./trial";

/** By what the evidence says. The first that fits counts. */
const FIXES: readonly (readonly [RegExp, string])[] = [
  [/SysctlForbidden/, "Remove the sysctl, or allow it on the nodes with allowedUnsafeSysctls."],
  [/forbidden/, "Fit the pods' resources to the namespace's quota and limit range, or widen those."],
  [/nodes are available/, "Add nodes, or loosen the pods' affinity, selector or host ports."],
  [/non-root|runAsNonRoot/, "Set `runAsUser` to a number other than 0."],
  [
    /CreateContainerConfigError|MountVolume/,
    "Add the key to its ConfigMap or Secret, or make the reference `optional`.",
  ],
  [/InvalidImageName/, "Fix the image's name."],
  [/memory limit too low/, 'Raise the memory limit. "Mi" is a mebibyte, and "m" a thousandth of a byte.'],
  [/probe failed/, "Fix the probe's command or port."],
];
const ANY_FIX = "Fix what the pod waits for. An init container or a postStart hook must end before the pod goes on.";

/** For a workload whose pods are refused, unscheduled or never Ready. */
export function neverStarts(trial: Trial, evidence: string, guesses: readonly string[]): Findings[number] {
  const fix = FIXES.find(([cause]) => cause.test(evidence))?.[1] ?? ANY_FIX;
  return trial.finding("start-fails", placeOf(trial.subject.workload), { evidence, fix, guesses });
}

export function whatIsAwaited({ sim }: Trial): string {
  return describeWaiting(worldOf(sim).cluster)[0] ?? "";
}

function judgeKill(
  trial: Trial,
  { container, reason, at }: TraceRecord<"container.killing">,
  starts: readonly TraceRecord<"container.started">[],
  probes: readonly TraceRecord<"probe.finished">[],
): Findings {
  if (reason !== "LivenessProbe" && reason !== "StartupProbe") return [];
  const probe = reason === "LivenessProbe" ? "liveness" : "startup";
  const { at: startedAt = 0, listensAt = 0 } = starts.find((each) => each.container === container) ?? {};
  const last = probes.findLast((each) => each.container === container && each.probe === probe);
  const isBooting = last !== undefined && !last.because && last.at - last.took < listensAt;
  const why = isBooting
    ? `, and it needs ${formatDuration(listensAt - startedAt)} to boot.`
    : `: ${last?.because ?? last?.output}`;
  const room = probe === "startup" ? "Raise its failureThreshold" : "Add a startupProbe";
  return [
    trial.finding("killed-while-starting", trial.locate(`${probe}Probe`, container), {
      container,
      evidence: `The ${probe} probe has the container killed ${formatDuration(at - startedAt)} after its start${why}`,
      fix: isBooting
        ? `${room}, so that failureThreshold × periodSeconds is well over the boot.`
        : "Fix the probe's command or port, or raise its timeoutSeconds.",
      guesses: trial.guesses(["shell", "args"], container),
    }),
  ];
}

type Ending = Pick<TraceRecord<"container.exited">, "container" | "exitCode" | "reason" | "because">;

function judgeExit(trial: Trial, { container, exitCode, reason, because }: Ending): Findings {
  const why = because ? `, as ${because}` : "";
  const spec = allContainers(trial.subject.workload.podSpec).find(({ name }) => name === container) as Container;
  return [
    trial.finding("start-fails", trial.locate(commandField(spec), container), {
      container,
      evidence: `The container exits ${exitCode} (${reason})${why}${exitCode === 0 ? ", and is restarted each time" : ""}.`,
      fix:
        exitCode === 0
          ? "Keep its process in the foreground, or move work that ends to an init container or a Job."
          : "Fix its command.",
      guesses: trial.guesses(["shell", "args", "exit"], container),
    }),
  ];
}

/** A container that never exits holds a Job open after the others have done its work. */
function judgeJob(trial: Trial, pod: PodHandle): Findings {
  const { containers } = pod.object.spec;
  const endless = containers.filter(({ name }) => !trial.runOf(name)?.spec.program.ending);
  if (endless.length === 0 || endless.length === containers.length) return [];
  if (trial.until(() => pod.deleted || isTerminal(pod.object))) return [];
  return endless.map((container) =>
    trial.finding("job-never-ends", trial.locate(commandField(container), container.name), {
      container: container.name,
      evidence: `The container still runs after ${formatDuration(LONGEST_WAIT)}, so the Job does not complete when the others exit.`,
      fix: "Make it a sidecar: move it to initContainers, with `restartPolicy: Always`.",
      guesses: trial.guesses(["shell", "args"], container.name),
    }),
  );
}

/** Starts one pod, and watches it until every probe has had its say. `starts` is false if no other trial makes sense. */
export function tryStart(subject: Subject): TrialResult & { readonly starts: boolean } {
  const { podSpec } = subject.workload;
  const trial = new Trial(subject);
  const mustLast = (container: string): boolean =>
    podSpec.restartPolicy === "Always" && roleOf(podSpec, container) !== "init";
  const starts = trial.watch("container.started");
  const kills = trial.watch("container.killing", ({ reason }) => reason !== "PodStopping");
  const hooks = trial.watch("hook.finished", ({ hook, error }) => hook === "postStart" && error);
  const probes = watchProbes(trial);
  const exits = trial.watch(
    "container.exited",
    ({ container, endedBy, exitCode }) =>
      (endedBy === "itself" || endedBy === "oom") && (exitCode !== 0 || mustLast(container)),
  );
  const startErrors = trial.watch("container.startFailed");
  const failed = (evidence: string): ReturnType<typeof tryStart> => {
    const guesses = trial.guesses(["shell", "args"]);
    return { starts: false, figures: [], findings: [neverStarts(trial, evidence, guesses)] };
  };

  try {
    trial.createPod();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return failed(`The API server refuses it: ${error.message}`);
  }
  const { pod, sim } = trial;
  if (!pod) return failed(`No pod is created: ${whatIsAwaited(trial)}`);

  const createdAt = sim.now;
  const isOver = (): boolean =>
    kills.length + exits.length + startErrors.length > 0 || pod.deleted || isTerminal(pod.object);
  const cameUp = trial.until(() => pod.ready || isOver());
  const guesses = trial.guesses(["boot", "exit", "hook", "args", "shell"]);
  const figures = pod.ready && !isBatch(subject.workload) ? [figure("readyAfter", sim.now - createdAt, guesses)] : [];
  const watched = lastingContainers(podSpec).map(({ livenessProbe }) => timeToFail(livenessProbe));
  if (cameUp) trial.until(isOver, Math.max(MINUTE, ...watched));

  const fatal = [
    ...hooks.flatMap((hook) => judgeHook(trial, hook)),
    ...kills.flatMap((kill) => judgeKill(trial, kill, starts, probes)),
    ...exits.flatMap((exit) => judgeExit(trial, exit)),
    ...startErrors.flatMap((record) => judgeExit(trial, { ...record, exitCode: 128, reason: "StartError" })),
  ];
  const probeFindings = judgeProbes(trial, probes);
  if (!cameUp && !probeFindings.some(({ id }) => id === "probe-never-runs")) {
    const because = probes.at(-1)?.because;
    const awaited = whatIsAwaited(trial) + (because ? `, as ${because}` : "");
    return failed(`The pod is not Ready after ${formatDuration(LONGEST_WAIT)}: ${awaited}`);
  }
  // No container of a pod that its kubelet rejects has anything to tell.
  if (starts.length + startErrors.length === 0 && isTerminal(pod.object))
    return failed(`The kubelet rejects the pod: ${whatIsAwaited(trial)}`);
  const held = isBatch(subject.workload) && !isOver() ? judgeJob(trial, pod) : [];
  return { starts: cameUp && fatal.length === 0, figures, findings: [...fatal, ...probeFindings, ...held] };
}
