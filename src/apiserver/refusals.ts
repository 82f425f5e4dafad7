import { ApiError } from "../errors";
import { resourceOf } from "../objects/kinds";

export function notFound(kind: string, name: string): ApiError {
  return new ApiError(404, "NotFound", `${resourceOf(kind)} "${name}" not found`);
}

export function alreadyExists(kind: string, name: string, isBeingDeleted: boolean): ApiError {
  const prefix = isBeingDeleted ? "object is being deleted: " : "";
  return new ApiError(409, "AlreadyExists", `${prefix}${resourceOf(kind)} "${name}" already exists`);
}

export function conflict(kind: string, name: string): ApiError {
  const advice = "the object has been modified; please apply your changes to the latest version and try again";
  return new ApiError(409, "Conflict", `Operation cannot be fulfilled on ${resourceOf(kind)} "${name}": ${advice}`);
}

export function forbidden(kind: string, name: string, why: string): ApiError {
  return new ApiError(403, "Forbidden", `${resourceOf(kind)} "${name}" is forbidden: ${why}`);
}
