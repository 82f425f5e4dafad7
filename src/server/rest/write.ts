// Creating and replacing. A patch ends here too, once it has been applied.
import { DEFINITION_KIND } from "../../apiserver/custom-resources/definition";
import { conflict, notFound } from "../../apiserver/refusals";
import { reviewResize } from "../../apiserver/resize";
import { withServerFields, type Reviewed } from "../../apiserver/review";
import { ApiError } from "../../errors";
import { getField, isRecord } from "../../objects/plain";
import type { KubeObject, Pod, RawObject } from "../../objects/types";
import { inVersion } from "../discovery/conversion";
import { parseBody } from "../http/body";
import { badRequest, invalidOptions, notServed } from "../http/status";
import { objectOf, optionsKindOf, takeStep, type Call, type Reply } from "./call";
import { presenterOf } from "./present";

const OTHER_NAMESPACE = "the namespace of the provided object does not match the namespace sent on the request";

/** What a client sent, as an object of the resource and namespace in its path. */
export function asObjectOf({ resource, namespace, name }: Call, data: unknown): RawObject {
  const { apiVersion, kind } = resource;
  const cannotHandle = (why: string): ApiError =>
    badRequest(`${kind} in version "${resource.version}" cannot be handled as a ${kind}: ${why}`);
  if (!isRecord(data)) throw cannotHandle("the body is not an object");
  if (data.apiVersion && data.apiVersion !== apiVersion)
    throw badRequest(
      `the API version in the data (${String(data.apiVersion)}) does not match the expected API version (${apiVersion})`,
    );
  if (data.kind && data.kind !== kind) throw cannotHandle(`its kind is ${JSON.stringify(data.kind)}`);

  const metadata = data.metadata ?? {};
  if (!isRecord(metadata)) throw cannotHandle("its metadata is not an object");
  if (namespace && metadata.namespace && metadata.namespace !== namespace) throw badRequest(OTHER_NAMESPACE);
  if (name !== undefined && metadata.name !== name)
    throw badRequest(
      `the name of the object (${String(metadata.name ?? "")}) does not match the name on the URL (${name})`,
    );
  if (Array.isArray(metadata.managedFields) && metadata.managedFields.some((entry) => getField(entry, "manager")))
    throw notServed("field ownership: leave out metadata.managedFields");
  return { ...data, apiVersion, kind, metadata: { ...metadata, namespace, managedFields: undefined } };
}

/** What becomes of a field that the kind does not have. `undefined` has it refused. */
function unknownFieldHandler(call: Call): ((path: string) => void) | undefined {
  const validation = call.query.get("fieldValidation") || "Warn";
  if (validation === "Strict") return undefined;
  if (validation === "Ignore") return () => undefined;
  if (validation === "Warn") return (path) => call.warn(`unknown field "${path}"`);
  const problem = `Unsupported value: ${JSON.stringify(validation)}: supported values: "", "Ignore", "Strict", "Warn"`;
  throw invalidOptions(optionsKindOf(call), "fieldValidation", problem);
}

export function createObject(call: Call, object: RawObject): KubeObject {
  const { resource, namespace } = call;
  const { api } = call.server.cluster;
  // A Node registers with its status. For any other kind that has the subresource, that is the only way to it.
  const dropsStatus = resource.subresources.includes("status") && resource.groupKind !== "Node";
  const submitted = withServerFields({ ...object, status: dropsStatus ? undefined : object.status }, {});
  if (namespace && !api.of("Namespace").get("", namespace) && !api.namespaces.isImplied(namespace))
    throw notFound("Namespace", namespace);
  const reviewed = api.review({
    verb: "create",
    object: submitted,
    onUnknown: unknownFieldHandler(call),
    isFromClient: true,
  });
  if (getField(object.metadata, "resourceVersion"))
    throw new ApiError(500, "", "resourceVersion should not be set on objects to be created");

  const { name, generateName } = reviewed.draft.metadata;
  return takeStep(call, { verb: "create", name: name ?? generateName }, () => api.write("create", reviewed));
}

function checkUid({ resource }: Call, object: RawObject, { metadata }: KubeObject): void {
  const stated = getField(object.metadata, "uid");
  if (!stated || stated === metadata.uid) return;
  const why = `Precondition failed: UID in precondition: ${String(stated)}, UID in object meta: ${metadata.uid}`;
  throw conflict(resource.groupKind, metadata.name, why);
}

function reviewReplace(call: Call, stored: KubeObject, object: RawObject): Reviewed {
  const previous = inVersion(stored, call.resource);
  const resourceVersion = getField(object.metadata, "resourceVersion");
  const wanted =
    call.subresource === "status"
      ? { ...previous, metadata: { ...previous.metadata, resourceVersion }, status: object.status }
      : object;
  return call.server.cluster.api.review({
    verb: "replace",
    previous,
    object: wanted,
    onUnknown: unknownFieldHandler(call),
    isFromClient: true,
  });
}

/** Writes the whole object or, if the path names one, its subresource. */
export function replaceObject(call: Call, stored: KubeObject, object: RawObject): KubeObject {
  const { cluster } = call.server;
  const { api } = cluster;
  if (!api.latest(stored)) throw notServed("changes to the Events that the simulation itself has recorded");
  checkUid(call, object, stored);
  if (call.subresource === "resize") {
    const resized = reviewResize(cluster, stored as Pod, { ...object, $patch: "replace" });
    return takeStep(call, { verb: "resize" }, () => api.resize(resized));
  }

  const reviewed = reviewReplace(call, stored, object);
  const hasStatus = call.resource.subresources.includes("status");
  const part = call.subresource === "status" ? "status" : hasStatus ? undefined : "*";
  const verb = call.verb === "patch" ? "patch" : "replace";
  return takeStep(call, { verb }, () => api.write("replace", reviewed, part));
}

export function create(call: Call): Reply {
  const presenter = presenterOf(call);
  const object = asObjectOf(call, parseBody(call.body));
  return { code: 201, body: presenter.one(createObject(call, object)) };
}

/** Kubernetes' own kinds can be replaced whatever their version is. */
function checkHasResourceVersion({ resource }: Call, object: RawObject, { metadata: { name } }: KubeObject): void {
  const isNeeded = resource.custom || resource.groupKind === DEFINITION_KIND;
  if (!isNeeded || getField(object.metadata, "resourceVersion")) return;
  const { group, plural } = resource;
  const [field, message] = ["metadata.resourceVersion", "Invalid value: 0: must be specified for an update"];
  const details = { name, group, kind: plural, causes: [{ reason: "FieldValueInvalid", message, field }] };
  throw new ApiError(422, "Invalid", `${plural}.${group} "${name}" is invalid: ${field}: ${message}`, details);
}

export function update(call: Call): Reply {
  const presenter = presenterOf(call);
  const object = asObjectOf(call, parseBody(call.body));
  const stored = objectOf(call);
  checkHasResourceVersion(call, object, stored);
  return { code: 200, body: presenter.one(replaceObject(call, stored, object)) };
}
