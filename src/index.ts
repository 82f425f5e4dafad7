export { Simulation, type RunSettings } from "./simulation/simulation";
export { runScenario, type ScenarioOptions } from "./simulation/scenario";
export { containerd, type ContainerdOptions } from "./runtime/containerd";
export { crio, type CrioOptions } from "./runtime/crio";
export { toClientModel, type ClientModel } from "./objects/client-model";
export { timelineSvg } from "./render/svg";
export { timeline, type TimelineOptions } from "./render/timeline";

export { ApiError, CallbackError, InputError, LimitError, SimulationError, TimeoutError, UsageError } from "./errors";
export { ManifestError } from "./objects/manifest-error";
export { AssumptionError } from "./trace/assumptions";

export type { Duration } from "./clock/duration";
export type { QuotaCharge } from "./controllers";
export type { Drain } from "./kubectl/drain";
export type { Latencies } from "./host/latencies";
export type { ManifestCause } from "./objects/manifest-error";
export type {
  Container,
  ContainerStatus,
  CronJob,
  DaemonSet,
  Deployment,
  EndpointSlice,
  Event,
  Job,
  KubeObject,
  ManifestInput,
  Node,
  Pod,
  PodDisruptionBudget,
  PodPhase,
  ReplicaSet,
  ResourceQuota,
  Service,
  StatefulSet,
} from "./objects/types";
export type { ExecProcess } from "./process/exec";
export type { Behavior, BehaviorFunction, BehaviorMatch, Need, RunBehavior, RunInfo } from "./process/behavior";
export type { ExecRequest, ExecResponse, RuntimeAdapter, StopRequest, StopResponse } from "./runtime/adapter";
export type { AdmissionHook, AdmittedPod } from "./simulation/admission-hook";
export type {
  ApplyOptions,
  CrashOptions,
  DeleteOptions,
  DrainOptions,
  EvictOptions,
  HangOptions,
  ListOptions,
  LoadBalancerOptions,
  PatchOptions,
  RunUntilOptions,
  TrafficOptions,
} from "./simulation/arguments";
export type { PodHandle, WorkloadHandle } from "./simulation/handles";
export type { PodState } from "./simulation/histories";
export type { ControllerManagerOptions, KubeletOptions, NodeOptions, SimulationOptions } from "./simulation/options";
export type { Reference, ServiceEndpoint } from "./simulation/queries";
export type { Scenario, ScenarioStep } from "./simulation/scenario-schema";
export type { Assumption } from "./trace/assumptions";
export type { TraceRecord, TraceType } from "./trace/records";
export type { Traffic } from "./simulation/traffic-handle";
export type { TraceLevel } from "./trace/trace";
export type { FailureWindow } from "./traffic/outcomes";
export type { Rules } from "./versions/rules";

export { explain, type ExplainOptions } from "./analysis/explain";
export { check, type CheckOptions } from "./analysis/gate/check-function";
export type { CheckReport } from "./analysis/check/report";
export { sweep, type Sweep } from "./analysis/sweep";
export { findBoundary, type Boundary, type BoundaryOptions } from "./analysis/boundary";
export type { Outcome, SweepOptions } from "./analysis/sweep-cases";
