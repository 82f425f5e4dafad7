// What a matcher refuses to judge.
import { WORKLOAD_KINDS } from "../analysis/explain";
import { Evidence } from "../analysis/explain/evidence";
import { UsageError } from "../errors";
import { ObjectView, type Handle, type PodHandle, type WorkloadHandle } from "../simulation/handles";
import { Simulation, worldOf } from "../simulation/simulation";
import type { Traffic } from "../simulation/traffic-handle";

function refuse(matcher: string, wanted: string, received: unknown, hint = ""): never {
  const what =
    received instanceof ObjectView ? received.ref : `a value of type ${received === null ? "null" : typeof received}`;
  throw new UsageError(`${matcher} takes ${wanted}, not ${what}.${hint}`);
}

function kindOf(received: unknown): string {
  return received instanceof ObjectView ? (received as Handle).object.kind : "";
}

export function asPod(matcher: string, received: unknown): PodHandle {
  const kind = kindOf(received);
  if (kind === "Pod") return received as PodHandle;
  const hint = " Check each pod in its `pods`, or the whole workload with toRollOutWithin or toKeepReady.";
  return refuse(matcher, "a pod from sim.pod()", received, WORKLOAD_KINDS.includes(kind) ? hint : "");
}

export function asWorkload(matcher: string, received: unknown): WorkloadHandle {
  if (WORKLOAD_KINDS.includes(kindOf(received))) return received as WorkloadHandle;
  return refuse(matcher, `a workload from sim.workload() (${WORKLOAD_KINDS.join(", ")})`, received);
}

function isHandle(received: unknown): received is PodHandle | WorkloadHandle {
  return ["Pod", ...WORKLOAD_KINDS].includes(kindOf(received));
}

export function asHandleOrSimulation(matcher: string, received: unknown): PodHandle | WorkloadHandle | Simulation {
  if (received instanceof Simulation || isHandle(received)) return received;
  return refuse(matcher, "a pod from sim.pod(), a workload from sim.workload() or a Simulation", received);
}

export function asHandle(matcher: string, received: unknown): PodHandle | WorkloadHandle {
  if (isHandle(received)) return received;
  return refuse(matcher, "a pod from sim.pod() or a workload from sim.workload()", received);
}

function isTraffic(received: unknown): received is Traffic {
  const simulation = (received as Partial<Traffic> | undefined)?.simulation;
  return simulation instanceof Simulation && worldOf(simulation).trafficHandles.has(received);
}

export function asTraffic(matcher: string, received: unknown): Traffic {
  return isTraffic(received) ? received : refuse(matcher, "the handle from sim.traffic()", received);
}

/** For a question about the past, which a trace with a gap cannot answer. */
export function wholeEvidence(matcher: string, { simulation, object, ref }: Handle): Evidence {
  const evidence = new Evidence(simulation);
  const gap = evidence.gapFor(object);
  if (gap) throw new UsageError(`${matcher} cannot tell what happened to ${ref}, because ${gap}.`);
  return evidence;
}
