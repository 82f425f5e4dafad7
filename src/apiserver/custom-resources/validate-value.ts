// A value against its schema, in the words and the order of kube-openapi's validators.
import { RE2JS, RE2JSSyntaxException } from "re2js";
import { didYouMean } from "../../objects/hints";
import { show, type ManifestCause } from "../../objects/manifest-error";
import { getField, isEqual, isRecord } from "../../objects/plain";
import type { RawObject } from "../../objects/types";
import { Causes } from "../../objects/validation/causes";
import { pathTo, schemaOfField, type Schema } from "./schema";

/** The parts of a schema that a real server applies, and this one does not. */
export type Unchecked = "validationRules" | "formats";

const compiled = new WeakMap<Schema, RE2JS>();

/** Patterns are Go's, which JavaScript would read otherwise, and on which it can take exponential time. */
function complaintAboutPattern(text: string, schema: Schema): string | undefined {
  if (!schema.pattern) return undefined;
  try {
    const pattern = compiled.get(schema) ?? RE2JS.compile(schema.pattern);
    compiled.set(schema, pattern);
    return pattern.test(text) ? undefined : `should match '${schema.pattern}'`;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    return `should match '${schema.pattern}, but pattern is invalid: ${error.message}'`;
  }
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

function complaintsAboutNumber(value: number, schema: Schema): string[] {
  // The server holds an integer to the whole part of a bound, so that 1 is not less than 1.5.
  const bound = (stated?: number): number | undefined =>
    stated !== undefined && Number.isInteger(value) ? Math.trunc(stated) : stated;
  const [least = -Infinity, most = Infinity] = [bound(schema.minimum), bound(schema.maximum)];
  const times = schema.multipleOf ? value / schema.multipleOf : 0;

  const complaints: string[] = [];
  if (Math.abs(times - Math.round(times)) > 1e-9) complaints.push(`should be a multiple of ${schema.multipleOf}`);
  if (schema.exclusiveMinimum && value <= least) complaints.push(`should be greater than ${least}`);
  else if (value < least) complaints.push(`should be greater than or equal to ${least}`);
  if (schema.exclusiveMaximum && value >= most) complaints.push(`should be less than ${most}`);
  else if (value > most) complaints.push(`should be less than or equal to ${most}`);
  return complaints;
}

/** What tells an item of a set or a map list from the others; `undefined` in any other list. */
function identityOf(item: unknown, list: Schema): unknown {
  if (list["x-kubernetes-list-type"] === "set") return item;
  const keys = list["x-kubernetes-list-map-keys"];
  return keys && Object.fromEntries(keys.toSorted().map((key) => [key, getField(item, key)]));
}

/** Collects what is wrong with one value. */
export class ValueValidator {
  /** @param root The path of the value. The server leaves it out of the part of a message that ends with "in body". */
  constructor(
    private readonly causes: Causes,
    private readonly unchecked = new Set<Unchecked>(),
    private readonly root = "",
  ) {}

  /** @param previous What an update leaves as it was may stay, even if the schema has since become stricter. */
  validate(value: unknown, schema: Schema, previous?: unknown, path = this.root): void {
    if (isEqual(value, previous) || (value === null && schema.nullable)) return;
    this.#noteUnchecked(value, schema);
    this.#type(value, schema, path);
    if (value !== null) this.#alternatives(value, schema, path);
    if (typeof value === "string") this.#string(value, schema, path);
    if (typeof value === "number")
      for (const complaint of complaintsAboutNumber(value, schema)) this.#invalid(path, value, complaint);
    if (Array.isArray(value)) this.#array(value, schema, previous, path);
    this.#enum(value, schema, path);
    if (isRecord(value)) this.#object(value, schema, previous, path);
  }

  #noteUnchecked(value: unknown, schema: Schema): void {
    if (schema["x-kubernetes-validations"]?.length) this.unchecked.add("validationRules");
    const mayOverflow = schema.format === "int32" && typeof value === "number" && value !== (value | 0);
    if (mayOverflow || (schema.format && typeof value === "string")) this.unchecked.add("formats");
  }

  #type(value: unknown, schema: Schema, path: string): void {
    const expected = schema["x-kubernetes-int-or-string"] ? "integer,string" : schema.type;
    const actual = typeOf(value);
    if (!expected || expected.split(",").includes(actual) || (expected === "number" && actual === "integer")) return;
    this.#invalid(path, actual, `must be of type ${expected}: "${actual}"`);
  }

  #enum(value: unknown, { enum: supported }: Schema, path: string): void {
    if (!supported?.length || supported.some((each) => isEqual(each, value))) return;
    const words = supported.map((each) => (typeof each === "string" ? each : JSON.stringify(each)));
    const message = `${path}: Unsupported value: ${show(value)}: supported values: ${words.map(show).join(", ")}`;
    this.causes.list.push({ path, message, fix: typeof value === "string" ? didYouMean(value, words) : undefined });
  }

  #string(text: string, schema: Schema, path: string): void {
    const { minLength = 0, maxLength = Infinity } = schema;
    const { length } = [...text];
    if (length > maxLength) return this.causes.tooLong(path, maxLength);
    const complaint =
      length < minLength ? `should be at least ${minLength} chars long` : complaintAboutPattern(text, schema);
    if (complaint) this.#invalid(path, text, complaint);
  }

  #array(items: readonly unknown[], schema: Schema, previous: unknown, path: string): void {
    const keyOf = (item: unknown): string | undefined => JSON.stringify(identityOf(item, schema));
    const before = new Map(Array.isArray(previous) ? previous.map((item) => [keyOf(item), item]) : []);
    const seen = new Set<string>();
    for (const [index, item] of items.entries()) {
      const [key, at] = [keyOf(item), `${path}[${index}]`];
      if (schema.items) this.validate(item, schema.items, key && before.get(key), at);
      if (key && seen.has(key)) this.causes.list.push({ path: at, message: `${at}: Duplicate value: ${key}` });
      if (key) seen.add(key);
    }
    this.#count(items.length, schema.minItems, schema.maxItems, "items", path);
  }

  #object(object: RawObject, schema: Schema, previous: unknown, path: string): void {
    const keys = Object.keys(object).filter((key) => object[key] !== undefined);
    this.#count(keys.length, schema.minProperties, schema.maxProperties, "properties", path);
    for (const key of keys) {
      const fieldSchema = schemaOfField(schema, key);
      if (fieldSchema) this.validate(object[key], fieldSchema, getField(previous, key), pathTo(path, key));
    }
    const header = schema["x-kubernetes-embedded-resource"] ? ["apiVersion", "kind"] : [];
    for (const key of new Set([...(schema.required ?? []), ...header]))
      if (!keys.includes(key)) this.causes.required(pathTo(path, key));
  }

  #count(count: number, least = 0, most = Infinity, things: string, path: string): void {
    if (count < least) this.#invalid(path, count, `should have at least ${least} ${things}`);
    this.causes.tooMany(path, count, most);
  }

  #alternatives(value: unknown, { anyOf, oneOf, allOf, not }: Schema, path: string): void {
    const faultsAgainst = (schema: Schema): ManifestCause[] => {
      const causes = new Causes();
      new ValueValidator(causes, this.unchecked, this.root).validate(value, schema, undefined, path);
      return causes.list;
    };
    const fits = (faults: readonly ManifestCause[]): boolean => faults.length === 0;
    // The server names no field for these.
    const broken = (rule: string): ManifestCause => ({
      path,
      message: `<nil>: Invalid value: "": "${this.#inBody(path)}" must ${rule}`,
    });
    const { list } = this.causes;

    const ofAny = anyOf?.map(faultsAgainst) ?? [];
    if (ofAny[0] && !ofAny.some(fits)) list.push(broken("validate at least one schema (anyOf)"), ...ofAny[0]);

    const ofOne = oneOf?.map(faultsAgainst) ?? [];
    const fitting = ofOne.filter(fits).length;
    const onlyOne = "validate one and only one schema (oneOf)";
    if (ofOne[0] && fitting === 0) list.push(broken(`${onlyOne}. Found none valid`), ...ofOne[0]);
    if (fitting > 1) list.push(broken(`${onlyOne}. Found ${fitting} valid alternatives`));

    const ofAll = allOf?.map(faultsAgainst) ?? [];
    const none = ofAll.some(fits) ? "" : ". None validated";
    if (!ofAll.every(fits)) list.push(...ofAll.flat(), broken(`validate all the schemas (allOf)${none}`));

    if (not && fits(faultsAgainst(not))) list.push(broken("not validate the schema (not)"));
  }

  #inBody(path: string): string {
    return path.slice(this.root.length).replace(/^\./, "");
  }

  #invalid(path: string, value: unknown, complaint: string): void {
    this.causes.invalid(path, value, `${this.#inBody(path)} in body ${complaint}`);
  }
}
