import type { Cluster } from "../apiserver/cluster";
import { whatHolds } from "../apiserver/held";
import { formatDuration } from "../clock/duration";
import { UsageError } from "../errors";
import { findCondition, isConditionTrue } from "../objects/conditions";
import { allContainerStatuses, isPod, isReady, isTerminal, isTerminating } from "../objects/pod";
import { parseTime } from "../objects/time";
import type { KubeObject, Pod } from "../objects/types";
import { callPredicate } from "../trace/user-code";
import { checkGuesses } from "./strict";
import type { World } from "./world";

const MOST_LINES = 8;
const SET_UP_FAULTS = ["FailedCreatePodSandBox", "FailedMount", "FailedAttachVolume"];
const OWNERS = ["ReplicaSet", "StatefulSet", "DaemonSet", "Job"] as const;

interface Patience {
  readonly within: number;
  readonly mayAlreadyHold: boolean | undefined;
}

/** Advances until the predicate holds. Returns how long that took, or `undefined` if the time ran out. */
export function waitUntil(
  world: World,
  predicate: () => unknown,
  { within, mayAlreadyHold }: Patience,
): number | undefined {
  const { engine } = world;
  const { clock } = world.cluster;
  engine.checkIdle();
  const began = clock.now;
  const holds = (): unknown => callPredicate("The predicate of runUntil", clock, predicate);
  const alreadyHolds = holds();
  if (alreadyHolds && !mayAlreadyHold)
    throw new UsageError(
      "The predicate of runUntil already holds, so it would pass on stale state. If that is expected, pass { mayAlreadyHold: true }.",
    );
  const cameToHold = alreadyHolds || engine.runTo(began + within, holds);
  checkGuesses(world);
  return cameToHold ? clock.now - began : undefined;
}

function lastWarning({ api }: Cluster, { metadata }: KubeObject, reason: string): string | undefined {
  const events = api.events.list(metadata.uid).filter((event) => event.reason === reason);
  return events.sort((a, b) => parseTime(a.lastTimestamp) - parseTime(b.lastTimestamp)).at(-1)?.message;
}

/** What keeps a pod from being Ready, or from going, in the scheduler's or the kubelet's words. */
export function whatPodWaitsFor(cluster: Cluster, pod: Pod): string | undefined {
  const { metadata, spec, status } = pod;
  const node = cluster.api.nodes.get("", spec.nodeName ?? "");
  const nodeReady = node && findCondition(node.status, "Ready");
  const nodeIsDown =
    nodeReady && nodeReady.status !== "True" && `its node ${spec.nodeName} is not ready: ${nodeReady.message}`;

  if (isTerminating(pod)) {
    if (metadata.finalizers?.length && !metadata.deletionGracePeriodSeconds)
      return `held by the finalizers ${metadata.finalizers.join(", ")}`;
    const deadline = formatDuration(Math.max(0, parseTime(metadata.deletionTimestamp ?? "") - cluster.clock.epoch));
    return `terminating, ${nodeIsDown ? `but ${nodeIsDown}` : `with a grace period until ${deadline}`}`;
  }
  if (isTerminal(pod)) return [status.phase, status.reason, status.message].filter(Boolean).join(": ");
  if (isReady(pod)) return undefined;
  if (!spec.nodeName) return findCondition(status, "PodScheduled")?.message ?? "not scheduled yet";
  if (!node) return `its node ${spec.nodeName} does not exist`;
  if (nodeIsDown) return nodeIsDown;

  const setUpFault = !status.podIP && SET_UP_FAULTS.map((reason) => lastWarning(cluster, pod, reason)).find(Boolean);
  if (setUpFault) return `its containers are waiting: ${setUpFault}`;

  const container = allContainerStatuses(status).find(
    ({ ready, state }) => !ready && state.waiting?.reason !== "PodInitializing",
  );
  if (!container || isConditionTrue(status, "ContainersReady"))
    return findCondition(status, "Ready")?.message ?? "not reported by its kubelet yet";
  const { waiting, terminated } = container.state;
  if (waiting)
    return `container ${container.name} is waiting: ${[waiting.reason, waiting.message].filter(Boolean).join(": ")}`;
  if (terminated) return `container ${container.name} has exited ${terminated.exitCode} (${terminated.reason})`;
  const probe = lastWarning(cluster, pod, "Unhealthy");
  return `container ${container.name} is running, but ${container.started ? "not ready" : "not started"}${probe ? `: ${probe}` : ""}`;
}

function describeHeld({ api }: Cluster, object: KubeObject): string | undefined {
  const why = whatHolds(api, object);
  return why && `terminating, ${why}`;
}

/** The lines of a timeout's message. */
export function describeWaiting(cluster: Cluster): string[] {
  const { api, namespace } = cluster;
  const lines: string[] = [];
  const add = ({ kind, metadata }: KubeObject, text: string | undefined): void => {
    const where = metadata.namespace === namespace || !metadata.namespace ? "" : ` in ${metadata.namespace}`;
    if (text) lines.push(`${kind.toLowerCase()}/${metadata.name}${where}: ${text}`);
  };
  for (const object of api.terminating())
    if (!isPod(object) && lines.length <= MOST_LINES) add(object, describeHeld(cluster, object));
  for (const owner of OWNERS.flatMap((kind): KubeObject[] => api.of(kind).list()))
    if (lines.length <= MOST_LINES) add(owner, lastWarning(cluster, owner, "FailedCreate"));
  const pods = api.pods.list().sort((a, b) => Number(isTerminal(a)) - Number(isTerminal(b)));
  for (const pod of pods) if (lines.length <= MOST_LINES) add(pod, whatPodWaitsFor(cluster, pod));

  if (lines.length === 0) return [pods.length === 0 ? "There are no pods." : "Every pod is Ready."];
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "…and more."] : lines;
}
