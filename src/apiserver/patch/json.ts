import { ApiError } from "../../errors";
import { LIMITS } from "../../limits";
import { show } from "../../objects/manifest-error";
import { copyData, getField, isEqual, isRecord, refuseNesting } from "../../objects/plain";

type Change = "add" | "replace" | "remove";

function refuse(message: string): never {
  throw new ApiError(422, "Invalid", message);
}

function stepsOf(pointer: unknown): string[] {
  if (typeof pointer !== "string" || !/^(\/|$)/.test(pointer))
    refuse(`${show(pointer)} is not a path, such as "/spec/replicas"`);
  const steps = pointer.split("/").slice(1);
  if (steps.length > LIMITS.nesting) refuseNesting("the patch");
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The server's library also counts from the end, with negative numbers. */
function indexOf(step: string, places: number): number | undefined {
  const index = /^-?\d+$/.test(step) ? Number(step) : NaN;
  return index >= -places && index < places ? (index + places) % places : undefined;
}

function childOf(parent: unknown, step: string): unknown {
  return Array.isArray(parent) ? parent[indexOf(step, parent.length) ?? -1] : getField(parent, step);
}

/** The changed copy, or `undefined` if the path leads nowhere. */
function edit(target: unknown, [step, ...rest]: readonly string[], change: Change, value: unknown): unknown {
  if (step === undefined) return value;
  if (rest.length > 0) {
    const child = edit(childOf(target, step), rest, change, value);
    return child === undefined ? undefined : edit(target, [step], "replace", child);
  }
  if (Array.isArray(target)) {
    const isAdd = change === "add";
    const index = isAdd && step === "-" ? target.length : indexOf(step, target.length + (isAdd ? 1 : 0));
    if (index === undefined) return undefined;
    return change === "remove" ? target.toSpliced(index, 1) : target.toSpliced(index, isAdd ? 0 : 1, value);
  }
  if (!isRecord(target)) return undefined;
  // Unlike the RFC, the server lets `replace` set a field that is absent.
  if (change !== "remove") return { ...target, [step]: value };
  return Object.hasOwn(target, step)
    ? Object.fromEntries(Object.entries(target).filter(([key]) => key !== step))
    : undefined;
}

function applyOperation(document: unknown, operation: unknown): unknown {
  const [op, path, from, value = null] = ["op", "path", "from", "value"].map((key) => getField(operation, key));
  const missing = (pointer: unknown): never =>
    refuse(`${op} operation does not apply: doc is missing path: ${show(pointer)}`);
  const changed = (target: unknown, pointer: unknown, change: Change, to?: unknown): unknown =>
    edit(target, stepsOf(pointer), change, to) ?? missing(pointer);
  switch (op) {
    case "add":
    case "replace":
    case "remove":
      return changed(document, path, op, value);
    case "copy":
    case "move": {
      const found = stepsOf(from).reduce(childOf, document) ?? missing(from);
      return changed(op === "move" ? changed(document, from, "remove") : document, path, "add", found);
    }
    case "test":
      return isEqual(stepsOf(path).reduce(childOf, document) ?? null, value)
        ? document
        : refuse(`testing value ${path} failed`);
    default:
      return refuse(`${show(op)} is not an operation: use add, remove, replace, move, copy or test`);
  }
}

/** RFC 6902. The last copy is what bounds a patch that copies an object into itself again and again. */
export function jsonPatch(object: object, operations: readonly unknown[]): unknown {
  return copyData(operations.reduce(applyOperation, object), "the patched object");
}
