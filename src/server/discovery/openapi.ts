// The least OpenAPI that kubectl needs. It looks for `fieldValidation` on a kind's PATCH, and then leaves validation to
// the server. With no request body described, it works out strategic patches from the types that it was built with.
import type { Resource } from "./resource";

/** `api/v1` or `apis/apps/v1` */
function prefixOf({ group, apiVersion }: Resource): string {
  return `${group ? "apis" : "api"}/${apiVersion}`;
}

/** `/openapi/v3` */
export function openApiIndex(resources: readonly Resource[]): object {
  const entries = resources.map(prefixOf).map((prefix) => [prefix, { serverRelativeURL: `/openapi/v3/${prefix}` }]);
  return { paths: Object.fromEntries(entries) };
}

function parameter(name: string, place: "path" | "query"): object {
  return { name, in: place, ...(place === "path" && { required: true }), schema: { type: "string" } };
}

function pathItem(resource: Resource): [string, object] {
  const { group, version, kind, plural, namespaced } = resource;
  const path = `/${prefixOf(resource)}${namespaced ? "/namespaces/{namespace}" : ""}/${plural}/{name}`;
  const inPath = namespaced ? ["name", "namespace"] : ["name"];
  const patch = {
    parameters: ["dryRun", "fieldManager", "fieldValidation"].map((name) => parameter(name, "query")),
    responses: { 200: { description: "OK" } },
    "x-kubernetes-action": "patch",
    "x-kubernetes-group-version-kind": { group, version, kind },
  };
  return [path, { parameters: inPath.map((name) => parameter(name, "path")), patch }];
}

/** `/openapi/v3/PREFIX` */
export function openApiDocument(
  prefix: string,
  resources: readonly Resource[],
  gitVersion: string,
): object | undefined {
  const members = resources.filter((resource) => prefixOf(resource) === prefix);
  if (members.length === 0) return undefined;
  return {
    openapi: "3.0.0",
    info: { title: "Kubernetes", version: gitVersion },
    paths: Object.fromEntries(members.filter(({ verbs }) => verbs.includes("patch")).map(pathItem)),
    components: { schemas: {} },
  };
}

/**
 * kubectl validates a `List` itself, by OpenAPI v2 in protobuf, and stops if it gets none.
 * No bytes are a document with no schemas, after which the server validates each item.
 */
export function openApiV2(path: string, accept = ""): string | undefined {
  return path === "/openapi/v2" && accept.includes("protobuf") ? "" : undefined;
}
