import { restoreApiNames } from "./client-names";
import { didYouMean, hintFromText } from "./hints";
import { groupKindOf } from "./kinds";
import { badRequest, show } from "./manifest-error";
import { copyData, getField, isRecord } from "./plain";
import type { Source } from "./source";
import { withBytesDecoded } from "./text";
import { withoutToolOutput } from "./tool-output";
import type { ManifestInput, RawObject } from "./types";
import { readDocuments, type YamlDialect, type YamlDocument } from "./yaml";

export { locate, type Location, type Source } from "./source";
export { readYaml, type YamlDocument } from "./yaml";

export interface Manifest {
  /** A private copy. Its nulls are kept, because to `apply` they mean "remove this field". */
  readonly object: RawObject;
  readonly source: Source;
}

const KUBECTL: YamlDialect = {
  refuse: (location, message) => {
    throw badRequest({ path: "", message, ...location });
  },
  // kubectl lets the last of two keys win, but a second kind means that a whole object would be lost.
  mayRepeat: (key, isTopLevel) => !(isTopLevel && key === "kind"),
};

/** The documents in a text, whatever they hold. */
export function readKubectlYaml(text: string, filename?: string): YamlDocument[] {
  return readDocuments(text, filename, KUBECTL);
}

const HELM_RELEASE_HINT = "This looks like Helm's report on a release: pass the output of `helm template` instead.";

function refuseNonObject(data: unknown, source: Source): never {
  const text = typeof data === "string" ? data : "";
  const fix = /^[^\n]*\.(ya?ml|json)$/i.test(text)
    ? `That looks like a file's name. Pass its text: readFileSync(${show(text)}, "utf8").`
    : hintFromText(text);
  throw badRequest({ path: "", message: `expected a Kubernetes object, but found ${show(data)}`, fix }, source);
}

/** Refuses an object that does not say what it is. */
export function typeOf(object: RawObject, source?: Source): { apiVersion: string; kind: string } {
  const { apiVersion, kind } = object;
  if (typeof apiVersion === "string" && typeof kind === "string" && apiVersion && kind) return { apiVersion, kind };
  const missing = ["apiVersion", "kind"].filter((key) => typeof object[key] !== "string" || object[key] === "");
  const keys = Object.keys(object).filter((key) => !missing.includes(key));
  const misspelt = keys.find((key) => didYouMean(key, missing));
  const fix =
    hintFromText(keys.join("\n")) ??
    (keys.includes("manifest") && keys.includes("info") ? HELM_RELEASE_HINT : undefined) ??
    (misspelt && `Found "${misspelt}". ${didYouMean(misspelt, missing)}`) ??
    'Every manifest needs both, as in { apiVersion: "v1", kind: "Pod" }.';
  const name = getField(object.metadata, "name");
  const message = missing.map((key) => `${key} not set`).join(", ");
  throw badRequest({ path: missing[0] ?? "", message, fix }, source, name ? `object ${show(name)}` : undefined);
}

/** The objects in a document: itself, or the items of a list. */
function objectsIn(data: unknown, source: Source): Manifest[] {
  const itemsOf = (items: unknown[], field: string): Manifest[] =>
    items.flatMap((item, i) => objectsIn(item, { ...source, within: `${source.within ?? ""}${field}[${i}]` }));
  if (Array.isArray(data)) return itemsOf(data, "");
  if (!isRecord(data)) return refuseNonObject(data, source);
  const { kind, items } = data;
  if (kind === "List" && items === null) return [];
  if (kind === "List" && !Array.isArray(items)) {
    throw badRequest({ path: "items", message: "a List must hold its objects in a list named items" }, source);
  }
  if (typeof kind === "string" && kind.endsWith("List") && Array.isArray(items)) {
    // The server leaves the type out of the items of a typed list, such as a PodList.
    const type = kind === "List" ? {} : { apiVersion: data.apiVersion, kind: kind.slice(0, -"List".length) };
    const typed = items.map((item: unknown) => (isRecord(item) ? { ...type, ...item } : item));
    return itemsOf(typed, ".items");
  }
  typeOf(data, source);
  return [{ object: data, source }];
}

function objectsInText(text: string, filename: string | undefined): Manifest[] {
  const documents = readKubectlYaml(withoutToolOutput(text, filename), filename);
  return documents.flatMap(({ data, source }) => objectsIn(data, source));
}

function objectsInCode(data: unknown, filename: string | undefined): Manifest[] {
  const manifests = objectsIn(copyData(data, filename), { file: filename });
  for (const { object } of manifests) restoreApiNames(groupKindOf(typeOf(object)), object);
  return manifests;
}

/** The objects in YAML or JSON, or copies of the objects given, in order. `filename` is for error messages. */
export function readManifests(input: ManifestInput, filename?: string): Manifest[] {
  const parts: readonly unknown[] = Array.isArray(input) ? input : [input];
  const manifests = parts
    .map(withBytesDecoded)
    .flatMap((part) => (typeof part === "string" ? objectsInText(part, filename) : objectsInCode(part, filename)));
  if (manifests.length > 0) return manifests;
  const fix = "The input is empty, or holds only comments.";
  throw badRequest({ path: "", message: "no objects passed to apply", fix }, { file: filename });
}
