import { MINUTE, SECOND } from "../../clock/duration";
import { findCondition } from "../../objects/conditions";
import { findContainerStatus, lastingContainers } from "../../objects/pod";
import { parseTime } from "../../objects/time";
import type { Container, Probe } from "../../objects/types";
import type { ExportedContainer } from "./containers";
import { givesUpAfter, ROUNDING, type Bounds } from "./probe-times";

/** From a probe's result to the status that shows it. */
const STATUS_LAG = SECOND;
/** A pod that became Ready later than this has more likely recovered than booted, unless a startup probe allows for it. */
const LONGEST_BOOT = 10 * MINUTE;

export interface BootBounds extends Bounds {
  /** From its start until the pod's containers were ready. */
  readonly readyAfter: number;
  /** Status has only the latest change, so without Events `least` holds only if the pod has been Ready ever since. */
  readonly isLeastSure: boolean;
}

function gatesOf({ startupProbe, readinessProbe }: Container): Probe[] {
  return [startupProbe, readinessProbe].flatMap((probe) => probe ?? []);
}

/** Whether the time of the pod's readiness may be that of something else than this container's probes. */
function mayHaveWaited({ pod, container }: ExportedContainer, readyAt: number): boolean {
  const holdsUp = (other: Container): boolean => {
    if (other.lifecycle?.postStart) return true;
    if (other === container) return false;
    const startedAt = parseTime(findContainerStatus(pod.status, other.name)?.state.running?.startedAt ?? "");
    return gatesOf(other).length > 0 || !(startedAt < readyAt - ROUNDING - STATUS_LAG);
  };
  return lastingContainers(pod.spec).some(holdsUp);
}

/** The try before those that made it ready has failed, if there was one. */
function lastFailedTry(probes: readonly Probe[], readyAfter: number): number {
  const tries = probes.map(
    ({ successThreshold, periodSeconds, timeoutSeconds }) => successThreshold * periodSeconds + timeoutSeconds,
  );
  const at = readyAfter - ROUNDING - STATUS_LAG - tries.reduce((sum, seconds) => sum + seconds) * SECOND;
  return probes.every(({ initialDelaySeconds = 0 }) => at > initialDelaySeconds * SECOND) ? at : 0;
}

/** A container that outlived this has had a probe answered by then. One that runs a command may have asked it nothing. */
function answeredBy({ startupProbe, livenessProbe }: Container): number {
  if (startupProbe) return givesUpAfter(startupProbe).most;
  return livenessProbe && !livenessProbe.exec ? givesUpAfter(livenessProbe).most : Infinity;
}

/** When the present run began to answer its probes; `undefined` if the export does not show that. */
export function bootBounds(exported: ExportedContainer): BootBounds | undefined {
  const { pod, container, status, events } = exported;
  const probes = gatesOf(container);
  const condition = findCondition(pod.status, "ContainersReady");
  if (probes.length === 0 || !status.state.running || condition?.status !== "True") return undefined;
  const [startedAt, readyAt] = [
    parseTime(status.state.running.startedAt),
    parseTime(condition.lastTransitionTime ?? ""),
  ];
  const readyAfter = readyAt - startedAt;
  const limit = answeredBy(container);
  if (!(readyAfter >= 0 && readyAfter <= LONGEST_BOOT + (container.startupProbe ? limit : 0))) return undefined;
  const most = Math.min(readyAfter + ROUNDING, limit);

  const failures = events.filter(({ reason, last }) => reason === "Unhealthy" && last >= startedAt && last <= readyAt);
  const refusals = failures.filter(({ message }) => message.includes("connection refused"));
  const lastRefused = Math.max(0, ...refusals.map(({ last }) => last - startedAt - ROUNDING - STATUS_LAG));
  const byEvents = lastRefused < most ? lastRefused : 0;
  // An app that has failed a probe with its port open has had more on its mind than its boot.
  const answeredBadly = failures.some(({ message }) => /statuscode|deadline exceeded|timeout/i.test(message));
  const byStatus = answeredBadly || mayHaveWaited(exported, readyAt) ? 0 : lastFailedTry(probes, readyAfter);
  const least = Math.max(byEvents, byStatus < most ? byStatus : 0);
  return { least, most, readyAfter, isLeastSure: least === byEvents };
}
