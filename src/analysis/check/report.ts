import type { Location } from "../../objects/source";
import type { Assumption } from "../../trace/assumptions";
import type { FindingId } from "./rules";

// What `kubelet-sim check --output json` prints. Every name here is a promise.

export type { FindingId };

export interface Place extends Location {
  /** The Helm template that rendered it, from the comment `# Source:`. `line` is still a line of `file`. */
  readonly template?: string;
}

export interface Finding extends Place {
  readonly id: FindingId;
  /** A warning rests on a guess, or on what the input cannot show. A note only may matter. */
  readonly level: "finding" | "warning" | "note";
  /** As in `deployment/web`. For a fault of a Service or a budget, that object. */
  readonly workload?: string;
  readonly namespace?: string;
  readonly container?: string;
  /** What happened in the simulation. */
  readonly evidence: string;
  readonly fix: string;
  /** The ids of the open guesses that decide it. */
  readonly guesses: readonly string[];
  /** The figure that is worse, in a finding of `figure-worse`. */
  readonly figure?: FigureName;
  /** Only with a baseline. */
  readonly change?: "new" | "worse";
  /** Only with a baseline of another Kubernetes version: the rules that made the change. None, if it has another cause. */
  readonly versionRules?: readonly string[];
}

export interface IgnoredFinding extends Finding {
  /** From the entry of `ignore`. */
  readonly reason: string;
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

export interface WorkloadReport extends Place {
  readonly workload: string;
  readonly namespace: string;
  readonly figures: readonly Figure[];
  /** What was left out or not tried, and why. */
  readonly notes: readonly string[];
  /** The open guesses of all its trials. */
  readonly assumptions: readonly Assumption[];
}

/** A file or an object that was not checked. */
export interface Omission extends Place {
  readonly message: string;
}

export interface CheckSettings {
  readonly kubernetesVersion: string;
  readonly runtime: string;
  /** Only if the user gave the count. */
  readonly nodes?: number;
}

export interface CheckReport {
  /** A new field does not change it. */
  readonly formatVersion: 1;
  readonly settings: CheckSettings;
  readonly workloads: readonly WorkloadReport[];
  /** Findings and warnings. */
  readonly findings: readonly Finding[];
  readonly notes: readonly Finding[];
  /** What `ignore` silenced, of every level. */
  readonly ignored: readonly IgnoredFinding[];
  /** With a baseline, `findings` and `notes` hold only what is new or worse, and the rest is here. */
  readonly baseline?: { readonly settings: CheckSettings; readonly known: readonly Finding[] };
  /** What is not a manifest, or is not a workload that can be simulated. */
  readonly skipped: readonly Omission[];
  /** Bad input. Each message begins with its place. */
  readonly errors: readonly Omission[];
}
