import * as z from "zod";
import { InputError } from "../../errors";
import { LIMITS } from "../../limits";
import { isRecord } from "../../objects/plain";
import { durationSchema, lazily, parseSettings } from "../../objects/settings";
import { withBytesDecoded } from "../../objects/text";
import type { ManifestInput } from "../../objects/types";
import type { Behavior } from "../../process/behavior";
import { behaviorSchema } from "../../process/behavior-schema";
import {
  expectationSchema,
  ignoreSchema,
  readBehaviorFile,
  type BehaviorFile,
  type Expectation,
  type IgnoreEntry,
} from "../../simulation/behavior-file";
import type { SimulationOptions } from "../../simulation/options";
import { checkFiles } from "../check";
import type { Input } from "../check/files";
import type { CheckReport, FindingId } from "../check/report";
import { readBaseline } from "./baseline-file";
import { refuseUnknownRules } from "./ignore";

export interface CheckOptions extends Pick<SimulationOptions, "kubernetesVersion" | "runtime" | "namespace"> {
  /** A list of behaviours, or a behaviour file's text or bytes. The next three options add to what such a file holds. */
  readonly behaviors?: readonly Behavior[] | string | Uint8Array;
  readonly accept?: readonly string[];
  readonly expect?: readonly Expectation[];
  readonly ignore?: readonly IgnoreEntry<FindingId>[];
  /** An earlier report, or its JSON. Only what is new or worse is then reported. */
  readonly baseline?: CheckReport | string | Uint8Array;
  /** For rollouts and drains. By default there is room to spare. */
  readonly nodes?: number;
}

const optionsSchema = lazily(() => {
  const duration = durationSchema("code");
  // The simulation judges the first three, and the baseline has its own reader.
  const judgedLater = z.unknown().optional();
  return z.strictObject({
    kubernetesVersion: judgedLater,
    runtime: judgedLater,
    namespace: judgedLater,
    baseline: judgedLater,
    nodes: z.int().min(1).max(LIMITS.nodes).optional(),
    behaviors: z.preprocess(withBytesDecoded, z.union([z.string(), z.array(behaviorSchema(duration))])).default([]),
    accept: z.array(z.string()).default([]),
    expect: z.array(expectationSchema(duration)).default([]),
    ignore: z.array(ignoreSchema()).default([]),
  });
});

function behaviorFileOf(options: z.output<ReturnType<typeof optionsSchema>>): BehaviorFile {
  const { behaviors, accept, expect, ignore } = options;
  refuseUnknownRules({ ignore, source: {} }, "options.");
  if (typeof behaviors !== "string") return { behaviors, accept, expect, ignore, source: {} };
  if (/^[^\n:]*\.(ya?ml|json)$/i.test(behaviors))
    throw new InputError("options.behaviors", "that looks like a file's name. Pass the file's text");
  const file = readBehaviorFile(behaviors, "options.behaviors");
  return {
    ...file,
    accept: [...file.accept, ...accept],
    expect: [...file.expect, ...expect],
    ignore: [...file.ignore, ...ignore],
  };
}

function inputOf(given: unknown, name: string): Input {
  const part = withBytesDecoded(given);
  if (typeof part === "string") return { name, text: part };
  const isFile = isRecord(part) && "text" in part && !("kind" in part);
  if (!isFile) return { name, object: part as object };
  const text = withBytesDecoded(part.text);
  if (typeof part.name === "string" && typeof text === "string") return { name: part.name, text };
  throw new InputError(
    name,
    "a file must be { name, text }, with a string for its name, and a string or bytes for its text",
  );
}

/**
 * Does what `kubelet-sim check` does, and returns what `--output json` prints.
 * Bad input throws, since a test that looks only at the findings would otherwise pass.
 * @param manifests What `sim.apply` takes. A file with a name is `{ name, text }`.
 */
export function check(manifests: ManifestInput, options: CheckOptions = {}): CheckReport {
  const parsed = parseSettings(optionsSchema(), options, "options");
  const { kubernetesVersion, runtime, namespace, nodes } = options;
  const behaviors = behaviorFileOf(parsed);
  const baseline = options.baseline === undefined ? undefined : readBaseline(withBytesDecoded(options.baseline));
  const inputs = Array.isArray(manifests)
    ? manifests.map((part: unknown, index) => inputOf(part, `manifests[${index}]`))
    : [inputOf(manifests, "manifests")];

  const report = checkFiles(inputs, { kubernetesVersion, runtime, namespace, nodes, behaviors, baseline });
  if (report.errors.length > 0) throw new InputError("", report.errors.map(({ message }) => message).join("\n"));
  // As in the JSON, a field with no value is left out.
  return JSON.parse(JSON.stringify(report)) as CheckReport;
}
