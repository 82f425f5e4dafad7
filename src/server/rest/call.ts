import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { notFound } from "../../apiserver/refusals";
import { show } from "../../objects/manifest-error";
import type { KubeObject } from "../../objects/types";
import type { Body } from "../http/body";
import { invalidOptions } from "../http/status";
import type { ServerState } from "../state";
import type { Target } from "./target";

/** A request to a resource. */
export interface Call extends Target {
  readonly server: ServerState;
  readonly headers: IncomingHttpHeaders;
  readonly query: URLSearchParams;
  readonly body: Body;
  /** Only for an answer that is a stream. */
  readonly response: ServerResponse;
  warn(text: string): void;
}

export interface Reply {
  readonly code: number;
  /** Text is sent as it is, and anything else as JSON. */
  readonly body: object | string;
  /** Of text. */
  readonly contentType?: string;
}

/** It returns nothing if it has begun a stream. */
export type Handler = (call: Call) => Reply | undefined;

const OPTIONS_OF: Partial<Record<Target["verb"], string>> = {
  create: "CreateOptions",
  update: "UpdateOptions",
  patch: "PatchOptions",
};

export function optionsKindOf({ verb }: Call): string {
  return OPTIONS_OF[verb] ?? "DeleteOptions";
}

/** The object that the path names, if there is one. */
export function lookUp({ server, resource, namespace, name = "" }: Call): KubeObject | undefined {
  const { api } = server.cluster;
  const stored = api.of(resource.groupKind).get(namespace, name);
  if (stored || resource.groupKind !== "Event") return stored;
  return namespace === undefined ? undefined : api.events.get(namespace, name);
}

export function objectOf(call: Call): KubeObject {
  const object = lookUp(call);
  if (!object) throw notFound(call.resource.groupKind, call.name ?? "");
  return object;
}

export interface Step {
  /** For the trace. */
  readonly verb: string;
  readonly name?: string;
  /** By default, the query's. */
  readonly dryRun?: readonly string[];
}

export function isDryRun(call: Call, dryRun: readonly string[] = call.query.getAll("dryRun")): boolean {
  if (dryRun.some((value) => value !== "All"))
    throw invalidOptions(optionsKindOf(call), "dryRun", `Unsupported value: ${show(dryRun)}: supported values: "All"`);
  return dryRun.length > 0;
}

/** A client's write is a step like the test's own, so that timelines and `explain` lead back to it. */
export function takeStep<T>(call: Call, { verb, name = call.name, dryRun }: Step, write: () => T): T {
  const { cluster, engine } = call.server;
  if (isDryRun(call, dryRun)) return cluster.api.dryRun(write);
  const target = `${call.resource.kind.toLowerCase()}/${name}`;
  return engine.step(verb, { target, namespace: call.namespace }, write);
}
