import type { Location } from "../../objects/source";
import type { Assumption } from "../../trace/assumptions";

// What `kubelet-sim check --output json` prints. Every name here is a promise.

export type FindingId =
  | "start-fails"
  | "killed-while-starting"
  | "job-never-ends"
  | "probe-never-runs"
  | "probe-timeout-not-held"
  | "hook-fails"
  | "prestop-outlasts-grace"
  | "sigterm-ignored"
  | "killed-while-stopping"
  | "rollout-stalls"
  | "drain-blocked"
  | "behavior-unmatched";

export interface Finding extends Location {
  readonly id: FindingId;
  /** A warning rests on a guess. */
  readonly level: "finding" | "warning";
  /** As in `deployment/web`. */
  readonly workload?: string;
  readonly namespace?: string;
  readonly container?: string;
  /** What happened in the simulation. */
  readonly evidence: string;
  readonly fix: string;
  /** The ids of the open guesses that decide it. */
  readonly guesses: readonly string[];
}

export type FigureName =
  | "readyAfter"
  | "stopTakes"
  | "rolloutTakes"
  | "drainTakes"
  | "slowestBoot"
  | "hungGetsTraffic"
  | "hungRestartsAfter"
  | "sigtermToSigkill";

export interface Figure {
  readonly name: FigureName;
  readonly container?: string;
  /** `null`: nothing bounds it. */
  readonly milliseconds: number | null;
  readonly guesses: readonly string[];
}

export interface WorkloadReport extends Location {
  readonly workload: string;
  readonly namespace: string;
  readonly figures: readonly Figure[];
  /** What was left out or not tried, and why. */
  readonly notes: readonly string[];
  /** The open guesses of all its trials. */
  readonly assumptions: readonly Assumption[];
}

/** A file or an object that was not checked. */
export interface Omission extends Location {
  readonly message: string;
}

export interface CheckReport {
  readonly settings: { readonly kubernetesVersion: string; readonly runtime: string };
  readonly workloads: readonly WorkloadReport[];
  readonly findings: readonly Finding[];
  /** What is not a manifest, or is not a workload that can be simulated. */
  readonly skipped: readonly Omission[];
  /** Bad input. Each message begins with its place. */
  readonly errors: readonly Omission[];
}
