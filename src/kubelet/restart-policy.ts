import type { Container, PodSpec } from "../objects/types";

/** Whether a container that ended with this code is to run again. The first of its rules that matches decides. */
export function shouldRestart(spec: PodSpec, container: Container, exitCode: number): boolean {
  const matches = container.restartPolicyRules?.some(
    ({ exitCodes: { operator, values = [] } }) => values.includes(exitCode) === (operator === "In"),
  );
  const policy = container.restartPolicy ?? spec.restartPolicy;
  return matches || policy === "Always" || (policy === "OnFailure" && exitCode !== 0);
}

/** Whether a container that the kubelet kills for a failed probe is to run again, whatever its exit code. */
export function restartsOnFailure(spec: PodSpec, container: Container): boolean {
  return (container.restartPolicy ?? spec.restartPolicy) !== "Never";
}
