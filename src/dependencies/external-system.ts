import type { Timer } from "../clock/clock";
import { Dependency } from "../host/dependency";
import type { Environment } from "../trace/environment";

/** A system outside the cluster, or outside the part of it that is simulated. It is up except in an outage. */
export class ExternalSystem extends Dependency {
  readonly #recovery: Timer;

  constructor(environment: Environment, subject: string) {
    super(environment, { subject });
    this.#recovery = environment.clock.timer(() => this.setDown(undefined));
  }

  /** Outages that overlap make one, which ends with the last. */
  beginOutage(duration: number): void {
    const endsAt = this.environment.clock.now + duration;
    if (duration === 0 || (this.#recovery.isSet && this.#recovery.at >= endsAt)) return;
    this.setDown("Outage");
    this.#recovery.set(endsAt);
  }
}
