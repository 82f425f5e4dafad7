import { ApiError } from "../errors";
import { formatLocation, locate, type Location, type Source } from "./source";

/** One thing that is wrong with a manifest. */
export interface ManifestCause extends Location {
  /** The field at fault, such as `spec.containers[0].image`; empty if it is the whole object. */
  readonly path: string;
  /** What is wrong, as the server puts it. */
  readonly message: string;
  readonly fix?: string;
}

/** A manifest could not be read (400), or is not valid (422). Nothing was changed. */
export class ManifestError extends ApiError {
  override name = "ManifestError";
  /** The path, file and line are those of the first cause. */
  readonly path: string;
  readonly file: string | undefined;
  readonly line: number | undefined;

  /**
   * @param serverMessage The server's answer alone, without the place or the fix.
   * @param summary What `message` says between the place and the fix.
   */
  constructor(
    code: 400 | 422,
    readonly serverMessage: string,
    readonly causes: readonly ManifestCause[],
    summary = serverMessage,
  ) {
    super(code, code === 400 ? "BadRequest" : "Invalid", describe(summary, causes));
    this.path = causes[0]?.path ?? "";
    this.file = causes[0]?.file;
    this.line = causes[0]?.line;
  }
}

function placed(location: Location, text: string): string {
  const place = formatLocation(location);
  return place ? `${place}: ${text}` : text;
}

function describe(summary: string, causes: readonly ManifestCause[]): string {
  const details = causes.flatMap((cause) => {
    if (causes.length === 1) return cause.fix ?? [];
    return cause.fix || cause.line ? placed(cause, cause.fix ? `${cause.path}: ${cause.fix}` : cause.path) : [];
  });
  return [placed(causes[0] ?? {}, summary), ...details].join("\n  ");
}

/** More than these would bury the first, which is the one that matters. */
const MOST_CAUSES = 20;

export function locateCauses(causes: readonly ManifestCause[], source: Source | undefined): ManifestCause[] {
  return causes.slice(0, MOST_CAUSES).map((cause) => ({ ...cause, ...locate(source, cause.path) }));
}

/** A 400 with one cause. `subject` names the object, if it is known. */
export function badRequest(cause: ManifestCause, source?: Source, subject?: string): ManifestError {
  const summary = subject ? `${subject}: ${cause.message}` : cause.message;
  return new ManifestError(400, cause.message, locateCauses([cause], source), summary);
}

/** A value as the server's messages quote it, cut short if it is long. */
export function show(value: unknown): string {
  const json = JSON.stringify(value ?? null);
  return json.length > 300 ? `${json.slice(0, 300)}...` : json;
}
