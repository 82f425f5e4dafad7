// What a client sent, read as an object of the resource in its path.
import { getField, isRecord } from "../../objects/plain";
import type { RawObject } from "../../objects/types";
import { parseBody } from "../http/body";
import { repeatedFieldsIn } from "../http/repeated-fields";
import { badRequest, invalidOptions, notServed } from "../http/status";
import type { ApiError } from "../../errors";
import { optionsKindOf, type Call } from "./call";

const OTHER_NAMESPACE = "the namespace of the provided object does not match the namespace sent on the request";
const VALIDATIONS = ["", "Ignore", "Strict", "Warn"];

/** Hears of a field that the kind does not have, which is then dropped. `undefined` has it refused. */
export type OnUnknown = ((path: string) => void) | undefined;

function cannotHandle({ resource: { kind, version } }: Call, why: string): ApiError {
  return badRequest(`${kind} in version "${version}" cannot be handled as a ${kind}: ${why}`);
}

export function checkName({ name }: Call, stated: unknown): void {
  if (name === undefined || stated === name) return;
  if (!stated)
    throw badRequest(`the name of the object (${name} based on URL) was undeterminable: name must be provided`);
  throw badRequest(`the name of the object (${String(stated)}) does not match the name on the URL (${name})`);
}

export function asObjectOf(call: Call, data: unknown): RawObject {
  const { resource, namespace } = call;
  const { apiVersion, kind } = resource;
  if (!isRecord(data)) throw cannotHandle(call, "the body is not an object");
  if (data.apiVersion && data.apiVersion !== apiVersion)
    throw badRequest(
      `the API version in the data (${String(data.apiVersion)}) does not match the expected API version (${apiVersion})`,
    );
  if (data.kind && data.kind !== kind) throw cannotHandle(call, `its kind is ${JSON.stringify(data.kind)}`);
  // Only Kubernetes' own kinds are taken from the path.
  if (resource.custom && !data.kind) throw cannotHandle(call, "Object 'Kind' is missing");

  const metadata = data.metadata ?? {};
  if (!isRecord(metadata)) throw cannotHandle(call, "its metadata is not an object");
  if (namespace && metadata.namespace && metadata.namespace !== namespace) throw badRequest(OTHER_NAMESPACE);
  checkName(call, metadata.name);
  if (Array.isArray(metadata.managedFields) && metadata.managedFields.some((entry) => getField(entry, "manager")))
    throw notServed("field ownership: leave out metadata.managedFields");
  return { ...data, apiVersion, kind, metadata: { ...metadata, namespace, managedFields: undefined } };
}

function validationOf(call: Call): string {
  const validation = call.query.get("fieldValidation") || "Warn";
  if (VALIDATIONS.includes(validation)) return validation;
  const supported = VALIDATIONS.map((each) => `"${each}"`).join(", ");
  const problem = `Unsupported value: ${JSON.stringify(validation)}: supported values: ${supported}`;
  throw invalidOptions(optionsKindOf(call), "fieldValidation", problem);
}

export function unknownFieldHandler(call: Call): OnUnknown {
  const validation = validationOf(call);
  if (validation === "Strict") return undefined;
  return validation === "Warn" ? (path) => call.warn(`unknown field "${path}"`) : () => undefined;
}

function checkRepeatedFields(call: Call): void {
  const validation = validationOf(call);
  if (validation === "Ignore" || call.body.mediaType === "application/yaml") return;
  const problems = repeatedFieldsIn(call.body.text).map((path) => `duplicate field "${path}"`);
  if (validation === "Strict" && problems.length > 0)
    throw cannotHandle(call, `strict decoding error: ${problems.join(", ")}`);
  for (const problem of problems) call.warn(problem);
}

/** The body of a create or a replace. */
export function submittedObject(call: Call): RawObject {
  const object = asObjectOf(call, parseBody(call.body) ?? {});
  checkRepeatedFields(call);
  return object;
}
