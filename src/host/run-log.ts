import type { Program } from "../process/program";

export interface LogLine {
  readonly at: number;
  readonly text: string;
}

/** What one run of a container has printed. */
export class RunLog {
  isComplete = false;

  constructor(private readonly program: Program) {}

  lines(): LogLine[] {
    this.program.guess("logs", () => ["What it prints is not known, and its log is taken to be empty.", "logs: []"]);
    return [];
  }

  nextAt(): number {
    return Infinity;
  }
}
