import type { ControlPlane } from "./control-plane";
import { DefinitionController } from "./custom-resource-definitions";
import { DisruptionController } from "./disruption";
import { EndpointSliceController } from "./endpoints/endpoint-slice-controller";
import { NodeMonitor } from "./nodes/node-monitor";
import { TaintEvictionController } from "./nodes/taint-eviction";
import { taintNodesByCondition } from "./nodes/taints";
import { PodGc } from "./pod-gc";
import { QuotaController } from "./quota/quota-controller";
import { Scheduler } from "./scheduler/scheduler";
import { noteUnenforcedPolicies } from "./unenforced";
import { startVolumeControllers } from "./volumes";

export type { QuotaCharge } from "./quota/quota-controller";

export interface ClusterControllers {
  readonly quotas: Pick<QuotaController, "charges">;
}

/** Starts every controller but those of workloads. They learn of objects by watching, so none may exist yet. */
export function startClusterControllers(cluster: ControlPlane): ClusterControllers {
  startVolumeControllers(cluster);
  new Scheduler(cluster);
  new EndpointSliceController(cluster);
  taintNodesByCondition(cluster);
  new NodeMonitor(cluster);
  new TaintEvictionController(cluster);
  new PodGc(cluster);
  new DisruptionController(cluster);
  new DefinitionController(cluster);
  noteUnenforcedPolicies(cluster);
  return { quotas: new QuotaController(cluster) };
}
