export { Simulation, type RunSettings } from "./simulation/simulation";
export { runScenario, type ScenarioOptions } from "./simulation/scenario";
export { containerd, type ContainerdOptions } from "./runtime/containerd";
export { crio, type CrioOptions } from "./runtime/crio";
export { timelineSvg } from "./render/svg";
export { timeline, type TimelineOptions } from "./render/timeline";

export { ApiError, CallbackError, InputError, LimitError, SimulationError, TimeoutError, UsageError } from "./errors";
export { ManifestError } from "./objects/manifest-error";
export { AssumptionError } from "./trace/assumptions";

export type { Duration } from "./clock/duration";
export type { QuotaCharge } from "./controllers";
export type { Drain } from "./kubectl/drain";
export type { Event, KubeObject, ManifestInput, Pod } from "./objects/types";
export type { Behavior, BehaviorFunction } from "./process/behavior";
export type { ExecRequest, ExecResponse, RuntimeAdapter, StopRequest, StopResponse } from "./runtime/adapter";
export type { AdmissionHook } from "./simulation/admission-hook";
export type { PodHandle, WorkloadHandle } from "./simulation/handles";
export type { SimulationOptions } from "./simulation/options";
export type { Scenario } from "./simulation/scenario-schema";
export type { Assumption } from "./trace/assumptions";
export type { TraceRecord, TraceType } from "./trace/records";
export type { Traffic } from "./simulation/traffic-handle";
export type { FailureWindow } from "./traffic/outcomes";
