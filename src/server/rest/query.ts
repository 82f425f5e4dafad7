import { badRequest, unexplained } from "../http/status";
import type { Call } from "./call";

/** Any value but these two is true, an empty one included (apimachinery's runtime/conversion.go). */
export function isSet(query: URLSearchParams, name: string): boolean {
  const value = query.get(name);
  return value !== null && value !== "0" && value.toLowerCase() !== "false";
}

export function integerIn(query: URLSearchParams, name: string): number | undefined {
  const value = query.get(name);
  if (value === null) return undefined;
  if (!/^[+-]?\d+$/.test(value)) throw badRequest(`strconv.ParseInt: parsing ${JSON.stringify(value)}: invalid syntax`);
  return Number(value);
}

export function notAVersion(text: string): string {
  return `strconv.ParseUint: parsing ${JSON.stringify(text)}: invalid syntax`;
}

/** `undefined` if none is given. 0 stands for any. */
export function resourceVersionIn({ query, verb }: Call): number | undefined {
  const value = query.get("resourceVersion");
  if (!value) return undefined;
  if (/^\d+$/.test(value)) return Number(value);
  const problem = `resourceVersion: Invalid value: ${JSON.stringify(value)}: ${notAVersion(value)}`;
  throw verb === "list" ? badRequest(`invalid resource version: ${problem}`) : unexplained(problem);
}
