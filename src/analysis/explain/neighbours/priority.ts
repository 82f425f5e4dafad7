// Where a PriorityClass that was not applied can change which of two pods gives way.
import { priorityOf } from "../../../objects/pod";
import { tiesTo, type Neighbourhood, type Tie } from "./neighbourhood";
import type { Stay } from "./stay";

/** No class that a user can make has a higher value. */
const HIGHEST_USER_PRIORITY = 1_000_000_000;

/** Pods of one class are equal whatever its value, and a system class is above any other. */
function isRankOpen(all: Neighbourhood, a: Stay, b: Stay): boolean {
  if (a.pod.spec.priorityClassName === b.pod.spec.priorityClassName) return false;
  if (Math.max(priorityOf(a.pod), priorityOf(b.pod)) > HIGHEST_USER_PRIORITY) return false;
  return all.isUnknown(a, "priority") || all.isUnknown(b, "priority");
}

export function mayOutrank(all: Neighbourhood, a: Stay, b: Stay): boolean {
  return priorityOf(a.pod) > priorityOf(b.pod) || isRankOpen(all, a, b);
}

/** The priorities that would settle how the pod ranks among the others, its own included. */
export function priorityTies(all: Neighbourhood, stay: Stay, others: readonly Stay[]): Tie[] {
  const open = others.filter((other) => isRankOpen(all, stay, other));
  return open.length > 0 ? tiesTo([stay, ...open], "priority") : [];
}
