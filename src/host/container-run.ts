import type { Cause, Timer } from "../clock/clock";
import { Signal } from "../clock/coroutine";
import { extend } from "../objects/plain";
import type { Container, ResourceRequirements } from "../objects/types";
import { Course } from "../process/course";
import type { Exec } from "../process/exec";
import type { FileChange } from "../process/files";
import type { Forecast } from "../process/forecast";
import type { Program } from "../process/program";
import { reactionToHook } from "../process/reactions";
import type { SentSignal } from "../process/signals";
import { usageLine, type UsageLine, type UsedResource } from "../process/usage";
import type { ExecRequest } from "../runtime/adapter";
import type { Environment } from "../trace/environment";
import type { AboutContainer, EndedBy, ProbeKind } from "../trace/records";
import type { Dependency } from "./dependency";
import { Health } from "./health";
import type { Needs } from "./needs";
import { RunLog, type RunTimes } from "./run-log";

export interface Exit {
  readonly at: number;
  readonly code: number;
  readonly reason: string;
  readonly endedBy: EndedBy;
  /** What the runtime said, if it could not start the process. */
  readonly startError?: string;
}

export interface RunSpec {
  readonly about: AboutContainer;
  readonly container: Container;
  readonly program: Program;
  readonly needs: Needs;
  readonly id: string;
  readonly imageId: string;
  readonly restartCount: number;
  readonly node: string;
  /** What the runtime says, if it cannot start the process. */
  readonly startError?: string;
}

/** One run of a container: the process itself, whatever the kubelet or the API believes. */
export class ContainerRun {
  readonly startedAt: number;
  readonly health: Health;
  readonly exited = new Signal();
  exit: Exit | undefined;
  state: ExecRequest["container"] = "running";
  /** The record of the last thing that happened to it. */
  lastChange: Cause;
  /** What it waits for before its command begins. */
  blockedBy: Dependency | undefined;
  /** Those of its cgroup, which a resize changes. */
  resources: ResourceRequirements;

  /** Absent if its behaviour declares neither. */
  readonly #usage: Readonly<Record<UsedResource, UsageLine>> | undefined;
  readonly #times: RunTimes = { beganAt: undefined, silentFrom: undefined, endedAt: undefined };
  #endNeedsWatch: (() => void) | undefined;
  #ending: Timer | undefined;
  #course: Course | undefined;
  #clients: Map<object, () => number> | undefined;
  /** It would have exited, but for its connections. */
  #isHeld = false;

  /** @param owner Is told when anything happens to it that its behaviour did not foretell, and when it ends. */
  constructor(
    private readonly environment: Environment,
    readonly spec: RunSpec,
    private readonly owner: { runChanged(run: ContainerRun): void },
  ) {
    const { clock, trace } = environment;
    const { about, program, needs, restartCount, node, startError } = spec;
    this.startedAt = clock.now;
    this.resources = spec.container.resources;
    const { memory, disk } = program.declared;
    if ((memory ?? disk) !== undefined)
      this.#usage = { memory: usageLine(memory, clock.now), disk: usageLine(disk, clock.now) };
    this.health = new Health(clock, program, needs);
    if (startError) {
      const { code = 0, because } = program.ending ?? {};
      this.#setExit({ at: clock.now, code, reason: "StartError", endedBy: "itself", startError });
      this.lastChange = trace.record({ type: "container.startFailed", ...about, restartCount, because: because ?? "" });
      this.exited.fire();
      return;
    }
    const listensAt = clock.now + program.listensAfter;
    this.lastChange = trace.record({ type: "container.started", ...about, node, restartCount, listensAt });
    if (program.declared.needs) this.#endNeedsWatch = needs.watch(() => this.#needChanged());
    this.#beginOrWait();
  }

  /** How long its command has run. The time that it was blocked does not count. */
  get age(): number {
    const { now } = this.environment.clock;
    return now - (this.#times.beganAt ?? now);
  }

  /** Made when it is first needed, which for most runs is when they stop. */
  get course(): Course {
    return (this.#course ??= new Course(this.spec.program, this.#times.beganAt !== undefined));
  }

  /** It holds no reference to the run, and so can outlive it. */
  get log(): RunLog {
    return new RunLog(this.environment.clock, this.spec.program, this.course, this.#times);
  }

  /** What the next run finds on volumes. */
  get leftFiles(): FileChange[] {
    const { files } = this.spec.program.commands;
    if (!this.exit || files.lasting.length === 0) return [];
    return this.course.leftFiles(this.exit.at - (this.#times.beganAt ?? this.exit.at));
  }

  get declaresUsage(): boolean {
    return this.#usage !== undefined;
  }

  uses(resource: UsedResource): UsageLine {
    return this.#usage?.[resource] ?? [];
  }

  get hung(): boolean {
    return this.health.hung;
  }

  get isListening(): boolean {
    return this.health.isListening;
  }

  get listensAt(): number {
    return this.health.listensAt;
  }

  get closesPortAt(): number {
    return this.health.closesPortAt;
  }

  /** Until when a healthy process stays so, unless its owner is told of a change first. */
  healthyUntil(probe: ProbeKind): number {
    return this.health.healthyUntil(probe);
  }

  /** @param busyUntil When the latest request on the client's kept connections ends; `-Infinity` if it has none. */
  addClient(client: object, busyUntil: () => number): void {
    (this.#clients ??= new Map()).set(client, busyUntil);
  }

  /** The preStop hook has begun, and its behaviour may do more than take time. */
  beginPreStop(): void {
    const { clock } = this.environment;
    const { program } = this.spec;
    if (program.declared.hooks?.preStop?.failsReadiness) this.health.failReadiness(clock.now);
    const reaction = this.hung ? undefined : reactionToHook(program);
    if (reaction) {
      this.health.react(reaction, clock.now);
      this.#endWithin(reaction.exitAfter, () => this.#endOnceIdle(reaction.code, "stopSignal"));
    }
    this.#changed(clock.cause);
  }

  /** A hook's command has begun. Each of its signals comes when its script gets that far. */
  beginExec({ changes, signals }: Exec, graceEndsAt: number): void {
    this.changeFiles(changes);
    for (const sent of signals)
      this.environment.clock.after(sent.at, () => this.#receive(sent, graceEndsAt, "preStop"));
  }

  /** @param changes Their times count from now. */
  changeFiles(changes: readonly FileChange[]): void {
    if (changes.length === 0 || this.exit) return;
    this.#follow(this.course.changeFiles(changes, this.age));
    this.#changed(this.environment.clock.cause);
  }

  /** Runtimes send the stop signal only once, however often they are asked. */
  signal(signal: string, killAt: number): void {
    if (this.state !== "running") return;
    if (signal === "SIGKILL") return this.kill();
    this.state = "stopping";
    this.#receive({ signal, to: "main" }, killAt);
  }

  kill(): void {
    if (this.exit || this.state === "killing") return;
    const { unkillableFor } = this.spec.program.declared;
    const because = this.#isHeld ? "it was still waiting for kept-alive connections" : undefined;
    if (!unkillableFor) return this.end(137, "SIGKILL", undefined, because);
    this.state = "killing";
    this.#ending?.cancel();
    this.#endWithin(unkillableFor, () => this.end(137, "SIGKILL", undefined, because));
    this.#changed(this.environment.clock.cause);
  }

  /** From now on it does nothing at all, not even exit. */
  hang(): void {
    if (this.hung) return;
    this.health.hang();
    this.#times.silentFrom ??= this.environment.clock.now;
    this.course.hang(this.age);
    if (this.state !== "killing") this.#ending?.cancel();
    this.#changed(this.environment.trace.record({ type: "container.hung", ...this.spec.about }));
  }

  /** @param because Why, as a clause. */
  end(code: number, endedBy: EndedBy, reason = code === 0 ? "Completed" : "Error", because?: string): void {
    if (this.exit) return;
    const { clock, trace } = this.environment;
    this.#ending?.cancel();
    this.#setExit({ at: clock.now, code, reason, endedBy });
    const fields = { exitCode: code, reason, endedBy, ...(because && { because }) };
    this.#changed(trace.record({ type: "container.exited", ...this.spec.about, ...fields }));
    this.exited.fire();
  }

  #beginOrWait(): void {
    const { clock, trace } = this.environment;
    const { about, needs, program } = this.spec;
    const [awaited, missing] = [this.blockedBy, needs.missingFor("start")];
    this.blockedBy = missing;
    if (missing) {
      const fields = { needs: missing.about.subject, dependency: missing.lastChange };
      if (missing !== awaited) this.lastChange = trace.record({ type: "container.blocked", ...about, ...fields });
      return;
    }
    this.#times.beganAt = clock.now;
    this.health.beginBoot();
    if (this.#course) this.#course.hasBegun = true;
    if (awaited) trace.record({ type: "container.unblocked", ...about, listensAt: this.listensAt });
    if (!program.ending) return;
    const { after, code, reason, because } = program.ending;
    this.#endWithin(after, () => this.end(code, reason === "OOMKilled" ? "oom" : "itself", reason, because));
  }

  #needChanged(): void {
    if (this.blockedBy && !this.hung && this.state !== "killing") this.#beginOrWait();
    this.#changed(this.environment.clock.cause);
  }

  #setExit(exit: Exit): void {
    this.#endNeedsWatch?.();
    this.exit = exit;
    this.#times.silentFrom ??= exit.at;
    this.#times.endedAt = exit.at;
    this.state = "exited";
    this.health.hasEnded = true;
  }

  #receive(sent: Omit<SentSignal, "at">, killAt: number, from?: "preStop"): void {
    if (this.exit) return;
    const { signal } = sent;
    const forecast = this.course.signal(extend(sent, { at: this.age }), !from);
    const record = this.environment.trace.record({
      type: "container.signaled",
      ...this.spec.about,
      signal,
      ignored: forecast?.ending?.endedBy !== "stopSignal",
      killAt,
      ...(from && { from }),
      ...(forecast?.shellFault && { shell: forecast.shellFault }),
    });
    this.#follow(forecast);
    this.#changed(record);
  }

  #follow(forecast: Forecast | undefined): void {
    if (!forecast || this.state === "killing") return;
    const beganAt = this.environment.clock.now - this.age;
    for (const reaction of forecast.reactions) this.health.react(reaction, beganAt + reaction.at);
    if (!forecast.ending) return;
    const { at, code, endedBy, because } = forecast.ending;
    this.#endWithin(Math.max(0, at - this.age), () => this.#endOnceIdle(code, endedBy, because));
  }

  /** A process that keeps its connections exits only when the last has timed out. */
  #endOnceIdle(code: number, endedBy: EndedBy, because?: string): void {
    const wait = endedBy === "stopSignal" ? this.#lastConnectionClosesAt() - this.environment.clock.now : 0;
    if (wait <= 0) return this.end(code, endedBy, undefined, because);
    this.#isHeld = true;
    const timedOut = "its last kept-alive connection had timed out";
    if (wait < Infinity) this.#endWithin(wait, () => this.#endOnceIdle(code, endedBy, timedOut));
  }

  /** If no further request comes. */
  #lastConnectionClosesAt(): number {
    const { idleTimeout } = this.health;
    if (idleTimeout === undefined) return -Infinity;
    if (!this.#clients) {
      const message = "It is assumed to have no kept-alive connection to wait for. Traffic with `keepAlive` has them.";
      this.spec.program.guess("sigterm", () => [message, "onSigterm: { keepsConnections: false }"], "connections");
      return -Infinity;
    }
    const busyUntil = Math.max(...[...this.#clients.values()].map((ask) => ask()));
    return busyUntil === -Infinity ? busyUntil : busyUntil + idleTimeout;
  }

  /** The earliest ending wins. */
  #endWithin(delay: number, end: () => void): void {
    const { clock } = this.environment;
    if (this.#ending?.isSet && this.#ending.at <= clock.now + delay) return;
    this.#ending?.cancel();
    this.#ending = clock.after(delay, end);
  }

  #changed(record: Cause): void {
    this.lastChange = record;
    this.owner.runChanged(this);
  }
}
