// The files of one run of a container, as a list of changes. A script's future is known, so the list reaches ahead.
import { matchesGlob } from "../trace/glob";

export type FileState = "present" | "absent" | "unknown";

export interface FileChange {
  /** `-Infinity` for what the image holds. */
  readonly at: number;
  readonly path: string;
  readonly state: FileState;
  /** A loop makes the change again and again, the last time no later than `until`. */
  readonly repeats?: { readonly every: number; readonly until: number };
}

function lastTime({ at, repeats }: FileChange, now: number): number | undefined {
  if (at > now) return undefined;
  if (!repeats) return at;
  return at + Math.floor((Math.min(now, repeats.until) - at) / repeats.every) * repeats.every;
}

/** When the change is next made after `now`; `Infinity` if never. */
export function nextTime(change: FileChange, now: number): number {
  const last = lastTime(change, now);
  if (last === undefined) return change.at;
  const { repeats } = change;
  return repeats && last + repeats.every <= repeats.until ? last + repeats.every : Infinity;
}

/** Of the changes of one instant, the last in the list counts. */
export function stateAt(changes: readonly FileChange[], path: string, now: number): FileState {
  let state: FileState = "unknown";
  let since = -Infinity;
  for (const change of changes) {
    const time = change.path === path ? lastTime(change, now) : undefined;
    if (time === undefined || time < since) continue;
    state = change.state;
    since = time;
  }
  return state;
}

/** When one of the files next differs from how it is now. */
export function nextChange(changes: readonly FileChange[], paths: Iterable<string>, now: number): number {
  let next = Infinity;
  for (const path of paths) {
    const state = stateAt(changes, path, now);
    for (const change of changes)
      if (change.path === path && change.state !== state) next = Math.min(next, nextTime(change, now));
  }
  return next;
}

/** The same changes on a clock that reads `by` more. */
export function shifted(changes: readonly FileChange[], by: number): FileChange[] {
  return changes.map(({ at, repeats, ...change }) => ({
    ...change,
    at: at + by,
    repeats: repeats && { every: repeats.every, until: repeats.until + by },
  }));
}

/** The changes of a process that gets no further than `end`. */
export function cutOff(changes: readonly FileChange[], end: number): FileChange[] {
  return changes
    .filter(({ at }) => at <= end)
    .map(({ repeats, ...change }) => ({
      ...change,
      repeats: repeats && { every: repeats.every, until: Math.min(repeats.until, end) },
    }));
}

/** One spelling for each file. `/var/run` is a link to `/run` in every common image. */
export function resolvePath(path: string, directory: string): string {
  const names: string[] = [];
  for (const name of (path.startsWith("/") ? path : `${directory}/${path}`).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`.replace(/^\/var\/run(?=\/|$)/, "/run");
}

export function isWithin(path: string, directory: string): boolean {
  return path === directory || path.startsWith(`${directory}/`);
}

/** Whether `rm -r PATTERN` would take the file. */
export function covers(pattern: string, path: string): boolean {
  return isWithin(path, pattern) || matchesGlob(pattern, path);
}
