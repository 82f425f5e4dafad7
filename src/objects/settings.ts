import * as z from "zod";
import { parseDuration, type Duration } from "../clock/duration";
import { InputError } from "../errors";
import { parseVersion } from "../versions/version";
import { didYouMean, hintFromText } from "./hints";
import { formatPath } from "./plain";

// What options, behaviours and scenarios have in common: they are ours, and so we word their errors.

export type DurationSchema = z.ZodType<number, Duration>;

/** Builds a schema on first use, so that importing the library builds none. */
export function lazily<T>(build: () => T): () => T {
  let built: T | undefined;
  return () => (built ??= build());
}

/** Has one of our own parsers judge a text or a number. */
function parsedBy<Input extends z.ZodType, Output>(
  input: Input,
  parse: (value: z.output<Input>) => Output,
): z.ZodType<Output, z.input<Input>> {
  return input.transform((value, context) => {
    try {
      return parse(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.issues.push({ code: "custom", message: error.problem, input: value });
      return z.NEVER;
    }
  });
}

/** In a file a bare number is more likely seconds than milliseconds, so there a duration needs its unit. */
export function durationSchema(writtenIn: "code" | "file"): DurationSchema {
  const input = z.union([z.string(), z.number()], { error: 'must be a duration, such as "1m30s"' });
  return parsedBy(input, (value) => parseDuration(writtenIn === "file" && value !== 0 ? String(value) : value));
}

export function versionSchema(): z.ZodType<string, string | number> {
  const input = z.union([z.string(), z.number()], { error: 'must be a version, such as "1.34"' });
  return parsedBy(input, (value) => parseVersion(value) && String(value).trim());
}

/** Why text may stand where another type is expected. */
function hintForText(text: string, expected: string): string | undefined {
  const isQuoted = expected === "boolean" ? /^(true|false)$/.test(text) : expected === "number" && /^-?\d+$/.test(text);
  return isQuoted ? "Write it without quotes." : hintFromText(text);
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type" && issue.input === undefined) return "is required";
  if (issue.code === "invalid_type" && issue.input === null) return "has no value";
  if (issue.code === "invalid_type" && typeof issue.input === "string") {
    const hint = hintForText(issue.input, issue.expected);
    return hint && `expected ${issue.expected}, received string. ${hint}`;
  }
  if (issue.code === "too_small" && issue.input === "") return "must not be empty";
  if (issue.code !== "unrecognized_keys") return undefined;
  const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
  const [key = ""] = issue.keys;
  const hint = hintFromText(key) ?? didYouMean(key, known) ?? `Known here: ${known.slice(0, 20).join(", ")}.`;
  return `unknown field. ${hint}`;
}

/** A misspelt key also makes its right spelling missing, and is the better thing to name. */
function mostTelling(issues: readonly z.core.$ZodIssue[]): z.core.$ZodIssue | undefined {
  return issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
}

/** Of a union's branches, the one that the user meant is the one whose type they got right. */
function explain(issue: z.core.$ZodIssue): { path: PropertyKey[]; problem: string } {
  if (issue.code === "unrecognized_keys") return { path: [...issue.path, issue.keys[0] ?? ""], problem: issue.message };
  if (issue.code !== "invalid_union")
    return { path: issue.path, problem: issue.message.replace(/^Invalid (input|option): /, "") };
  const branches = issue.errors.flatMap((branch) => mostTelling(branch) ?? []);
  const meant = branches.find(({ code, path }) => path.length > 0 || code === "unrecognized_keys" || code === "custom");
  if (meant) return { path: [...issue.path, ...explain(meant).path], problem: explain(meant).problem };
  const expected = branches.map((branch) => explain(branch).problem.replace(/^expected |, received.*/g, ""));
  return {
    path: issue.path,
    problem: issue.message.startsWith("must") ? issue.message : `expected ${expected.join(", or ")}`,
  };
}

/** A checked copy of the input. `root` begins the path in an error. */
export function parseSettings<T>(schema: z.ZodType<T>, input: unknown, root: string): T {
  // Zod would add `async` after a spread, at the cost that `extend` avoids.
  const context = { jitless: true, error: wordIssue, async: false };
  const result = schema.safeParse(input, context);
  if (result.success) return result.data;
  const { path, problem } = explain(mostTelling(result.error.issues) as z.core.$ZodIssue);
  const rest = formatPath(path);
  throw new InputError(root && /^\w/.test(rest) ? `${root}.${rest}` : root + rest, problem);
}
