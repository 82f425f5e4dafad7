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
  readonly kill: Kill[];
  /** Init containers first. */
  readonly start: Container[];
}

export interface PodFacts {
  readonly spec: PodSpec;
  readonly runtime: RuntimeStatus;
  readonly probes: ProbeResults;
}

export function computePodActions(facts: PodFacts): PodActions {
  if (!facts.runtime.ready) return withNewSandbox(facts);
  const actions: PodActions = { killPod: false, createSandbox: false, kill: [], start: [] };
  if (planInitContainers(facts, actions)) planRegularContainers(facts, actions);
  if (actions.killPod) actions.start.length = 0;
  return actions;
}

function withNewSandbox({ spec, runtime }: PodFacts): PodActions {
  const hasWorkLeft = (container: Container): boolean => {
    const exit = findRecord(runtime, container.name)?.exit;
    return !exit || shouldRestart(spec, container, exit.code);
  };
  const unfinished = spec.containers.filter(hasWorkLeft);
  const hadItsOneChance =
    runtime.containers.length > 0 && !spec.containers.some((each) => restartsOnFailure(spec, each));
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
    const fault = record && !record.exit && faultOf(facts, sidecar, record.run);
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
