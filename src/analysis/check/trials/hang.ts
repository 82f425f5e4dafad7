import { MINUTE, SECOND } from "../../../clock/duration";
import { probeOf } from "../../../objects/pod";
import type { Container } from "../../../objects/types";
import { commandsOf } from "../../../process/command";
import { ANY_IMAGE } from "./any-image";
import { judgeProbes, watchProbes } from "./handlers";
import { isBatch } from "../inventory";
import type { Figure } from "../report";
import { figure, timeToFail, together, Trial, type TrialResult, type Subject } from "../trial";

/** Hangs the process at the worst moment: just after the probe that should notice has passed. */
function hangAfter(subject: Subject, container: Container, probe: "readiness" | "liveness"): Trial | undefined {
  const { name } = container;
  const trial = new Trial(subject);
  trial.sim.behave({ match: { container: name }, exit: "never" });
  const pod = trial.startPod();
  if (!pod) return undefined;
  const passes = trial.watch("probe.finished", (each) => each.container === name && each.probe === probe);
  trial.until(() => passes.length > 0, timeToFail(probeOf(container, probe)));
  if (!pod.ready || trial.runOf(name)?.state !== "running") return undefined;
  trial.sim.hang(pod, { container: name });
  return trial;
}

/** A command that only sleeps or follows a file answers no questions, so its probes ask something else. */
function runsNoApp(container: Container): boolean {
  return container.command !== undefined && !commandsOf(container).play("main", ANY_IMAGE).opaque;
}

/** How long a hung process keeps its pod Ready, and how long it lives. */
export function tryHang(subject: Subject, container: Container): TrialResult {
  const { name, readinessProbe, livenessProbe, ports } = container;
  const { podSpec } = subject.workload;
  const grace = (livenessProbe?.terminationGracePeriodSeconds ?? podSpec.terminationGracePeriodSeconds) * SECOND;
  const toRestart = livenessProbe ? timeToFail(livenessProbe) + 2 * grace : 0;

  /** @param within 0 if there is no probe that could notice. */
  const measure = (what: Figure["name"], probe: "readiness" | "liveness", within: number): TrialResult[] => {
    if (within === 0) return [{ figures: [figure(what, Infinity, [], name)], findings: [] }];
    const trial = hangAfter(subject, container, probe);
    if (!trial) return [];
    const { sim, pod } = trial;
    const [hungAt, run, probes] = [sim.now, trial.runOf(name), watchProbes(trial)];
    const noticed = trial.until(() => (what === "hungGetsTraffic" ? !pod?.ready : run?.exit), within + MINUTE);
    const guesses = trial.guesses(["hang", "shell"], name, what === "hungGetsTraffic" ? undefined : "liveness");
    const own = probes.filter((each) => each.container === name && each.probe === probe);
    const figures = [figure(what, noticed ? sim.now - hungAt : Infinity, guesses, name)];
    const isMoot = runsNoApp(container) && trial.guesses(["hang"], name, probe).length > 0;
    return [{ figures, findings: isMoot ? [] : judgeProbes(trial, own) }];
  };

  const serves = !isBatch(subject.workload) && (readinessProbe ?? livenessProbe ?? ports?.length);
  const results = [
    ...(serves
      ? measure("hungGetsTraffic", readinessProbe ? "readiness" : "liveness", timeToFail(readinessProbe) + toRestart)
      : []),
    ...(livenessProbe || !isBatch(subject.workload) ? measure("hungRestartsAfter", "liveness", toRestart) : []),
  ];
  return together(...results);
}
