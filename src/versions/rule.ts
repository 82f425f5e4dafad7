/** One row of the table: a way in which Kubernetes releases differ. */
export interface Rule {
  /** What happens while the rule is on. */
  readonly means: string;
  /** The first release in which it is on by default. Without one it is off unless a gate or the user turns it on. */
  readonly since?: string;
  /** Earlier minors that have it from a patch release on. */
  readonly backports?: readonly string[];
  /** The first release in which it is off again. */
  readonly until?: string;
  /** Releases between those bounds in which it is off all the same, each as `[first, first one after]`. */
  readonly except?: readonly (readonly [string, string])[];
  /** The feature gate that switches it, from the gate's first release until it is locked. */
  readonly gate?: { readonly name: string; readonly from: string; readonly locked?: string };
  /**
   * `recording`: a recording of a real cluster fails if the rule is flipped. `source`: only upstream's source or
   * release notes back it. `what-if`: no supported release has it.
   */
  readonly evidence: "recording" | "source" | "what-if";
}

export type RuleTable = Readonly<Record<string, Rule>>;
