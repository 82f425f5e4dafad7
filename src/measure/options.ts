import { constants } from "node:os";
import * as z from "zod";
import type { Duration } from "../clock/duration";
import { durationSchema, lazily, parseSettings } from "../objects/settings";
import type { BehaviorMatch } from "../process/behavior";
import { matchSchema } from "../process/behavior-schema";
import type { ProbeKind } from "../trace/records";

export interface HttpProbe {
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
}

export interface MeasureOptions {
  /** The program and its arguments, as the container has them. No shell reads them. */
  readonly command: readonly string[];
  /** The port on which it will listen. Requests go only there, on loopback. */
  readonly port: number;
  /** What the load asks for, with GET. Default `"/"`. With `false` it only connects, for a program that speaks no HTTP. */
  readonly path?: string | false;
  /** The path of each HTTP probe. */
  readonly probes?: { readonly [Kind in "startup" | "liveness" | "readiness"]?: string | HttpProbe };
  /** Default `"SIGTERM"`. */
  readonly stopSignal?: string;
  /** Default 3. */
  readonly runs?: number;
  /** How long it may take to listen and pass its probes. Default `"1m"`. */
  readonly timeout?: Duration;
  /** How long it is given to exit after the signal. Default `"30s"`. */
  readonly gracePeriod?: Duration;
  /** Runs it as PID 1 of a new PID namespace, by way of Linux's `unshare`. */
  readonly asPid1?: boolean;
  /** For the behaviour, and to pick the entries of a behaviour file in `driftFrom`. */
  readonly match?: BehaviorMatch;
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: Readonly<Record<string, string>>;
  /** Ends the program, and rejects the measurement. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (text: string) => void;
}

type Optional = Pick<MeasureOptions, "match" | "cwd" | "env" | "signal" | "onProgress">;

export interface Settings extends Optional {
  readonly command: readonly string[];
  readonly port: number;
  readonly path: string | false;
  readonly probes: Partial<Record<ProbeKind, HttpProbe>>;
  readonly stopSignal: NodeJS.Signals;
  readonly runs: number;
  readonly timeout: number;
  readonly gracePeriod: number;
  readonly asPid1: boolean;
}

function isCatchable(name: unknown): boolean {
  return typeof name === "string" && Object.hasOwn(constants.signals, name) && name !== "SIGKILL" && name !== "SIGSTOP";
}

const schema = lazily(() => {
  const error = 'must begin with "/" and have only printable ASCII with no space, as "/healthz" does';
  const path = z.string().refine((text) => /^\/[!-~]*$/.test(text), { error });
  const headers = z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), z.string().regex(/^[\t -~]*$/));
  const probe = z
    .preprocess(
      (given) => (typeof given === "string" ? { path: given } : given),
      z.strictObject({ path, headers: headers.optional() }),
    )
    .optional();
  const limit = durationSchema("code").refine((time) => time > 0 && time <= 3_600_000, {
    error: "must be over 0, and at most 1h",
  });
  const word = z.string().refine((text) => !text.includes("\0"), { error: "must have no NUL character" });
  return z.strictObject({
    command: z.array(word).refine(([program]) => Boolean(program), { error: "must name a program" }),
    port: z.int().min(1).max(65_535),
    path: z.union([z.literal(false), path]).default("/"),
    probes: z.strictObject({ startup: probe, liveness: probe, readiness: probe }).default({}),
    stopSignal: z
      .custom<NodeJS.Signals>(isCatchable, { error: 'must be a signal that a process can catch, such as "SIGQUIT"' })
      .default("SIGTERM"),
    runs: z.int().min(1).max(100).default(3),
    timeout: limit.default(60_000),
    gracePeriod: limit.default(30_000),
    asPid1: z.boolean().default(false),
    match: matchSchema().optional(),
    cwd: word.optional(),
    env: z.record(word, word).optional(),
    signal: z.instanceof(AbortSignal).optional(),
    onProgress: z
      .custom<(text: string) => void>((given) => typeof given === "function", { error: "must be a function" })
      .optional(),
  });
});

export function settingsOf(options: MeasureOptions): Settings {
  return parseSettings(schema(), options, "options");
}
