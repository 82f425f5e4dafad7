// One request, from its first byte to its answer.
import type { IncomingMessage, ServerResponse } from "node:http";
import { stringify } from "yaml";
import { ApiError } from "../../errors";
import { hasToken } from "../credentials";
import { discover } from "../discovery";
import { openApiV2 } from "../discovery/openapi";
import type { Reply } from "../rest/call";
import { route } from "../rest/routes";
import { targetOf, type Target } from "../rest/target";
import type { ServerState } from "../state";
import { acceptedBy, YAML } from "./accept";
import { readBody } from "./body";
import { asRefusal, badRequest, internalError, methodNotAllowed, noSuchPath, statusOf } from "./status";

const HEALTH_PATHS = ["/healthz", "/livez", "/readyz"];
/** Node's clients refuse a response with 16 KiB of headers. */
const MOST_WARNINGS = 20;
const LONGEST_WARNING = 256;
const PLAIN_TEXT = "text/plain; charset=utf-8";

function encode({ body, contentType }: Reply, { headers }: IncomingMessage): [type: string, text: string] {
  if (typeof body === "string") return [contentType ?? PLAIN_TEXT, body];
  if (acceptedBy(headers)?.mediaType !== YAML) return ["application/json", `${JSON.stringify(body)}\n`];
  // Go reads YAML 1.1, in which more words need quotes.
  return [YAML, stringify(body, { version: "1.1", aliasDuplicateObjects: false })];
}

function send(response: ServerResponse, reply: Reply): void {
  const [type, text] = encode(reply, response.req);
  response.statusCode = reply.code;
  if (reply.code !== 204) response.setHeader("Content-Type", type);
  response.end(text);
}

function refuse(response: ServerResponse, error: ApiError): void {
  if (response.headersSent) return void response.destroy();
  const retryAfter = error.details?.retryAfterSeconds;
  if (retryAfter) response.setHeader("Retry-After", retryAfter);
  send(response, { code: error.code, body: statusOf(error) });
}

/** A warning can quote the request, and a header holds only printable ASCII. */
function warn(response: ServerResponse, text: string): void {
  const earlier = [response.getHeader("Warning") ?? []].flat();
  const printable = text.slice(0, LONGEST_WARNING).replace(/[^ -~]/g, "?");
  if (earlier.length < MOST_WARNINGS) response.appendHeader("Warning", `299 - ${JSON.stringify(printable)}`);
}

function urlOf({ url = "" }: IncomingMessage): URL {
  const whole = `http://server${url}`;
  if (!url.startsWith("/") || !URL.canParse(whole)) throw badRequest("the request's target is not a path");
  return new URL(whole);
}

/** No part of a real server claims such a path, and so the answer is not a `Status`. */
function isOfUnknownGroup({ catalog }: ServerState, path: string): boolean {
  const [, root, group] = path.split("/");
  return root === "apis" && group !== undefined && catalog.inGroup(group).length === 0;
}

/** The answer for a path that names no resource. */
function describeServer(
  { catalog, simulation }: ServerState,
  { method, headers }: IncomingMessage,
  path: string,
): Reply {
  const body = HEALTH_PATHS.includes(path)
    ? "ok"
    : (openApiV2(path, headers.accept) ?? discover(path, catalog, simulation));
  if (body === undefined) throw noSuchPath();
  if (method !== "GET") throw methodNotAllowed();
  return { code: 200, body };
}

export async function handle(server: ServerState, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method, headers } = request;
  let target: Target | undefined;
  // It would be the real date, and not the simulation's.
  response.sendDate = false;
  try {
    if (!hasToken(headers, server.token)) throw new ApiError(401, "Unauthorized", "Unauthorized");
    const { pathname, searchParams: query } = urlOf(request);
    const body = await readBody(request);
    if (request.socket.destroyed) return;

    server.time.beforeRequest(`${method} ${request.url}`);
    const path = pathname.replace(/(?<=.)\/$/, "");
    if (isOfUnknownGroup(server, path)) return send(response, { code: 404, body: "404 page not found\n" });
    target = targetOf(method, path, query, server.catalog);
    if (!target) return send(response, describeServer(server, request, path));

    server.faults.check(target);
    const reply = route({ ...target, server, headers, query, body, response, warn: (text) => warn(response, text) });
    if (reply) send(response, reply);
    server.time.afterRequest();
  } catch (error) {
    if (request.socket.destroyed && !request.complete) return;
    const refusal = asRefusal(error, target);
    // A client may swallow a 500, and the test must still hear of what its own listener or hook threw.
    if (!refusal) server.time.failure.note(error);
    refuse(response, refusal ?? internalError(error));
  }
}
