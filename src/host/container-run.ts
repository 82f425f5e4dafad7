import type { Cause, Timer } from "../clock/clock";
import { Signal } from "../clock/coroutine";
import type { Container } from "../objects/types";
import type { Window } from "../process/behavior";
import type { Program, Reaction } from "../process/program";
import type { ExecRequest } from "../runtime/adapter";
import type { Environment } from "../trace/environment";
import type { AboutContainer, EndedBy, ProbeKind } from "../trace/records";

export interface Exit {
  readonly at: number;
  readonly code: number;
  readonly reason: string;
  readonly endedBy: EndedBy;
}

export interface RunSpec {
  readonly about: AboutContainer;
  readonly container: Container;
  readonly program: Program;
  readonly id: string;
  readonly restartCount: number;
  readonly node: string;
}

/** How a process would answer a probe that starts now. */
export type Health = "healthy" | "notListening" | "failing" | "hanging" | "hung";

const NO_WINDOWS: readonly Window<number>[] = [];

/** One run of a container: the process itself, whatever the kubelet or the API believes. */
export class ContainerRun {
  readonly startedAt: number;
  readonly exited = new Signal();
  exit: Exit | undefined;
  state: ExecRequest["container"] = "running";
  hung = false;
  /** The record of the last thing that happened to it. */
  lastChange: Cause;

  readonly listensAt: number;
  closesPortAt = Infinity;
  #failsReadinessAt = Infinity;
  #ending: Timer | undefined;

  /** @param onChange Called when anything happens to it that its behaviour did not foretell, and when it ends. */
  constructor(
    private readonly environment: Environment,
    readonly spec: RunSpec,
    private readonly onChange: (run: ContainerRun) => void,
  ) {
    const { about, program, restartCount, node } = spec;
    this.startedAt = environment.clock.now;
    this.listensAt = this.startedAt + program.listensAfter;
    this.lastChange = environment.trace.record({
      type: "container.started",
      ...about,
      node,
      restartCount,
      listensAt: this.listensAt,
    });
    const { after, code, reason } = program.ending ?? {};
    if (after !== undefined) this.#endWithin(after, code ?? 0, reason === "OOMKilled" ? "oom" : "itself", reason);
  }

  get isListening(): boolean {
    const { now } = this.environment.clock;
    return !this.exit && now >= this.listensAt && now < this.closesPortAt;
  }

  health(probe: ProbeKind): Health {
    if (!this.isListening) return "notListening";
    if (this.hung) return "hung";
    if (this.isWithin(probe, "hanging")) return "hanging";
    const isDraining = probe === "readiness" && this.environment.clock.now >= this.#failsReadinessAt;
    return isDraining || this.isWithin(probe, "failing") ? "failing" : "healthy";
  }

  isWithin(probe: ProbeKind, windows: "failing" | "hanging"): boolean {
    const age = this.environment.clock.now - this.startedAt;
    return this.#windows(probe, windows).some(({ from = 0, to = Infinity }) => from <= age && age < to);
  }

  /** Until when a healthy process stays so, unless `onChange` is called first. */
  healthyUntil(probe: ProbeKind): number {
    const age = this.environment.clock.now - this.startedAt;
    let until = this.closesPortAt;
    for (const kind of ["failing", "hanging"] as const)
      for (const { from = 0 } of this.#windows(probe, kind))
        if (from > age) until = Math.min(until, this.startedAt + from);
    return until;
  }

  /** The preStop hook has begun, and may do more than take time. */
  beginPreStop(): void {
    const { signals, failsReadiness } = this.spec.program.declared.hooks?.preStop ?? {};
    if (failsReadiness) this.#failsReadinessAt = this.environment.clock.now;
    if (signals && !this.hung)
      this.#react(this.spec.program.reactionAt(this.#age, signals === true ? undefined : signals));
    this.#changed(this.environment.clock.cause);
  }

  /** Runtimes send the stop signal only once, however often they are asked. */
  signal(signal: string, killAt: number): void {
    if (this.state !== "running") return;
    this.state = "stopping";
    const reaction = this.hung ? undefined : this.spec.program.reactionAt(this.#age);
    const ignored = !reaction || reaction.exitAfter === Infinity;
    const record = this.environment.trace.record({
      type: "container.signaled",
      ...this.spec.about,
      signal,
      ignored,
      killAt,
    });
    if (reaction) this.#react(reaction);
    this.#changed(record);
  }

  kill(): void {
    if (this.exit || this.state === "killing") return;
    const { unkillableFor } = this.spec.program.declared;
    if (!unkillableFor) return this.end(137, "SIGKILL");
    this.state = "killing";
    this.#ending?.cancel();
    this.#endWithin(unkillableFor, 137, "SIGKILL");
    this.#changed(this.environment.clock.cause);
  }

  /** From now on it does nothing at all, not even exit. */
  hang(): void {
    if (this.hung) return;
    this.hung = true;
    if (this.state !== "killing") this.#ending?.cancel();
    if (this.closesPortAt > this.environment.clock.now) this.closesPortAt = Infinity;
    if (!this.isListening) this.closesPortAt = this.environment.clock.now;
    this.#changed(this.environment.trace.record({ type: "container.hung", ...this.spec.about }));
  }

  end(code: number, endedBy: EndedBy, reason = code === 0 ? "Completed" : "Error"): void {
    if (this.exit) return;
    this.#ending?.cancel();
    this.exit = { at: this.environment.clock.now, code, reason, endedBy };
    this.state = "exited";
    this.#changed(
      this.environment.trace.record({ type: "container.exited", ...this.spec.about, exitCode: code, reason, endedBy }),
    );
    this.exited.fire();
  }

  get #age(): number {
    return this.environment.clock.now - this.startedAt;
  }

  #windows(probe: ProbeKind, kind: "failing" | "hanging"): readonly Window<number>[] {
    return this.spec.program.declared.probes?.[probe]?.[kind] ?? NO_WINDOWS;
  }

  #react({ exitAfter, code, closesPortAfter, failsReadiness }: Reaction): void {
    const { now } = this.environment.clock;
    this.closesPortAt = Math.min(this.closesPortAt, now + closesPortAfter);
    if (failsReadiness) this.#failsReadinessAt = now;
    this.#endWithin(exitAfter, code, "stopSignal");
  }

  /** The earliest ending wins. */
  #endWithin(delay: number, code: number, endedBy: EndedBy, reason?: string): void {
    const { clock } = this.environment;
    if (this.#ending?.isSet && this.#ending.at <= clock.now + delay) return;
    this.#ending?.cancel();
    this.#ending = clock.after(delay, () => this.end(code, endedBy, reason));
  }

  #changed(record: Cause): void {
    this.lastChange = record;
    this.onChange(this);
  }
}
