// The forms in which a client can ask for objects: whole, as a Table, or as their metadata.
import type { KubeObject, Labels } from "../../objects/types";
import { inVersion } from "../discovery/conversion";
import { acceptedBy, META, notAcceptable, YAML, type Representation } from "../http/accept";
import { badRequest } from "../http/status";
import { printerFor } from "../tables";
import type { Call } from "./call";
import { EMPTY_EVENT, onTheWire } from "./wire";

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
  const one = (object: KubeObject): KubeObject => onTheWire(inVersion(object, resource)) as KubeObject;
  // In a list of a built-in kind, the items do not repeat the list's type.
  const untyped = (stored: KubeObject): object => {
    const object = one(stored);
    return object.apiVersion === resource.apiVersion ? { ...object, apiVersion: undefined, kind: undefined } : object;
  };
  return {
    one,
    bookmark: (metadata) => ({
      kind: resource.kind,
      apiVersion: resource.apiVersion,
      metadata,
      ...(resource.groupKind === "Event" && EMPTY_EVENT),
    }),
    many: (objects, metadata) => ({
      kind: resource.custom?.listKind ?? `${resource.kind}List`,
      apiVersion: resource.apiVersion,
      metadata: resource.custom ? { continue: "", ...metadata } : metadata,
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
  if (!INCLUDE_OBJECT.includes(include)) {
    const problem = `Invalid value: ${JSON.stringify(include)}: must be 'Metadata', 'Object', 'None', or empty`;
    throw badRequest(`Unable to convert to Table as requested: includeObject: ${problem}`);
  }
  const printer = printerFor(resource, server.cluster);
  const rowOf = (stored: KubeObject): object => {
    const object = inVersion(stored, resource);
    const included = include === "Object" ? onTheWire(object) : include === "Metadata" ? metadataOf(object) : null;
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

function checkFitsVerb({ verb }: Call, form: Representation["form"]): void {
  const isList = verb === "list" || verb === "deletecollection";
  if (form === (isList ? "PartialObjectMetadata" : "PartialObjectMetadataList"))
    throw notAcceptable(`you requested ${form}, but the requested object is ${isList ? "" : "not "}a list`);
}

export function presenterOf(call: Call): Presenter {
  const { form } = acceptedBy(call.headers) ?? {};
  if (form === undefined) throw notAcceptable(`only the following media types are accepted: application/json, ${YAML}`);
  checkFitsVerb(call, form);
  if (form === "") return wholePresenter(call);
  return form === "Table" ? tablePresenter(call) : metadataPresenter();
}
