import type { RuntimeStatus } from "../../host/sandbox";
import { findCondition } from "../../objects/conditions";
import { isSidecar, lastingContainers } from "../../objects/pod";
import type { Condition, Container, Pod, PodPhase, PodSpec } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { StatusOf } from "./phase";

export type ConditionValue = Pick<Condition, "status" | "reason" | "message">;

export const TRUE: ConditionValue = { status: "True" };
const FALSE: ConditionValue = { status: "False" };

function listOf(containers: readonly Container[]): string {
  return `[${containers.map(({ name }) => name).join(" ")}]`;
}

export function readyToStartContainers({ ready, attempt }: RuntimeStatus, rules: Rules): ConditionValue {
  if (ready) return TRUE;
  if (!rules.sandboxConditionSaysWhy) return FALSE;
  const message = attempt === 0 ? "no pod sandbox exists" : "pod sandbox is not ready";
  return { status: "False", reason: "PodSandboxNotReady", message };
}

/** @param isRemoving A restart of all containers has yet to remove some. */
export function allContainersRestarting(phase: PodPhase, isRemoving: boolean): ConditionValue {
  if (phase === "Succeeded") return { status: "False", reason: "PodCompleted" };
  if (phase === "Failed") return { status: "False", reason: "PodFailed" };
  if (!isRemoving) return FALSE;
  return {
    status: "True",
    reason: "RestartAllContainersStarted",
    message: "container exited with restart policy rule",
  };
}

export function initialized(
  { initContainers = [], containers }: PodSpec,
  statusOf: StatusOf,
  phase: PodPhase,
  staysInitialized: boolean,
): ConditionValue {
  if (phase === "Succeeded") return { status: "True", reason: "PodCompleted" };
  if (staysInitialized) return TRUE;
  const incomplete = initContainers.filter(
    (container) => !statusOf(container)?.[isSidecar(container) ? "started" : "ready"],
  );
  // A sidecar that restarts later does not undo the initialization, unless every regular container is waiting.
  if (incomplete.length === 0 || containers.some((container) => !statusOf(container)?.state.waiting)) return TRUE;
  return {
    status: "False",
    reason: "ContainersNotInitialized",
    message: `containers with incomplete status: ${listOf(incomplete)}`,
  };
}

export function containersReady(spec: PodSpec, statusOf: StatusOf, phase: PodPhase): ConditionValue {
  if (phase === "Succeeded") return { status: "False", reason: "PodCompleted" };
  if (phase === "Failed") return { status: "False", reason: "PodFailed" };
  const unready = [...lastingContainers(spec)].filter((container) => !statusOf(container)?.ready);
  if (unready.length === 0) return TRUE;
  return {
    status: "False",
    reason: "ContainersNotReady",
    message: `containers with unready status: ${listOf(unready)}`,
  };
}

/** Deletion has no part in this: a terminating pod stays Ready until a probe or an exit says otherwise. */
export function ready({ spec, status }: Pod, containers: ConditionValue): ConditionValue {
  if (containers.status !== "True" || !spec.readinessGates) return containers;
  const unmet = spec.readinessGates.flatMap(({ conditionType: type }) => {
    const gate = findCondition(status, type);
    if (!gate) return `corresponding condition of pod readiness gate "${type}" does not exist.`;
    return gate.status === "True" ? [] : `the status of pod readiness gate "${type}" is not "True", but ${gate.status}`;
  });
  return unmet.length === 0 ? TRUE : { status: "False", reason: "ReadinessGatesNotReady", message: unmet.join(", ") };
}
