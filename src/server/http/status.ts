// Errors, as the `Status` objects that a real server answers with.
import { ApiError, InputError, LimitError, type StatusDetails } from "../../errors";
import { pluralOf } from "../../objects/kinds";
import { ManifestError, type ManifestCause } from "../../objects/manifest-error";
import type { Resource } from "../discovery/catalog";
import type { Target } from "../rest/target";

export interface Status {
  readonly kind: "Status";
  readonly apiVersion: "v1";
  readonly metadata: object;
  readonly status: "Success" | "Failure";
  readonly message?: string;
  readonly reason?: string;
  readonly details?: StatusDetails;
  readonly code?: number;
}

const HEADER = { kind: "Status", apiVersion: "v1", metadata: {} } as const;

/** By the words that begin a cause's message (apimachinery's field/errors.go). */
const CAUSE_REASONS: Readonly<Record<string, string>> = {
  "Required value": "FieldValueRequired",
  Forbidden: "FieldValueForbidden",
  "Not found": "FieldValueNotFound",
  "Too long": "FieldValueTooLong",
  "Too many": "FieldValueTooMany",
  "Duplicate value": "FieldValueDuplicate",
  "Unsupported value": "FieldValueNotSupported",
};

export function success(fields: Pick<Status, "details" | "code">): Status {
  return { ...HEADER, status: "Success", ...fields };
}

export function badRequest(message: string): ApiError {
  return new ApiError(400, "BadRequest", message);
}

export function noSuchPath(): ApiError {
  return new ApiError(404, "NotFound", "the server could not find the requested resource", {});
}

export function methodNotAllowed(): ApiError {
  return new ApiError(405, "MethodNotAllowed", "the server does not allow this method on the requested resource", {});
}

/** For what a real server does and this one does not. Clients do not retry a 501. */
export function notServed(what: string): ApiError {
  return new ApiError(501, "NotImplemented", `kubelet-sim does not serve ${what}`);
}

/** A real server answers so when its code fails with an error that is no `Status`, whoever is at fault. */
export function unexplained(message: string): ApiError {
  return new ApiError(500, "", message);
}

/** What a refusal is about. Some name the kind, and some its plural or a subresource. */
export interface Subject {
  readonly group?: string;
  readonly kind: string;
  readonly name?: string;
}

export type Problem = readonly [field: string, problem: string];

function titleOf({ group, kind, name = "" }: Subject): string {
  return `${kind}${group ? `.${group}` : ""} "${name}"`;
}

function detailsAbout({ group, kind, name }: Subject): StatusDetails {
  return { name, group: group || undefined, kind: kind || undefined };
}

export function invalid(subject: Subject, ...problems: readonly Problem[]): ApiError {
  const located = problems.map(([path, problem]) => ({ path, message: `${path}: ${problem}` }));
  const list = located.map(({ message }) => message).join(", ");
  const message = `${titleOf(subject)} is invalid: ${problems.length > 1 ? `[${list}]` : list}`;
  return new ApiError(422, "Invalid", message, { ...detailsAbout(subject), causes: located.map(causeOf) });
}

/** A 422 for a request's options, such as `ListOptions`. */
export function invalidOptions(kind: string, field: string, ...problems: readonly string[]): ApiError {
  return invalid({ group: "meta.k8s.io", kind }, ...problems.map((problem): Problem => [field, problem]));
}

export function cannotFulfill(subject: Subject, why: string): ApiError {
  const message = `Operation cannot be fulfilled on ${titleOf(subject)}: ${why}`;
  return new ApiError(409, "Conflict", message, detailsAbout(subject));
}

function causeOf({ path, message: whole }: ManifestCause): NonNullable<StatusDetails["causes"]>[number] {
  // A schema's `oneOf` and its like name no field.
  const field = whole.startsWith("<nil>: ") ? "<nil>" : path;
  const message = whole.slice(`${field}: `.length);
  const [words = ""] = message.split(":", 1);
  const otherwise = / in body must be of type [a-z,]+: "[a-z]+"$/.test(message)
    ? "FieldValueTypeInvalid"
    : "FieldValueInvalid";
  return { reason: CAUSE_REASONS[words] ?? otherwise, message, field };
}

function invalidDetails({ serverMessage, causes }: ManifestError, target: Target | undefined): StatusDetails {
  const name = /^\S+ "(.*?)" is invalid/.exec(serverMessage)?.[1];
  const { group, kind } = target?.resource ?? {};
  return { name: name || undefined, group: group || undefined, kind, causes: causes.map(causeOf) };
}

/** A refusal works out a plural from the kind, but a definition can give its kind any. */
function withDefinedPlural(error: ApiError, { group, kind, plural }: Resource): ApiError {
  const { code, reason, message, details } = error;
  if (details?.group !== group || details.kind !== pluralOf(kind)) return error;
  const renamed = message.replace(`${details.kind}.${group}`, `${plural}.${group}`);
  return new ApiError(code, reason, renamed, { ...details, kind: plural });
}

/** The client's fault as an `ApiError`, or `undefined` for an error that is not. */
export function asRefusal(error: unknown, target?: Target): ApiError | undefined {
  if (error instanceof ManifestError) {
    const details = error.code === 422 ? invalidDetails(error, target) : undefined;
    return new ApiError(error.code, error.reason, error.serverMessage, details);
  }
  if (error instanceof ApiError) return target?.resource.custom ? withDefinedPlural(error, target.resource) : error;
  return error instanceof InputError || error instanceof LimitError ? badRequest(error.message) : undefined;
}

export function internalError(error: unknown): ApiError {
  const why = error instanceof Error ? error.message : String(error);
  return new ApiError(500, "InternalError", `Internal error occurred: ${why}`, { causes: [{ message: why }] });
}

export function statusOf({ message, reason, details, code }: ApiError): Status {
  return { ...HEADER, status: "Failure", message, reason: reason || undefined, details, code };
}
