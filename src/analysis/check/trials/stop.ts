import { formatDuration, SECOND } from "../../../clock/duration";
import { lastingContainers } from "../../../objects/pod";
import type { Container } from "../../../objects/types";
import { commandsOf } from "../../../process/command";
import { declaredFor, reactionOf } from "../../../process/reactions";
import { SHELL_FAULTS } from "../../../render/describe";
import type { TraceRecord } from "../../../trace/records";
import { ANY_IMAGE } from "./any-image";
import { judgeHook } from "./handlers";
import { isBatch } from "../inventory";
import { commandField, figure, LONGEST_WAIT, Trial, type Findings, type TrialResult, type Subject } from "../trial";

/** The kubelet gives every process this long. Whoever asks for no more wants it killed, unless it has work to finish. */
const TOKEN_GRACE = 2 * SECOND;
/** A new pod is synced several times, and after each its worker waits for a relist before it takes up a deletion. */
const SETTLING = 4 * SECOND;

const PASS_IT_ON =
  "Start the app itself, with `exec` if it is in a script, or have a trap `kill` the app and then `wait` for it.";

function adviceToHandle(signal: string): string {
  return (
    `Add a handler for ${signal} that finishes the app's work and exits: PID 1 gets only the signals that it handles. ` +
    "A shell does not forward signals, so in a script start the app with `exec`, " +
    `or use \`trap 'exit 0' ${signal.replace(/^SIG/, "")}\`, run it with \`&\`, and \`wait\`.`
  );
}

/** What happened to one container as its pod was deleted. */
interface Stop {
  readonly container: Container;
  readonly grace: number;
  readonly hook?: TraceRecord<"hook.finished"> | TraceRecord<"hook.abandoned">;
  readonly signal?: TraceRecord<"container.signaled">;
  readonly exit?: TraceRecord<"container.exited">;
  /** The guesses without which it would not have been running. */
  readonly premises: readonly string[];
}

/** A pod that asks for no grace period gets a second. */
function usedUpGrace({ hook, grace }: Stop): boolean {
  return hook !== undefined && hook.took >= Math.max(grace, SECOND);
}

/** An unread program may well end the process, and the hook with it. One that starts after the deadline cannot. */
function hookActsInTime({ container, grace }: Stop): boolean {
  if (!container.lifecycle?.preStop?.exec) return false;
  const { steps } = commandsOf(container).play("preStop", ANY_IMAGE);
  return steps.some(({ opaque, from }) => opaque && from < grace);
}

/** How long the app is declared to need after the signal. One that ignores it has nothing to finish. */
function workAfter(trial: Trial, { container, signal }: TraceRecord<"container.signaled">): number {
  const { declared = {} } = trial.runOf(container)?.spec.program ?? {};
  const { exitAfter } = reactionOf(declaredFor(signal, declared), declared);
  return exitAfter === Infinity ? 0 : exitAfter;
}

function judgePreStop(trial: Trial, stop: Stop): Findings {
  const { container, grace, hook, signal } = stop;
  // A hook that ends with its container has done its job.
  if (!hook || !signal) return [];
  if (!usedUpGrace(stop)) return hook.type === "hook.finished" && hook.error ? judgeHook(trial, hook) : [];
  return [
    trial.finding("prestop-outlasts-grace", trial.locate("lifecycle.preStop", container.name), {
      container: container.name,
      evidence:
        `The preStop hook uses up the whole grace period of ${formatDuration(grace)}. ` +
        `${signal.signal} comes only then, and SIGKILL ${formatDuration(signal.killAt - signal.at)} later.`,
      fix: "Raise terminationGracePeriodSeconds to cover the hook and the shutdown after it, or shorten the hook.",
      guesses: trial.guesses(hookActsInTime(stop) ? ["shell", "hook"] : ["shell"], container.name, "preStop"),
    }),
  ];
}

function judgeSigkill(trial: Trial, stop: Stop): Findings {
  const { container, grace, signal, exit, premises } = stop;
  if (!signal || exit?.endedBy !== "SIGKILL") return [];
  const { name } = container;
  if (grace <= TOKEN_GRACE && workAfter(trial, signal) === 0) return [];
  const left = formatDuration(signal.killAt - signal.at);
  const guesses = [...trial.guesses(["shell", "args", "hook"], name, "preStop"), ...premises];
  const why = signal.shell ? `: ${SHELL_FAULTS[signal.shell]}` : "";
  if (signal.ignored)
    return [
      trial.finding("sigterm-ignored", trial.locate(commandField(container), name), {
        container: name,
        evidence: `The main process ignores ${signal.signal}, and is killed ${left} later (exit 137)${why}.`,
        fix: signal.shell ? PASS_IT_ON : adviceToHandle(signal.signal),
        guesses,
      }),
    ];
  if (usedUpGrace(stop)) return [];
  return [
    trial.finding("killed-while-stopping", trial.locate("terminationGracePeriodSeconds"), {
      container: name,
      evidence: `The process is still shutting down when it is killed, ${left} after ${signal.signal} (exit 137).`,
      fix: "Raise terminationGracePeriodSeconds to cover the preStop hook and the whole shutdown. If the app never exits, no grace period is long enough: make its signal handler exit.",
      guesses,
    }),
  ];
}

/** An app that goes down with its shell loses something only if it has work to finish, which a behaviour must say. */
function judgeEarlyExit(trial: Trial, { container, signal, exit, premises }: Stop): Findings {
  const { name } = container;
  if (!signal?.shell || signal.ignored || exit?.endedBy !== "stopSignal") return [];
  const exitAfter = workAfter(trial, signal);
  if (exitAfter === 0) return [];
  return [
    trial.finding("killed-while-stopping", trial.locate(commandField(container), name), {
      container: name,
      evidence: `The app needs ${formatDuration(exitAfter)} after ${signal.signal}, and does not get that time: ${SHELL_FAULTS[signal.shell]}.`,
      fix: PASS_IT_ON,
      guesses: [...trial.guesses(["shell", "args"], name), ...premises],
    }),
  ];
}

/** No trial knows how clients connect, so this is a warning for as long as the guess that they hold no connection is open. */
function judgeConnections(trial: Trial, { container: { name }, signal }: Stop): Findings {
  const guesses = trial.guesses(["sigterm"], name).filter((id) => id.endsWith(`/${name}/connections`));
  if (!signal || guesses.length === 0) return [];
  const idleTimeout = trial.runOf(name)?.health.idleTimeout ?? Infinity;
  const idle =
    idleTimeout < Infinity ? `, and then until that has been idle for ${formatDuration(idleTimeout)}` : ", or open";
  return [
    trial.finding("held-by-connections", trial.locate("terminationGracePeriodSeconds"), {
      container: name,
      evidence:
        `After ${signal.signal} the process runs on while a client keeps a connection busy${idle}. ` +
        `It is killed after ${formatDuration(signal.killAt - signal.at)}, with any request in flight.`,
      fix: "Once it is stopping, have the app answer with `Connection: close`, or close its connections after a deadline.",
      guesses,
    }),
  ];
}

/** A Job's containers that are only guessed to exit, each with the open guess. They must be caught at their work. */
function guessedToExit(subject: Subject): Map<string, string[]> {
  if (!isBatch(subject.workload)) return new Map();
  const trial = new Trial(subject);
  trial.startPod();
  const isGuessed = ({ name }: Container): boolean =>
    trial.sim.assumptions.some(({ kind, subject }) => kind === "exit" && subject.endsWith(`/${name}`));
  const guessed = subject.workload.podSpec.containers.filter(isGuessed);
  return new Map(guessed.map(({ name }) => [name, trial.guesses(["exit"], name)]));
}

/** Deletes one running pod. */
export function tryDelete(subject: Subject): TrialResult {
  const { podSpec } = subject.workload;
  const kept = guessedToExit(subject);
  const trial = new Trial(subject);
  const { sim } = trial;
  for (const container of kept.keys()) sim.behave({ match: { container }, exit: "never" });
  const pod = trial.startPod();
  sim.advance(SETTLING);
  if (!pod?.ready) return { figures: [], findings: [], notes: ["No delete was tried: its pod ends too soon."] };

  const isOurs = ({ uid }: { uid: string }): boolean => uid === pod.uid;
  const abandoned = trial.watch("hook.abandoned", isOurs);
  const finished = trial.watch("hook.finished", isOurs);
  const signals = trial.watch("container.signaled", (record) => isOurs(record) && !record.from);
  const exits = trial.watch("container.exited", isOurs);
  const grace = podSpec.terminationGracePeriodSeconds * SECOND;
  const deletedAt = sim.now;
  const containers = lastingContainers(podSpec);
  const runs = containers.flatMap(({ name }) => trial.runOf(name) ?? []);
  sim.delete(pod);
  const stopped = trial.until(() => runs.every(({ exit }) => exit), 2 * grace + LONGEST_WAIT);

  const stops = containers.map((container): Stop => {
    const isOwn = (record: { container: string }): boolean => record.container === container.name;
    const [hook, signal, exit] = [
      abandoned.find(isOwn) ?? finished.find(isOwn),
      signals.find(isOwn),
      exits.find(isOwn),
    ];
    return { container, grace, hook, signal, exit, premises: kept.get(container.name) ?? [] };
  });
  const guesses = [...trial.guesses(["sigterm", "shell", "args"]), ...[...kept.values()].flat()];
  const hookGuesses = trial.guesses(["hook"], undefined, "preStop");
  const windows = stops.flatMap(({ container: { name, restartPolicy }, signal }) => {
    // A sidecar's signal waits for the other containers.
    const own = restartPolicy ? [...guesses, ...hookGuesses] : trial.guesses(["hook", "shell"], name, "preStop");
    return signal ? figure("sigtermToSigkill", signal.killAt - signal.at, own, name) : [];
  });
  return {
    figures: [figure("stopTakes", stopped ? sim.now - deletedAt : Infinity, [...guesses, ...hookGuesses]), ...windows],
    findings: stops.flatMap((stop) => [
      ...judgePreStop(trial, stop),
      ...judgeSigkill(trial, stop),
      ...judgeEarlyExit(trial, stop),
      ...judgeConnections(trial, stop),
    ]),
  };
}
