import { ApiError, type StatusDetails } from "../errors";
import { resourceOf } from "../objects/kinds";

/** Most refusals give the resource's plural as the `kind`. */
export function detailsOf(kind: string, name: string): StatusDetails {
  const [plural, ...group] = resourceOf(kind).split(".");
  return { name: name || undefined, group: group.join(".") || undefined, kind: plural };
}

export function notFound(kind: string, name: string): ApiError {
  return new ApiError(404, "NotFound", `${resourceOf(kind)} "${name}" not found`, detailsOf(kind, name));
}

export function alreadyExists(kind: string, name: string, isBeingDeleted: boolean): ApiError {
  const prefix = isBeingDeleted ? "object is being deleted: " : "";
  const message = `${prefix}${resourceOf(kind)} "${name}" already exists`;
  return new ApiError(409, "AlreadyExists", message, detailsOf(kind, name));
}

const MODIFIED = "the object has been modified; please apply your changes to the latest version and try again";

export function conflict(kind: string, name: string, why = MODIFIED): ApiError {
  const message = `Operation cannot be fulfilled on ${resourceOf(kind)} "${name}": ${why}`;
  return new ApiError(409, "Conflict", message, detailsOf(kind, name));
}

export function forbidden(kind: string, name: string, why: string, causes?: StatusDetails["causes"]): ApiError {
  const details = { ...detailsOf(kind, name), causes };
  return new ApiError(403, "Forbidden", `${resourceOf(kind)} "${name}" is forbidden: ${why}`, details);
}
