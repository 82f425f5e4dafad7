import { SECOND } from "../../clock/duration";
import type { Container } from "../../objects/types";
import type { TraceRecord } from "../../trace/records";
import { figure, isBatch, LONGEST_WAIT, timeToFail, Trial, type TrialResult, type Subject } from "./trial";

function beganAt({ at, took }: TraceRecord<"probe.finished">): number {
  return at - took;
}

/** A process that never boots shows the last moment at which a probe would still have let it live. */
export function trySlowBoot(
  subject: Subject,
  { name, startupProbe, livenessProbe, lifecycle }: Container,
): TrialResult {
  const result = (slowest: number, guesses: string[] = []): TrialResult => ({
    figures: [figure("slowestBoot", slowest, guesses, name)],
    findings: [],
  });
  const probe = startupProbe ?? livenessProbe;
  if (!probe && !lifecycle?.postStart?.httpGet)
    return isBatch(subject.workload) ? { figures: [], findings: [] } : result(Infinity);

  const trial = new Trial(subject);
  trial.sim.behave({ match: { container: name }, listensAfter: 100 * LONGEST_WAIT, exit: "never", runs: [] });
  const isOwn = ({ container }: { container: string }): boolean => container === name;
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
  return result(earliest + beganAt(last) - beganAt(first), guesses);
}
