import { parseDuration } from "../src/clock/duration";
import { NANOS_PER_UNIT, parseQuantity } from "../src/objects/quantity";
import type { Amount, Usage } from "./scenario";

/** Of memory or disk, for one process. */
export const MOST_BYTES = 2 ** 30;

export const bytesOf = (amount: Amount): number => Number(parseQuantity(amount).nanos / NANOS_PER_UNIT);
export const millisOf = (amount: Amount): number => Number((parseQuantity(amount).nanos * 1000n) / NANOS_PER_UNIT);

export const pointsOf = (usage: Usage): { at: number; bytes: number }[] =>
  Array.isArray(usage)
    ? usage.map(({ at, uses }) => ({ at: parseDuration(at), bytes: bytesOf(uses) }))
    : [{ at: 0, bytes: bytesOf(usage) }];

/** The points are joined by straight lines, and the use is flat outside them. */
export function bytesAt(usage: Usage, age: number): number {
  const points = pointsOf(usage);
  const before = points.findLast(({ at }) => at <= age);
  const after = points.find(({ at }) => at > age);
  if (!before || !after) return (before ?? after)?.bytes ?? 0;
  const progress = (age - before.at) / (after.at - before.at);
  return Math.round(before.bytes + progress * (after.bytes - before.bytes));
}
