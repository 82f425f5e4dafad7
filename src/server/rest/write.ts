// Creating and replacing. A patch ends here too, once it has been applied.
import type { Subresource } from "../../apiserver/api-server";
import { notFound } from "../../apiserver/refusals";
import { reviewResize } from "../../apiserver/resize";
import { withServerFields } from "../../apiserver/review";
import { getField } from "../../objects/plain";
import type { Draft, KubeObject, Pod, RawObject } from "../../objects/types";
import { inVersion } from "../discovery/conversion";
import { notServed, unexplained } from "../http/status";
import { lookUp, objectOf, takeStep, type Call, type Reply } from "./call";
import { presenterOf } from "./present";
import { checkReferences } from "./references";
import { checkServerFields } from "./server-fields";
import { submittedObject, unknownFieldHandler, type OnUnknown } from "./submitted";

/** A replace of one of these that does not exist creates it. */
const CREATED_BY_UPDATE = new Set([
  "Lease",
  "Endpoints",
  "Event",
  "Service",
  "LimitRange",
  "Role",
  "RoleBinding",
  "ClusterRole",
  "ClusterRoleBinding",
]);

export function createObject(call: Call, object: RawObject, onUnknown: OnUnknown): KubeObject {
  const { resource, namespace } = call;
  const { api } = call.server.cluster;
  // A Node registers with its status. For any other kind that has the subresource, that is the only way to it.
  const dropsStatus = resource.subresources.includes("status") && resource.groupKind !== "Node";
  const submitted = withServerFields({ ...object, status: dropsStatus ? undefined : object.status }, {});
  if (namespace && !api.of("Namespace").get("", namespace) && !api.namespaces.isImplied(namespace))
    throw notFound("Namespace", namespace);
  const reviewed = api.review({ verb: "create", object: submitted, onUnknown, isFromClient: true });
  if (resource.groupKind === "Pod") checkReferences(call.server.cluster, reviewed.draft as Draft<Pod>);
  if (getField(object.metadata, "resourceVersion"))
    throw unexplained("resourceVersion should not be set on objects to be created");

  const { name, generateName } = reviewed.draft.metadata;
  return takeStep(call, { verb: "create", name: name ?? generateName }, () => api.write("create", reviewed));
}

/** Besides the status, Kubernetes' own kinds take some of the metadata. A Deployment keeps its labels. */
function statusWrite({ resource }: Call, previous: KubeObject, { metadata, status }: RawObject): RawObject {
  const fields = ["resourceVersion"];
  if (!resource.custom) fields.push("annotations", "finalizers");
  if (!resource.custom && resource.groupKind !== "Deployment") fields.push("labels");
  const taken = Object.fromEntries(fields.map((field) => [field, getField(metadata, field)]));
  return { ...previous, metadata: { ...previous.metadata, ...taken }, status };
}

function partWritten({ resource, subresource }: Call): Subresource | undefined {
  if (subresource === "status") return resource.custom ? "status" : "*";
  return resource.subresources.includes("status") ? undefined : "*";
}

/** Writes the whole object or, if the path names one, its subresource. */
export function replaceObject(call: Call, stored: KubeObject, object: RawObject, onUnknown: OnUnknown): KubeObject {
  const { cluster } = call.server;
  const { api } = cluster;
  if (!api.latest(stored)) throw notServed("changes to the Events that the simulation itself has recorded");
  checkServerFields(call, object, stored);
  if (call.subresource === "resize") {
    const resized = reviewResize(cluster, stored as Pod, { ...object, $patch: "replace" });
    return takeStep(call, { verb: "resize" }, () => api.resize(resized));
  }

  const previous = inVersion(stored, call.resource);
  const wanted = call.subresource === "status" ? statusWrite(call, previous, object) : object;
  const reviewed = api.review({ verb: "replace", previous, object: wanted, onUnknown, isFromClient: true });
  const verb = call.verb === "patch" ? "patch" : "replace";
  return takeStep(call, { verb }, () => api.write("replace", reviewed, partWritten(call)));
}

export function create(call: Call): Reply {
  const presenter = presenterOf(call);
  return { code: 201, body: presenter.one(createObject(call, submittedObject(call), unknownFieldHandler(call))) };
}

export function update(call: Call): Reply {
  if (CREATED_BY_UPDATE.has(call.resource.groupKind) && !call.subresource && !lookUp(call)) return create(call);
  const presenter = presenterOf(call);
  const object = submittedObject(call);
  return { code: 200, body: presenter.one(replaceObject(call, objectOf(call), object, unknownFieldHandler(call))) };
}
