// What was found about a container, and the behaviour file that says it.
import { printable, printableJson } from "../escape";
import { isRecord } from "../objects/plain";
import type { Behavior, BehaviorMatch } from "../process/behavior";

export interface Fact {
  /** Where it goes in a behaviour, as in `["onSigterm", "exitAfter"]`. */
  readonly path: readonly string[];
  readonly value: unknown;
  /** How it was found. */
  readonly how: string;
}

/** One entry of a behaviour file. */
export interface Description {
  readonly title: string;
  readonly match?: BehaviorMatch;
  readonly facts: readonly Fact[];
  /** What was seen that no field can hold, and what was not seen. */
  readonly remarks: readonly string[];
}

export type Observations = Pick<Description, "facts" | "remarks">;

export function fact(path: string, value: unknown, how: string): Fact {
  return { path: path.split("."), value, how };
}

export function together(...parts: readonly Partial<Observations>[]): Observations {
  return { facts: parts.flatMap(({ facts = [] }) => facts), remarks: parts.flatMap(({ remarks = [] }) => remarks) };
}

export function behaviorOf({ match, facts }: Description): Behavior {
  const behavior: Record<string, unknown> = match ? { match } : {};
  for (const { path, value } of facts) {
    let parent = behavior;
    for (const key of path.slice(0, -1)) parent = (parent[key] ??= {}) as Record<string, unknown>;
    parent[path.at(-1) ?? ""] = value;
  }
  return behavior;
}

/** Durations and amounts, which every YAML reader takes for text. */
const PLAIN = /^(\d[\d.]*(ms|s|m|h|Mi))+$/;

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value === "string") return PLAIN.test(value) ? value : printableJson(value);
  if (!isRecord(value)) return String(value);
  const keyOf = (key: string): string => (/^[a-z]{4,}$|^to$|^oom$|^pod$/i.test(key) ? key : printableJson(key));
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{ ${fields.map(([key, field]) => `${keyOf(key)}: ${inline(field)}`).join(", ")} }`;
}

function comment(text: string): string {
  return `# ${printable(text)}`;
}

function linesOf(facts: readonly Fact[], depth = 0): string[] {
  const keys = new Set(facts.map(({ path }) => path[depth]));
  return [...keys].flatMap((key) => {
    const own = facts.filter(({ path }) => path[depth] === key);
    const leaf = own.find(({ path }) => path.length === depth + 1);
    if (leaf) return [`${key}: ${inline(leaf.value)} ${comment(leaf.how)}`];
    return [`${key}:`, ...linesOf(own, depth + 1).map((line) => `  ${line}`)];
  });
}

function entryLines({ title, match, facts, remarks }: Description): string[] {
  const head = [title, ...remarks].map(comment);
  if (facts.length === 0) return head;
  if (!match) head.push(comment("It has no `match`, and so applies to every container."));
  const fields = [...(match ? [`match: ${inline(match)}`] : []), ...linesOf(facts)];
  return [...head, ...fields.map((line, index) => `${index === 0 ? "- " : "  "}${line}`)];
}

export function behaviorFileOf(descriptions: readonly Description[]): string {
  const entries = descriptions.map((each) =>
    entryLines(each)
      .map((line) => `  ${line}\n`)
      .join(""),
  );
  const isEmpty = descriptions.every(({ facts }) => facts.length === 0);
  return `formatVersion: 1\nbehaviors:${isEmpty ? " []" : ""}\n${entries.join("\n")}`;
}
