import type { V1Container, V1PodSpec } from "@kubernetes/client-node";
import type { z } from "zod";
import { parseDuration } from "../src/clock/duration";
import { SimulationError } from "../src/errors";
import { parseScenario } from "../src/simulation/scenario-schema";
import { behaviorsFitting } from "./behaviors";
import { LabError } from "./error";
import { API_VERSIONS, containersOf, handlersOf, podSpecOf, PROBES, UNREACHABLE_REGISTRY } from "./kinds";
import { manifestsOf, playable, type Conduct, type Scenario } from "./scenario";
import { SHORTEST_UPTIME } from "./timing";

/** The lab puts its own program and volume in every container, so these would be lost or would keep it from starting. */
const FOREIGN_CONTAINER_FIELDS = ["command", "args", "envFrom", "volumeMounts"] as const;

function describeIssue(issue: z.core.$ZodIssue, parent: PropertyKey[] = []): string[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => [...path, key].join("."));
  // In the only union, the last branch is the one with fields.
  if (issue.code === "invalid_union") return (issue.errors.at(-1) ?? []).flatMap((one) => describeIssue(one, path));
  return [`${path.join(".")} (${issue.message})`];
}

function* beyondContainer(container: V1Container, conducts: Conduct[]): Iterable<string> {
  for (const field of FOREIGN_CONTAINER_FIELDS) if (container[field]) yield field;
  if (container.lifecycle?.stopSignal) yield "stopSignal";
  for (const { role, name, handler } of handlersOf(container)) {
    if ("grpc" in handler) yield `a gRPC ${name} probe`;
    const [program = "", ...words] = handler.exec?.command ?? [];
    if (words.length > 0 || /(^|\/)false$/.test(program))
      yield `the command of its ${name} ${role} (write one word, such as /bin/check, and give a behaviour)`;
  }
  for (const name of PROBES)
    if (container[`${name}Probe`]?.tcpSocket && conducts.some(({ probes }) => probes?.[name]))
      yield `a behaviour for a TCP ${name} probe`;
  if (conducts.some(({ exit }) => exit?.oom) && !container.resources?.limits?.memory)
    yield "exit.oom with no memory limit";
  const pullFails = conducts.some(({ imagePull }) => imagePull?.fails);
  if (container.image && pullFails !== container.image.startsWith(UNREACHABLE_REGISTRY))
    yield `imagePull.fails without an image under ${UNREACHABLE_REGISTRY}, or the reverse`;
}

function* beyondPods(scenario: Scenario, kind: string, name: string, spec?: Partial<V1PodSpec>): Iterable<string> {
  if (spec?.volumes) yield `volumes in ${name}`;
  for (const container of containersOf(spec)) {
    const identity = { pod: kind === "pod" ? name : undefined, container: container.name, image: container.image };
    const conducts = behaviorsFitting(scenario.behaviors, identity).flatMap((one) => [one, ...(one.runs ?? [])]);
    for (const what of beyondContainer(container, conducts)) yield `${what} in ${name}/${container.name}`;
    if (kind.endsWith("job") && spec?.containers?.includes(container) && !conducts.some(({ exit }) => exit))
      yield `a Job's container with no exit in ${name}/${container.name}`;
  }
}

function* beyondManifests(scenario: Scenario): Iterable<string> {
  const applied = new Set<string>();
  for (const manifest of manifestsOf(scenario)) {
    const kind = manifest.kind.toLowerCase();
    const { name } = manifest.metadata;
    const reference = `${kind}/${name}`;
    if (!Object.hasOwn(API_VERSIONS, kind) || kind === "node") yield `the kind ${manifest.kind}`;
    if (applied.has(reference) && !scenario.steps.some((step) => step.delete === reference))
      yield `a second apply of ${reference} (use patch)`;
    applied.add(reference);
    if (kind === "daemonset" && scenario.nodes.length > 1) yield "a DaemonSet beside nodes that have no kubelet";
    if (kind === "cronjob" && (manifest.spec?.schedule !== "* * * * *" || !scenario.startTime))
      yield `${reference}, unless its schedule is "* * * * *" and the scenario has a startTime`;
    yield* beyondPods(scenario, kind, name, podSpecOf(manifest));
  }
}

function* beyondSteps(scenario: Scenario): Iterable<string> {
  for (const step of scenario.steps) {
    const reference = step.delete ?? step.evict ?? step.patch ?? step.rolloutRestart;
    if (!reference) continue;
    const [kind = "", name = ""] = reference.toLowerCase().split("/");
    if (!Object.hasOwn(API_VERSIONS, kind)) yield `the kind in ${reference}`;
    const spec = podSpecOf(step.with ?? {});
    if (spec && kind === "pod") yield `a patch of the containers of ${reference}`;
    else yield* beyondPods(scenario, "patch", name, spec);
  }
}

function* beyondTheLab(scenario: Scenario): Iterable<string> {
  const { controllersUptime } = scenario;
  if (controllersUptime && parseDuration(controllersUptime) < SHORTEST_UPTIME)
    yield `a controllersUptime under ${SHORTEST_UPTIME}ms`;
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
