import { findContainerStatus, isTerminalPhase, roleOf } from "../../objects/pod";
import type { Container, ContainerStatus, PodPhase, PodSpec, PodStatus } from "../../objects/types";
import type { ProbeKind } from "../../trace/records";
import type { Rules } from "../../versions/rules";
import { isRestartingAll } from "../restart-all";
import { shouldRestart } from "../restart-policy";

/** What a worker knows at a tick. It reads the kubelet's cached status, never the runtime. */
export interface TickFacts {
  readonly kind: ProbeKind;
  readonly phase: PodPhase | undefined;
  readonly container: ContainerStatus | undefined;
  readonly onHold: boolean;
  readonly mayRestart: boolean;
  /** How much is left of `initialDelaySeconds`. */
  readonly delayLeft: number;
  readonly rules: Rules;
}

export interface Decision {
  /** `wait`: for the initial delay. `park`: no tick would do anything until the status changes. `stop`: for good. */
  readonly next: "probe" | "wait" | "park" | "stop";
  /** The result becomes a failure, with no probe and no threshold. */
  readonly fails?: boolean;
}

/** Whether a worker expects its container to run again. It does for any container that does not show an exit. */
export function mayRestart(spec: PodSpec, container: Container, status: PodStatus | undefined, rules: Rules): boolean {
  const exit = status && findContainerStatus(status, container.name)?.state.terminated;
  if (!exit) return true;
  if (rules.containerRestartRules) return shouldRestart(spec, container, exit.exitCode) || isRestartingAll(status);
  if (spec.restartPolicy !== "Never") return true;
  return roleOf(spec, container.name) === "sidecar" && rules.sidecarProbesSurviveRestart;
}

/** What a worker does at a tick, in the order of `doProbe` in prober/worker.go. */
export function decide({ kind, phase, container, onHold, mayRestart, delayLeft, rules }: TickFacts): Decision {
  if (phase && isTerminalPhase(phase)) return { next: "stop" };
  if (!container?.containerID) return { next: "park" };
  if (onHold) return { next: "park" };

  const { state, started } = container;
  if (!state.running) return { next: state.terminated && !mayRestart ? "stop" : "park", fails: true };
  if (delayLeft > 0) return { next: "wait" };

  // The startup probe runs until the container has started, and the others from then on.
  if (kind !== "startup") return { next: started ? "probe" : "park" };
  if (!started) return { next: "probe" };
  return { next: rules.startupRerunsAfterRestart ? "park" : "stop" };
}
