import type { Pod } from "../objects/types";
import type { ExternalNeed, ServiceNeed } from "../process/behavior";
import type { Environment } from "../trace/environment";
import type { AboutDependency, DownReason } from "../trace/records";

/** @param namespace That of the pod with the need. */
export type FindDependency = (need: ServiceNeed | ExternalNeed, namespace: string) => Dependency;

/** Something outside a pod that processes need. It tells them when it goes down or comes up, so that none has to ask. */
export class Dependency {
  readonly dependents = new Set<() => void>();
  upSince = 0;
  /** The record of its last change. */
  lastChange = 0;
  #whyDown: DownReason | undefined;

  constructor(
    protected readonly environment: Environment,
    readonly about: AboutDependency,
  ) {}

  get isDown(): boolean {
    return this.#whyDown !== undefined;
  }

  /** The pods on which it rests. */
  providers(): Pod[] {
    return [];
  }

  /** @param reason `undefined` if it is up. */
  protected setDown(reason: DownReason | undefined): void {
    if (reason === this.#whyDown) return;
    const { clock, trace } = this.environment;
    const wasDown = this.isDown;
    this.#whyDown = reason;
    if (!reason) this.upSince = clock.now;
    clock.because(clock.cause, () => {
      const { about } = this;
      this.lastChange = trace.record(
        reason ? { type: "dependency.down", ...about, reason } : { type: "dependency.up", ...about },
      );
      if (wasDown !== this.isDown) for (const tell of this.dependents) clock.because(this.lastChange, tell);
    });
  }
}
