import { InputError } from "../../errors";
import { printable } from "../../escape";
import { isPod } from "../../objects/pod";
import type { KubeObject, ResourceQuota } from "../../objects/types";
import { optionsOf } from "../../simulation/arguments";
import { checkContainer, ObjectView, type PodHandle, type WorkloadHandle } from "../../simulation/handles";
import { resolve } from "../../simulation/queries";
import { Simulation, worldOf } from "../../simulation/simulation";
import { isOpen, type Assumption } from "../../trace/assumptions";
import { explainDeletion } from "./deletion";
import { Evidence, sentence } from "./evidence";
import { decidingGuesses, quotaGuesses } from "./guesses";
import { explainPod } from "./pod";
import { explainObject, explainQuota, explainWorkload } from "./workload";

export interface ExplainOptions {
  /** Narrows a pod's explanation to one container. */
  readonly container?: string;
  /** Of a reference. */
  readonly namespace?: string;
}

type Subject = PodHandle | WorkloadHandle;

export const WORKLOAD_KINDS = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob"];

/** The sentences of an explanation, without its guesses. */
export function causesOf(evidence: Evidence, subject: Subject | KubeObject, container?: string): string[] {
  const object = subject instanceof ObjectView ? (subject as Subject).object : (subject as KubeObject);
  const gap = evidence.gapFor(object);
  const lines =
    explainDeletion(evidence, object) ??
    (isPod(object)
      ? explainPod(evidence, object, container)
      : object.kind === "ResourceQuota"
        ? explainQuota(evidence, object as ResourceQuota)
        : WORKLOAD_KINDS.includes(object.kind)
          ? explainWorkload(evidence, subject as WorkloadHandle)
          : explainObject(evidence, object));
  return [...lines, ...(gap ? [sentence(`causes may be missing, because ${gap}`)] : [])].map(printable);
}

function guessesBehind(evidence: Evidence, subject: Subject | KubeObject): Assumption[] {
  if (!(subject instanceof ObjectView)) {
    const object = subject as KubeObject;
    return object.kind === "ResourceQuota"
      ? quotaGuesses(evidence.simulation, object.metadata.namespace).filter(isOpen)
      : [];
  }
  const handle = subject as Subject;
  const { now } = handle.simulation;
  if (isPod(handle.object)) return decidingGuesses(evidence, handle, ["readiness", "restarts"], now);
  const isStopping = (handle as WorkloadHandle).pods.some(({ terminating }) => terminating);
  return decidingGuesses(evidence, handle, isStopping ? ["rollout", "stop"] : ["rollout"], now);
}

function find(simulation: Simulation, reference: unknown, namespace: string | undefined): Subject | KubeObject {
  const object = resolve(worldOf(simulation).cluster, reference as string, namespace);
  const { name, namespace: found } = object.metadata;
  if (isPod(object)) return simulation.pod(name, { namespace: found });
  if (!WORKLOAD_KINDS.includes(object.kind)) return object;
  return simulation.workload(`${object.kind}/${name}`, { namespace: found });
}

/** Why something is as it is, in plain sentences, one to a line. Times count from the start of the simulation. */
export function explain(subject: PodHandle | WorkloadHandle, options?: ExplainOptions): string;
export function explain(simulation: Simulation, reference: string, options?: ExplainOptions): string;
export function explain(first: Subject | Simulation, second?: unknown, third?: unknown): string {
  const isReference = first instanceof Simulation;
  if (!isReference && !(first instanceof ObjectView))
    throw new InputError(
      "subject",
      "must be a handle from sim.pod() or sim.workload(), or a Simulation and a reference",
    );
  const { container, namespace } = optionsOf("hang", isReference ? third : second);
  const subject = isReference ? find(first, second, namespace) : first;
  if (container !== undefined) {
    if (!("containers" in subject)) throw new InputError("options.container", "only a pod has containers to explain");
    checkContainer((subject as PodHandle).object, container);
  }
  const evidence = new Evidence(isReference ? first : first.simulation);
  const guesses = guessesBehind(evidence, subject).map(
    ({ id, message }) => `This rests on the guess ${id}: ${message}`,
  );
  return [...causesOf(evidence, subject, container), ...guesses.map(printable)].join("\n");
}
