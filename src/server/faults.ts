// What a test can make the API do wrong.
import * as z from "zod";
import type { Cluster } from "../apiserver/cluster";
import { conflict } from "../apiserver/refusals";
import { ApiError, InputError } from "../errors";
import { didYouMean } from "../objects/hints";
import { lazily, parseSettings } from "../objects/settings";
import { SUBRESOURCES, VERBS, type Target, type Verb } from "./rest/target";
import type { Streams } from "./watch/streams";

export interface DropOptions {
  /** Only the watches of this kind, named as for kubectl: `"pods"`. */
  readonly resource?: string;
  /** End each response, as a timeout does. By default the connection breaks. */
  readonly gracefully?: boolean;
}

export interface RequestFault {
  readonly code: 409 | 429 | 500 | 503;
  /** As in an RBAC rule. By default any, or for a 409 any that changes an object that exists. */
  readonly verb?: Verb;
  /** A kind, named as for kubectl, and perhaps a subresource: `"pods"`, `"deployments/scale"`. By default any. */
  readonly resource?: string;
  /** The name in the request's path. */
  readonly name?: string;
  /** How many requests fail. Default 1; `Infinity` is allowed. */
  readonly times?: number;
}

interface PendingFault extends RequestFault {
  readonly groupKinds?: readonly string[];
  readonly subresource?: string;
  left: number;
}

const CAN_CONFLICT: readonly Verb[] = ["update", "patch", "delete"];

/** Their paths end at the kind. */
const WITHOUT_NAME: readonly Verb[] = ["create", "list", "watch", "deletecollection"];
/** The other subresources are read and changed as an object is. */
const ONLY_VERB: Readonly<Record<string, Verb>> = { eviction: "create", binding: "create", log: "get" };

const dropSchema = lazily(() =>
  z.strictObject({ resource: z.string().optional(), gracefully: z.boolean().optional() }),
);

const faultSchema = lazily(() =>
  z.strictObject({
    code: z.literal([409, 429, 500, 503]),
    verb: z.enum(VERBS).optional(),
    resource: z.string().optional(),
    name: z.string().optional(),
    times: z.union([z.int().min(1), z.literal(Infinity)], "must be a count from 1, or Infinity").optional(),
  }),
);

function errorFor({ code }: RequestFault, { resource, name = "" }: Target): ApiError {
  switch (code) {
    case 409:
      return conflict(resource.groupKind, name);
    case 429:
      return new ApiError(429, "TooManyRequests", "Too many requests, please try again later.", {
        retryAfterSeconds: 1,
      });
    case 500:
      return new ApiError(500, "InternalError", "Internal error occurred: etcdserver: request timed out");
    case 503:
      return new ApiError(503, "ServiceUnavailable", "the server is currently unable to handle the request");
  }
}

function verbsOf({ verb, code }: RequestFault): readonly Verb[] {
  if (verb) return [verb];
  return code === 409 ? CAN_CONFLICT : VERBS;
}

/** A fault that no request fits would never strike, and the test would pass. */
function checkCanStrike(fault: RequestFault, subresource: string | undefined): void {
  const { verb, name, resource } = fault;
  if (subresource === undefined) {
    if (name !== undefined && verb && WITHOUT_NAME.includes(verb))
      throw new InputError("fault.name", `the path of a ${verb} has no name. Leave it out.`);
    return;
  }
  if (!SUBRESOURCES.includes(subresource))
    throw new InputError("fault.resource", `"${subresource}" is not one of ${SUBRESOURCES.join(", ")}`);
  const only = ONLY_VERB[subresource];
  const served: readonly Verb[] = only ? [only] : ["get", "update", "patch"];
  if (!verbsOf(fault).some((each) => served.includes(each)))
    throw new InputError("fault.verb", `must be ${served.join(" or ")} for ${resource}`);
}

function fits(fault: PendingFault, { verb, resource, subresource, name }: Target): boolean {
  if (!verbsOf(fault).includes(verb)) return false;
  if (fault.name !== undefined && fault.name !== name) return false;
  if (!fault.groupKinds) return true;
  return fault.groupKinds.includes(resource.groupKind) && fault.subresource === subresource;
}

export class Faults {
  readonly #pending = new Set<PendingFault>();

  constructor(
    private readonly cluster: Cluster,
    private readonly streams: Streams,
  ) {}

  dropWatches(options: DropOptions | undefined): number {
    const { resource, gracefully } = parseSettings(dropSchema(), options ?? {}, "options");
    const groupKinds = resource === undefined ? undefined : this.#kindsOf(resource, "options.resource");
    const watches = this.streams.watches().filter(({ groupKind }) => groupKinds?.includes(groupKind) ?? true);
    for (const watch of watches) {
      if (gracefully) watch.end();
      else watch.cut();
    }
    return watches.length;
  }

  failRequests(input: RequestFault): () => void {
    const fault = parseSettings(faultSchema(), input, "fault");
    const [word, ...rest] = fault.resource?.split("/") ?? [];
    const subresource = rest.length > 0 ? rest.join("/") : undefined;
    checkCanStrike(fault, subresource);
    const groupKinds = word === undefined ? undefined : this.#kindsOf(word, "fault.resource");
    const pending = { ...fault, groupKinds, subresource, left: fault.times ?? 1 };
    this.#pending.add(pending);
    return () => void this.#pending.delete(pending);
  }

  /** Throws if this request is to fail. */
  check(target: Target): void {
    const fault = [...this.#pending].find((each) => fits(each, target));
    if (!fault) return;
    if (--fault.left === 0) this.#pending.delete(fault);
    throw errorFor(fault, target);
  }

  /** A fault with a misspelt kind would never strike, and the test would pass. */
  #kindsOf(word: string, path: string): string[] {
    const { kinds } = this.cluster.api;
    const groupKinds = kinds.resolve(word);
    if (groupKinds.length > 0) return groupKinds;
    const hint = didYouMean(word, kinds.names) ?? "If it is a custom kind, apply its definition first.";
    throw new InputError(path, `the server has no resource "${word}". ${hint}`);
  }
}
