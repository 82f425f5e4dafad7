import { didYouMean, hintFromText } from "../hints";
import { type ManifestCause, show } from "../manifest-error";
import { getField, isRecord } from "../plain";
import type { IntOrString } from "../types";

const PERCENT_SYNTAX =
  "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or '93%', regex used for validation is '[0-9]+%')";

/** Collects what is wrong with an object, in the forms of apimachinery's field/errors.go. */
export class Causes {
  readonly list: ManifestCause[] = [];

  private add(path: string, problem: string, detail?: string, fix?: string): void {
    this.list.push({ path, message: `${path}: ${problem}${detail ? `: ${detail}` : ""}`, ...(fix && { fix }) });
  }

  required(path: string, detail?: string, fix?: string): void {
    this.add(path, "Required value", detail, fix);
  }

  forbidden(path: string, detail: string, fix?: string): void {
    this.add(path, "Forbidden", detail, fix);
  }

  invalid(path: string, value: unknown, detail: string, fix?: string): void {
    this.add(
      path,
      `Invalid value: ${show(value)}`,
      detail,
      typeof value === "string" ? (hintFromText(value) ?? fix) : fix,
    );
  }

  notFound(path: string, value: string, fix?: string): void {
    this.add(path, `Not found: ${show(value)}`, undefined, fix);
  }

  tooLong(path: string, most: number): void {
    this.add(path, "Too long", `may not be more than ${most} bytes`);
  }

  tooMany(path: string, count: number, most: number): void {
    if (count > most) this.add(path, `Too many: ${count}`, `must have at most ${most} items`);
  }

  /** Adds the value to `seen`, where it must not be yet. */
  unique(path: string, value: string, seen: Set<string>): void {
    if (seen.has(value)) this.add(path, `Duplicate value: ${show(value)}`);
    seen.add(value);
  }

  // The checks below pass over an absent value.

  oneOf(path: string, value: string | undefined, supported: readonly string[], fix?: string): void {
    if (value === undefined || supported.includes(value)) return;
    const detail = `supported values: ${supported.map(show).join(", ")}`;
    this.add(path, `Unsupported value: ${show(value)}`, detail, didYouMean(value, supported) ?? fix);
  }

  syntax(path: string, value: string | undefined, check: (text: string) => readonly string[]): void {
    if (value !== undefined) for (const complaint of check(value)) this.invalid(path, value, complaint);
  }

  requiredSyntax(path: string, value: string | undefined, check: (text: string) => readonly string[]): void {
    if (value) this.syntax(path, value, check);
    else this.required(path);
  }

  nonNegative(path: string, value: number | undefined): void {
    if (value !== undefined && value < 0) this.invalid(path, value, "must be greater than or equal to 0");
  }

  between(path: string, value: number | undefined, least: number, most: number): void {
    if (value === undefined || (value >= least && value <= most)) return;
    this.invalid(path, value, `must be between ${least} and ${most}, inclusive`);
  }

  countOrPercent(path: string, value: IntOrString | undefined, mayExceedAll = false): void {
    if (typeof value !== "string") this.nonNegative(path, value);
    else if (!/^\d+%$/.test(value))
      this.invalid(path, value, PERCENT_SYNTAX, 'Write a number without quotes, or "25%".');
    else if (!mayExceedAll && parseInt(value) > 100) this.invalid(path, value, "must not be greater than 100%");
  }

  immutable(path: string, value: unknown, previous: unknown): void {
    if (!isSame(value, previous)) this.invalid(path, value, "field is immutable", RECREATE);
  }
}

export const RECREATE = "Delete the object, and create it again.";

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isRecord(value)) return Object.values(value).every(isEmpty);
  return value === undefined || value === null || value === "";
}

/** Equality as the server judges an update: what is empty equals what is absent. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => isSame(item, b[i]));
  if (!isRecord(a) || !isRecord(b)) return isEmpty(a) && isEmpty(b);
  return Object.keys({ ...a, ...b }).every((key) => isSame(getField(a, key), getField(b, key)));
}
