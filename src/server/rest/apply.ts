// Server-side apply, without `managedFields`: each manager's last apply stands in for what it owns.
import type { Cluster } from "../../apiserver/cluster";
import { notFound } from "../../apiserver/refusals";
import { ApiError } from "../../errors";
import { threeWayMerge } from "../../kubectl/merge";
import { getField, isEqual } from "../../objects/plain";
import type { KubeObject, RawObject } from "../../objects/types";
import { inVersion } from "../discovery/conversion";
import { parseYaml } from "../http/body";
import { badRequest, invalidOptions, unexplained } from "../http/status";
import { isDryRun, lookUp, type Call, type Reply } from "./call";
import { fieldsOf, withoutFields, type Fields } from "./fields";
import { presenterOf } from "./present";
import { isSet } from "./query";
import { asObjectOf } from "./submitted";
import { createObject, replaceObject } from "./write";

interface LastApply {
  readonly manager: string;
  /** The paths that it set, and that no other manager has taken since. */
  readonly paths: Set<string>;
  /** The object just afterwards. A field that differs from this has been written by someone else. */
  readonly result: KubeObject;
}

/** By manager and subresource. */
type Appliers = Map<string, LastApply>;

/** These say which object is meant, and belong to nobody. */
const IDENTITY =
  /^(|\.apiVersion|\.kind|\.metadata(\.(name|namespace|uid|resourceVersion|creationTimestamp|generation))?)$/;

export class AppliedFields {
  /** By `api.live`, so that an entry goes with its object. */
  readonly #byObject = new WeakMap<object, Appliers>();

  constructor(private readonly cluster: Cluster) {}

  of({ metadata }: KubeObject): Appliers {
    const live = this.cluster.api.live(metadata.uid);
    const appliers = (live && this.#byObject.get(live)) ?? new Map<string, LastApply>();
    if (live) this.#byObject.set(live, appliers);
    return appliers;
  }
}

function managerOf({ query }: Call): string {
  const manager = query.get("fieldManager");
  if (!manager) throw invalidOptions("PatchOptions", "fieldManager", "Required value: is required for apply patch");
  return manager;
}

/** As the server's messages name an object's type: `/v1, Kind=Pod`. */
function typeNameOf(data: unknown): string {
  const [apiVersion = "", kind] = ["apiVersion", "kind"].map((field) => String(getField(data, field) ?? ""));
  return `${apiVersion.includes("/") ? "" : "/"}${apiVersion}, Kind=${kind}`;
}

/** An apply is strict, whatever `fieldValidation` says. */
function refuseUnknown({ name, body }: Call): (path: string) => never {
  return (path) => {
    const data = parseYaml(body);
    const namespace = String(getField(getField(data, "metadata"), "namespace") ?? "");
    const subject = `${namespace}/${name}; ${typeNameOf(data)}`;
    throw unexplained(`failed to create typed patch object (${subject}): .${path}: field not declared in schema`);
  };
}

function configurationOf(call: Call): RawObject {
  const data = parseYaml(call.body);
  if (typeNameOf(data) !== typeNameOf(call.resource)) throw badRequest(`invalid object type: ${typeNameOf(data)}`);
  const { status, ...rest } = asObjectOf(call, data);
  if (call.subresource !== "status") return call.resource.subresources.includes("status") ? rest : { ...rest, status };
  const { name, namespace, uid, resourceVersion } = rest.metadata as RawObject;
  return { apiVersion: rest.apiVersion, kind: rest.kind, metadata: { name, namespace, uid, resourceVersion }, status };
}

function conflictOver(paths: readonly string[], others: readonly LastApply[]): ApiError {
  const causes = paths.map((field) => {
    const owner = others.find((other) => other.paths.has(field));
    const who = owner ? JSON.stringify(owner.manager) : "another writer (kubelet-sim does not track field ownership)";
    return { reason: "FieldManagerConflict", message: `conflict with ${who}`, field };
  });
  const count = `${causes.length} conflict${causes.length > 1 ? "s" : ""}`;
  const list = causes.map(({ message, field }) => `${message}: ${field}`).join("\n");
  return new ApiError(409, "Conflict", `Apply failed with ${count}: ${list}`, { causes });
}

/** What to store, and which fields that takes from others. */
function merge(
  call: Call,
  live: KubeObject,
  configuration: RawObject,
  own: LastApply | undefined,
  others: readonly LastApply[],
): { merged: RawObject; taken: string[] } {
  const wanted = fieldsOf(configuration);
  const current = fieldsOf(live);
  const asLeft: Fields = own ? fieldsOf(own.result) : new Map();
  const isOfOthers = (path: string): boolean =>
    others.some((other) => other.paths.has(path)) || !isEqual(current.get(path), asLeft.get(path));

  const unwanted = [...(own?.paths ?? [])].filter((path) => !wanted.has(path) && !isOfOthers(path));
  const merged = threeWayMerge(undefined, configuration, withoutFields(live, new Set(unwanted)));

  // Values are compared as they would be stored, since "1000m" and "1" are the same quantity.
  const outcome = fieldsOf(replaceObject({ ...call, query: asDryRun(call) }, live, merged, refuseUnknown(call)));
  const changes = (path: string): boolean => current.has(path) && !isEqual(current.get(path), outcome.get(path));
  const taken = [...wanted.keys()].filter((path) => !IDENTITY.test(path) && changes(path) && isOfOthers(path));
  return { merged, taken };
}

function asDryRun({ query }: Call): URLSearchParams {
  return new URLSearchParams([...query, ["dryRun", "All"]]);
}

export function apply(call: Call): Reply {
  const presenter = presenterOf(call);
  const manager = managerOf(call);
  const id = `${manager}/${call.subresource ?? ""}`;
  const configuration = configurationOf(call);
  const remember = (result: KubeObject): void => {
    const paths = new Set([...fieldsOf(configuration).keys()].filter((path) => !IDENTITY.test(path)));
    if (!isDryRun(call)) call.server.applied.of(result).set(id, { manager, paths, result });
  };

  const stored = lookUp(call);
  if (!stored) {
    if (call.subresource) throw notFound(call.resource.groupKind, call.name ?? "");
    const created = createObject(call, configuration, refuseUnknown(call));
    remember(created);
    return { code: 201, body: presenter.one(created) };
  }

  const appliers = call.server.applied.of(stored);
  const own = appliers.get(id);
  const others = [...appliers.values()].filter((each) => each !== own);
  const { merged, taken } = merge(call, inVersion(stored, call.resource), configuration, own, others);
  if (taken.length > 0 && !isSet(call.query, "force")) throw conflictOver(taken, others);

  const result = replaceObject(call, stored, merged, refuseUnknown(call));
  for (const other of isDryRun(call) ? [] : others) for (const path of taken) other.paths.delete(path);
  remember(result);
  return { code: 200, body: presenter.one(result) };
}
