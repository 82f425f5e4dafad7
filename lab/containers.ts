import type { V1Container } from "@kubernetes/client-node";
import { behaviorOf, type Identity } from "./behaviors";
import { containersOf, podSpecOf } from "./kinds";
import { manifestsOf, type Behavior, type Scenario } from "./scenario";

export interface DescribedContainer {
  container: V1Container;
  identity: Identity;
  behavior: Behavior;
}

interface ManifestOrPatch {
  kind?: string;
  metadata?: { name?: string };
}

/** The containers of a manifest or patch, each with what the behaviours say of it. */
export function containersIn(object: ManifestOrPatch, behaviors: Behavior[]): DescribedContainer[] {
  const pod = object.kind === "Pod" ? object.metadata?.name : undefined;
  return containersOf(podSpecOf(object)).map((container) => {
    const identity = { pod, container: container.name, image: container.image };
    return { container, identity, behavior: behaviorOf(behaviors, identity) };
  });
}

export function everyContainerIn(scenario: Scenario): DescribedContainer[] {
  const patches = scenario.steps.map((step) => (step.patch && step.with) || {});
  return [...manifestsOf(scenario), ...patches].flatMap((object) => containersIn(object, scenario.behaviors));
}
