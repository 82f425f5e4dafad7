// The columns of `kubectl get pods` (pkg/printers/internalversion/printers.go).
import { SECOND } from "../clock/duration";
import { printable } from "../escape";
import { findCondition, isConditionTrue } from "../objects/conditions";
import { isReady, isSidecar, isTerminal, isTerminating } from "../objects/pod";
import { parseTime } from "../objects/time";
import type { ContainerState, ContainerStatus, Pod } from "../objects/types";
import type { Rules } from "../versions/rules";

export interface PodRow {
  readonly name: string;
  readonly ready: string;
  readonly status: string;
  readonly restarts: string;
  readonly age: string;
}

const SECONDS_IN = { s: 1, m: 60, h: 3600, d: 86_400, y: 365 * 86_400 } as const;
type Unit = keyof typeof SECONDS_IN;

/** Below so many of a unit, an age is shown in that unit, and perhaps a finer one. */
const AGE_FORMATS: readonly (readonly [below: number, unit: Unit, finer?: Unit])[] = [
  [120, "s"],
  [10, "m", "s"],
  [180, "m"],
  [8, "h", "m"],
  [48, "h"],
  [8, "d", "h"],
  [730, "d"],
  [8, "y", "d"],
];

export function formatAge(ms: number): string {
  const seconds = Math.trunc(ms / SECOND);
  if (seconds < 0) return seconds < -1 ? "<invalid>" : "0s";
  const [, unit = "y", finer] = AGE_FORMATS.find(([below, unit]) => seconds < below * SECONDS_IN[unit]) ?? [];
  const rest = finer ? Math.floor((seconds % SECONDS_IN[unit]) / SECONDS_IN[finer]) : 0;
  return `${Math.floor(seconds / SECONDS_IN[unit])}${unit}${rest > 0 ? `${rest}${finer}` : ""}`;
}

function reasonOf({ waiting, terminated }: ContainerState): string | undefined {
  if (waiting?.reason || !terminated) return waiting?.reason || undefined;
  return terminated.reason || (terminated.signal ? `Signal:${terminated.signal}` : `ExitCode:${terminated.exitCode}`);
}

function isServing({ ready, state }: ContainerStatus): boolean {
  return ready && state.running !== undefined;
}

function initStatus({ state }: ContainerStatus, index: number, pod: Pod): string {
  const reason = reasonOf(state);
  return `Init:${reason && reason !== "PodInitializing" ? reason : `${index}/${pod.spec.initContainers?.length ?? 0}`}`;
}

/** What the regular containers make of the status so far. The first that has a reason speaks for the pod. */
function containersStatus(pod: Pod, soFar: string, rules: Rules): string {
  const containers = pod.status.containerStatuses ?? [];
  const status = containers.map(({ state }) => reasonOf(state)).find(Boolean) ?? soFar;
  if (status !== "Completed") return status;
  const someServe = containers.some(isServing);
  if (someServe && isReady(pod)) return "Running";
  const failed = rules.statusShowsFailedContainer && containers.find(({ state }) => state.terminated?.exitCode);
  return (failed && reasonOf(failed.state)) || (someServe ? "NotReady" : status);
}

function deletionStatus(pod: Pod, rules: Rules): string | undefined {
  if (!isTerminating(pod)) return undefined;
  if (pod.status.reason === "NodeLost") return "Unknown";
  return !isTerminal(pod) || rules.terminalPodsShowTerminating ? "Terminating" : undefined;
}

function formatRestarts(containers: readonly ContainerStatus[], now: number, rules: Rules): string {
  const count = containers.reduce((sum, { restartCount }) => sum + restartCount, 0);
  const ends = containers.flatMap(({ lastState }) => lastState.terminated?.finishedAt ?? []);
  if (count === 0 || ends.length === 0 || !rules.restartsShowAge) return String(count);
  return `${count} (${formatAge(now - Math.max(...ends.map(parseTime)))} ago)`;
}

export function podRow(pod: Pod, nowEpochMs: number, rules: Rules): PodRow {
  const { metadata, spec, status } = pod;
  const sidecarNames = spec.initContainers?.filter(isSidecar).map(({ name }) => name) ?? [];
  const isOfSidecar = ({ name }: ContainerStatus): boolean => sidecarNames.includes(name);
  const isDone = (init: ContainerStatus): boolean => init.state.terminated?.exitCode === 0;

  // Init containers are read up to the first that holds the pod back.
  const inits = status.initContainerStatuses ?? [];
  const blocker = inits.find((init) => !isDone(init) && !(isOfSidecar(init) && init.started));
  const passed = blocker ? inits.slice(0, inits.indexOf(blocker)) : inits;
  const visited = blocker ? [...passed, blocker] : passed;
  const isInitialized = !blocker || isConditionTrue(status, "Initialized");
  const regular = isInitialized ? (status.containerStatuses ?? []) : [];

  const isGated = findCondition(status, "PodScheduled")?.reason === "SchedulingGated";
  const ownStatus = isGated ? "SchedulingGated" : status.reason || status.phase;
  const afterInits = blocker ? initStatus(blocker, passed.length, pod) : ownStatus;
  const ready = passed.filter((init) => !isDone(init) && init.ready).length + regular.filter(isServing).length;
  return {
    name: metadata.name,
    ready: `${ready}/${spec.containers.length + sidecarNames.length}`,
    status: deletionStatus(pod, rules) ?? (isInitialized ? containersStatus(pod, afterInits, rules) : afterInits),
    restarts: formatRestarts(isInitialized ? [...visited.filter(isOfSidecar), ...regular] : visited, nowEpochMs, rules),
    age: formatAge(nowEpochMs - parseTime(metadata.creationTimestamp)),
  };
}

const COLUMN_GAP = 3;

/** What `kubectl get pods` prints, without the last line break. */
export function podTable(
  pods: Iterable<Pod>,
  nowEpochMs: number,
  rules: Rules,
  { allNamespaces = false }: { readonly allNamespaces?: boolean } = {},
): string {
  const keyOf = ({ metadata }: Pod): string => `${metadata.namespace}/${metadata.name}`;
  const sorted = [...pods].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  if (sorted.length === 0) return "No resources found";
  const rows = [
    ["NAMESPACE", "NAME", "READY", "STATUS", "RESTARTS", "AGE"],
    ...sorted.map((pod) => {
      const { name, ready, status, restarts, age } = podRow(pod, nowEpochMs, rules);
      return [pod.metadata.namespace ?? "", name, ready, status, restarts, age];
    }),
  ].map((row) => (allNamespaces ? row : row.slice(1)).map(printable));
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const line = (row: string[]): string => row.map((cell, i) => cell.padEnd((widths[i] ?? 0) + COLUMN_GAP)).join("");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
