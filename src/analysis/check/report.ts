import type { Location } from "../../objects/source";
import type { Assumption } from "../../trace/assumptions";
import type { FindingId } from "./rules";

// What `kubelet-sim check --output json` prints. Every name here is a promise.

export type { FindingId };

export interface Finding extends Location {
  readonly id: FindingId;
  /** A warning rests on a guess, or on what the input cannot show. A note only may matter. */
  readonly level: "finding" | "warning" | "note";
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

export type Disruption = "rollout" | "drain";

export type FigureName =
  | "readyAfter"
  | "stopTakes"
  | `${Disruption}Takes`
  /** The only figures with `pods`. Their time is how long the count stayed that low. */
  | `${Disruption}FewestReady`
  /** How long no request was served, with no routing lag. Only a workload that takes requests has this and the next. */
  | `${Disruption}Downtime`
  /** How long some or all requests failed, with no routing lag. */
  | `${Disruption}FailsRequestsFor`
  /** The longest routing lag that loses no request. It is left out if requests fail with no lag. */
  | `${Disruption}SurvivesLag`
  | "slowestBoot"
  | "hungGetsTraffic"
  | "hungRestartsAfter"
  | "sigtermToSigkill";

export interface Figure {
  readonly name: FigureName;
  readonly container?: string;
  /** `null`: nothing bounds it. */
  readonly milliseconds: number | null;
  readonly pods?: number;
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
  /** Findings and warnings. */
  readonly findings: readonly Finding[];
  readonly notes: readonly Finding[];
  /** What is not a manifest, or is not a workload that can be simulated. */
  readonly skipped: readonly Omission[];
  /** Bad input. Each message begins with its place. */
  readonly errors: readonly Omission[];
}
