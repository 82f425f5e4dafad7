// What an update may say of the metadata that only the server sets.
import { DEFINITION_KIND } from "../../apiserver/custom-resources/definition";
import { conflict } from "../../apiserver/refusals";
import { show } from "../../objects/manifest-error";
import { getField } from "../../objects/plain";
import type { KubeObject, RawObject } from "../../objects/types";
import { invalid, unexplained } from "../http/status";
import type { Call } from "./call";
import { notAVersion } from "./query";

/** With custom resources. The other kinds can be replaced whatever their version is. */
const NEED_A_VERSION = new Set([DEFINITION_KIND, "Lease", "PodDisruptionBudget"]);

function checkVersion({ resource, verb, name }: Call, stated: unknown): void {
  if (stated && !/^\d+$/.test(String(stated))) throw unexplained(notAVersion(String(stated)));
  if (stated || verb !== "update" || !(resource.custom || NEED_A_VERSION.has(resource.groupKind))) return;
  const subject = { group: resource.group, kind: resource.plural, name };
  throw invalid(subject, ["metadata.resourceVersion", "Invalid value: 0: must be specified for an update"]);
}

export function checkServerFields(call: Call, object: RawObject, { metadata }: KubeObject): void {
  const { group, kind, groupKind } = call.resource;
  const { name } = metadata;
  const stated = (field: string): unknown => getField(object.metadata, field);
  const refuseChangeOf = (field: string): never => {
    const problem = `Invalid value: ${show(stated(field))}: field is immutable`;
    throw invalid({ group, kind, name }, [`metadata.${field}`, problem]);
  };

  const uid = stated("uid");
  if (uid && uid !== metadata.uid) {
    if (call.verb === "patch") refuseChangeOf("uid");
    throw conflict(
      groupKind,
      name,
      `Precondition failed: UID in precondition: ${String(uid)}, UID in object meta: ${metadata.uid}`,
    );
  }
  checkVersion(call, stated("resourceVersion"));
  if (stated("deletionTimestamp") && !metadata.deletionTimestamp && !call.subresource)
    refuseChangeOf("deletionTimestamp");
}
