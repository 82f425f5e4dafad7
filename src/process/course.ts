import { extend } from "../objects/plain";
import type { Exec, Surroundings } from "./exec";
import { cutOff, nextChange, shifted, stateAt, type FileChange } from "./files";
import { forecast, rehearse, type Forecast, type History } from "./forecast";
import type { Reading } from "./reading";
import type { Script } from "./shell/script";
import type { SentSignal } from "./signals";

/** The course of one run's main command and files, as hooks, probes and signals alter it. Times count from its start. */
export class Course {
  #history: History;
  #mainChanges: readonly FileChange[];
  #hasHung = false;
  #script: Script | undefined;

  /** @param hasBegun Until then the main command has done nothing to any file. */
  constructor(
    private readonly reading: Reading,
    public hasBegun: boolean,
  ) {
    const [initial, { followed }] = [reading.initialFiles, reading.commands.files];
    this.#history = { changes: initial, signals: [] };
    this.#mainChanges = followed.size > 0 ? forecast(reading, this.#history).changes : initial;
  }

  /** What the main command does, as things stand. */
  get script(): Script {
    return (this.#script ??= rehearse(this.reading, this.#history));
  }

  surroundings(age: number, refuses: Surroundings["refuses"]): Surroundings {
    return { age, history: this.#history, mainChanges: this.hasBegun ? this.#mainChanges : [], refuses };
  }

  /** When one of the files next changes, as things stand. */
  nextChangeOf(paths: ReadonlySet<string>, age: number): number {
    return paths.size > 0 ? nextChange(this.#changes, paths, age) : Infinity;
  }

  /** How the files stand, as a clause. */
  describe(paths: ReadonlySet<string>, age: number): string | undefined {
    const words = { present: "exists", absent: "does not exist", unknown: undefined };
    const states = [...paths].map((path) => [path, words[stateAt(this.#changes, path, age)]]);
    return states.flatMap(([path, state]) => (state ? `${path} ${state}` : [])).join(" and ") || undefined;
  }

  /** What the next run finds on volumes, if this one ends at that age. */
  leftFiles(age: number): FileChange[] {
    return this.reading.commands.files.lasting.map((path) => ({
      at: -Infinity,
      path,
      state: stateAt(this.#changes, path, age),
    }));
  }

  /** A probe does the same each time, so only the first making of a file is news. */
  newFiles({ changes }: Exec, age: number): FileChange[] {
    return changes.filter(({ path, at }) => stateAt(this.#changes, path, age + at) === "absent");
  }

  /** @param changes Their times count from `age`. */
  changeFiles(changes: readonly FileChange[], age: number): Forecast | undefined {
    return this.#alter({ changes: [...this.#history.changes, ...shifted(changes, age)] });
  }

  signal(sent: SentSignal, isStopSignal: boolean): Forecast | undefined {
    const signals = [...this.#history.signals, sent];
    return this.#alter(isStopSignal ? { signals, stopSignal: sent.signal } : { signals });
  }

  /** From now on the main command does nothing, whatever happens. */
  hang(age: number): void {
    this.#hasHung = true;
    this.#mainChanges = cutOff(this.#mainChanges, age);
  }

  get #changes(): FileChange[] {
    return [...this.#history.changes, ...(this.hasBegun ? this.#mainChanges : [])];
  }

  #alter(news: Partial<History>): Forecast | undefined {
    this.#history = extend(this.#history, news);
    this.#script = undefined;
    if (this.#hasHung) return undefined;
    const next = forecast(this.reading, this.#history);
    this.#mainChanges = next.changes;
    return next;
  }
}
