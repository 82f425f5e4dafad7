import { EventEmitter } from "eventemitter3";
import type { Clock } from "../clock/clock";
import { LIMITS } from "../limits";
import type { TraceRecord, TraceType, Unstamped } from "./records";
import { callbackError, refusePromise } from "./user-code";

/** `changes` keeps all but passing probes, `full` adds them, and `off` keeps nothing. */
export type TraceLevel = "off" | "changes" | "full";

/** The log of what happened and why, and the listeners who hear of it. */
export class Trace {
  /** Whether anyone would see a passing probe. */
  showsPassingProbes: boolean;
  /** Called when `showsPassingProbes` turns true. */
  onProbesShown: () => void = () => undefined;

  readonly #emitter = new EventEmitter();
  readonly #heard = new Set<TraceType>();
  readonly #undelivered: TraceRecord[] = [];
  #delivered = 0;
  #records: TraceRecord[] = [];
  #view: readonly TraceRecord[] | undefined;
  #dropped = 0;
  #lastId = 0;
  #fault: Error | undefined;

  constructor(
    private readonly clock: Clock,
    readonly level: TraceLevel,
  ) {
    this.showsPassingProbes = level === "full";
  }

  get records(): readonly TraceRecord[] {
    return (this.#view ??= Object.freeze([...this.#records]));
  }

  /** Whether a record of this type would be kept or heard. */
  shows(type: TraceType): boolean {
    return this.level !== "off" || this.#heard.has(type);
  }

  /** Records something, as the cause of whatever the present queue event does next. */
  record(fields: Unstamped): number {
    const id = this.recordAside(fields.type, () => fields);
    this.clock.cause = id;
    return id;
  }

  /** Records something that causes nothing, and builds it only if anyone would see it. */
  recordAside(type: TraceType, build: () => Unstamped): number {
    const id = ++this.#lastId;
    if (!this.shows(type)) return id;
    const { now: at, cause } = this.clock;
    const record = cause === undefined ? { at, id, ...build() } : { at, id, cause, ...build() };
    this.#publish(record, this.level !== "off");
    return id;
  }

  /** Whether a passing probe's record of this type would be kept or heard. */
  showsPassing(type: "probe.started" | "probe.finished"): boolean {
    return this.level === "full" || this.#heard.has(type);
  }

  recordPassing(record: TraceRecord<"probe.started" | "probe.finished">): void {
    this.#publish(record, this.level === "full");
  }

  /** Returns the function that ends the subscription. */
  on(type: TraceType, listener: (record: never) => unknown): () => void {
    const guarded = (record: TraceRecord): void => {
      this.clock.cause = record.id;
      try {
        refusePromise(listener(record as never));
      } catch (thrown) {
        this.#fault ??= callbackError(`A listener on "${type}"`, this.clock, thrown);
      }
    };
    this.#emitter.on(type, guarded);
    this.#noteInterest(type);
    return () => {
      this.#emitter.off(type, guarded);
      this.#noteInterest(type);
    };
  }

  /** Has the listeners hear the oldest record that they have not. False if there is none. */
  deliverNext(): boolean {
    const record = this.#undelivered[this.#delivered];
    if (!record) return false;
    if (++this.#delivered === this.#undelivered.length) this.#undelivered.length = this.#delivered = 0;
    this.#emitter.emit(record.type, record);
    // Thrown only now, so that one listener's fault costs no other its record.
    const fault = this.#fault;
    this.#fault = undefined;
    if (fault) throw fault;
    return true;
  }

  #noteInterest(type: TraceType): void {
    if (this.#emitter.listenerCount(type) > 0) this.#heard.add(type);
    else this.#heard.delete(type);
    const before = this.showsPassingProbes;
    this.showsPassingProbes = this.showsPassing("probe.started") || this.showsPassing("probe.finished");
    if (this.showsPassingProbes && !before) this.onProbesShown();
  }

  #publish(record: TraceRecord, keep: boolean): void {
    Object.freeze(record);
    if (this.#heard.has(record.type)) this.#undelivered.push(record);
    if (!keep) return;
    if (this.#records.length >= LIMITS.traceRecords) this.#dropOlderHalf();
    this.#records.push(record);
    this.#view = undefined;
  }

  #dropOlderHalf(): void {
    const kept = this.#records.slice(LIMITS.traceRecords / 2);
    this.#dropped += this.#records.length - kept.length - (this.#dropped > 0 ? 1 : 0);
    const marker = Object.freeze({ at: kept[0]?.at ?? 0, type: "trace.truncated", dropped: this.#dropped } as const);
    this.#records = [marker, ...kept];
  }
}
