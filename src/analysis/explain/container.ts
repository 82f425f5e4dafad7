import { formatDuration, SECOND } from "../../clock/duration";
import { findContainerStatus, isReady, probeOf } from "../../objects/pod";
import type { Container, Pod } from "../../objects/types";
import { SHELL_FAULTS } from "../../render/describe";
import { counted } from "../../render/words";
import type { TraceRecord } from "../../trace/records";
import { lastOf, ofType, sentence, when, type Evidence } from "./evidence";
import { following } from "./origin";
import { explainProbe, failuresBehind } from "./probes";

/** The records of one run of a container, from its start to the next one's. */
export type Run = readonly TraceRecord[];

export function runsOf(evidence: Evidence, pod: Pod, container: string): Run[] {
  const runs: TraceRecord[][] = [];
  for (const record of evidence.about(pod)) {
    if (!("container" in record) || record.container !== container) continue;
    if (record.type === "container.started" || record.type === "container.startFailed" || runs.length === 0)
      runs.push([]);
    runs.at(-1)?.push(record);
  }
  return runs;
}

/** 0 while it waits for what it needs, which is told with its needs. */
function listeningTime(run: Run): number {
  const last = run.findLast(({ type }) => /^container\.(started|blocked|unblocked)$/.test(type));
  return last && "listensAt" in last ? last.listensAt : 0;
}

/** The end of a hook's error, if that tells of something that was not there. */
function whyHookFailed(finished: TraceRecord<"hook.finished"> | undefined): string | undefined {
  const error = finished?.error?.replace(/, message: ".*$/s, "") ?? "";
  const [, cause] = /(?:exited with \d+|container process|connect): (.+?)(?:: unknown)?$/s.exec(error) ?? [];
  return cause && ` (${cause.replaceAll("\n", "; ")})`;
}

function whyKilled(evidence: Evidence, run: Run, name: string): string[] {
  const killing = run.find((record) => record.type === "container.killing");
  if (!killing) return [];
  const threshold = run.findLast(
    (record): record is TraceRecord<"probe.changed"> =>
      record.type === "probe.changed" && record.probe !== "readiness" && record.result === "failure",
  );
  const stops = `the kubelet began to stop ${name} ${when(killing)}, because `;
  if (threshold && threshold.at <= killing.at) {
    const listensAt = listeningTime(run);
    const booting = listensAt > threshold.at && `It would have begun to listen only ${when({ at: listensAt })}.`;
    return [sentence(stops, failuresBehind(evidence, threshold)), ...(booting ? [booting] : [])];
  }
  if (killing.reason === "PostStartHook")
    return [
      sentence(
        stops,
        "its postStart hook failed",
        whyHookFailed(run.find((record) => record.type === "hook.finished")),
      ),
    ];
  if (killing.reason === "RestartAllContainers")
    return [sentence(stops, "all of the pod's containers restart, with no preStop hook and 2s of grace")];
  if (killing.reason === "Resize")
    return [sentence(stops, "its resizePolicy asks for a restart", following(evidence, killing))];
  if (killing.reason !== "DefinitionChanged") return [];
  return [sentence(stops, "its definition changed", following(evidence, killing))];
}

function preStop(run: Run, name: string): string[] {
  const isPreStop = (record: TraceRecord): boolean => "hook" in record && record.hook === "preStop";
  const records = run.filter(isPreStop);
  const [abandoned, finished] = [lastOf(records, "hook.abandoned"), lastOf(records, "hook.finished")];
  const hook = `the preStop hook of ${name} `;
  if (abandoned)
    return [sentence(hook, `used up the whole grace period of ${formatDuration(abandoned.took)}, ${when(abandoned)}`)];
  if (finished)
    return [
      sentence(
        hook,
        `${finished.error ? "failed" : "ended"} ${when(finished)}, after ${formatDuration(finished.took)}`,
        whyHookFailed(finished),
      ),
    ];
  return records[0] ? [sentence(hook, `began ${when(records[0])}, and the stop signal waits for it`)] : [];
}

function exitOf(exit: TraceRecord<"container.exited">): string {
  const { endedBy, exitCode } = exit;
  const why = exit.because ? `, because ${exit.because}` : "";
  if (endedBy === "SIGKILL") return `was killed by SIGKILL ${when(exit)}, with exit code ${exitCode}${why}`;
  if (endedBy === "oom") return `was OOMKilled ${when(exit)}${why}`;
  if (endedBy === "powerLoss") return `was lost with its node's power ${when(exit)}`;
  if (endedBy === "crash") return `was made to crash ${when(exit)}, with exit code ${exitCode}`;
  return `exited ${exitCode}${endedBy === "itself" ? " by itself" : ""} ${when(exit)}${why}`;
}

/** How a run ended, or is ending. */
function ending(evidence: Evidence, run: Run, name: string): string[] {
  const failed = lastOf(run, "container.startFailed");
  if (failed) return [sentence(`${name} could not be started ${when(failed)}, because ${failed.because}`)];
  const [hung, signal, exit] = [
    lastOf(run, "container.hung"),
    ofType(run, "container.signaled").findLast(({ from }) => !from),
    lastOf(run, "container.exited"),
  ];
  const lines = [...(hung ? [sentence(`${name} hung ${when(hung)}`)] : []), ...whyKilled(evidence, run, name)];
  lines.push(...preStop(run, name));
  if (!signal) return exit ? [...lines, sentence(`${name} ${exitOf(exit)}`)] : lines;
  const due = when({ at: signal.killAt });
  const pending =
    signal.killAt > evidence.simulation.now ? `SIGKILL is due ${due}` : `is still running after SIGKILL ${due}`;
  const outcome = exit ? exitOf(exit) : pending;
  return [
    ...lines,
    sentence(`${name} ${signal.ignored ? "ignored" : "got"} ${signal.signal} ${when(signal)}, and ${outcome}`),
    ...(signal.shell ? [sentence(SHELL_FAULTS[signal.shell])] : []),
  ];
}

function running(evidence: Evidence, pod: Pod, run: Run, container: Container): string[] {
  const name = `container ${container.name}`;
  const listensAt = listeningTime(run);
  const [began] = run.filter((record) => "hook" in record && record.hook === "postStart");
  const lines = (["startup", "liveness", "readiness"] as const).flatMap((probe) =>
    explainProbe(run, probe, (probeOf(container, probe)?.periodSeconds ?? 0) * SECOND, evidence.simulation.now),
  );
  if (began && !lastOf(run, "hook.finished"))
    lines.push(
      `Its postStart hook has run since ${formatDuration(began.at)}, and the kubelet does nothing else for the pod until it ends.`,
    );
  const delay = (container.readinessProbe?.initialDelaySeconds ?? 0) * SECOND;
  if (run[0] && run[0].at + delay > evidence.simulation.now && !isReady(pod))
    lines.push(`Its readiness probe waits for an initialDelaySeconds of ${formatDuration(delay)}.`);
  if (listensAt > evidence.simulation.now) lines.push(`It does not listen until ${formatDuration(listensAt)}.`);
  return lines.length > 0 && run[0] ? [sentence(`${name} has run since ${formatDuration(run[0].at)}`), ...lines] : [];
}

function pulling(evidence: Evidence, pod: Pod, { name, image }: Container): string[] {
  const events = evidence.eventsOf(pod).filter(({ object }) => object.involvedObject.fieldPath?.endsWith(`{${name}}`));
  const tries = events.slice(events.findLastIndex(({ object }) => object.reason === "Pulled") + 1);
  const began = tries.find(({ object }) => object.reason === "Pulling");
  if (!began) return [];
  const failed = tries.findLast(({ object }) => object.message.startsWith("Failed to pull"));
  const what = `the image ${image} since ${formatDuration(began.at)}`;
  return [
    failed ? `The kubelet has failed to pull ${what}, last ${when(failed)}.` : `The kubelet has been pulling ${what}.`,
  ];
}

/** Nothing, for a container in its first run with nothing amiss. */
export function explainContainer(evidence: Evidence, pod: Pod, container: Container): string[] {
  const name = `container ${container.name}`;
  const runs = runsOf(evidence, pod, container.name);
  const [previous, run = []] = [runs.at(-2), runs.at(-1)];
  const failed = lastOf(run, "container.startFailed");
  const start = failed ?? lastOf(run, "container.started");
  const exit = failed ?? lastOf(run, "container.exited");
  const backOff = lastOf(run, "container.backOff");
  const status = findContainerStatus(pod.status, container.name);
  const restarts = start?.restartCount ?? status?.restartCount ?? 0;
  const lines: string[] = [];
  if (restarts > 0) {
    lines.push(sentence(`${name} has restarted ${counted(restarts, "time")}`, start && `, last ${when(start)}`));
    // A run that ended only because its pod stopped says nothing of why the container kept restarting.
    const wasCutShort = lastOf(run, "container.killing")?.reason === "PodStopping";
    if (previous && (!exit || wasCutShort)) lines.push(...ending(evidence, previous, name));
  }
  if (!exit) lines.push(...running(evidence, pod, run, container));
  lines.push(...ending(evidence, run, name));
  if (!pod.metadata.deletionTimestamp) lines.push(...pulling(evidence, pod, container));
  const cannotBeCreated = status?.state.waiting?.reason === "CreateContainerConfigError";
  if (backOff && !cannotBeCreated && !pod.metadata.deletionTimestamp)
    lines.push(
      `The kubelet backs off for ${formatDuration(backOff.delay)}, and restarts it at the first pod sync after ${formatDuration(backOff.until)}.`,
    );
  return lines;
}
