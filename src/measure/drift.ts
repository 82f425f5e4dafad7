import * as z from "zod";
import { formatDuration, type Duration } from "../clock/duration";
import { InputError } from "../errors";
import { isEqual } from "../objects/plain";
import { bytesOf, formatRoughBytes } from "../objects/quantity";
import { durationSchema, lazily, parseSettings } from "../objects/settings";
import type { Behavior, BehaviorMatch, RunBehavior, Usage } from "../process/behavior";
import { parseBehavior } from "../process/behavior-schema";
import { merge } from "../process/behaviors";
import { declaredFor, reactionOf } from "../process/reactions";
import { readBehaviorFile } from "../simulation/behavior-file";
import { matchesGlob } from "../trace/glob";
import type { ProbeKind } from "../trace/records";
import type { Settings } from "./options";

export interface DriftOptions {
  /** How far apart two times may be. Default `"500ms"`. */
  readonly within?: Duration;
  /** Or by what share of the declared time or memory, if that is more. Default 0.25. */
  readonly withinShare?: number;
}

const optionsSchema = lazily(() =>
  z.strictObject({ within: durationSchema("code").default(500), withinShare: z.number().min(0).default(0.25) }),
);

/** Whether every name of the entry's `match` is one that the program was given. */
function isFor(entry: BehaviorMatch, own: BehaviorMatch): boolean {
  const { labels = {}, ...names } = entry;
  const withoutKind = (key: string, name: string): string => (key === "workload" ? name.replace(/^.*\//, "") : name);
  const fitsName = ([key, pattern]: [string, string]): boolean => {
    const name = own[key as keyof typeof names];
    return name !== undefined && matchesGlob(withoutKind(key, pattern), withoutKind(key, name));
  };
  return (
    Object.entries(names).every(fitsName) && Object.entries(labels).every(([key, value]) => own.labels?.[key] === value)
  );
}

function declaredIn(file: string | Behavior, own: BehaviorMatch | undefined): RunBehavior<number> {
  if (typeof file !== "string") return parseBehavior(file, "behavior");
  const { behaviors } = readBehaviorFile(file);
  const matches = behaviors.flatMap(({ match }) => match ?? []);
  if (!own && matches.some((match) => !isEqual(match, matches[0])))
    throw new InputError("options.match", "is needed, since the behaviour file has entries with different matches");
  const fitting = behaviors.filter(({ match }) => !match || !own || isFor(match, own));
  if (fitting.length === 0) throw new InputError("behaviors", `no entry matches ${JSON.stringify(own ?? {})}`);
  return fitting.reduce<Behavior<number>>((merged, behavior) => merge(merged, behavior), {});
}

function peakOf(usage: Usage<number>): number {
  return typeof usage === "object" ? Math.max(...usage.map(({ uses }) => bytesOf(uses))) : bytesOf(usage);
}

/** When the probe first passes. */
function passesAt({ listensAfter = 0, probes }: RunBehavior<number>, kind: ProbeKind): number {
  const windows = probes?.[kind]?.failing?.toSorted((a, b) => (a.from ?? 0) - (b.from ?? 0)) ?? [];
  return windows.reduce((at, { from = 0, to = Infinity }) => (from <= at ? Math.max(at, to) : at), listensAfter);
}

/** The times of a stop, by their field. `Infinity` is never. */
function stopTimes(
  behavior: RunBehavior<number>,
  { stopSignal, probes, path, gracePeriod }: Settings,
): Record<string, number> {
  const reaction = reactionOf(declaredFor(stopSignal, behavior), behavior);
  // What comes after the grace period was not seen.
  const seen = (time: number): number => (time > gracePeriod ? Infinity : time);
  const closesPort = Math.min(reaction.closesPortAfter, reaction.exitAfter);
  return {
    exitAfter: seen(reaction.exitAfter),
    closesPort: seen(closesPort),
    ...(probes.readiness && { failsReadiness: seen(Math.min(reaction.failsReadinessAfter, closesPort)) }),
    ...(path && { failsRequests: seen(Math.min(reaction.failsRequestsAfter, closesPort)) }),
    ...(path && { keepsConnections: seen(reaction.idleTimeout ?? 0) }),
  };
}

/** A sentence for each thing in which the file and the measured program differ. */
export function drift(
  measured: Behavior,
  settings: Settings,
  file: string | Behavior,
  options: DriftOptions,
): string[] {
  const { within, withinShare } = parseSettings(optionsSchema(), options, "options");
  const [declared, real] = [declaredIn(file, settings.match), parseBehavior(measured, "behavior")];
  const differences: string[] = [];
  const differs = (field: string, said: unknown, found: unknown): unknown =>
    differences.push(`${field}: declared ${said}, measured ${found}`);
  const compare = (field: string, said: number, found: number): void => {
    const isClose = said < Infinity && Math.abs(said - found) <= Math.max(within, said * withinShare);
    const words = (time: number): string => (time === Infinity ? "never" : formatDuration(time));
    if (said !== found && !isClose) differs(field, words(said), words(found));
  };

  compare("listensAfter", declared.listensAfter ?? 0, real.listensAfter ?? 0);
  for (const kind of ["startup", "readiness", "liveness"] as const)
    if (settings.probes[kind] && (declared.probes?.[kind]?.failing ?? real.probes?.[kind]))
      compare(`probes.${kind} passes after`, passesAt(declared, kind), passesAt(real, kind));
  // Other requests than the measured one may well take longer.
  if ((real.requestTakes ?? 0) > (declared.requestTakes ?? Infinity))
    compare("requestTakes", declared.requestTakes ?? 0, real.requestTakes ?? 0);

  const { stopSignal } = settings;
  const field = stopSignal === "SIGTERM" ? "onSigterm" : `onSignal.${stopSignal}`;
  const [said, found] = [stopTimes(declared, settings), stopTimes(real, settings)];
  for (const [name, time] of Object.entries(found)) {
    // A change that comes only with the port's closing, or with the exit, has been told with that.
    const later = name === "closesPort" ? "exitAfter" : name.startsWith("fails") ? "closesPort" : undefined;
    if (!later || said[name] !== said[later] || time !== found[later])
      compare(`${field}.${name}`, said[name] ?? 0, time);
  }
  const realReaction = declaredFor(stopSignal, real);
  const realCode = typeof realReaction === "object" ? realReaction.code : undefined;
  const { code } = reactionOf(declaredFor(stopSignal, declared), declared);
  if (realCode !== undefined && said.exitAfter !== Infinity && code !== realCode)
    differs(`${field}.code`, code, realCode);

  // Under real load it may well use more than it does here.
  if (declared.memory !== undefined && real.memory !== undefined) {
    const [declaredPeak, realPeak] = [peakOf(declared.memory), peakOf(real.memory)];
    if (realPeak > declaredPeak * (1 + withinShare))
      differs("memory", formatRoughBytes(declaredPeak), formatRoughBytes(realPeak));
  }
  return differences;
}
