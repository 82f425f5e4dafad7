import type { ContainerRun } from "../host/container-run";
import { findRecord, type ContainerRecord, type RuntimeStatus } from "../host/sandbox";
import { isSidecar } from "../objects/pod";
import type { Container, PodSpec } from "../objects/types";
import type { KillReason } from "../trace/records";
import type { ProbeResults } from "./prober/results";
import { resizeOf } from "./resize/allocation";
import { restartsOnFailure, shouldRestart } from "./restart-policy";

export interface Kill {
  readonly run: ContainerRun;
  readonly reason: KillReason;
  readonly message: string;
}

/** What one sync has to do to bring the runtime into line with the spec. */
export interface PodActions {
  /** Stop every container, and the sandbox. */
  killPod: boolean;
  createSandbox: boolean;
  /** Stop every container and remove it from the runtime, so that the next sync starts the pod over. */
  readonly removeAll?: boolean;
  readonly kill: Kill[];
  /** Init containers first. */
  readonly start: Container[];
}

export interface PodFacts {
  readonly spec: PodSpec;
  readonly runtime: RuntimeStatus;
  readonly probes: ProbeResults;
  /** The pod has the condition `AllContainersRestarting`. */
  readonly restartsAll: boolean;
}

export function computePodActions(facts: PodFacts): PodActions {
  const { ready } = facts.runtime;
  // A stopped sandbox is replaced first, and the containers go only at the next sync.
  if (facts.restartsAll) return { killPod: !ready, createSandbox: !ready, removeAll: ready, kill: [], start: [] };
  if (!ready) return withNewSandbox(facts);
  const actions: PodActions = { killPod: false, createSandbox: false, kill: [], start: [] };
  if (planInitContainers(facts, actions)) planRegularContainers(facts, actions);
  if (actions.killPod) actions.start.length = 0;
  return actions;
}

/**
 * Only the pod's own policy can deny it another sandbox. In one, every container runs again, even under a policy of
 * `Never`, unless it has succeeded under `OnFailure` (kuberuntime_manager.go).
 */
function withNewSandbox({ spec, runtime }: PodFacts): PodActions {
  const isDone = ({ name, restartPolicy = spec.restartPolicy }: Container): boolean =>
    restartPolicy === "OnFailure" && findRecord(runtime, name)?.exit?.code === 0;
  const unfinished = spec.containers.filter((container) => !isDone(container));
  const hadItsOneChance = runtime.containers.length > 0 && spec.restartPolicy === "Never";
  const createSandbox = unfinished.length > 0 && !hadItsOneChance;
  // A new sandbox begins with the first init container, even if they have all run before.
  const start = !createSandbox ? [] : spec.initContainers?.length ? spec.initContainers.slice(0, 1) : unfinished;
  return { killPod: true, createSandbox, kill: [], start };
}

type Fault = { readonly reason: KillReason; readonly what: string };

/** Why a running container must be stopped, if it must. */
function faultOf({ probes }: PodFacts, container: Container, run: ContainerRun): Fault | undefined {
  if (run.spec.container.image !== container.image) return { reason: "DefinitionChanged", what: "definition changed" };
  if (probes.resultFor(run, "liveness") === "failure")
    return { reason: "LivenessProbe", what: "failed liveness probe" };
  if (probes.resultFor(run, "startup") === "failure") return { reason: "StartupProbe", what: "failed startup probe" };
  if (resizeOf(container, run) === "restart") return { reason: "Resize", what: "resize requires restart" };
  return undefined;
}

/** Until its startup probe has a verdict, the kubelet looks at nothing else of a sidecar (kuberuntime_container.go). */
function isStartingUp({ probes }: PodFacts, { startupProbe }: Container, run: ContainerRun): boolean {
  return startupProbe !== undefined && (probes.resultFor(run, "startup") ?? "unknown") === "unknown";
}

/** Returns whether the regular containers may run. */
function planInitContainers(facts: PodFacts, actions: PodActions): boolean {
  const { spec, runtime } = facts;
  const { initContainers = [] } = spec;
  const recordOf = ({ name }: Container): ContainerRecord | undefined => {
    const record = findRecord(runtime, name);
    return record?.attempt === runtime.attempt ? record : undefined;
  };
  // An exited regular container proves nothing, so it waits for a restarting last sidecar (kuberuntime_container.go).
  const isInitialized = spec.containers.some((container) => recordOf(container) && !recordOf(container)?.exit);
  const reached = isInitialized ? initContainers.length : initContainers.findLastIndex(recordOf);

  for (const sidecar of initContainers.slice(0, reached + 1).filter(isSidecar)) {
    const record = recordOf(sidecar);
    const fault =
      record && !record.exit && !isStartingUp(facts, sidecar, record.run) && faultOf(facts, sidecar, record.run);
    if (fault)
      actions.kill.push({
        run: record.run,
        reason: fault.reason,
        message: `${fault.reason === "Resize" ? "Container" : "Init container"} ${sidecar.name} ${fault.what}`,
      });
    if (fault || !record || record.exit) actions.start.push(sidecar);
  }

  const current = initContainers[reached];
  const record = current && recordOf(current);
  if (record && isSidecar(current)) {
    if (record.exit || (current.startupProbe && facts.probes.resultFor(record.run, "startup") !== "success"))
      return false;
  } else if (record && record.exit?.code !== 0) {
    if (record.exit && shouldRestart(spec, current, record.exit.code)) actions.start.push(current);
    else if (record.exit) actions.killPod = true;
    return false;
  }
  const next = initContainers[reached + 1];
  if (next) actions.start.push(next);
  return !next;
}

function planRegularContainers(facts: PodFacts, actions: PodActions): void {
  const { spec, runtime } = facts;
  let anyStays = false;
  for (const container of spec.containers) {
    const record = findRecord(runtime, container.name);
    const fault = record && !record.exit && faultOf(facts, container, record.run);
    let starts = !record || (record.exit !== undefined && shouldRestart(spec, container, record.exit.code));
    if (fault) {
      const isResize = fault.reason === "Resize";
      starts = isResize || fault.reason === "DefinitionChanged" || restartsOnFailure(spec, container);
      const message = `Container ${container.name} ${fault.what}${starts && !isResize ? ", will be restarted" : ""}`;
      actions.kill.push({ run: record.run, reason: fault.reason, message });
    }
    if (starts) actions.start.push(container);
    anyStays ||= starts || (!fault && !record?.exit);
  }
  // Sidecars alone keep no pod alive.
  actions.killPod = !anyStays;
}
