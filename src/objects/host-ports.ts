import { lastingContainers } from "./pod";
import type { ContainerPort, PodSpec } from "./types";

export const NO_FREE_PORTS = "node(s) didn't have free ports for the requested pod ports";

/** An ordinary init container does not hold its ports for long enough to count. */
export function hostPortsOf(spec: PodSpec): ContainerPort[] {
  const hostPorts: ContainerPort[] = [];
  for (const { ports = [] } of lastingContainers(spec))
    for (const port of ports) if (port.hostPort) hostPorts.push(port);
  return hostPorts;
}

export function clash(a: ContainerPort, b: ContainerPort): boolean {
  const isEveryAddress = ({ hostIP }: ContainerPort): boolean => !hostIP || hostIP === "0.0.0.0";
  if (a.hostPort !== b.hostPort || a.protocol !== b.protocol) return false;
  return a.hostIP === b.hostIP || isEveryAddress(a) || isEveryAddress(b);
}
