// What the `resize` subresource lets through (ValidatePodResize, in pkg/apis/core/validation).
import type { Rules } from "../../versions/rules";
import { isSidecar } from "../pod";
import type { Container, Pod, PodSpec, ResourceList, ResourceRequirements } from "../types";
import { qosClass } from "../usage";
import { isSame, type Causes } from "./causes";
import { exceeds } from "./resources";

/** How the server prints the path of a fault that is in no one field. */
const WHOLE_POD = "[]";
const ONLY_CPU_AND_MEMORY = "only cpu and memory resources are mutable";

function hasPodLevelResources({ resources }: PodSpec): boolean {
  return !isSame({ ...resources, claims: undefined }, undefined);
}

function fixedResources({ requests, limits }: ResourceRequirements = {}): ResourceRequirements {
  const others = (list: ResourceList = {}): ResourceList =>
    Object.fromEntries(Object.entries(list).filter(([name]) => name !== "cpu" && name !== "memory"));
  return { requests: others(requests), limits: others(limits) };
}

/** `resizePolicy` is among what is fixed. So, by an oversight upstream, a container with `claims` cannot be resized. */
function changesMoreThanSize(container: Container, previous: Container): boolean {
  const { claims } = previous.resources;
  return !isSame(
    { ...container, resources: fixedResources(container.resources) },
    { ...previous, resources: { ...fixedResources(previous.resources), claims } },
  );
}

function validateNothingRemoved(
  causes: Causes,
  path: string,
  noun: string,
  resources: ResourceRequirements,
  previous: ResourceRequirements = {},
): void {
  for (const side of ["requests", "limits"] as const) {
    if (Object.keys(previous[side] ?? {}).every((name) => Object.hasOwn(resources[side] ?? {}, name))) continue;
    causes.forbidden(`${path}.${side}`, `${noun} ${side} cannot be removed`);
  }
}

function restartsForMemory({ resizePolicy }: Container): boolean {
  return resizePolicy?.find(({ resourceName }) => resourceName === "memory")?.restartPolicy === "RestartContainer";
}

function validateAmounts(causes: Causes, path: string, container: Container, previous: Container, rules: Rules): void {
  validateNothingRemoved(causes, `${path}.resources`, "resource", container.resources, previous.resources);
  if (rules.resizeLowersMemoryLimit || restartsForMemory(container)) return;
  const [limit, before] = [container.resources.limits?.memory, previous.resources.limits?.memory];
  const change = limit && !before ? "added" : exceeds(before, limit) ? "decreased" : undefined;
  if (!change) return;
  const detail = `memory limits cannot be ${change} unless resizePolicy is RestartContainer`;
  causes.forbidden(`${path}.resources.limits[memory]`, detail);
}

function validateInitContainer(
  causes: Causes,
  path: string,
  container: Container,
  previous: Container,
  rules: Rules,
): void {
  if (rules.initContainerResize) {
    if (changesMoreThanSize(container, previous))
      causes.forbidden(path, "only cpu and memory resources for init or sidecar containers are mutable");
  } else if (isSidecar(container)) {
    if (changesMoreThanSize(container, previous))
      causes.forbidden("spec", "only cpu and memory resources for sidecar containers are mutable");
  } else if (!isSame(container, previous)) {
    causes.forbidden("spec", "resources for non-sidecar init containers are immutable");
  }
}

function validatePodLevel(causes: Causes, { resources }: PodSpec, previous: PodSpec): void {
  if (!resources) return causes.forbidden("spec.resources", "pod-level resources cannot be removed");
  validateNothingRemoved(causes, "spec.resources", "pod-level resource", resources, previous.resources);
  if (!isSame(fixedResources(resources), fixedResources(previous.resources)))
    causes.forbidden("spec", `${ONLY_CPU_AND_MEMORY} at pod-level`);
}

/** Returns whether the containers are the ones that were there. */
function validateSameContainers(causes: Causes, spec: PodSpec, previous: PodSpec): boolean {
  const earlier = causes.list.length;
  for (const field of ["containers", "initContainers"] as const) {
    const [now = [], before = []] = [spec[field], previous[field]];
    if (now.length !== before.length) {
      const fix = `The pod's ${field} are: ${before.map(({ name }) => name).join(", ") || "none"}.`;
      causes.forbidden(`spec.${field}`, `${field} may not be added or removed on resize`, fix);
      continue;
    }
    now.forEach(({ name }, i) => {
      if (name === before[i]?.name) return;
      causes.forbidden(`spec.${field}[${i}].name`, `${field} may not be renamed or reordered on resize`);
    });
  }
  return causes.list.length === earlier;
}

interface Pair {
  readonly path: string;
  readonly container: Container;
  readonly previous: Container;
}

function pairsOf(field: "containers" | "initContainers", spec: PodSpec, previous: PodSpec): Pair[] {
  return (spec[field] ?? []).map((container, i) => ({
    path: `spec.${field}[${i}]`,
    container,
    previous: previous[field]?.[i] ?? container,
  }));
}

/** Why a pod can never be resized, whatever the request. */
function obstacleOf({ metadata, spec }: Pod, rules: Rules): string | undefined {
  if (hasPodLevelResources(spec) && !rules.podLevelResize)
    return rules.podLevelResizeRefusalNamesGate
      ? "resize of pods with pod-level resources is forbidden when InPlacePodLevelResourcesVerticalScalingEnabled feature gate is disabled"
      : "pods with pod-level resources cannot be resized";
  if (metadata.annotations?.["kubernetes.io/config.mirror"] !== undefined) return "static pods cannot be resized";
  return spec.os?.name === "windows" ? "windows pods cannot be resized" : undefined;
}

export function validatePodResize(causes: Causes, { spec }: Pod, stored: Pod, rules: Rules): void {
  const obstacle = obstacleOf(stored, rules);
  if (obstacle) return causes.forbidden(WHOLE_POD, obstacle);

  const [qos, wouldBe] = [qosClass(stored.spec), qosClass(spec)];
  if (qos !== wouldBe)
    causes.invalid("spec", qos, "Pod QOS Class may not change as a result of resizing", `It would be ${wouldBe}.`);
  if (hasPodLevelResources(spec) || hasPodLevelResources(stored.spec)) validatePodLevel(causes, spec, stored.spec);
  if (!validateSameContainers(causes, spec, stored.spec)) return;

  const [inits, regulars] = [pairsOf("initContainers", spec, stored.spec), pairsOf("containers", spec, stored.spec)];
  const resizableInits = inits.filter(({ previous }) => rules.initContainerResize || isSidecar(previous));
  for (const { path, container, previous } of [...resizableInits, ...regulars])
    validateAmounts(causes, path, container, previous, rules);
  if (regulars.some(({ container, previous }) => changesMoreThanSize(container, previous)))
    causes.forbidden("spec", ONLY_CPU_AND_MEMORY);
  for (const { path, container, previous } of inits) validateInitContainer(causes, path, container, previous, rules);
}
