import * as z from "zod";
import { didYouMean } from "../objects/hints";
import { tryParseQuantity } from "../objects/quantity";
import { durationSchema, lazily, parseSettings, type DurationSchema } from "../objects/settings";
import type { Behavior, BehaviorMatch, Need, Usage } from "./behavior";
import { isSignalName, SIGNAL_NAMES, signalNamed } from "./signals";

/** A Service's name, alone or as the cluster's DNS has it. */
const SERVICE_NAME = /^[a-z\d-]+(\.[a-z\d-]+(\.svc(\.[a-z\d.-]+)?)?)?$/;

function needsSchema(): z.ZodType<Need | Need[], Need | Need[]> {
  const use = z.enum(["start", "startup", "readiness", "liveness", "requests"]);
  const error = 'must be the name of a Service, such as "db", or "db.other" for one in another namespace';
  const dependency = z
    .strictObject({
      service: z.string().regex(SERVICE_NAME, { error }).optional(),
      external: z.string().min(1).optional(),
      atLeast: z.int().min(1).optional(),
      for: z.union([use, z.array(use).min(1)]).optional(),
    })
    .refine(({ service, external }) => !service !== !external, { error: "must have either `service` or `external`" })
    .refine(({ external, atLeast }) => !external || !atLeast, { path: ["atLeast"], error: "is only for a `service`" });
  const need = z.union([z.string(), dependency]) as z.ZodType<Need, Need>;
  return z.union([z.string(), dependency, z.array(need)]) as z.ZodType<Need | Need[], Need | Need[]>;
}

/** `128m` is a slip for `128Mi`, and so a part of a byte is refused. */
function isAmountOfBytes(value: string | number): boolean {
  const nanos = tryParseQuantity(String(value))?.nanos;
  return nanos !== undefined && nanos >= 0n && !String(value).endsWith("m");
}

function usageSchema(duration: DurationSchema): z.ZodType<Usage<number>, Usage> {
  const error = 'must be an amount of bytes, such as "256Mi"';
  const amount = z.union([z.string(), z.number()], { error }).refine(isAmountOfBytes, { error });
  const isInOrder = (points: readonly { at: number }[]): boolean =>
    points.every(({ at }, index) => at > (points[index - 1]?.at ?? -1));
  const points = z
    .array(z.strictObject({ at: duration, uses: amount }))
    .refine((all) => all.length > 0, { error: "must have at least one point" })
    .refine(isInOrder, { error: "must be in order, each `at` later than the one before" });
  return z.union([amount, points], { error: `${error}, or a list of { at, uses }` });
}

function signalFault(name: string): string {
  if (isSignalName(name)) return "is a signal that no process can catch or ignore";
  const fault = 'must be the name of a signal, such as "SIGQUIT"';
  const hint = didYouMean(signalNamed(name), SIGNAL_NAMES);
  return hint ? `${fault}. ${hint}` : fault;
}

export function matchSchema(): z.ZodType<BehaviorMatch, BehaviorMatch> {
  const name = z.string().min(1).optional();
  const labels = z.record(z.string(), z.string()).optional();
  return z.strictObject({ pod: name, container: name, image: name, namespace: name, labels, workload: name });
}

/** @param duration Reads durations: as text alone in files, and also as milliseconds in code. */
export function behaviorSchema(duration: DurationSchema): z.ZodType<Behavior<number>, Behavior> {
  const time = duration.optional();
  const flag = z.boolean().optional();
  const code = z.int().min(0).max(255).optional();
  const windows = z
    .array(
      z
        .strictObject({ from: time, to: time })
        .refine(({ from = 0, to = Infinity }) => from < to, { path: ["to"], error: "must be later than `from`" }),
    )
    .optional();
  const handler = { takes: time, inChild: flag, leavesChild: time };
  const whenHung = z.enum(["hangs", "fails", "passes"]).optional();
  const probe = z.strictObject({ ...handler, failing: windows, hanging: windows, whenHung }).optional();
  const exit = z.strictObject({ after: time, code, oom: flag });
  const flagOrTime = z.union([z.boolean(), duration]).optional();
  const onSigterm = z.strictObject({
    exitAfter: time,
    code,
    closesPort: flagOrTime,
    failsReadiness: flagOrTime,
    failsRequests: flagOrTime,
    keepsConnections: flagOrTime,
  });
  const signals = z.union([z.boolean(), z.literal("drain"), onSigterm]).optional();
  const reaction = z.union([z.enum(["ignore", "drain"]), onSigterm]);
  const signal = z
    .string()
    .regex(/^SIG[A-Z][A-Z\d+-]*$/, { error: ({ input }) => signalFault(String(input)), abort: true })
    .refine(isSignalName, { error: ({ input }) => signalFault(String(input)) });
  const catchable = signal.refine((name) => name !== "SIGKILL" && name !== "SIGSTOP");
  const onSignal = z.record(catchable, reaction, {
    error: ({ code, input }) => (code === "invalid_key" ? signalFault(String(input)) : undefined),
  });

  const usage = usageSchema(duration).optional();

  const run = z.strictObject({
    listensAfter: time,
    ports: z.array(z.int().min(1).max(65535)).optional(),
    exit: z.union([z.literal("never"), exit]).optional(),
    onSigterm: reaction.optional(),
    onSignal: onSignal.optional(),
    stopSignal: signal.optional(),
    entrypoint: z.array(z.string()).optional(),
    imageUser: z.union([z.string().min(1), z.int().min(0)]).optional(),
    missingPrograms: z.array(z.string().min(1)).optional(),
    probes: z.strictObject({ startup: probe, liveness: probe, readiness: probe }).optional(),
    hooks: z
      .strictObject({
        postStart: z.strictObject({ ...handler, code }).optional(),
        preStop: z.strictObject({ ...handler, code, signals, failsReadiness: flag }).optional(),
      })
      .optional(),
    imagePull: z.strictObject({ takes: time, fails: flag }).optional(),
    shell: z.enum(["dash", "bash", "busybox", "none"]).optional(),
    unkillableFor: time,
    requestTakes: time,
    memory: usage,
    disk: usage,
    logs: z.array(z.union([z.string(), z.strictObject({ at: duration, line: z.string() })])).optional(),
    terminationMessage: z.string().optional(),
    needs: needsSchema().optional(),
  });
  return run.extend({ match: matchSchema().optional(), runs: z.array(run).optional() });
}

const inCode = lazily(() => behaviorSchema(durationSchema("code")));

/** A checked copy, with its durations in milliseconds. */
export function parseBehavior(input: unknown, path: string): Behavior<number> {
  return parseSettings(inCode(), input, path);
}
