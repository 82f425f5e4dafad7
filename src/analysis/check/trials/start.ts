import { formatDuration, MINUTE } from "../../../clock/duration";
import { ApiError } from "../../../errors";
import { allContainers, isTerminal, lastingContainers, roleOf } from "../../../objects/pod";
import type { PodHandle } from "../../../simulation/handles";
import { worldOf } from "../../../simulation/simulation";
import { describeWaiting } from "../../../simulation/waiting";
import type { TraceRecord } from "../../../trace/records";
import { isBatch, placeOf } from "../inventory";
import {
  figure,
  LONGEST_WAIT,
  LONGEST_WATCH,
  NOTHING,
  timeToFail,
  Trial,
  type Findings,
  type Subject,
  type TrialResult,
} from "../trial";
import { judgeEviction, judgeExit, judgeKill, type History, type Stage } from "./failures";
import { judgeHook, judgeProbes, watchProbes } from "./handlers";
import { lastDeclaredChange } from "./horizon";
import { judgeEndless } from "./job";
import { judgeServicePorts } from "./service-ports";

/** By what the evidence says. The first that fits counts. */
const FIXES: readonly (readonly [RegExp, string])[] = [
  [/SysctlForbidden/, "Remove the sysctl, or allow it on the nodes with allowedUnsafeSysctls."],
  [/forbidden/, "Keep the pods' resources within the namespace's ResourceQuota and LimitRange, or raise those limits."],
  [
    /Multi-Attach|ReadWriteOncePod/,
    "Give each pod a claim of its own, as a StatefulSet does, or use a ReadWriteMany one.",
  ],
  [
    / needs service\//,
    "Start the pods together, with `podManagementPolicy: Parallel`, and let them find each other before they are Ready, with `publishNotReadyAddresses`.",
  ],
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

export interface Start extends TrialResult {
  /** Without that, no other trial makes sense. */
  readonly starts: boolean;
  /** How long each container's process needs until it listens. */
  readonly boots: ReadonlyMap<string, number>;
}

/** What goes wrong with the trial's pod, from now on. */
class Watch implements History {
  readonly starts: TraceRecord<"container.started">[];
  readonly probes: TraceRecord<"probe.finished">[];
  readonly startErrors: TraceRecord<"container.startFailed">[];
  readonly #kills: TraceRecord<"container.killing">[];
  readonly #hooks: TraceRecord<"hook.finished">[];
  readonly #exits: TraceRecord<"container.exited">[];
  readonly #evictions: TraceRecord<"pod.stopping">[];

  constructor(private readonly trial: Trial) {
    const { podSpec } = trial.subject.workload;
    const mustLast = (container: string): boolean =>
      podSpec.restartPolicy === "Always" && roleOf(podSpec, container) !== "init";
    this.starts = trial.watch("container.started");
    this.probes = watchProbes(trial);
    this.startErrors = trial.watch("container.startFailed");
    this.#kills = trial.watch("container.killing", ({ reason }) => reason !== "PodStopping");
    this.#hooks = trial.watch("hook.finished", ({ hook, error }) => hook === "postStart" && error);
    this.#evictions = trial.watch("pod.stopping", ({ reason }) => reason === "Evicted");
    this.#exits = trial.watch(
      "container.exited",
      ({ container, endedBy, exitCode }) =>
        (endedBy === "itself" || endedBy === "oom") && (exitCode !== 0 || mustLast(container)),
    );
  }

  /** Nothing that follows would be news. */
  readonly isOver = (): boolean => {
    const { pod } = this.trial;
    const failures = this.#kills.length + this.#exits.length + this.#evictions.length + this.startErrors.length;
    return failures > 0 || !pod || pod.deleted || isTerminal(pod.object);
  };

  get hasOnlyCrashed(): boolean {
    return this.#exits.length > 0 && this.#kills.length === 0;
  }

  get boots(): Start["boots"] {
    return new Map(this.starts.toReversed().map(({ container, at, listensAt }) => [container, listensAt - at]));
  }

  judge(stage: Stage): Findings {
    const { trial } = this;
    const startErrors = this.startErrors.map((record) => ({ ...record, exitCode: 128, reason: "StartError" }));
    return [
      ...this.#hooks.flatMap((hook) => judgeHook(trial, hook)),
      ...this.#kills.flatMap((kill) => judgeKill(trial, kill, this, stage)),
      ...[...this.#exits, ...startErrors].flatMap((exit) => judgeExit(trial, exit, this, stage)),
      ...this.#evictions.flatMap((eviction) => judgeEviction(trial, eviction, this)),
    ];
  }
}

/** Watches a pod that has started until its declared behaviour's last change, and the probes have had their say on that. */
function watchItRun(trial: Trial, pod: PodHandle, watch: Watch): TrialResult {
  const { workload } = trial.subject;
  const changes = allContainers(workload.podSpec).map(({ name, livenessProbe, readinessProbe }) => {
    const last = lastDeclaredChange(trial.runOf(name)?.spec.program.declared ?? {});
    return last === 0 ? 0 : last + Math.max(MINUTE, timeToFail(livenessProbe), timeToFail(readinessProbe));
  });
  const horizon = Math.max(...changes);
  const notes = horizon > LONGEST_WATCH ? [`It was watched for only ${formatDuration(LONGEST_WATCH)}.`] : [];
  if (trial.until(watch.isOver, Math.min(horizon, LONGEST_WATCH)))
    return { figures: [], findings: watch.judge("running") };
  if (isBatch(workload)) return { figures: [], findings: judgeEndless(trial, pod), notes };
  if (pod.ready) return { figures: [], findings: [], notes };

  const { container, because, output } = watch.probes.findLast(({ probe }) => probe === "readiness") ?? {};
  const unready = trial.finding("fails-while-running", trial.locate("readinessProbe", container), {
    container,
    evidence: `The pod stops being Ready, and nothing restarts it: ${because ?? output}`,
    fix: "Fix what fails the readiness probe, or add a liveness probe if a restart would fix it.",
    guesses: trial.guesses(["shell", "args"], container),
  });
  return { figures: [], findings: [unready], notes };
}

/** Starts one pod, and watches it for as long as anything is due to happen to it. */
export function tryStart(subject: Subject): Start {
  const trial = new Trial(subject);
  const watch = new Watch(trial);
  const failed = (evidence: string): Start => {
    const findings = [neverStarts(trial, evidence, trial.guesses(["shell", "args"])), ...judgeServicePorts(trial)];
    return { starts: false, boots: watch.boots, figures: [], findings };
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
  // A Job's pod is never Ready if one of its containers is done before the kubelet has seen the others.
  const isPartlyDone = (): boolean =>
    isBatch(subject.workload) && subject.workload.podSpec.containers.some(({ name }) => trial.runOf(name)?.exit);
  const cameUp = trial.until(() => pod.ready || watch.isOver() || isPartlyDone());
  const guesses = trial.guesses(["boot", "exit", "hook", "args", "shell", "scheduling"]);
  const figures = pod.ready && !isBatch(subject.workload) ? [figure("readyAfter", sim.now - createdAt, guesses)] : [];
  const toFail = lastingContainers(subject.workload.podSpec).map(({ livenessProbe }) => timeToFail(livenessProbe));
  const upAt = sim.now;
  if (cameUp) trial.until(watch.isOver, Math.max(MINUTE, ...toFail));

  // A patient liveness probe makes that wait long, and a crash late in it is no failure to start.
  const crashedLater = cameUp && watch.hasOnlyCrashed && sim.now - upAt > MINUTE;
  const fatal = watch.judge(crashedLater ? "running" : "starting");
  const probeFindings = judgeProbes(trial, watch.probes);
  if (!cameUp && !probeFindings.some(({ id }) => id === "probe-never-runs")) {
    const because = watch.probes.at(-1)?.because;
    const awaited = whatIsAwaited(trial) + (because ? `, as ${because}` : "");
    return failed(`The pod is not Ready after ${formatDuration(LONGEST_WAIT)}: ${awaited}`);
  }
  // No container of a pod that its kubelet rejects has anything to tell.
  if (watch.starts.length + watch.startErrors.length === 0 && isTerminal(pod.object))
    return failed(`The kubelet rejects the pod: ${whatIsAwaited(trial)}`);

  const early = [...fatal, ...probeFindings, ...judgeServicePorts(trial)];
  const starts = cameUp && (fatal.length === 0 || crashedLater);
  const { findings, notes } = starts && !watch.isOver() ? watchItRun(trial, pod, watch) : NOTHING;
  return { starts, boots: watch.boots, figures, findings: [...early, ...findings], notes };
}
