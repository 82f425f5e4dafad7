import { allContainers } from "../objects/pod";
import type { PodContext } from "./context";
import { hasRestartAllRule } from "./restart-policy";

/** Owns up to what a pod asks of a kubelet that this one leaves out. */
export function noteUnmodelled({ kubelet, sandbox }: PodContext): void {
  const { pod } = sandbox;
  for (const container of allContainers(pod.spec)) {
    const ignore = (field: string, message: string): void =>
      sandbox.assume("ignored", { container: container.name, part: field }, () => ({ message }));

    if (hasRestartAllRule(container) && !kubelet.rules.restartAllContainers) {
      const lack = "This node's kubelet has RestartAllContainers switched off, so a real one would not get the pod.";
      ignore("restartPolicyRules", `${lack} The rule is assumed to restart "${container.name}" alone.`);
    }

    for (const field of ["startupProbe", "livenessProbe", "readinessProbe"] as const) {
      const host = (container[field]?.httpGet ?? container[field]?.tcpSocket)?.host;
      if (host && !pod.spec.hostNetwork)
        ignore(
          field,
          `The kubelet connects to ${host} from the node's network. That is assumed to reach "${container.name}".`,
        );
    }
  }
}
