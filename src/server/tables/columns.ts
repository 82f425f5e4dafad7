import { formatAge } from "../../kubectl/pod-table";
import { parseTime } from "../../objects/time";
import type { KubeObject } from "../../objects/types";
import type { RuleName, Rules } from "../../versions/rules";

export interface Context {
  /** Milliseconds since 1970. */
  readonly now: number;
  readonly rules: Rules;
}

export type Cell = string | number | boolean | null;

export interface Column<T = KubeObject> {
  readonly name: string;
  readonly type: string;
  readonly format?: string;
  readonly description?: string;
  /** Above 0, only `-o wide` shows it. */
  readonly priority?: number;
  /** Only the releases that have this rule have the column. */
  readonly onlyIf?: RuleName;
  cell(object: T, context: Context): Cell;
}

type Read<T, Value> = (object: T, context: Context) => Value;

export const NONE = "<none>";
export const UNKNOWN = "<unknown>";
export const UNSET = "<unset>";

/** Kubernetes declares some counts and flags as strings, and then sends them as they are. */
export function text<T>(name: string, cell: Read<T, Cell>): Column<T> {
  return { name, type: "string", cell };
}

export function integer<T>(name: string, read: Read<T, number | undefined>): Column<T> {
  return { name, type: "integer", cell: (object, context) => read(object, context) ?? 0 };
}

export function boolean<T>(name: string, cell: Read<T, Cell>): Column<T> {
  return { name, type: "boolean", cell };
}

export function wide<T>(column: Column<T>): Column<T> {
  return { ...column, priority: 1 };
}

export function onlyIf<T>(rule: RuleName, column: Column<T>): Column<T> {
  return { ...column, onlyIf: rule };
}

export function ageOf(time: string | undefined, { now }: Context): string {
  return time ? formatAge(now - parseTime(time)) : UNKNOWN;
}

export const NAME: Column = { name: "Name", type: "string", format: "name", cell: ({ metadata }) => metadata.name };
export const AGE: Column = text("Age", ({ metadata }, context) => ageOf(metadata.creationTimestamp, context));
export const CREATED_AT: Column = {
  name: "Created At",
  type: "date",
  cell: ({ metadata }) => metadata.creationTimestamp,
};
