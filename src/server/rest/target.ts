// What a request's method and path ask for (apiserver's endpoints/request/requestinfo.go).
import { checkPathSegment } from "../../objects/names";
import type { Catalog, Resource } from "../discovery/catalog";
import { badRequest, methodNotAllowed, noSuchPath, notServed } from "../http/status";
import { isSet } from "./query";

export const VERBS = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"] as const;
export type Verb = (typeof VERBS)[number];

export const SUBRESOURCES = ["status", "scale", "eviction", "resize", "log", "binding", "finalize"];

/** A real server has these, and so a 404 would mislead. */
const NOT_SERVED: Readonly<Record<string, string>> = {
  exec: "exec: no container really runs",
  attach: "attach: no container really runs",
  portforward: "port-forward: no container really runs",
  proxy: "proxy: no container really runs",
  ephemeralcontainers: "ephemeral containers",
  token: "service account tokens",
};

export interface Target {
  readonly verb: Verb;
  readonly resource: Resource;
  /** Absent for a kind outside namespaces, and for a list or watch of all of them. */
  readonly namespace?: string;
  readonly name?: string;
  readonly subresource?: string;
}

function segmentsOf(path: string): string[] {
  try {
    return path.split("/").slice(1).map(decodeURIComponent);
  } catch {
    throw badRequest("the path has an invalid escape");
  }
}

function verbOf(method: string | undefined, hasName: boolean, isWatch: boolean): Verb {
  if (method === "GET") return isWatch ? "watch" : hasName ? "get" : "list";
  if (method === "DELETE") return hasName ? "delete" : "deletecollection";
  if (method === "POST") return "create";
  if (method === "PUT" && hasName) return "update";
  if (method === "PATCH" && hasName) return "patch";
  throw methodNotAllowed();
}

/** `undefined` if the path does not go as far as a resource. */
export function targetOf(
  method: string | undefined,
  path: string,
  query: URLSearchParams,
  catalog: Catalog,
): Target | undefined {
  const segments = segmentsOf(path);
  const root = segments.shift();
  if (root !== "api" && root !== "apis") return undefined;
  const group = root === "apis" ? segments.shift() : "";
  const version = segments.shift();
  if (group === undefined || version === undefined || segments.length === 0) return undefined;

  const hasWatchPrefix = segments[0] === "watch" && segments.shift() !== undefined;
  const isInNamespace = segments[0] === "namespaces" && !["status", "finalize", undefined].includes(segments[2]);
  const namespace = isInNamespace ? segments.splice(0, 2)[1] : undefined;
  const [plural = "", name, subresource, ...rest] = segments;

  const resource = catalog.find(group, version, plural);
  if (!resource || namespace === "" || name === "") throw noSuchPath();
  if (namespace ? !resource.namespaced : resource.namespaced && name) throw noSuchPath();
  if (subresource && !group && Object.hasOwn(NOT_SERVED, subresource)) throw notServed(NOT_SERVED[subresource] ?? "");
  if (subresource !== undefined && (rest.length > 0 || !resource.subresources.includes(subresource)))
    throw noSuchPath();

  const [complaint] = checkPathSegment(name ?? "");
  if (complaint) throw badRequest(`Name parameter invalid: ${JSON.stringify(name)}: ${complaint}`);

  const verb = verbOf(method, name !== undefined, hasWatchPrefix || (!name && isSet(query, "watch")));
  if (resource.namespaced && !namespace && verb !== "list" && verb !== "watch") throw methodNotAllowed();
  return { verb, resource, namespace, name, subresource };
}
