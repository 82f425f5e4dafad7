import { isPod } from "../../objects/pod";
import { formatQuantity, tryParseQuantity } from "../../objects/quantity";
import type { KubeObject, Pod } from "../../objects/types";
import { assumeAbout, type Cluster } from "../cluster";
import { forbidden } from "../refusals";
import type { AdmissionPlugin } from ".";

/** It is stored as given, so nothing in it has been checked. */
interface RuntimeClass extends KubeObject {
  readonly overhead?: { readonly podFixed?: object | null } | null;
  readonly scheduling?: unknown;
}

function withOverhead(pod: Pod, { metadata, overhead }: RuntimeClass): Pod {
  if (!overhead?.podFixed) return pod;
  const amounts = Object.entries(overhead.podFixed).map(([name, text]) => {
    const quantity = tryParseQuantity(String(text));
    if (quantity) return [name, formatQuantity(quantity)] as const;
    const why = `overhead.podFixed.${name} of RuntimeClass "${metadata.name}" is not a quantity`;
    throw forbidden("Pod", pod.metadata.name, why);
  });
  return { ...pod, spec: { ...pod.spec, overhead: Object.fromEntries(amounts) } };
}

/** Adds the overhead of a pod's RuntimeClass. A class that was not applied is taken to have none. */
export function runtimeClass(cluster: Cluster): AdmissionPlugin {
  return (object) => {
    if (!isPod(object) || !object.spec.runtimeClassName) return object;
    const name = object.spec.runtimeClassName;
    const stored: RuntimeClass | undefined = cluster.api.of("RuntimeClass").get("", name);
    if (!stored) {
      assumeAbout(cluster, object, "absent", `runtimeclass/${name}`, () => ({
        message: `The RuntimeClass "${name}" was not applied. It is assumed to exist, and to add no overhead.`,
      }));
    } else if (stored.scheduling) {
      assumeAbout(cluster, object, "scheduling", "runtimeClassName", () => ({
        message: `The node selector and tolerations of the RuntimeClass "${name}" are ignored.`,
      }));
    }
    return stored ? withOverhead(object, stored) : object;
  };
}
