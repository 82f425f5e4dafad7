import * as z from "zod";
import { CASCADE_FINALIZERS, isUnheld, type Cascade } from "../../apiserver/deletion";
import { detailsOf } from "../../apiserver/refusals";
import { ApiError } from "../../errors";
import { show } from "../../objects/manifest-error";
import { lazily, parseSettings } from "../../objects/settings";
import type { Event, KubeObject } from "../../objects/types";
import { parseBody, type Body } from "../http/body";
import { cannotFulfill, invalidOptions, methodNotAllowed, success, unexplained } from "../http/status";
import { isDryRun, objectOf, takeStep, type Call, type Reply } from "./call";
import { presenterOf } from "./present";
import { integerIn, isSet } from "./query";
import { selectedBy } from "./selection";

const CASCADES = new Map<string, Cascade>([
  ["Foreground", "foreground"],
  ["Background", "background"],
  ["Orphan", "orphan"],
]);

/** Unlike kubectl, the API leaves their pods behind unless it is told otherwise (registry/batch/job/strategy.go). */
const ORPHAN_BY_DEFAULT = new Map([
  ["Job", "jobs"],
  ["ReplicationController", "replication controllers"],
]);

/** A delete of any other kind is answered with a `Status`, if the object goes at once. */
const RETURNED_WHEN_DELETED = new Set([
  "Pod",
  "PodTemplate",
  "Service",
  "ServiceAccount",
  "Namespace",
  "ResourceQuota",
  "PersistentVolume",
  "PersistentVolumeClaim",
  "StorageClass",
  "CSIDriver",
  "CSINode",
  "VolumeAttachment",
  "CustomResourceDefinition",
]);

const optionsSchema = lazily(() =>
  z.object({
    gracePeriodSeconds: z.int().nullish(),
    preconditions: z.object({ uid: z.string().nullish(), resourceVersion: z.string().nullish() }).nullish(),
    orphanDependents: z.boolean().nullish(),
    propagationPolicy: z.string().nullish(),
    dryRun: z.array(z.string()).nullish(),
  }),
);
export type DeleteOptions = z.infer<ReturnType<typeof optionsSchema>>;

export function parseDeleteOptions(data: unknown): DeleteOptions {
  return parseSettings(optionsSchema(), data, "DeleteOptions");
}

function parseOptionsBody(body: Body): unknown {
  try {
    return parseBody(body);
  } catch (error) {
    throw error instanceof ApiError && error.code === 400 ? unexplained(error.message) : error;
  }
}

/** With a body, the query counts for nothing. */
function optionsOf({ body, query }: Call): DeleteOptions {
  if (body.text) return parseDeleteOptions(parseOptionsBody(body));
  return {
    gracePeriodSeconds: integerIn(query, "gracePeriodSeconds"),
    orphanDependents: query.has("orphanDependents") ? isSet(query, "orphanDependents") : undefined,
    propagationPolicy: query.get("propagationPolicy"),
    dryRun: query.getAll("dryRun"),
  };
}

function cascadeAskedFor({ propagationPolicy: policy, orphanDependents }: DeleteOptions): Cascade | undefined {
  const refuse = (problem: string): never => {
    throw invalidOptions("DeleteOptions", "propagationPolicy", problem);
  };
  if (typeof orphanDependents === "boolean") {
    if (policy) refuse(`Invalid value: ${show(policy)}: orphanDependents and deletionPropagation cannot be both set`);
    return orphanDependents ? "orphan" : "background";
  }
  if (typeof policy !== "string") return undefined;
  const supported = '"Foreground", "Background", "Orphan", "nil"';
  return CASCADES.get(policy) ?? refuse(`Unsupported value: ${show(policy)}: supported values: ${supported}`);
}

function defaultCascade(call: Call, { metadata }: KubeObject): Cascade | undefined {
  const owners = ORPHAN_BY_DEFAULT.get(call.resource.groupKind);
  if (!owners || metadata.finalizers?.includes(CASCADE_FINALIZERS.foreground)) return undefined;
  const advice =
    "set propagationPolicy=Background to remove them or set propagationPolicy=Orphan to suppress this warning";
  call.warn(`child pods are preserved by default when ${owners} are deleted; ${advice}`);
  return "orphan";
}

export function checkPreconditions({ resource }: Call, { preconditions }: DeleteOptions, object: KubeObject): void {
  const { name, uid, resourceVersion } = object.metadata;
  const check = (field: string, stated: string | null | undefined, actual: string, guess: string): void => {
    if (typeof stated !== "string" || stated === actual) return;
    const why = `the ${field} in the precondition (${stated}) does not match the ${field} in record (${actual})`;
    throw cannotFulfill(
      { group: resource.group, kind: resource.kind, name },
      `${why}. The object might have been ${guess}`,
    );
  };
  check("UID", preconditions?.uid, uid, "deleted and then recreated");
  check("ResourceVersion", preconditions?.resourceVersion, resourceVersion, "modified");
}

/** Returns the object as the request leaves it. */
function deleteOne(call: Call, object: KubeObject, options: DeleteOptions): KubeObject {
  const { api } = call.server.cluster;
  const dryRun = options.dryRun ?? [];
  const cascade = cascadeAskedFor(options) ?? defaultCascade(call, object);
  checkPreconditions(call, options, object);
  if (!api.latest(object)) {
    if (call.resource.groupKind === "Event" && !isDryRun(call, dryRun)) api.events.delete(object as Event);
    return object;
  }
  const request = { gracePeriodSeconds: options.gracePeriodSeconds ?? undefined, cascade };
  return takeStep(call, { verb: "delete", name: object.metadata.name, dryRun }, () => api.delete(object, request));
}

export function deleteObject(call: Call): Reply {
  const { groupKind } = call.resource;
  const presenter = presenterOf(call);
  const options = optionsOf(call);
  const deleted = deleteOne(call, objectOf(call), options);
  if (!isUnheld(deleted) || RETURNED_WHEN_DELETED.has(groupKind)) return { code: 200, body: presenter.one(deleted) };
  const { name, uid } = deleted.metadata;
  return { code: 200, body: success({ details: { ...detailsOf(groupKind, name), kind: call.resource.plural, uid } }) };
}

export function deleteCollection(call: Call): Reply {
  const { server, resource } = call;
  if (resource.groupKind === "Namespace") throw methodNotAllowed();
  const presenter = presenterOf(call);
  const options = optionsOf(call);
  const resourceVersion = String(server.cluster.api.revision);
  const objects = selectedBy(call);
  for (const object of objects) deleteOne(call, object, options);
  return { code: 200, body: presenter.many(objects, { resourceVersion }) };
}
