import type { Scope, Signal } from "../clock/coroutine";
import type { Grid } from "../clock/grid";
import type { Host } from "../host/host";
import type { Latencies } from "../host/latencies";
import type { Sandbox } from "../host/sandbox";
import type { Environment } from "../trace/environment";
import type { Rules } from "../versions/rules";
import type { KubeletClient } from "./client";
import type { EvictionConfig } from "./eviction/thresholds";
import type { Pleg } from "./pleg";
import type { SharedConditions } from "./status/shared-conditions";

export interface ShutdownGroup {
  readonly priority: number;
  readonly period: number;
}

/** The fields of KubeletConfiguration that are modelled. Durations are milliseconds. */
export interface KubeletConfig {
  readonly syncFrequency: number;
  readonly runtimeRequestTimeout: number;
  readonly nodeStatusUpdateFrequency: number;
  readonly nodeLeaseDuration: number;
  readonly serializeImagePulls: boolean;
  readonly allowedUnsafeSysctls: readonly string[];
  readonly maxContainerRestartPeriod: number | undefined;
  /** Lowest priority first. With none, a shutdown is not graceful. */
  readonly shutdownGroups: readonly ShutdownGroup[];
  readonly eviction: EvictionConfig;
}

/** What the parts of one kubelet process share. */
export interface KubeletContext extends Environment {
  readonly host: Host;
  readonly config: KubeletConfig;
  readonly latencies: Latencies;
  /** The cluster's rules, with this node's own feature gates. */
  readonly rules: Rules;
  /** Everything in it ends with the kubelet. */
  readonly scope: Scope;
  readonly client: KubeletClient;
  readonly pleg: Pleg;
  /** `-Infinity` for a kubelet that was there before the simulation began. */
  readonly startedAt: number;
  /** When the main loop looks for pods that are due for a sync. */
  readonly syncTicks: Grid;
  readonly housekeeping: Grid;
  /** When statuses that differ from the API's are written again. */
  readonly statusPasses: Grid;
  /** Where the machine's seconds begin. The kubelet drops the fraction from some times, so this decides what is lost. */
  readonly seconds: Grid;
  readonly conditions: SharedConditions;
  /** Numbers the probe workers of the whole cluster. */
  readonly nextProbeRank: () => number;
  /** Fires when the newest of the image pulls that wait in line has ended. */
  lastPull?: Signal;
}

/** A kubelet at work on one pod. */
export interface PodContext {
  readonly kubelet: KubeletContext;
  readonly sandbox: Sandbox;
}
