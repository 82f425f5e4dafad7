// The JSONPath of a CRD's printer columns. Libraries follow RFC 9535, which refuses Kubernetes' `.a-b` and `.a\.b`.
import { getField, isRecord } from "../../objects/plain";

type Step = (value: unknown) => readonly unknown[];

const FIELD = /^\.((?:\\.|[^.[\\])+)/;
const QUOTED_FIELD = /^\['([^']*)'\]/;
const WILDCARD = /^(?:\.\*|\[\*\])/;
const INDEX = /^\[(-?\d+)\]/;
const SLICE = /^\[(-?\d*):(-?\d*)\]/;
const FILTER = /^\[\?\( *@([^ =!<>)]*) *(?:(==|!=|<=|>=|<|>) *("[^"]*"|'[^']*'|[^ )]+) *)?\)\]/;

const itemsOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

function field(name: string): Step {
  return (value) => [getField(value, name.replaceAll("\\", ""))];
}

function literal(text: string): unknown {
  if (/^["']/.test(text)) return text.slice(1, -1);
  return text === "true" || text === "false" ? text === "true" : Number(text);
}

function compare(left: unknown, operator: string, right: unknown): boolean {
  if (typeof left !== typeof right) return false;
  if (left === right) return ["==", "<=", ">="].includes(operator);
  const isLess = typeof left === "number" ? left < Number(right) : String(left) < String(right);
  return operator === "!=" || operator.startsWith(isLess ? "<" : ">");
}

function filter([, path = "", operator, operand = ""]: RegExpExecArray): Step {
  const passes = (item: unknown): boolean => {
    const found = firstMatch(path, item);
    return operator ? compare(found, operator, literal(operand)) : found !== undefined;
  };
  return (value) => itemsOf(value).filter(passes);
}

const SYNTAX: readonly (readonly [RegExp, (match: RegExpExecArray) => Step])[] = [
  [WILDCARD, () => (value) => (isRecord(value) ? Object.values(value) : itemsOf(value))],
  [FIELD, ([, name = ""]) => field(name)],
  [QUOTED_FIELD, ([, name = ""]) => field(name)],
  [
    INDEX,
    ([, index]) =>
      (value) => [itemsOf(value).at(Number(index))],
  ],
  [
    SLICE,
    ([, from, to]) =>
      (value) =>
        itemsOf(value).slice(Number(from), to ? Number(to) : undefined),
  ],
  [FILTER, filter],
];

function firstStep(path: string): { readonly step: Step; readonly rest: string } | undefined {
  for (const [pattern, toStep] of SYNTAX) {
    const match = pattern.exec(path);
    if (match) return { step: toStep(match), rest: path.slice(match[0].length) };
  }
  return undefined;
}

/** `undefined` if the path finds nothing, or has a union or a recursive descent in it. */
export function firstMatch(path: string, object: unknown): unknown {
  let values: readonly unknown[] = [object];
  let rest = path;
  while (rest) {
    const next = firstStep(rest);
    if (!next) return undefined;
    values = values.flatMap(next.step).filter((value) => value !== undefined);
    rest = next.rest;
  }
  return values[0];
}
