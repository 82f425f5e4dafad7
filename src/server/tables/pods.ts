import { podRow, type PodRow } from "../../kubectl/pod-table";
import { isConditionTrue } from "../../objects/conditions";
import type { Pod } from "../../objects/types";
import { textAt } from "./cells";
import { AGE, type Column, NAME, NONE, text, wide } from "./columns";

function fromRow(name: string, field: keyof PodRow): Column<Pod> {
  return text(name, (pod, { now, rules }) => podRow(pod, now, rules)[field]);
}

function readinessGates({ spec: { readinessGates: gates = [] }, status }: Pod): string {
  const passed = gates.filter(({ conditionType }) => isConditionTrue(status, conditionType));
  return gates.length > 0 ? `${passed.length}/${gates.length}` : NONE;
}

export const POD: readonly Column<Pod>[] = [
  NAME,
  fromRow("Ready", "ready"),
  fromRow("Status", "status"),
  fromRow("Restarts", "restarts"),
  AGE,
  wide(text("IP", ({ status }) => status.podIP || NONE)),
  wide(text("Node", ({ spec }) => spec.nodeName || NONE)),
  wide(text("Nominated Node", ({ status }) => textAt(status, "nominatedNodeName") || NONE)),
  wide(text("Readiness Gates", readinessGates)),
];
