import { groupKindOf } from "../../objects/kinds";
import { isPod, priorityOf } from "../../objects/pod";
import type { Pod, PriorityClass } from "../../objects/types";
import { assumeAbout, type Cluster } from "../cluster";
import { forbidden } from "../refusals";
import type { AdmissionPlugin } from ".";

type Priority = Pick<PriorityClass, "value" | "preemptionPolicy">;

const BUILT_IN = new Map<string, Priority>([
  ["system-cluster-critical", { value: 2_000_000_000 }],
  ["system-node-critical", { value: 2_000_001_000 }],
]);

export function hasPriorityClass({ api }: Cluster, name: string): boolean {
  return BUILT_IN.has(name) || api.of("PriorityClass").get("", name) !== undefined;
}

function globalDefault({ api }: Cluster): PriorityClass | undefined {
  const classes = api.of("PriorityClass");
  return classes.size === 0 ? undefined : classes.list().find((each) => each.globalDefault);
}

/** A real server refuses the pod, but the class is more likely to be missing from the test than from the cluster. */
function guessPriority(cluster: Cluster, pod: Pod, name: string): Priority {
  const value = priorityOf(pod);
  assumeAbout(cluster, pod, "priorityClass", name, () => ({
    message: `The PriorityClass "${name}" was not applied. It is assumed to exist, with the value ${value}.`,
    declare: `sim.apply({ apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", metadata: { name: ${JSON.stringify(name)} }, value: ${value} })`,
  }));
  return { value, preemptionPolicy: pod.spec.preemptionPolicy };
}

function withPriority(cluster: Cluster, pod: Pod): Pod {
  const name = pod.spec.priorityClassName || globalDefault(cluster)?.metadata.name;
  const { value, preemptionPolicy = "PreemptLowerPriority" }: Priority = name
    ? (BUILT_IN.get(name) ?? cluster.api.of("PriorityClass").get("", name) ?? guessPriority(cluster, pod, name))
    : { value: 0 };
  const refuse = (field: string, computed: number | string): never => {
    const why = `priority admission controller computed ${computed} from the given PriorityClass name`;
    throw forbidden("Pod", pod.metadata.name, `the ${field} must not be provided in pod spec; ${why}`);
  };
  if ((pod.spec.priority ?? value) !== value) refuse(`integer value of priority (${pod.spec.priority})`, value);
  if ((pod.spec.preemptionPolicy ?? preemptionPolicy) !== preemptionPolicy)
    refuse(`string value of PreemptionPolicy (${pod.spec.preemptionPolicy})`, preemptionPolicy);
  return { ...pod, spec: { priority: value, preemptionPolicy, ...pod.spec, priorityClassName: name } };
}

function refuseSecondDefault(cluster: Cluster, added: PriorityClass): void {
  const first = added.globalDefault && globalDefault(cluster);
  if (!first) return;
  const why = `PriorityClass ${first.metadata.name} is already marked as default. Only one default can exist`;
  throw forbidden("PriorityClass", added.metadata.name, why);
}

/** Turns a pod's `priorityClassName` into its `priority`. */
export function priority(cluster: Cluster): AdmissionPlugin {
  return (object) => {
    if (isPod(object)) return withPriority(cluster, object);
    if (groupKindOf(object) === "PriorityClass") refuseSecondDefault(cluster, object as PriorityClass);
    return object;
  };
}
