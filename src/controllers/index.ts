import type { ControlPlane } from "./control-plane";
import { EndpointSliceController } from "./endpoints/endpoint-slice-controller";
import { QuotaController } from "./quota/quota-controller";
import { Scheduler } from "./scheduler/scheduler";

export type { QuotaCharge } from "./quota/quota-controller";

export interface ClusterControllers {
  readonly quotas: Pick<QuotaController, "charges">;
}

/** Starts every controller but those of workloads. They learn of objects by watching, so none may exist yet. */
export function startClusterControllers(plane: ControlPlane): ClusterControllers {
  new Scheduler(plane);
  new EndpointSliceController(plane);
  return { quotas: new QuotaController(plane) };
}
