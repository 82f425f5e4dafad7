import { availableParallelism } from "node:os";
import type { V1PersistentVolumeSpec } from "@kubernetes/client-node";
import { commandLineOf } from "./commands";
import { everyContainerIn } from "./containers";
import { handlersOf, podSpecOf } from "./kinds";
import { hasKubelet, manifestsOf, NODE_FAULTS, type Scenario } from "./scenario";
import { millisOf } from "./usage";

const volumesOf = (scenario: Scenario): [name: string, spec: V1PersistentVolumeSpec][] =>
  manifestsOf(scenario).flatMap(({ kind, metadata, spec = {} }) =>
    kind === "PersistentVolume" ? [[metadata.name, spec]] : [],
  );

function* beyondTheKubelet(scenario: Scenario): Iterable<string> {
  const [{ name = "node-1", allocatable = {} } = {}] = scenario.nodes;
  if (name !== "node-1") yield "a first node that is not called node-1";
  for (const resource of Object.keys(allocatable))
    if (!["cpu", "memory", "pods"].includes(resource)) yield `allocatable ${resource} on a real kubelet`;
  if (millisOf(allocatable.cpu ?? 0) > availableParallelism() * 1000)
    yield "more allocatable cpu than this machine has";
  const { evictionHard, evictionSoft } = scenario.kubelet;
  if ((evictionHard ?? evictionSoft) && !allocatable.memory) yield "an eviction threshold with no allocatable memory";
  for (const step of scenario.steps)
    for (const verb of ["drain", ...NODE_FAULTS] as const)
      if (step[verb] && step[verb] !== "node-1") yield `${verb} of ${step[verb]}, which has no kubelet`;
  for (const [volume, { hostPath, local }] of volumesOf(scenario))
    if (!hostPath && !local) yield `the type of the PersistentVolume ${volume} on a real kubelet`;
}

function* beyondStandIns(scenario: Scenario): Iterable<string> {
  for (const step of scenario.steps)
    for (const verb of ["shutdown", "partition", "heal", "restartKubelet", "resize"] as const)
      if (step[verb]) yield verb;
  for (const behavior of scenario.behaviors)
    yield* Object.keys(behavior).filter((field) => field !== "match" && field !== "onSigterm");
  for (const { container, behavior } of everyContainerIn(scenario)) {
    for (const { role, name } of handlersOf(container)) yield `a ${name} ${role}`;
    if (commandLineOf(container, behavior).length > 0) yield "a command";
  }
  for (const manifest of manifestsOf(scenario)) {
    if (podSpecOf(manifest)?.initContainers) yield "an init container";
    if (podSpecOf(manifest)?.activeDeadlineSeconds) yield "activeDeadlineSeconds";
  }
}

/** What the lab cannot act out on the scenario's kind of node. */
export function beyondNodes(scenario: Scenario): string[] {
  if (hasKubelet(scenario)) return [...beyondTheKubelet(scenario)];
  return [...beyondStandIns(scenario)].map((what) => `${what} among several schedulable nodes, which have no kubelet`);
}
