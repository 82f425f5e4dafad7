import * as z from "zod";
import type { Duration } from "../clock/duration";
import { InputError } from "../errors";
import { readYaml, type Source } from "../objects/read";
import { durationSchema, lazily, parseSettings, type DurationSchema } from "../objects/settings";
import type { Behavior, BehaviorMatch } from "../process/behavior";
import { behaviorSchema, matchSchema } from "../process/behavior-schema";
import { located } from "./scenario-schema";

/** Limits on the figures of the workloads that fit. */
export interface Expectation<Time = Duration> {
  readonly match?: BehaviorMatch;
  readonly readyWithin?: Time;
  readonly stopsWithin?: Time;
  readonly rollsOutWithin?: Time;
  /** In a rollout and in a drain: a count of pods, or a share of the replicas such as `"50%"`. */
  readonly minReady?: number | `${number}%`;
  readonly survivesRoutingLag?: Time;
}

/** Silences one rule of `check` for what fits. */
export interface IgnoreEntry<Rule = string> {
  readonly match?: BehaviorMatch;
  readonly rule: Rule;
  readonly reason: string;
}

/** What a user says of their apps, apart from any scenario. */
export interface BehaviorFile {
  readonly behaviors: readonly Behavior<number>[];
  /** The ids of guesses that are accepted. */
  readonly accept: readonly string[];
  readonly expect: readonly Expectation<number>[];
  readonly ignore: readonly IgnoreEntry[];
  /** Where the file stands. A bare list has no key `behaviors`. */
  readonly source: Source;
  readonly isBareList?: boolean;
}

export function expectationSchema(duration: DurationSchema): z.ZodType<Expectation<number>> {
  const time = duration.optional();
  const error = 'must be a count of pods, or a percentage up to "100%"';
  const percentage = z.string().regex(/^(100|\d{1,2})%$/, { error });
  const limits = {
    readyWithin: time,
    stopsWithin: time,
    rollsOutWithin: time,
    minReady: z.union([z.int().min(0, { error }), percentage], { error }).optional(),
    survivesRoutingLag: time,
  };
  const hasLimit = (entry: object): boolean =>
    Object.entries(entry).some(([key, value]) => key in limits && value !== undefined);
  return z.strictObject({ match: matchSchema().optional(), ...limits }).refine(hasLimit, {
    error: `must have a limit: ${Object.keys(limits).join(", ")}`,
  }) as z.ZodType<Expectation<number>>;
}

/** The rules are those of `check`, which is what judges their ids. */
export function ignoreSchema(): z.ZodType<IgnoreEntry> {
  const reason = z.string().regex(/\S/, { error: "must say why the rule is ignored" });
  return z.strictObject({ match: matchSchema().optional(), rule: z.string(), reason });
}

const listSchema = lazily(() => z.array(behaviorSchema(durationSchema("file"))));

const mappingSchema = lazily(() =>
  z.strictObject({
    $schema: z.string().optional(),
    formatVersion: z
      .literal(1, "must be the number 1, unquoted. A later format needs a later release of kubelet-sim")
      .optional(),
    behaviors: listSchema().nullish(),
    accept: z.array(z.string()).nullish(),
    expect: z.array(expectationSchema(durationSchema("file"))).nullish(),
    ignore: z.array(ignoreSchema()).nullish(),
  }),
);

/** Both forms of the file, for its JSON Schema. Reading picks the form first, which gives better errors. */
export function behaviorFileSchema(): z.ZodType {
  return z.union([mappingSchema(), listSchema()]);
}

/** Reads YAML or JSON text: `{ behaviors, accept, expect, ignore }`, or a bare list of behaviours. */
export function readBehaviorFile(text: string, filename?: string): BehaviorFile {
  const refuse = (problem: string): never => {
    throw new InputError(filename ?? "", problem);
  };
  const documents = readYaml(text, filename);
  const { data, source } = documents[0] ?? refuse("a behaviour file lists `behaviors`, and this is empty");
  if (typeof data !== "object" || !data) return refuse("a behaviour file lists `behaviors`, and this is plain text");
  if ("apiVersion" in data) refuse("this is a manifest, not a behaviour file");
  if (documents.length > 1) refuse(`a behaviour file is one YAML document, and this has ${documents.length}`);
  if ("match" in data) refuse("this is one behaviour: put it in a list, under `behaviors`");

  return located(source, () => {
    const isBareList = Array.isArray(data);
    const { behaviors, accept, expect, ignore }: z.output<ReturnType<typeof mappingSchema>> = isBareList
      ? { behaviors: parseSettings(listSchema(), data, "") }
      : parseSettings(mappingSchema(), data, "");
    const lists = { behaviors: behaviors ?? [], accept: accept ?? [], expect: expect ?? [], ignore: ignore ?? [] };
    return { ...lists, source, isBareList };
  });
}

/** Refuses a whole behaviour file, or its list, where one behaviour is wanted. */
export function singleBehavior(input: unknown, path: string): unknown {
  const isParsedFile = typeof input === "object" && input !== null && "behaviors" in input;
  if (typeof input !== "string" && !isParsedFile && !Array.isArray(input)) return input;
  throw new InputError(
    path,
    "must be one behaviour, as an object. To use a behaviour file, parse its YAML and call sim.behave(...file.behaviors)",
  );
}
