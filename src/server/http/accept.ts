import type { IncomingHttpHeaders } from "node:http";
import { ApiError } from "../../errors";

export const META = "meta.k8s.io/v1";
export const YAML = "application/yaml";

const MEDIA_TYPES = ["application/json", YAML, "application/*", "*/*"];
const FORMS = ["", "Table", "PartialObjectMetadata", "PartialObjectMetadataList"] as const;

export interface Representation {
  readonly mediaType: string;
  /** Empty for the objects themselves. */
  readonly form: (typeof FORMS)[number];
}

/** The first in the request's `Accept` that is served. */
export function acceptedBy({ accept }: IncomingHttpHeaders): Representation | undefined {
  for (const clause of (accept || "*/*").split(",")) {
    const [mediaType = "", ...rest] = clause.split(";").map((part) => part.trim());
    const parameters = new URLSearchParams(rest.join("&"));
    const form = FORMS.find((each) => each === (parameters.get("as") ?? ""));
    const isServedVersion = !form || `${parameters.get("g")}/${parameters.get("v")}` === META;
    if (form !== undefined && isServedVersion && MEDIA_TYPES.includes(mediaType)) return { mediaType, form };
  }
  return undefined;
}

export function notAcceptable(why: string): ApiError {
  return new ApiError(406, "NotAcceptable", why);
}
