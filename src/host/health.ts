import type { Clock } from "../clock/clock";
import type { Program } from "../process/program";
import type { Reaction } from "../process/reactions";
import type { ProbeKind } from "../trace/records";
import type { Needs } from "./needs";

/** How a process would answer a probe that starts now. */
export type Answer = "healthy" | "notListening" | "failing" | "hanging" | "hung";

const WINDOWS = ["failing", "hanging"] as const;

/** Whether one run's app answers, now and as far ahead as that is known. */
export class Health {
  /** `Infinity` until the process begins its boot. */
  listensAt = Infinity;
  closesPortAt = Infinity;
  failsRequestsAt = Infinity;
  /** How long it lets a connection be idle, if it keeps those that are in use as its port closes. */
  idleTimeout: number | undefined;
  hung = false;
  hasEnded = false;

  readonly #startedAt: number;
  #failsReadinessAt = Infinity;
  /** For each probe, when something that its last try depended on is due to change. */
  #dueChanges: Partial<Record<ProbeKind, number>> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly program: Program,
    private readonly needs: Needs,
  ) {
    this.#startedAt = clock.now;
  }

  beginBoot(): void {
    this.listensAt = this.clock.now + this.program.listensAfter;
  }

  get isListening(): boolean {
    const { now } = this.clock;
    return !this.hasEnded && now >= this.listensAt && now < this.closesPortAt;
  }

  /** When it next closes its port or begins to fail readiness. */
  get nextChange(): number {
    const closes = this.closesPortAt > this.clock.now ? this.closesPortAt : Infinity;
    return this.#isDraining ? closes : Math.min(closes, this.#failsReadinessAt);
  }

  /** @param listener Of the process that has the probe's port, which may be another container's. */
  answerTo(probe: ProbeKind, listener: Health = this): Answer {
    if (!listener.isListening) return "notListening";
    if (listener.hung) return "hung";
    if (this.isWithin(probe, "hanging")) return "hanging";
    return this.isFailing(probe) || (probe === "readiness" && listener.#isDraining) ? "failing" : "healthy";
  }

  /** Whether a behaviour says that the probe fails now, whatever it asks. */
  isFailing(probe: ProbeKind): boolean {
    if (probe === "readiness" && this.#isDraining) return true;
    return this.isWithin(probe, "failing") || this.needs.missingFor(probe) !== undefined;
  }

  isWithin(probe: ProbeKind, kind: (typeof WINDOWS)[number]): boolean {
    const age = this.clock.now - this.#startedAt;
    const windows = this.program.declared.probes?.[probe]?.[kind];
    return windows?.some(({ from = 0, to = Infinity }) => from <= age && age < to) ?? false;
  }

  /** Until when a probe that has just passed goes on passing, unless something unforeseen happens first. */
  healthyUntil(probe: ProbeKind): number {
    const age = this.clock.now - this.#startedAt;
    let until = Math.min(this.nextChange, this.#dueChanges?.[probe] ?? Infinity);
    for (const kind of WINDOWS)
      for (const { from = 0 } of this.program.declared.probes?.[probe]?.[kind] ?? [])
        if (from > age) until = Math.min(until, this.#startedAt + from);
    return until;
  }

  /** A try of the probe has found something that is due to change: a file, or another container's port. */
  expectChange(probe: ProbeKind, at: number): void {
    if (at < Infinity || this.#dueChanges) (this.#dueChanges ??= {})[probe] = at;
  }

  /** @param at When the signal reaches the app. */
  react({ closesPortAfter, failsReadinessAfter, failsRequestsAfter, idleTimeout }: Reaction, at: number): void {
    this.closesPortAt = Math.min(this.closesPortAt, at + closesPortAfter);
    this.failsRequestsAt = Math.min(this.failsRequestsAt, at + failsRequestsAfter);
    this.idleTimeout = idleTimeout;
    this.failReadiness(at + failsReadinessAfter);
  }

  failReadiness(from: number): void {
    this.#failsReadinessAt = Math.min(this.#failsReadinessAt, from);
  }

  /** Its port stays as it is now, open or closed. */
  hang(): void {
    const { now } = this.clock;
    this.hung = true;
    if (this.closesPortAt > now) this.closesPortAt = Infinity;
    if (!this.isListening) this.closesPortAt = now;
  }

  get #isDraining(): boolean {
    return this.clock.now >= this.#failsReadinessAt;
  }
}
