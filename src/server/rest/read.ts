import * as z from "zod";
import { ApiError } from "../../errors";
import { lazily } from "../../objects/settings";
import type { KubeObject } from "../../objects/types";
import { badRequest, invalidOptions } from "../http/status";
import { objectOf, type Call, type Reply } from "./call";
import { presenterOf } from "./present";
import { integerIn, resourceVersionIn } from "./query";
import { hasSelector, selectedBy, selectionOf } from "./selection";

const EXPIRED_TOKEN =
  "The provided continue parameter is too old to display a consistent list result. You can start a new list without the continue parameter.";

/** Where a list goes on: in the snapshot of that revision, at that index. */
const positionSchema = lazily(() => z.object({ revision: z.int().min(0), start: z.int().min(0) }));
type Position = z.infer<ReturnType<typeof positionSchema>>;

function toToken(position: Position): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

function fromToken(token: string): Position {
  try {
    return positionSchema().parse(JSON.parse(Buffer.from(token, "base64url").toString()));
  } catch {
    throw badRequest("invalid continue token: continue key is not valid");
  }
}

function checkReached({ server }: Call, revision: number | undefined): void {
  const current = server.cluster.api.revision;
  if (revision === undefined || revision <= current) return;
  const causes = [{ reason: "ResourceVersionTooLarge", message: "Too large resource version" }];
  const message = `Timeout: Too large resource version: ${revision}, current: ${current}`;
  throw new ApiError(504, "Timeout", message, { causes, retryAfterSeconds: 1 });
}

function checkMatch(query: URLSearchParams): void {
  const match = query.get("resourceVersionMatch");
  if (!match) return;
  const refuse = (problem: string): never => {
    throw invalidOptions("ListOptions", "resourceVersionMatch", problem);
  };
  const version = query.get("resourceVersion");
  if (!version) refuse("Forbidden: resourceVersionMatch is forbidden unless resourceVersion is provided");
  if (query.get("continue")) refuse("Forbidden: resourceVersionMatch is forbidden when continue is provided");
  if (match !== "Exact" && match !== "NotOlderThan")
    refuse(`Unsupported value: ${JSON.stringify(match)}: supported values: "Exact", "NotOlderThan", ""`);
  if (match === "Exact" && version === "0")
    refuse('Forbidden: resourceVersionMatch "exact" is forbidden for resourceVersion "0"');
}

function startOf(call: Call, limit: number): Position {
  const { query, server } = call;
  checkMatch(query);
  if (query.has("sendInitialEvents"))
    throw invalidOptions("ListOptions", "sendInitialEvents", "Forbidden: sendInitialEvents is forbidden for list");
  const asked = resourceVersionIn(call);
  const token = query.get("continue");
  if (token && asked) throw badRequest("specifying resource version is not allowed when using continue");
  if (token) return fromToken(token);
  // With a limit, a version alone means that very version, as it did before there was a way to say which.
  const isExact = (query.get("resourceVersionMatch") || (limit > 0 && "Exact")) === "Exact";
  checkReached(call, asked);
  return { revision: isExact && asked ? asked : server.cluster.api.revision, start: 0 };
}

function objectsAt(call: Call, { revision, start }: Position, limit: number): readonly KubeObject[] {
  const { server, resource, namespace } = call;
  checkReached(call, revision);
  if (start === 0 && revision === server.cluster.api.revision) {
    // A later page begins at a place among all the objects, so only a list of one page can do without the rest.
    const selected = hasSelector(call) && selectedBy(call);
    if (selected && (limit <= 0 || selected.length < limit)) return selected;
    return server.snapshots.current(resource.groupKind, namespace);
  }
  if (server.history.of(resource.groupKind).reaches(revision))
    return server.snapshots.at(revision, resource.groupKind, namespace);
  throw new ApiError(
    410,
    "Expired",
    start > 0 ? EXPIRED_TOKEN : "The resourceVersion for the provided list is too old.",
  );
}

export function get(call: Call): Reply {
  checkReached(call, resourceVersionIn(call));
  return { code: 200, body: presenterOf(call).one(objectOf(call)) };
}

export function list(call: Call): Reply {
  const presenter = presenterOf(call);
  const isSelected = selectionOf(call);
  // A list of any version comes from the real server's cache, which ignores the limit.
  const limit = call.query.get("resourceVersion") === "0" ? 0 : (integerIn(call.query, "limit") ?? 0);
  const position = startOf(call, limit);
  const objects = objectsAt(call, position, limit);

  const items: KubeObject[] = [];
  let next = position.start;
  while (next < objects.length && (limit <= 0 || items.length < limit)) {
    const object = objects[next++] as KubeObject;
    if (isSelected(object)) items.push(object);
  }

  const remaining = objects.length - next;
  const more = remaining > 0 && {
    continue: toToken({ revision: position.revision, start: next }),
    remainingItemCount: hasSelector(call) ? undefined : remaining,
  };
  return { code: 200, body: presenter.many(items, { resourceVersion: String(position.revision), ...more }) };
}
