import type { RunBehavior, Usage } from "../../../process/behavior";

function timesOf(usage: Usage<number> | undefined): number[] {
  return typeof usage === "object" ? usage.map(({ at }) => at) : [];
}

/** When a process last does something that was declared, counted from its start. */
export function lastDeclaredChange({ listensAfter = 0, exit, probes = {}, memory, disk }: RunBehavior<number>): number {
  const windows = Object.values(probes).flatMap(({ failing = [], hanging = [] }) => [...failing, ...hanging]);
  return Math.max(
    listensAfter,
    typeof exit === "object" ? (exit.after ?? 0) : 0,
    ...windows.map(({ from = 0, to = from }) => to),
    ...timesOf(memory),
    ...timesOf(disk),
  );
}
