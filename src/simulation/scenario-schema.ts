import * as z from "zod";
import { InputError } from "../errors";
import type { NodeFault } from "../kubelet/machine";
import { copyData } from "../objects/plain";
import { locate, readYaml, type Source } from "../objects/read";
import { durationSchema, lazily, parseSettings } from "../objects/settings";
import { formatLocation } from "../objects/source";
import { withBytesDecoded } from "../objects/text";
import type { Labels } from "../objects/types";
import type { Behavior } from "../process/behavior";
import { behaviorSchema } from "../process/behavior-schema";
import { methodOptions } from "./arguments";
import type { SimulationOptions } from "./options";
import { optionFields } from "./options-schema";

/** A step has `at`, one of the verbs, and that method's options. Each verb is the `Simulation` method of its name. */
export interface ScenarioStep {
  readonly at: string;
  readonly apply?: readonly object[];
  /** `kind/name`; or a kind, with `labels`. */
  readonly delete?: string;
  readonly evict?: string;
  readonly patch?: string;
  readonly resize?: string;
  readonly rolloutRestart?: string;
  readonly hang?: string;
  readonly crash?: string;
  /** The name of an external system, with `duration`. */
  readonly outage?: string;
  readonly traffic?: string;
  readonly loadBalancer?: string;
  readonly behave?: readonly Behavior<string>[];
  readonly drain?: string;
  readonly shutdown?: string;
  readonly powerOff?: string;
  readonly boot?: string;
  readonly partition?: string;
  readonly heal?: string;
  readonly restartKubelet?: string;

  readonly namespace?: string;
  readonly labels?: Labels | string;
  readonly gracePeriodSeconds?: number;
  /** Of an outage. */
  readonly duration?: string;
  /** The patch, of `patch` or `resize`. */
  readonly with?: object;
  readonly [option: string]: unknown;
}

/** A scenario's settings are the constructor's options. Its durations always have a unit. */
export interface Scenario extends SimulationOptions<string> {
  readonly formatVersion?: 1;
  /** Applied at instant 0, in order. */
  readonly manifests?: readonly object[];
  readonly behaviors?: readonly Behavior<string>[];
  /** The ids of guesses that are accepted. */
  readonly accept?: readonly string[];
  readonly steps?: readonly ScenarioStep[];
  readonly until: string;
}

const NODE_FAULTS = ["shutdown", "powerOff", "boot", "partition", "heal", "restartKubelet"] as const;
export const VERBS = [
  "apply",
  "delete",
  "evict",
  "patch",
  "resize",
  "rolloutRestart",
  "hang",
  "crash",
  "outage",
  "traffic",
  "loadBalancer",
  "behave",
  "drain",
  ...NODE_FAULTS,
] as const;
export type Verb = (typeof VERBS)[number];

/** One schema for each verb. */
export const stepSchemas = lazily((): Record<Verb, z.ZodType> => {
  const duration = durationSchema("file");
  const options = methodOptions("file");
  const step = (verb: Verb, fields: z.ZodRawShape = {}): z.ZodType =>
    z.strictObject({ at: duration, [verb]: z.string().min(1), ...fields });
  const patch = z.union([z.looseObject({}), z.array(z.unknown())]);
  const faults = Object.fromEntries(NODE_FAULTS.map((fault) => [fault, step(fault)]));
  return {
    apply: step("apply", { apply: z.array(z.looseObject({})), ...options.get }),
    delete: step("delete", { ...options.list, ...options.delete }),
    evict: step("evict", { ...options.list, ...options.evict }),
    patch: step("patch", { ...options.list, ...options.patch, with: patch }),
    resize: step("resize", { ...options.list, with: z.looseObject({}) }),
    rolloutRestart: step("rolloutRestart", options.get),
    hang: step("hang", { ...options.list, ...options.hang }),
    crash: step("crash", { ...options.list, ...options.crash }),
    outage: step("outage", { duration }),
    traffic: step("traffic", options.traffic),
    loadBalancer: step("loadBalancer", options.loadBalancer),
    behave: step("behave", { behave: z.array(behaviorSchema(duration)) }),
    drain: step("drain", options.drain),
    ...(faults as Record<NodeFault, z.ZodType>),
  };
});

/** @param step What a step must be. */
export function scenarioSchema(step: z.ZodType): z.ZodType {
  const duration = durationSchema("file");
  return z.strictObject({
    $schema: z.string().optional(),
    formatVersion: z
      .literal(1, "must be the number 1, unquoted. A later format needs a later release of kubelet-sim")
      .optional(),
    ...optionFields("file"),
    manifests: z.array(z.looseObject({})).nullish(),
    behaviors: z.array(behaviorSchema(duration)).nullish(),
    accept: z.array(z.string()).nullish(),
    steps: z.array(step).nullish(),
    until: duration,
  });
}

// Steps are checked one by one, against their own verb's schema, which gives far better errors than a union does.
const outline = lazily(() => scenarioSchema(z.looseObject({})));

export function verbOf(step: object, path = "step"): Verb {
  const [verb, other] = VERBS.filter((each) => each in step);
  if (other) throw new InputError(path, `a step has one verb, and this has both ${verb} and ${other}`);
  if (!verb)
    throw new InputError(path, `a step needs one of ${VERBS.join(", ")}; this has ${Object.keys(step).join(", ")}`);
  return verb;
}

/** Adds the file and line to an error about a field. */
export function located<T>(source: Source | undefined, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const place = error instanceof InputError && formatLocation(locate(source, error.path));
    if (place) error.message = `${place}: ${error.message}`;
    throw error;
  }
}

export function readScenario(
  given: string | object,
  filename?: string,
): { scenario: Scenario; source: Source | undefined } {
  const input = withBytesDecoded(given);
  const documents =
    typeof input === "string"
      ? readYaml(input, filename)
      : [{ data: copyData(input, "the scenario"), source: undefined }];
  const [document] = documents;
  if (!document) throw new InputError(filename ?? "", "the scenario is empty");
  if (documents.length > 1)
    throw new InputError(filename ?? "", `a scenario is one YAML document, and this has ${documents.length}`);
  if (typeof document.data === "object" && document.data && "apiVersion" in document.data)
    throw new InputError(
      filename ?? "",
      "this is a manifest, not a scenario: list it under `manifests`, and add `until`",
    );

  return located(document.source, () => {
    const { until } = parseSettings(outline(), document.data, "") as { until: number };
    const scenario = document.data as Scenario;
    for (const [index, step] of (scenario.steps ?? []).entries()) {
      const path = `steps[${index}]`;
      const { at } = parseSettings(stepSchemas()[verbOf(step, path)], step, path) as { at: number };
      if (at > until) throw new InputError(`${path}.at`, `${step.at} is after \`until\`, so the step would never run`);
    }
    return { scenario, source: document.source };
  });
}

/** A checked copy of a scenario, as it was written. */
export function parseScenario(input: string | object, filename?: string): Scenario {
  return readScenario(input, filename).scenario;
}
