import type { V1PersistentVolumeSpec } from "@kubernetes/client-node";
import { hasKubelet, manifestsOf, NODE_FAULTS, type Manifest, type Scenario } from "./scenario";

/** A play has its own names for classes and volumes, but these reach objects that do not name them. */
function reachesOtherPlays({ kind, metadata, spec, globalDefault }: Manifest): boolean {
  if (kind === "PersistentVolume") return !(spec as V1PersistentVolumeSpec | undefined)?.storageClassName;
  if (kind === "StorageClass") return JSON.stringify(metadata).includes("is-default-class");
  return kind === "Node" || globalDefault === true;
}

/** Whether it changes, or depends on, something outside its own namespaces. */
export function needsOwnCluster(scenario: Scenario): boolean {
  const actsOnNode = scenario.steps.some(
    (step) => step.drain ?? (/^node\//i.test(step.patch ?? step.delete ?? "") || NODE_FAULTS.some((one) => step[one])),
  );
  return (
    actsOnNode ||
    !hasKubelet(scenario) ||
    manifestsOf(scenario).some(reachesOtherPlays) ||
    scenario.nodes.some(({ allocatable }) => allocatable) ||
    scenario.controllersUptime !== undefined ||
    "terminatedPodGcThreshold" in scenario.controllerManager
  );
}
