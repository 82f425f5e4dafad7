import { EventEmitter } from "eventemitter3";
import type { Clock } from "../clock/clock";
import { LIMITS } from "../limits";
import type { TraceRecord, TraceType, Unstamped } from "./records";
import { TraceIndex } from "./trace-index";
import { callbackError, refusePromise } from "./user-code";

/** `changes` keeps all but passing probes, `full` adds them, and `off` keeps nothing. */
export type TraceLevel = "off" | "changes" | "full";

/** The log of what happened and why, and the listeners who hear of it. */
export class Trace {
  /** Whether each record of a passing probe would be kept or heard. */
  showsPassingStart: boolean;
  showsPassingFinish: boolean;
  /** Called when `showsPassingProbes` turns true. */
  onProbesShown: () => void = () => undefined;

  readonly #emitter = new EventEmitter();
  readonly #heard = new Set<TraceType>();
  readonly #undelivered: TraceRecord[] = [];
  #delivered = 0;
  /** Most traces are never read, so a record that is costly to build waits until one is. */
  #records: (TraceRecord | (() => TraceRecord))[] = [];
  #view: readonly TraceRecord[] | undefined;
  #index: TraceIndex | undefined;
  #dropped = 0;
  #lastId = 0;
  #fault: Error | undefined;

  constructor(
    private readonly clock: Clock,
    readonly level: TraceLevel,
  ) {
    this.showsPassingStart = this.showsPassingFinish = level === "full";
  }

  get showsPassingProbes(): boolean {
    return this.showsPassingStart || this.showsPassingFinish;
  }

  get records(): readonly TraceRecord[] {
    return (this.#view ??= Object.freeze(this.#builtFrom(0)));
  }

  /** It takes in the new records when it is read, so a run that nobody asks about has none. */
  get index(): TraceIndex {
    const index = (this.#index ??= new TraceIndex());
    if (index.size < this.#records.length) for (const record of this.#builtFrom(index.size)) index.add(record);
    return index;
  }

  /** Records something, as the cause of whatever the present queue event does next. */
  record(fields: Unstamped): number {
    const id = this.recordAside(fields.type, () => fields);
    this.clock.continueBecause(id);
    return id;
  }

  /** Records something that causes nothing. `build` is called only if anyone looks, and perhaps much later. */
  recordAside(type: TraceType, build: () => Unstamped): number {
    const id = ++this.#lastId;
    const isHeard = this.#heard.has(type);
    if (!isHeard && this.level === "off") return id;
    const { now: at, cause } = this.clock;
    const stamped = (): TraceRecord =>
      Object.freeze(cause === undefined ? { at, id, ...build() } : { at, id, cause, ...build() });
    const record = isHeard ? stamped() : undefined;
    if (record) this.#undelivered.push(record);
    if (this.level !== "off") this.#keep(record ?? stamped);
    return id;
  }

  /** Only for a record that is shown. */
  recordPassing(record: TraceRecord<"probe.started" | "probe.finished">): void {
    Object.freeze(record);
    const isKept = this.level === "full";
    if (isKept) this.#keep(record);
    if (!isKept || this.#heard.has(record.type)) this.#undelivered.push(record);
  }

  /** Returns the function that ends the subscription. */
  on(type: TraceType, listener: (record: never) => unknown): () => void {
    const guarded = (record: TraceRecord): void => {
      this.clock.continueBecause(record.id);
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
    if (this.#undelivered.length === 1) this.#undelivered.pop();
    else if (++this.#delivered === this.#undelivered.length) this.#undelivered.length = this.#delivered = 0;
    this.#emitter.emit(record.type, record);
    // Thrown only now, so that one listener's fault costs no other its record.
    const fault = this.#fault;
    this.#fault = undefined;
    if (fault) throw fault;
    return true;
  }

  #builtFrom(start: number): TraceRecord[] {
    return this.#records
      .slice(start)
      .map((each, offset) => (typeof each === "function" ? (this.#records[start + offset] = each()) : each));
  }

  #noteInterest(type: TraceType): void {
    if (this.#emitter.listenerCount(type) > 0) this.#heard.add(type);
    else this.#heard.delete(type);
    const before = this.showsPassingProbes;
    this.showsPassingStart = this.level === "full" || this.#heard.has("probe.started");
    this.showsPassingFinish = this.level === "full" || this.#heard.has("probe.finished");
    if (this.showsPassingProbes && !before) this.onProbesShown();
  }

  #keep(record: TraceRecord | (() => TraceRecord)): void {
    if (this.#records.length >= LIMITS.traceRecords) this.#dropOlderHalf();
    this.#records.push(record);
    this.#view = undefined;
  }

  #dropOlderHalf(): void {
    const kept = this.#records.slice(LIMITS.traceRecords / 2);
    const [oldest] = kept;
    this.#dropped += this.#records.length - kept.length - (this.#dropped > 0 ? 1 : 0);
    const marker = Object.freeze({
      at: (typeof oldest === "function" ? oldest() : oldest)?.at ?? 0,
      type: "trace.truncated",
      dropped: this.#dropped,
    } as const);
    this.#records = [marker, ...kept];
    this.#index = undefined;
  }
}
