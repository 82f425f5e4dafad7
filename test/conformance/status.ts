import type { KubernetesObject, V1Pod } from "@kubernetes/client-node";
import { blanked } from "./blanks";
import { hasRandomName, subjectOf, type Statement } from "./describe";

/** A path within a status, and the value there. */
export type Field = [path: string, value: string];

/** These describe the lab's images and runtime. */
export const MACHINE_FIELDS = ["imageID", "user"];
/** Where a pod has no memory limit, the lab's cgroup v1 gives a huge number, and a kubelet shows that as the limit. */
const POD_MEMORY_LIMIT = "resources.limits.memory";

/** Of names, addresses and times, only whether they are there is compared. */
const NAME_OR_ADDRESS = /^(image|containerID|podIP|hostIP|ip|\w+Revision|nominatedNodeName)$/;
const TIME = /^\d{4}-\d\d-\d\dT/;
/** Each entry stands for a pod or a Job by a random name. */
const COUNTED = /^(active|disruptedPods|uncountedTerminatedPods\.\w+)$/;
/** These are read as a whole, so that a reason is held together with the state that it explains. */
const KEPT_TOGETHER = /(^conditions\[[^\]]*\]|\.state|\.lastState)$/;

/** A client reads null as it reads a field that is left out. */
function isCompared([name, value]: [string, unknown]): boolean {
  return value !== undefined && value !== null && !MACHINE_FIELDS.includes(name);
}

function textOf(name: string, value: unknown): string {
  const text = String(value);
  return NAME_OR_ADDRESS.test(name) || TIME.test(text) ? "set" : blanked(text);
}

/** An entry of a list is known by its type or name, wherever it stands. */
function labelOf(entry: unknown, index: string): string {
  const { type, name } = Object(entry) as { type?: string; name?: string };
  return type ?? name ?? index;
}

function fieldsOf(path: string, name: string, value: unknown): Field[] {
  if (typeof value !== "object") return [[path, textOf(name, value)]];
  const entries = Object.entries(value ?? {}).filter(isCompared);
  if (entries.length === 0) return [[path, "empty"]];
  if (COUNTED.test(path)) return [[path, `${entries.length} listed`]];
  if (Array.isArray(value))
    return entries.flatMap(([index, entry]) => fieldsOf(`${path}[${labelOf(entry, index)}]`, name, entry));

  const isKeptTogether = KEPT_TOGETHER.test(path);
  const prefix = path && !isKeptTogether ? `${path}.` : "";
  const fields = entries.flatMap(([key, inner]) => fieldsOf(prefix + key, key, inner));
  if (!isKeptTogether) return fields;
  const parts = fields
    .filter(([key]) => key !== "type")
    .map(([key, text]) => (text === "set" ? key : `${key}=${text}`));
  return [[path, parts.sort().join(" ")]];
}

/** Every field of an object's status. A Node's describes the machine, and a Service's is never filled in the lab. */
export function statusOf(object: KubernetesObject): Field[] {
  if (object.kind === "Node" || object.kind === "Service") return [];
  const { status } = object as { status?: object };
  const isMachineField = ([path, value]: Field): boolean =>
    path === POD_MEMORY_LIMIT || (path === "resources" && value === "empty");
  return fieldsOf("", "", status ?? {}).filter((field) => field[0] !== "" && !isMachineField(field));
}

/** The status as facts. Objects with random names are counted by the value that they show. */
export function describeStatus(object: KubernetesObject): Statement[] {
  const { kind = "", metadata } = object;
  const name = blanked(metadata?.name ?? "");
  const subject = kind === "Pod" ? subjectOf(object as V1Pod) : `${kind.toLowerCase()}/${name}`;
  const isCounted = kind === "Pod" ? hasRandomName(object as V1Pod) : name !== metadata?.name;
  return statusOf(object).map(([path, value]) =>
    isCounted ? [`${subject} status.${path}: ${value}`, 1] : [`${subject} status.${path}`, value],
  );
}

/** The status as lines with no times, for what passes too quickly to be a fact. How far a count had got is left out. */
export function linesOfStatus(object: KubernetesObject): string[] {
  return statusOf(object).map(([path, value]) => {
    const anyContainer = path.replace(/Statuses\[[^\]]*\]/, "Statuses[]");
    const anyCount = value.replace(/^[1-9]\d*( listed)?$|(?<=observedGeneration=)\d+/, "N");
    return `${object.kind} status.${anyContainer}: ${anyCount}`;
  });
}
