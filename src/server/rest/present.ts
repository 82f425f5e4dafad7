// The forms in which a client can ask for objects: whole, as a Table, or as their metadata.
import { ApiError } from "../../errors";
import type { KubeObject, Labels } from "../../objects/types";
import { inVersion } from "../discovery/conversion";
import { badRequest } from "../http/status";
import { printerFor } from "../tables";
import type { Call } from "./call";

const META = "meta.k8s.io/v1";
const JSON_TYPES = ["application/json", "application/*", "*/*"];
const INCLUDE_OBJECT = ["None", "Metadata", "Object"];

export interface ListMeta {
  readonly resourceVersion: string;
  readonly continue?: string;
  readonly remainingItemCount?: number;
}

export interface Presenter {
  one(object: KubeObject): object;
  many(objects: readonly KubeObject[], metadata: ListMeta): object;
  /** An object that says only how far a watch has come. */
  bookmark(metadata: ListMeta & { readonly annotations?: Labels }): object;
}

function metadataOf({ metadata }: { readonly metadata: object }): object {
  return { kind: "PartialObjectMetadata", apiVersion: META, metadata };
}

function wholePresenter({ resource }: Call): Presenter {
  const one = (object: KubeObject): KubeObject => inVersion(object, resource);
  // In a list of a built-in kind, the items do not repeat the list's type.
  const untyped = (stored: KubeObject): object => {
    const object = one(stored);
    return object.apiVersion === resource.apiVersion ? { ...object, apiVersion: undefined, kind: undefined } : object;
  };
  return {
    one,
    bookmark: (metadata) => ({ kind: resource.kind, apiVersion: resource.apiVersion, metadata }),
    many: (objects, metadata) => ({
      kind: resource.custom?.listKind ?? `${resource.kind}List`,
      apiVersion: resource.apiVersion,
      metadata,
      items: objects.map(resource.custom ? one : untyped),
    }),
  };
}

function metadataPresenter(): Presenter {
  return {
    one: metadataOf,
    bookmark: (metadata) => metadataOf({ metadata }),
    many: (objects, metadata) => ({
      kind: "PartialObjectMetadataList",
      apiVersion: META,
      metadata,
      items: objects.map(metadataOf),
    }),
  };
}

function tablePresenter({ server, resource, query }: Call): Presenter {
  const include = query.get("includeObject") || "Metadata";
  if (!INCLUDE_OBJECT.includes(include)) throw badRequest(`unrecognized includeObject value: "${include}"`);
  const printer = printerFor(resource, server.cluster);
  const rowOf = (stored: KubeObject): object => {
    const object = inVersion(stored, resource);
    const included = include === "Object" ? object : include === "Metadata" ? metadataOf(object) : null;
    return { cells: printer.cells(object), object: included };
  };

  // A watch names the columns only in its first event.
  let columnDefinitions: readonly object[] | null = printer.columnDefinitions;
  const many = (objects: readonly KubeObject[], metadata: ListMeta): object => {
    const table = { kind: "Table", apiVersion: META, metadata, columnDefinitions, rows: objects.map(rowOf) };
    columnDefinitions = null;
    return table;
  };
  return {
    many,
    one: (object) => many([object], { resourceVersion: object.metadata.resourceVersion }),
    bookmark: ({ resourceVersion }) => many([], { resourceVersion }),
  };
}

const PRESENTERS = new Map([
  ["", wholePresenter],
  ["Table", tablePresenter],
  ["PartialObjectMetadata", metadataPresenter],
  ["PartialObjectMetadataList", metadataPresenter],
]);

/** For the first form in the request's `Accept` that is served. */
export function presenterOf(call: Call): Presenter {
  for (const clause of (call.headers.accept || "*/*").split(",")) {
    const [mediaType = "", ...rest] = clause.split(";").map((part) => part.trim());
    const parameters = new URLSearchParams(rest.join("&"));
    const form = parameters.get("as") ?? "";
    const isServedVersion = !form || `${parameters.get("g")}/${parameters.get("v")}` === META;
    const presenter = PRESENTERS.get(form);
    if (presenter && isServedVersion && JSON_TYPES.includes(mediaType)) return presenter(call);
  }
  throw new ApiError(406, "NotAcceptable", "only the following media types are accepted: application/json");
}
