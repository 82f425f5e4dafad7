import { printable } from "../escape";

export interface Output {
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(text: string): unknown;
}

/** The part of `process` that the command uses. */
export interface Terminal {
  readonly stdin: NodeJS.ReadableStream;
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: NodeJS.ProcessEnv;
}

export const EXIT = { clean: 0, findings: 1, badInput: 2 } as const;

/** The version of what `--output json` prints. A new field does not change it. */
export const FORMAT_VERSION = 1;

export function hasColor({ stdout, env }: Terminal): boolean {
  return stdout.isTTY === true && !env.NO_COLOR && env.TERM !== "dumb";
}

/** Rewrites one line of a terminal, and shows nothing elsewhere. No text clears it. */
export function showProgress({ stderr, env }: Terminal, text = ""): void {
  if (!stderr.isTTY || env.TERM === "dumb") return;
  stderr.write(`\r\x1b[K${printable(text).slice(0, (stderr.columns || 80) - 1)}`);
}
