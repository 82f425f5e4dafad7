import type { Sandbox } from "../host/sandbox";
import { allContainers } from "../objects/pod";

/** Owns up to what a pod asks of a kubelet that this one leaves out. */
export function noteUnmodelled(sandbox: Sandbox): void {
  const { pod } = sandbox;
  for (const container of allContainers(pod.spec)) {
    const ignore = (field: string, message: string): void =>
      sandbox.assume("ignored", { container: container.name, part: field }, () => ({ message }));

    if (container.restartPolicyRules?.some(({ action }) => action === "RestartAllContainers"))
      ignore("restartPolicyRules", `RestartAllContainers is taken to restart "${container.name}" alone.`);

    for (const field of ["startupProbe", "livenessProbe", "readinessProbe"] as const) {
      const host = (container[field]?.httpGet ?? container[field]?.tcpSocket)?.host;
      if (host && !pod.spec.hostNetwork)
        ignore(field, `The kubelet dials ${host} from the node's network. That is taken to reach "${container.name}".`);
    }
  }
}
