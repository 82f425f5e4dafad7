import type { Clock } from "../clock/clock";
import { LIMITS } from "../limits";
import type { Course } from "../process/course";
import {
  contentAfter,
  declaredOutput,
  linesOf,
  LOG,
  nextLogWrite,
  writesTo,
  type Line,
  type Output,
} from "../process/output";
import type { Program } from "../process/program";

/** The moments of a run that its log depends on. The run fills them in as they come. */
export interface RunTimes {
  beganAt: number | undefined;
  /** When it hung or ended. */
  silentFrom: number | undefined;
  endedAt: number | undefined;
}

/** What one run of a container has printed. It is worked out when read, and so no line needs a timer. */
export class RunLog {
  constructor(
    private readonly clock: Pick<Clock, "now">,
    private readonly program: Program,
    private readonly course: Course,
    private readonly times: Readonly<RunTimes>,
  ) {}

  /** The run has ended, so there will be no more lines. */
  get isComplete(): boolean {
    return this.times.endedAt !== undefined;
  }

  /** The lines written up to now, from `since` on. */
  lines(since = -Infinity): Line[] {
    const { beganAt, endedAt } = this.times;
    if (beganAt === undefined) return [];
    this.#noteGaps();
    const stretch = { from: since - beganAt, until: this.#age, most: LIMITS.logLines };
    const lines = linesOf(writesTo(this.#output, LOG, stretch), endedAt === undefined ? undefined : endedAt - beganAt);
    return lines
      .map(({ at, text }) => ({ at: beganAt + at, text }))
      .filter(({ at }) => at >= since)
      .slice(-LIMITS.logLines);
  }

  /** When the next line is due, as far as is known now; `Infinity` if none is. */
  nextAt(): number {
    const { beganAt, silentFrom } = this.times;
    if (beganAt === undefined || silentFrom !== undefined) return Infinity;
    return beganAt + nextLogWrite(this.#output, this.#age);
  }

  /** The last lines, as they were written. */
  tail(count: number): string {
    const text = contentAfter(writesTo(this.#output, LOG, { until: this.#age, most: count }));
    const lines = text.split(/(?<=\n)/);
    return lines.slice(-count).join("");
  }

  /** What the run has left in the file at that path. */
  terminationMessage(path: string): string {
    const { declared, commands } = this.program;
    if (declared.terminationMessage !== undefined) return declared.terminationMessage;
    if (!commands.line("main").argv.some((word) => word.includes(">"))) return "";
    return contentAfter(writesTo(this.course.script.printed, path, { until: this.#age, most: LIMITS.logLines }));
  }

  /** For how long it has been able to print. */
  get #age(): number {
    const { beganAt, silentFrom = this.clock.now } = this.times;
    return beganAt === undefined ? -Infinity : silentFrom - beganAt;
  }

  get #output(): Output {
    const { logs } = this.program.declared;
    return logs ? declaredOutput(logs) : this.course.script.printed;
  }

  #noteGaps(): void {
    if (this.program.declared.logs) return;
    const { opaque, printsMore } = this.course.script;
    const message =
      "The simulator does not know everything that it prints. Its log has only the lines that are written in its command.";
    if (opaque || printsMore) this.program.guess("logs", () => [message, "logs: []"]);
  }
}
