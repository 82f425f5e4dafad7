import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { KubernetesObject } from "@kubernetes/client-node";
import { API_VERSIONS, isClusterScoped } from "../kinds";

export const API_PORT = 6443;
export const TOKEN = "lab";

const VERSIONS: Record<string, string> = {
  ...API_VERSIONS,
  event: "v1",
  endpointslice: "discovery.k8s.io/v1",
  volumeattachment: "storage.k8s.io/v1",
};
// The server signs its own certificate, and nothing else lives on this network.
const agent = new Agent({ keepAlive: true, rejectUnauthorized: false });

export function pathOf(kind: string, namespace?: string): string {
  const name = kind.toLowerCase();
  const root = VERSIONS[name] === "v1" ? "/api/v1" : `/apis/${VERSIONS[name]}`;
  const scope = namespace && !isClusterScoped(name) ? `/namespaces/${namespace}` : "";
  return `${root}${scope}/${name}${name.endsWith("s") ? "es" : "s"}`;
}

/** `MERGE` is a PATCH that replaces lists whole. */
export type Method = "GET" | "POST" | "DELETE" | "PATCH" | "MERGE";

const PATCH_TYPES: Partial<Record<Method, string>> = {
  PATCH: "application/strategic-merge-patch+json",
  MERGE: "application/merge-patch+json",
};

function send(verb: Method, path: string, body?: object): Promise<IncomingMessage> {
  const method = verb === "MERGE" ? "PATCH" : verb;
  const payload = body ? JSON.stringify(body) : "";
  const headers = {
    Authorization: `Bearer ${TOKEN}`,
    "Content-Type": PATCH_TYPES[verb] ?? "application/json",
    "Content-Length": Buffer.byteLength(payload),
  };
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port: API_PORT, method, path, headers, agent }, resolve)
      .on("error", reject)
      .end(payload);
  });
}

export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export async function api<Reply = unknown>(method: Method, path: string, body?: object): Promise<Reply> {
  const response = await send(method, path, body);
  const { statusCode = 0, headers } = response;
  const content = await text(response);
  const reply = headers["content-type"] === "application/json" ? JSON.parse(content) : content;
  if (statusCode >= 400) throw new Refusal(statusCode, reply.message ?? content);
  return reply;
}

export interface Change {
  type: "ADDED" | "MODIFIED" | "DELETED";
  object: KubernetesObject;
}

/** Follows a kind in every namespace for the rest of the run, unless this version does not serve it. */
export async function watch(kind: string, onChange: (change: Change) => void): Promise<void> {
  const response = await send("GET", `${pathOf(kind)}?watch=1&resourceVersion=0&timeoutSeconds=86400`);
  if (response.statusCode === 404) return void response.resume();
  createInterface(response)
    .on("line", (line) => onChange(JSON.parse(line)))
    .on("close", () => {
      throw new Error(`the watch on ${kind} ended`);
    });
}
