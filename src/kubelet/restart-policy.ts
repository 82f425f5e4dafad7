import { allContainers } from "../objects/pod";
import type { Container, PodSpec } from "../objects/types";

/** The action of the first of a container's restart rules that matches the exit code. */
export function restartAction({ restartPolicyRules }: Container, exitCode: number): string | undefined {
  return restartPolicyRules?.find(
    ({ exitCodes: { operator, values = [] } }) => values.includes(exitCode) === (operator === "In"),
  )?.action;
}

export function policyRestarts(policy: PodSpec["restartPolicy"], exitCode: number): boolean {
  return policy === "Always" || (policy === "OnFailure" && exitCode !== 0);
}

/** Whether a container that ended with this code is to run again. */
export function shouldRestart(spec: PodSpec, container: Container, exitCode: number): boolean {
  if (restartAction(container, exitCode)) return true;
  return policyRestarts(container.restartPolicy ?? spec.restartPolicy, exitCode);
}

export function hasRestartAllRule({ restartPolicyRules = [] }: Container): boolean {
  return restartPolicyRules.some(({ action }) => action === "RestartAllContainers");
}

export function couldRestartAll(spec: PodSpec): boolean {
  return allContainers(spec).some(hasRestartAllRule);
}

/** Whether a container that the kubelet kills for a failed probe is to run again, whatever its exit code. */
export function restartsOnFailure(spec: PodSpec, container: Container): boolean {
  return (container.restartPolicy ?? spec.restartPolicy) !== "Never";
}
