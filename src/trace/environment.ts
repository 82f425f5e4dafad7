import type { Clock } from "../clock/clock";
import type { Random } from "../clock/random";
import type { Salt } from "../clock/salt";
import type { Timestamps } from "../objects/timestamps";
import type { Rules } from "../versions/rules";
import type { Version } from "../versions/version";
import type { Assumptions } from "./assumptions";
import type { Trace } from "./trace";

/** What every component of one simulation shares, whether or not it can reach the API. */
export interface Environment {
  readonly clock: Clock;
  readonly timestamps: Timestamps;
  readonly trace: Trace;
  readonly assumptions: Assumptions;
  readonly rules: Rules;
  /** For the table of fields in `versions/`. Any other difference between releases is a rule. */
  readonly release: Version;
  /** Fork it by name, and draw only from the fork. */
  readonly random: Random;
  readonly salt: Salt;
  /** The namespace that goes without saying in ids and messages. */
  readonly namespace: string;
}
