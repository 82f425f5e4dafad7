import { formatDuration, SECOND } from "../../../clock/duration";
import type { Container } from "../../../objects/types";
import type { TraceRecord } from "../../../trace/records";
import { isBatch } from "../inventory";
import {
  figure,
  LONGEST_WAIT,
  NOTHING,
  timeToFail,
  Trial,
  type Findings,
  type TrialResult,
  type Subject,
} from "../trial";
import { fixForBoot } from "./failures";

function beganAt({ at, took }: TraceRecord<"probe.finished">): number {
  return at - took;
}

/** The start that was tried had luck with the phase of the probe, and another may have none. */
function judgeBoot(trial: Trial, { name, startupProbe }: Container, boot: number, slowest: number): Findings {
  if (boot <= slowest) return [];
  const probe = startupProbe ? "startup" : "liveness";
  return [
    trial.finding("killed-while-starting", trial.locate(`${probe}Probe`, name), {
      container: name,
      evidence: `It needs ${formatDuration(boot)} to start up. Depending on when the first ${probe} probe comes, it is killed if it needs over ${formatDuration(slowest)}.`,
      fix: fixForBoot(probe),
      guesses: trial.guesses(["shell", "args", "hook"], name, "postStart"),
    }),
  ];
}

/**
 * A process that never boots shows the last moment at which a probe would still have let it live.
 * @param boot How long the process really needs.
 */
export function trySlowBoot(subject: Subject, container: Container, boot: number): TrialResult {
  const { name, startupProbe, livenessProbe, lifecycle } = container;
  const result = (slowest: number, guesses: string[] = []): TrialResult => ({
    figures: [figure("slowestBoot", slowest, guesses, name)],
    findings: [],
  });
  const probe = startupProbe ?? livenessProbe;
  if (!probe && !lifecycle?.postStart?.httpGet) return isBatch(subject.workload) ? NOTHING : result(Infinity);

  const trial = new Trial(subject);
  trial.sim.behave({ match: { container: name }, listensAfter: 100 * LONGEST_WAIT, exit: "never", runs: [] });
  const isOwn = (record: { container: string }): boolean => record.container === name;
  const hooks = trial.watch("hook.finished", (each) => isOwn(each) && each.hook === "postStart");
  const kills = trial.watch("container.killing", isOwn);
  const probes = trial.watch("probe.finished", (each) => isOwn(each) && each.probe !== "readiness");
  trial.createPod();
  if (trial.until(() => probes.length + kills.length > 0)) trial.until(() => kills.length > 0, timeToFail(probe));

  const guesses = trial.guesses(["hook", "shell"], name, "postStart");
  const [first, last] = [probes[0], probes.at(-1)];
  if (kills[0]?.reason === "PostStartHook") return result(0, guesses);
  if (!first || last?.result !== "failure") return result(Infinity, guesses);
  // Where a probe's ticks fall in a process's life is random: it depends on how long the image took to pull.
  // At worst the first comes as soon as it may.
  const earliest = Math.max((probe?.initialDelaySeconds ?? 0) * SECOND, hooks[0]?.took ?? 0);
  const slowest = earliest + beganAt(last) - beganAt(first);
  return { ...result(slowest, guesses), findings: judgeBoot(trial, container, boot, slowest) };
}
