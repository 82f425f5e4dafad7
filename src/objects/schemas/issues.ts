import { hintFromText } from "../hints";
import { type ManifestCause, show } from "../manifest-error";
import { formatPath, getField, isRecord } from "../plain";
import type { Issue } from "./decoding";

const QUANTITY_SYNTAX = "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";

function jsonTypeOf(value: unknown): string {
  if (value === null || value === undefined) return "null";
  if (Array.isArray(value)) return "array";
  return typeof value === "boolean" ? "bool" : typeof value;
}

function fixFor(expected: string, value: unknown): string | undefined {
  if (value === null) return "An item of the list is empty.";
  if (expected === "quantity") return `${show(value)} is not a quantity: write one like "500m", "2" or "128Mi".`;
  if (expected === "time") return 'Write a time like "2024-01-01T00:00:00Z".';
  if (expected === "array") return 'It must be a list: start each item with "- ".';
  if (expected === "object" && Array.isArray(value)) return 'It must be a mapping, not a list: remove the "- ".';
  if (expected === "object") return 'It must be a mapping, of "key: value" lines.';
  if (expected === "string" && typeof value === "boolean")
    return "Quote it: YAML reads yes, no, on and off as booleans.";
  if (expected === "string" && isRecord(value)) return 'Quote it: a ": " in a value starts a mapping.';
  if (expected === "string") return "It must be one string, in quotes.";
  if (expected === "boolean") return "Write true or false, without quotes.";
  return `${show(value)} is not a valid ${expected}: write a whole number, without quotes or a unit.`;
}

function valueAt(object: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>(
    (owner, key) => (Array.isArray(owner) ? owner[Number(key)] : getField(owner, String(key))),
    object,
  );
}

export function isUnknownField(issue: Issue): boolean {
  return "fix" in issue;
}

/** Takes the field that an issue is about out of `object`, and returns its path. */
export function dropField(object: unknown, { path }: Issue): string {
  const owner = valueAt(object, path.slice(0, -1));
  if (isRecord(owner)) Reflect.deleteProperty(owner, String(path.at(-1)));
  return formatPath(path);
}

/** A schema's complaint about `object`, after the server's decoder. */
export function causeOf(issue: Issue, object: unknown): ManifestCause {
  const path = formatPath(issue.path);
  if ("fix" in issue) return { path, message: `unknown field "${path}"`, fix: issue.fix };
  if ("message" in issue) return { path, message: `${path}: ${issue.message}` };
  const { expected } = issue;
  const value = valueAt(object, issue.path);
  if (value === undefined) return { path, message: `${path}: Required value` };
  const message =
    expected === "quantity"
      ? `${path}: ${QUANTITY_SYNTAX}`
      : `cannot unmarshal ${jsonTypeOf(value)} into field ${path} of type ${expected}`;
  return { path, message, fix: hintFromText(typeof value === "string" ? value : "") ?? fixFor(expected, value) };
}
