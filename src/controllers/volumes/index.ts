import type { ControlPlane } from "../control-plane";
import { AttachDetachController } from "./attach-detach";
import { VolumeBinder } from "./binder";
import { startEphemeralVolumes } from "./ephemeral";
import { protectClaims, protectVolumes } from "./protection";

export function startVolumeControllers(cluster: ControlPlane): void {
  startEphemeralVolumes(cluster);
  protectClaims(cluster);
  protectVolumes(cluster);
  new VolumeBinder(cluster);
  new AttachDetachController(cluster);
}
