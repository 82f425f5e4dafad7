import type { IncomingMessage } from "node:http";
import { ApiError } from "../../errors";
import { copyData } from "../../objects/plain";
import { readKubectlYaml } from "../../objects/read";
import { decodeText } from "../../objects/text";
import { SERVER_LIMITS } from "../limits";
import { badRequest } from "./status";

export const PROTOBUF = "application/vnd.kubernetes.protobuf";

export interface Body {
  /** Without its parameters, and empty if the request names none. */
  readonly mediaType: string;
  readonly bytes: Buffer;
  /** As UTF-8, which JSON must be. */
  readonly text: string;
}

/** What is beyond the limit is read and thrown away, since a client that is still sending would miss the answer. */
export async function readBody(request: IncomingMessage): Promise<Body> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= SERVER_LIMITS.bodyBytes) chunks.push(chunk);
  }
  if (size > SERVER_LIMITS.bodyBytes)
    throw new ApiError(413, "RequestEntityTooLarge", `Request entity too large: limit is ${SERVER_LIMITS.bodyBytes}`);
  const [mediaType = ""] = (request.headers["content-type"] ?? "").split(";");
  const bytes = Buffer.concat(chunks);
  return { mediaType: mediaType.trim().toLowerCase(), bytes, text: bytes.toString() };
}

export function unsupportedMediaType({ mediaType }: Body, accepted: readonly string[]): ApiError {
  const known = `the body of the request was in an unknown format - accepted media types include: ${accepted.join(", ")}`;
  const message = mediaType === PROTOBUF ? `kubelet-sim does not read protobuf: ${known}` : known;
  return new ApiError(415, "UnsupportedMediaType", message);
}

export function parseJson({ text }: Body): unknown {
  try {
    // The copy is what bounds the nesting.
    return copyData(JSON.parse(text), "the request");
  } catch (error) {
    throw error instanceof SyntaxError ? badRequest(`the body is not valid JSON: ${error.message}`) : error;
  }
}

/** JSON is YAML too, but is read far faster as what it is. */
export function parseYaml(body: Body): unknown {
  try {
    return parseJson(body);
  } catch {
    return readKubectlYaml(decodeText(body.bytes))[0]?.data;
  }
}

/** The body of any request but a patch. */
export function parseBody(body: Body): unknown {
  if (body.mediaType === "application/json" || body.mediaType === "") return parseJson(body);
  if (body.mediaType === "application/yaml") return parseYaml(body);
  throw unsupportedMediaType(body, ["application/json", "application/yaml"]);
}
