import { isPod } from "../../objects/pod";
import { snapshot } from "../../objects/snapshot";
import type { KubeObject, Toleration } from "../../objects/types";

type Tolerations = readonly Toleration[];

const DEFAULTS: Tolerations = snapshot(
  ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"].map((key): Toleration => ({
    key,
    operator: "Exists",
    effect: "NoExecute",
    tolerationSeconds: 300,
  })),
);

function withDefaults(own: Tolerations): Tolerations {
  const isStated = (wanted: Toleration): boolean =>
    own.some(({ key, effect }) => (!key || key === wanted.key) && (!effect || effect === wanted.effect));
  return [...own, ...DEFAULTS.filter((toleration) => !isStated(toleration))];
}

/** Gives a pod five minutes on a node that is not ready or unreachable, unless it says otherwise. */
export function defaultTolerationSeconds(object: KubeObject): KubeObject {
  if (!isPod(object)) return object;
  const { tolerations } = object.spec;
  const spec = tolerations
    ? { ...object.spec, tolerations: withDefaults(tolerations) }
    : { tolerations: DEFAULTS, ...object.spec };
  const pod = { ...object, spec };
  return pod;
}
