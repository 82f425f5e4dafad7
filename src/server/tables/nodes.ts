import { findCondition } from "../../objects/conditions";
import type { Node } from "../../objects/types";
import { textAt } from "./cells";
import { AGE, type Column, NAME, NONE, text, UNKNOWN, wide } from "./columns";

const ROLE_PREFIX = "node-role.kubernetes.io/";

function nodeStatus({ spec, status }: Node): string {
  const ready = findCondition(status, "Ready");
  const readiness = ready?.status === "True" ? "Ready" : "NotReady";
  const health = ready ? readiness : "Unknown";
  return spec.unschedulable ? `${health},SchedulingDisabled` : health;
}

function roles({ metadata: { labels = {} } }: Node): string {
  const roleLabels = Object.keys(labels).filter((key) => key.startsWith(ROLE_PREFIX));
  const names = [...roleLabels.map((key) => key.slice(ROLE_PREFIX.length)), labels["kubernetes.io/role"]];
  return [...new Set(names.filter(Boolean))].sort().join(",") || NONE;
}

function address(name: string, type: string): Column<Node> {
  return text(name, ({ status }) => status.addresses?.find((each) => each.type === type)?.address ?? NONE);
}

function nodeInfo(name: string, field: string): Column<Node> {
  return text(name, ({ status }) => textAt(status.nodeInfo, field) || UNKNOWN);
}

export const NODE: readonly Column<Node>[] = [
  NAME,
  text("Status", nodeStatus),
  text("Roles", roles),
  AGE,
  text("Version", ({ status }) => textAt(status.nodeInfo, "kubeletVersion")),
  wide(address("Internal-IP", "InternalIP")),
  wide(address("External-IP", "ExternalIP")),
  wide(nodeInfo("OS-Image", "osImage")),
  wide(nodeInfo("Kernel-Version", "kernelVersion")),
  wide(nodeInfo("Container-Runtime", "containerRuntimeVersion")),
];
