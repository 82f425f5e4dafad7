import * as z from "zod";
import { InputError } from "../errors";
import { readYaml, type Source } from "../objects/read";
import { durationSchema, lazily, parseSettings } from "../objects/settings";
import type { Behavior } from "../process/behavior";
import { behaviorSchema } from "../process/behavior-schema";
import { located } from "./scenario-schema";

/** What a user says of their apps, apart from any scenario. */
export interface BehaviorFile {
  readonly behaviors: readonly Behavior<number>[];
  /** The ids of guesses that are accepted. */
  readonly accept: readonly string[];
  /** Where the list of behaviours stands. */
  readonly source: Source;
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
  }),
);

/** Both forms of the file, for its JSON Schema. Reading picks the form first, which gives better errors. */
export function behaviorFileSchema(): z.ZodType {
  return z.union([mappingSchema(), listSchema()]);
}

/** Reads YAML or JSON text: `{ behaviors, accept }`, or a bare list of behaviours. */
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
    if (Array.isArray(data)) return { behaviors: parseSettings(listSchema(), data, ""), accept: [], source };
    const { behaviors, accept } = parseSettings(mappingSchema(), data, "");
    return { behaviors: behaviors ?? [], accept: accept ?? [], source: { ...source, within: "behaviors" } };
  });
}
