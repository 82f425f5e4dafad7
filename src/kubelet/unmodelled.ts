import { assumeAbout } from "../apiserver/cluster";
import { allContainers } from "../objects/pod";
import type { ManagedPod } from "./managed-pod";

/** Owns up to what a pod asks of a kubelet that this one leaves out. */
export function noteUnmodelled({ kubelet: { cluster }, pod }: ManagedPod): void {
  for (const container of allContainers(pod.spec)) {
    const ignore = (field: string, message: string): void =>
      assumeAbout(cluster, pod, "ignored", `${container.name}/${field}`, () => ({ message }));

    if (container.restartPolicyRules?.some(({ action }) => action === "RestartAllContainers"))
      ignore("restartPolicyRules", `RestartAllContainers is taken to restart "${container.name}" alone.`);

    for (const field of ["startupProbe", "livenessProbe", "readinessProbe"] as const) {
      const host = (container[field]?.httpGet ?? container[field]?.tcpSocket)?.host;
      if (host && !pod.spec.hostNetwork)
        ignore(field, `The kubelet dials ${host} from the node's network. That is taken to reach "${container.name}".`);
    }
  }
}
