import { isPod } from "../../objects/pod";
import type { KubeObject } from "../../objects/types";

/** A pod that names no ServiceAccount runs as `default`. Unlike upstream's, this mounts no token. */
export function defaultServiceAccount(object: KubeObject): KubeObject {
  if (!isPod(object) || object.spec.serviceAccountName) return object;
  const pod = { ...object, spec: { serviceAccountName: "default", serviceAccount: "default", ...object.spec } };
  return pod;
}
