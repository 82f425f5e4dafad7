import type { Cause } from "../clock/clock";
import { LIMITS } from "../limits";
import type { TraceRecord, Unstamped } from "./records";

/** What a record says, or how to build that. Records that say the same can share one. */
export type Content = Unstamped | (() => Unstamped);

export function stamp(content: Content, at: number, id: number, cause: Cause): TraceRecord {
  const fields = typeof content === "function" ? content() : content;
  return Object.freeze(cause === undefined ? { at, id, ...fields } : { at, id, cause, ...fields });
}

/**
 * The records that a trace keeps, up to its limit. Most are never read, so until then each is a row in four lists,
 * and a probe that fails for a year adds no objects.
 */
export class KeptRecords {
  readonly #contents: (Content | TraceRecord)[] = [];
  readonly #times: number[] = [];
  readonly #ids: number[] = [];
  readonly #causes: Cause[] = [];
  /** Those that have been read, and have left the rows. */
  readonly #built: TraceRecord[] = [];
  #dropped = 0;

  constructor(private readonly onDropped: () => void) {}

  add(content: Content | TraceRecord, at: number, id: number, cause: Cause): void {
    if (this.#built.length + this.#contents.length >= LIMITS.traceRecords) this.#dropOlderHalf();
    this.#contents.push(content);
    this.#times.push(at);
    this.#ids.push(id);
    this.#causes.push(cause);
  }

  addBuilt(record: TraceRecord): void {
    this.add(record, record.at, record.id ?? 0, record.cause);
  }

  /** The list changes with the trace. */
  read(): readonly TraceRecord[] {
    this.#contents.forEach((content, row) => {
      const isBuilt = "at" in content;
      this.#built.push(
        isBuilt ? content : stamp(content, this.#times[row] ?? 0, this.#ids[row] ?? 0, this.#causes[row]),
      );
    });
    this.#removeRows(this.#contents.length);
    return this.#built;
  }

  #dropOlderHalf(): void {
    const half = LIMITS.traceRecords / 2;
    const hasMarker = this.#dropped > 0;
    this.#dropped += hasMarker ? half - 1 : half;
    this.#removeRows(half - this.#built.splice(0, half).length);
    const at = this.#built[0]?.at ?? this.#times[0] ?? 0;
    this.#built.unshift(Object.freeze({ at, type: "trace.truncated", dropped: this.#dropped }));
    this.onDropped();
  }

  #removeRows(count: number): void {
    for (const list of [this.#contents, this.#times, this.#ids, this.#causes]) list.splice(0, count);
  }
}
