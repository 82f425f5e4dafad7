// How much memory or disk a process uses over time. It is data, so the moment that it passes a limit can be worked out.
import { bytesOf } from "../objects/quantity";
import type { Usage } from "./behavior";

export type UsedResource = "memory" | "disk";

interface Point {
  readonly at: number;
  readonly bytes: number;
}

/** Points in virtual time, joined by straight lines and flat outside them. */
export type UsageLine = readonly Point[];

export function usageLine(usage: Usage<number> | undefined, startedAt: number): UsageLine {
  if (usage === undefined) return [];
  if (typeof usage !== "object") return [{ at: startedAt, bytes: bytesOf(usage) }];
  return usage.map(({ at, uses }) => ({ at: startedAt + at, bytes: bytesOf(uses) }));
}

export function usedAt(line: UsageLine, time: number): number {
  const next = line.findIndex(({ at }) => at > time);
  const before = next === -1 ? line.at(-1) : line[next - 1];
  const after = line[next];
  if (!before || !after) return (before ?? after)?.bytes ?? 0;
  const progress = (time - before.at) / (after.at - before.at);
  return before.bytes + progress * (after.bytes - before.bytes);
}

export function totalAt(lines: readonly UsageLine[], time: number): number {
  return lines.reduce((sum, line) => sum + usedAt(line, time), 0);
}

/** The first instant, from `from` on, at which the lines add up to more than the limit; `Infinity` if they never do. */
export function firstAbove(lines: readonly UsageLine[], limit: number, from: number): number {
  if (limit === Infinity) return Infinity;
  let previous = { at: from, bytes: totalAt(lines, from) };
  if (previous.bytes > limit) return from;

  // A sum of straight lines is straight between their corners.
  const corners = lines.flatMap((line) => line.map(({ at }) => at)).filter((at) => at > from);
  for (const at of corners.sort((a, b) => a - b)) {
    const bytes = totalAt(lines, at);
    if (bytes > limit) {
      const progress = (limit - previous.bytes) / (bytes - previous.bytes);
      return Math.min(at, previous.at + Math.floor(progress * (at - previous.at)) + 1);
    }
    previous = { at, bytes };
  }
  return Infinity;
}
