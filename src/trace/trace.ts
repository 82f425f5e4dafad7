import { EventEmitter } from "eventemitter3";
import type { Clock } from "../clock/clock";
import { KeptRecords, stamp, type Content } from "./kept-records";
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
  readonly #kept = new KeptRecords(() => (this.#index = undefined));
  #view: readonly TraceRecord[] | undefined;
  #index: TraceIndex | undefined;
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
    return (this.#view ??= Object.freeze([...this.#kept.read()]));
  }

  /** It takes in the new records when it is read, so a run that nobody asks about has none. */
  get index(): TraceIndex {
    const records = this.#kept.read();
    const index = (this.#index ??= new TraceIndex());
    for (const record of records.slice(index.size)) index.add(record);
    return index;
  }

  /** Records something, as the cause of whatever the present queue event does next. */
  record(fields: Unstamped): number {
    const id = this.recordAside(fields.type, fields);
    this.clock.continueBecause(id);
    return id;
  }

  /** Records something that causes nothing. A function is called only if anyone looks, and perhaps much later. */
  recordAside(type: TraceType, content: Content): number {
    const id = ++this.#lastId;
    const { now, cause } = this.clock;
    const heard = this.#heard.has(type) ? stamp(content, now, id, cause) : undefined;
    if (heard) this.#undelivered.push(heard);
    if (this.level === "off") return id;
    this.#kept.add(heard ?? content, now, id, cause);
    this.#view = undefined;
    return id;
  }

  /** Only for a record that is shown. */
  recordPassing(record: TraceRecord<"probe.started" | "probe.finished">): void {
    Object.freeze(record);
    if (this.level !== "full") return void this.#undelivered.push(record);
    if (this.#heard.has(record.type)) this.#undelivered.push(record);
    this.#kept.addBuilt(record);
    this.#view = undefined;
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

  #noteInterest(type: TraceType): void {
    if (this.#emitter.listenerCount(type) > 0) this.#heard.add(type);
    else this.#heard.delete(type);
    const before = this.showsPassingProbes;
    this.showsPassingStart = this.level === "full" || this.#heard.has("probe.started");
    this.showsPassingFinish = this.level === "full" || this.#heard.has("probe.finished");
    if (this.showsPassingProbes && !before) this.onProbesShown();
  }
}
