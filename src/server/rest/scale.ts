// The `scale` subresource: a view of the one field that says how many pods an object asks for.
import * as z from "zod";
import { getField } from "../../objects/plain";
import { formatSelector } from "../../objects/selector";
import { lazily, parseSettings } from "../../objects/settings";
import type { KubeObject, LabelSelector } from "../../objects/types";
import { parseBody, parseJson, parseYaml } from "../http/body";
import { badRequest, invalid } from "../http/status";
import { objectOf, takeStep, type Call, type Reply } from "./call";
import { APPLY_PATCH, patched, patchTypeOf } from "./patch";
import { checkName } from "./submitted";

const BUILT_IN_PATHS = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" };

const scaleSchema = lazily(() =>
  z.object({
    kind: z.string().nullish(),
    metadata: z.object({ name: z.string().optional(), resourceVersion: z.string().optional() }).optional(),
    spec: z.object({ replicas: z.int32().nullish() }).nullish(),
  }),
);

function stepsOf(path: string): string[] {
  return path.split(".").slice(1);
}

function scaleOf({ resource }: Call, object: KubeObject): object {
  const at = (path: string | undefined): unknown => path && stepsOf(path).reduce<unknown>(getField, object);
  const custom = resource.custom?.scale;
  const { specReplicasPath, statusReplicasPath } = custom ?? BUILT_IN_PATHS;
  const selector = custom ? at(custom.labelSelectorPath) : formatSelector(at(".spec.selector") as LabelSelector);
  const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata;
  return {
    kind: "Scale",
    apiVersion: "autoscaling/v1",
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: { replicas: at(specReplicasPath) || undefined },
    status: { replicas: at(statusReplicasPath) ?? 0, selector: selector || undefined },
  };
}

function writeScale(call: Call, previous: KubeObject, scale: unknown): Reply {
  const { api } = call.server.cluster;
  const { kind, metadata = {}, spec } = parseSettings(scaleSchema(), scale, "Scale");
  if (kind && kind !== "Scale") throw badRequest(`${kind} cannot be handled as a Scale`);
  checkName(call, metadata.name);
  const replicas = spec?.replicas ?? 0;
  if (replicas < 0) {
    const problem = `Invalid value: ${replicas}: must be greater than or equal to 0`;
    throw invalid({ group: "autoscaling", kind: "Scale", name: call.name }, ["spec.replicas", problem]);
  }

  const { specReplicasPath } = call.resource.custom?.scale ?? BUILT_IN_PATHS;
  const change = stepsOf(specReplicasPath).reduceRight<unknown>((value, key) => ({ [key]: value }), replicas);
  const patch = { ...(change as object), metadata: { resourceVersion: metadata.resourceVersion } };
  const reviewed = api.review({ verb: "patch", previous, patch, type: "merge" });
  const scaled = takeStep(call, { verb: "scale" }, () => api.write("replace", reviewed));
  return { code: 200, body: scaleOf(call, scaled) };
}

export function getScale(call: Call): Reply {
  return { code: 200, body: scaleOf(call, objectOf(call)) };
}

export function updateScale(call: Call): Reply {
  const scale = parseBody(call.body);
  return writeScale(call, objectOf(call), scale);
}

export function patchScale(call: Call): Reply {
  const isApply = call.body.mediaType === APPLY_PATCH;
  const type = isApply ? "merge" : patchTypeOf(call);
  const object = objectOf(call);
  const patch = isApply ? parseYaml(call.body) : parseJson(call.body);
  return writeScale(call, object, patched(scaleOf(call, object), patch, type));
}
