import { badRequest } from "../http/status";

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

/** `undefined` if none is given. 0 stands for any. */
export function resourceVersionIn(query: URLSearchParams): number | undefined {
  const value = query.get("resourceVersion");
  if (!value) return undefined;
  if (!/^\d+$/.test(value)) throw badRequest(`invalid resource version: ${JSON.stringify(value)}`);
  return Number(value);
}
