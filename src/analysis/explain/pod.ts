import { formatDuration, SECOND } from "../../clock/duration";
import { findCondition } from "../../objects/conditions";
import { allContainers, controllerOf, isReady, isTerminal, isTerminating, roleOf } from "../../objects/pod";
import type { Container, Pod } from "../../objects/types";
import { worldOf } from "../../simulation/simulation";
import { whatPodWaitsFor } from "../../simulation/waiting";
import type { TraceRecord, TraceType } from "../../trace/records";
import { explainClaims } from "./claims";
import { explainContainer, runsOf } from "./container";
import { whyDisplaced, whyNoRoomYet } from "./displacement";
import { lastOf, ofType, sentence, when, type Evidence } from "./evidence";
import { explainNeeds, type Chain } from "./needs";
import { following, stepBehind } from "./origin";
import { explainPlacement } from "./placement";
import { explainGates } from "./readiness-gates";
import { explainResize } from "./resize";
import { explainRestartOfAll, explainStuckRestarts } from "./restarts";
import { explainStartFaults } from "./start-faults";

function stateOf(evidence: Evidence, pod: Pod): string {
  const { cluster } = worldOf(evidence.simulation);
  const versions = evidence.versionsOf(pod);
  const { phase, reason, message } = pod.status;
  if (!cluster.api.latest(pod)) {
    const gone = lastOf(versions, "object.deleted");
    return gone ? `left the API ${when(gone)}` : "has left the API";
  }
  if (isTerminal(pod))
    return `has ended in phase ${phase}${reason ? ` (${[reason, message?.trim()].filter(Boolean).join(": ")})` : ""}`;
  if (isTerminating(pod)) return isReady(pod) ? "is terminating, and still Ready" : "is terminating, and not Ready";
  if (!pod.spec.nodeName && versions[0]?.type === "object.added")
    return `has waited for a node since ${formatDuration(versions[0].at)}: ${whatPodWaitsFor(cluster, pod)}`;
  const init = pod.status.initContainerStatuses?.find(
    ({ name, state }) => state.running && roleOf(pod.spec, name) === "init",
  );
  if (init) {
    const start = runsOf(evidence, pod, init.name).at(-1)?.[0];
    return `waits for its init container ${init.name}${start ? `, which has run since ${formatDuration(start.at)}` : ""}`;
  }
  // What its probes said is told with the container.
  if (!isReady(pod))
    return `is not Ready: ${whatPodWaitsFor(cluster, pod)?.replace(/: \w+ probe (failed|errored).*/s, "")}`;
  const before = versions.findLastIndex(({ object }) => !isReady(object));
  const since = before >= 0 && versions[before + 1];
  return since ? `has been Ready since ${formatDuration(since.at)}` : "is Ready";
}

function whyStopped(evidence: Evidence, pod: Pod): string[] {
  const [stopping] = ofType(evidence.about(pod), "pod.stopping");
  const deletion = evidence.versionsOf(pod).find(({ object }) => isTerminating(object));
  const grace = (seconds = 0): string => `with ${formatDuration(seconds * SECOND)} of grace`;
  const lines = whyDisplaced(evidence, pod);
  if (stopping?.reason === "NodeShutdown")
    lines.push(sentence(`its kubelet stopped it ${grace(stopping.gracePeriodSeconds)}`, following(evidence, stopping)));
  if (stopping?.reason === "DeadlineExceeded")
    lines.push(`Its kubelet stopped it ${when(stopping)}, as its activeDeadlineSeconds had passed.`);
  if (deletion) {
    const disruption = findCondition(deletion.object.status, "DisruptionTarget");
    const by = disruption?.reason === "DeletionByTaintManager" && ", for a NoExecute taint that it no longer tolerated";
    const terms = grace(deletion.object.metadata.deletionGracePeriodSeconds);
    const step = stepBehind(evidence, deletion);
    const isOwn = step?.target === `pod/${pod.metadata.name}` && step.at === deletion.at;
    const verb = step?.verb === "drain" || (isOwn && step.verb === "evict") ? "evicted" : "deleted";
    lines.push(sentence(`it was ${verb} ${when(deletion)} ${terms}`, by, !isOwn && following(evidence, deletion)));
  }
  // What was decided last, such as by a load balancer, must not hide the decision to delete it.
  const causes = deletion ? [...evidence.causesOf(deletion)] : [];
  const decisions = evidence.decisionsOn(pod);
  const told = new Set([decisions.findLast((each) => causes.includes(each)), decisions.at(-1)]);
  return [...lines, ...[...told].flatMap((each) => (each ? sentence(`${when(each)}: ${each.message}`) : []))];
}

/** What has become of the pod's node, if its kubelet cannot report. */
function lostNode(evidence: Evidence, pod: Pod): string[] {
  const node = pod.spec.nodeName;
  const last = (...types: TraceType[]): TraceRecord | undefined =>
    evidence.naming(`node/${node}`).findLast(({ type }) => types.includes(type));
  const [power, link] = [last("node.poweredOff", "node.booted"), last("node.partitioned", "node.healed")];
  const fault = power?.type === "node.poweredOff" ? power : link?.type === "node.partitioned" && link;
  if (!fault) return [];
  const how = fault === power ? "off" : "cut off from the API";
  const effect = isTerminating(pod) ? "no kubelet can confirm that it has stopped" : "its status is stale";
  const lines = [`Its node ${node} has been ${how} since ${formatDuration(fault.at)}, so ${effect}.`];
  if (stepBehind(evidence, fault)?.verb === "shutdown" && !lastOf(evidence.about(pod), "pod.stopping"))
    lines.push("The node shut down without stopping it, as happens with no shutdownGracePeriod.");
  if (isTerminating(pod)) lines.push("It stays until the node returns or is deleted, or the pod is deleted by force.");
  return lines;
}

/** A pod that was meant to end, and has a container that does not. */
function unfinished(pod: Pod): string[] {
  const statuses = pod.status.containerStatuses ?? [];
  const running = statuses.filter(({ state }) => state.running).map(({ name }) => name);
  const isPartlyDone = running.length > 0 && statuses.some(({ state }) => state.terminated?.exitCode === 0);
  if (!isPartlyDone || pod.spec.restartPolicy === "Always" || isTerminating(pod)) return [];
  return [`A pod ends only when all of its containers have, and this one still runs ${running.join(", ")}.`];
}

/** What holds a pod that is still in the API in its present state. */
function whyItStays(evidence: Evidence, pod: Pod): string[] {
  const { cluster, settings } = worldOf(evidence.simulation);
  if (!cluster.api.latest(pod)) return [];
  const lines = isTerminal(pod) ? [] : lostNode(evidence, pod);
  if (!isTerminating(pod) && isReady(pod) && lastOf(evidence.about(pod), "pod.stopping")?.reason === "NodeShutdown")
    lines.push(
      "A node's shutdown does not delete its pods, so a Service sends requests to this one for as long as it is Ready.",
    );
  lines.push(...explainPlacement(evidence, pod));
  lines.push(...whyNoRoomYet(evidence, pod), ...explainClaims(evidence, pod), ...explainResize(evidence, pod));
  lines.push(...explainStuckRestarts(evidence, pod), ...unfinished(pod), ...explainGates(evidence.simulation, pod));
  if (isTerminating(pod) && pod.metadata.finalizers?.length)
    lines.push(`Its deletion is blocked by the finalizers ${pod.metadata.finalizers.join(", ")}.`);
  if (isTerminating(pod) && isReady(pod))
    lines.push(
      "Deletion alone never clears Ready, but a Service's endpoint stops being ready as soon as its pod is terminating.",
    );
  if (isTerminal(pod) && !isTerminating(pod) && controllerOf(pod)?.kind === "ReplicaSet") {
    const threshold = settings.controllerManager?.terminatedPodGcThreshold;
    lines.push(
      `Its ReplicaSet replaces it but never deletes it, so it stays until the cluster has more ended pods than terminatedPodGcThreshold${threshold === undefined ? "" : ` (${threshold})`}.`,
    );
  }
  return lines;
}

function startup(evidence: Evidence, pod: Pod, { name, startupProbe, readinessProbe }: Container): string[] {
  const status = pod.status.containerStatuses?.find((each) => each.name === name);
  if (!startupProbe || readinessProbe || !status?.state.running || status.started) return [];
  const { kubernetesVersion } = evidence.simulation.settings;
  if (!status.ready) return [`Container ${name} is not ready until its startup probe has passed.`];
  if (worldOf(evidence.simulation).cluster.rules.readyWaitsForStartup) return [];
  return [
    `Container ${name} is ready though its startup probe has not passed: it has no readiness probe, and Kubernetes ${kubernetesVersion} does not wait for a startup probe (kubernetes#89995).`,
  ];
}

/** @param from How the explanation of another pod has led to this one. */
export function explainPod(evidence: Evidence, pod: Pod, only?: string, from?: Chain): string[] {
  const chain: Chain = {
    pods: [...(from?.pods ?? []), pod.metadata.uid],
    followed: from?.followed ?? new Set(),
    explain: (provider) => explainPod(evidence, provider, undefined, chain),
  };
  const isDone = ({ name }: Container): boolean =>
    roleOf(pod.spec, name) === "init" &&
    lastOf(runsOf(evidence, pod, name).at(-1) ?? [], "container.exited")?.exitCode === 0;
  const containers = allContainers(pod.spec).filter((each) =>
    only === undefined ? !isDone(each) : each.name === only,
  );
  const details = containers.flatMap((each) => [
    ...startup(evidence, pod, each),
    ...explainContainer(evidence, pod, each),
  ]);
  const start = only !== undefined && details.length === 0 && runsOf(evidence, pod, only).at(-1)?.[0];
  return [
    sentence(`pod ${pod.metadata.name} ${stateOf(evidence, pod)}`),
    ...whyStopped(evidence, pod),
    ...explainStartFaults(evidence, pod),
    ...explainRestartOfAll(evidence, pod),
    ...(start ? [`Container ${only} has run since ${formatDuration(start.at)}.`] : details),
    ...whyItStays(evidence, pod),
    // Last, since what follows is about other pods.
    ...explainNeeds(evidence, pod, containers, chain),
  ];
}
