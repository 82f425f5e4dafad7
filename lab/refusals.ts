import type { KubernetesObject } from "@kubernetes/client-node";
import type { z } from "zod";
import { parseDuration } from "../src/clock/duration";
import { SimulationError } from "../src/errors";
import { parseScenario } from "../src/simulation/scenario-schema";
import { needsShell, treatmentOfContainer } from "./commands";
import { beyondContainer, conductsOf } from "./container-refusals";
import { containersIn, everyContainerIn } from "./containers";
import { LabError } from "./error";
import { API_VERSIONS, podSpecOf } from "./kinds";
import { beyondNodes } from "./node-refusals";
import { referencesOf } from "./references";
import { hasKubelet, manifestsOf, playable, type Manifest, type Scenario } from "./scenario";
import { SHORTEST_UPTIME } from "./timing";

const VOLUME_TYPES = ["configMap", "secret", "projected", "downwardAPI", "emptyDir", "persistentVolumeClaim"];

function describeIssue(issue: z.core.$ZodIssue, parent: PropertyKey[] = []): string[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => [...path, key].join("."));
  // In each union, the last branch is the one with fields.
  if (issue.code === "invalid_union") return (issue.errors.at(-1) ?? []).flatMap((one) => describeIssue(one, path));
  return [`${path.join(".")} (${issue.message})`];
}

/** @param object A manifest, or a patch of the object of that name. */
function* beyondPods(scenario: Scenario, name: string, object: { kind?: string }): Iterable<string> {
  const spec = podSpecOf(object);
  for (const volume of spec?.volumes ?? [])
    if (!VOLUME_TYPES.some((type) => type in volume)) yield `the type of the volume ${volume.name} in ${name}`;
  for (const described of containersIn(object, scenario.behaviors)) {
    const { container, behavior } = described;
    const place = `${name}/${container.name}`;
    for (const what of beyondContainer(described, scenario.behaviors)) yield `${what} in ${place}`;
    const mustEnd = object.kind?.endsWith("Job") && spec?.containers?.includes(container);
    const hasExit = conductsOf(described, scenario.behaviors).some(({ exit }) => exit);
    if (mustEnd && !hasExit && treatmentOfContainer(container, behavior) === "puppet")
      yield `a Job's container with no exit in ${place}`;
  }
}

/** A real cluster has only what was applied. */
function* beyondReferences(scenario: Scenario, object: object, applied: Set<string>): Iterable<string> {
  if (!scenario.assumeObjectsExist) return;
  for (const reference of referencesOf(podSpecOf(object) ?? {}))
    if (!applied.has(reference))
      yield `assuming that ${reference} exists (apply it first, or set assumeObjectsExist: false)`;
}

/** Admission would judge the lab's hostPath volume too. */
function* beyondPodSecurity(object: object): Iterable<string> {
  const { labels } = (object as KubernetesObject).metadata ?? {};
  if (labels?.["pod-security.kubernetes.io/enforce"]) yield "an enforced Pod Security level";
}

function* beyondNode(scenario: Scenario, { metadata, spec, status }: Manifest): Iterable<string> {
  const isBare = Object.keys(metadata).length === 1 && !spec && !status;
  if (metadata.name !== "node-1" || !isBare || scenario.nodes.length > 0)
    yield "a Node, unless it is node-1 with nothing but its name and the scenario has nodes: []";
}

function* beyondManifests(scenario: Scenario): Iterable<string> {
  const appliedByNamespace = new Map<string, Set<string>>();
  for (const manifest of manifestsOf(scenario)) {
    const kind = manifest.kind.toLowerCase();
    const { name, namespace = scenario.namespace } = manifest.metadata;
    const reference = `${kind}/${name}`;
    const applied = appliedByNamespace.get(namespace) ?? new Set();
    if (!Object.hasOwn(API_VERSIONS, kind)) yield `the kind ${manifest.kind}`;
    if (kind === "node") yield* beyondNode(scenario, manifest);
    const exists = applied.has(reference) || reference === "namespace/default";
    if (exists && !scenario.steps.some((step) => step.delete === reference))
      yield `a second apply of ${reference} (use patch)`;
    appliedByNamespace.set(namespace, applied.add(reference));
    if (kind === "daemonset" && hasKubelet(scenario) && scenario.nodes.length > 1)
      yield "a DaemonSet beside nodes that have no kubelet";
    if (kind === "cronjob" && (manifest.spec?.schedule !== "* * * * *" || !scenario.startTime))
      yield `${reference}, unless its schedule is "* * * * *" and the scenario has a startTime`;
    yield* beyondPodSecurity(manifest);
    yield* beyondReferences(scenario, manifest, applied);
    yield* beyondPods(scenario, name, manifest);
  }
}

function* beyondSteps(scenario: Scenario): Iterable<string> {
  const applied = new Set(scenario.manifests.map(({ kind, metadata }) => `${kind.toLowerCase()}/${metadata.name}`));
  // A patch holds only part of a container, from which the lab cannot tell what to run, or in which image.
  const hasOwnCommands = everyContainerIn(scenario).some(
    ({ container, behavior }) =>
      treatmentOfContainer(container, behavior) !== "puppet" || needsShell(container, behavior),
  );
  for (const step of scenario.steps) {
    if (step.apply && step.namespace) yield "namespace in an apply step (put it in each object)";
    const reference = step.delete ?? step.evict ?? step.patch ?? step.resize ?? step.rolloutRestart;
    if (!reference) continue;
    const [kind = "", name = ""] = reference.toLowerCase().split("/");
    if (!Object.hasOwn(API_VERSIONS, kind)) yield `the kind in ${reference}`;
    if (step.delete === "namespace/default") yield "deleting namespace/default";
    if (step.resize) continue;
    const patch = step.with ?? {};
    yield* beyondPodSecurity(patch);
    yield* beyondReferences(scenario, patch, applied);
    if (podSpecOf(patch) && (kind === "pod" || hasOwnCommands)) yield `a patch of the containers of ${reference}`;
    else yield* beyondPods(scenario, name, patch);
  }
}

function* beyondTheLab(scenario: Scenario): Iterable<string> {
  const { controllersUptime } = scenario;
  if (controllersUptime && parseDuration(controllersUptime) < SHORTEST_UPTIME)
    yield `a controllersUptime under ${SHORTEST_UPTIME}ms`;
  yield* beyondNodes(scenario);
  yield* beyondManifests(scenario);
  yield* beyondSteps(scenario);
}

/** A scenario that the product accepts and the lab can act out in full. Any other is refused, with every reason. */
export function readPlayable(name: string, text: string): Scenario {
  let parsed: unknown;
  try {
    parsed = parseScenario(text);
  } catch (error) {
    throw error instanceof SimulationError ? new LabError(`${name}: ${error.message}`) : error;
  }
  const { data, error } = playable.safeParse(parsed);
  const beyond = data ? [...beyondTheLab(data)] : error.issues.flatMap((issue) => describeIssue(issue));
  if (data && beyond.length === 0) return data;
  throw new LabError([`${name} has what the lab cannot act out:`, ...new Set(beyond)].join("\n  "));
}
