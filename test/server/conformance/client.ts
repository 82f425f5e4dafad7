import { request as plainRequest, type IncomingMessage } from "node:http";
import { request as secureRequest } from "node:https";
import { text } from "node:stream/consumers";

/** A server to question: the lab's real one, or a simulation's. */
export interface Target {
  url: string;
  token: string;
  /** Lets a little of the cluster's time pass. */
  pause(): Promise<void>;
}

export interface Request {
  method: string;
  path: string;
  /** A string is sent as it is, and anything else as JSON. */
  body?: unknown;
  /** `undefined` leaves a usual header out. */
  headers?: Record<string, string | undefined>;
}

/** The fields of an object, list or Status that the topics read. */
export interface Body {
  [field: string]: unknown;
  metadata: {
    [field: string]: unknown;
    name: string;
    uid: string;
    resourceVersion: string;
    generation?: number;
    continue?: string;
  };
  items: Body[];
  spec: Record<string, unknown>;
  status: { [field: string]: unknown; conditions?: { type: string; status: string }[] };
}

/** Resolves when the headers have come. */
export function open({ url, token }: Target, { method, path, body, headers }: Request): Promise<IncomingMessage> {
  const payload = typeof body === "string" ? body : JSON.stringify(body);
  const allHeaders = {
    Authorization: `Bearer ${token}`,
    ...(payload !== undefined && { "Content-Type": "application/json", "Content-Length": Buffer.byteLength(payload) }),
    ...headers,
  };
  const sent = Object.fromEntries(Object.entries(allHeaders).filter(([, value]) => value !== undefined));
  const request = url.startsWith("https:") ? secureRequest : plainRequest;
  return new Promise((resolve, reject) => {
    // The lab's server signs its own certificate.
    request(url, { method, path, headers: sent, rejectUnauthorized: false }, resolve).on("error", reject).end(payload);
  });
}

export async function readBody(response: IncomingMessage): Promise<Body> {
  const content = await text(response);
  const isJson = content !== "" && response.headers["content-type"]?.startsWith("application/json");
  return (isJson ? JSON.parse(content) : content) as Body;
}
