import { readFileSync } from "node:fs";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { CoreV1Api, KubeConfig } from "@kubernetes/client-node";
import { Simulation } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { onTestFinished, vi } from "vitest";

export const PODS = "/api/v1/namespaces/default/pods";
export const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";

export const configMap = (name, data = {}) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });

/** Plain requests and watches, with the token. */
export function clientOf({ url, token }) {
  const authorization = `Bearer ${token}`;
  async function request(method, path, body = undefined, type = "application/json") {
    const text = typeof body === "string" || body === undefined ? body : JSON.stringify(body);
    const response = await fetch(url + path, { method, body: text, headers: { authorization, "content-type": type } });
    const isJson = response.headers.get("content-type") === "application/json";
    return {
      code: response.status,
      headers: response.headers,
      body: await (isJson ? response.json() : response.text()),
    };
  }

  /** `events` fills as they come, unless it is `paused`. `ended` says how the response ended. */
  async function watch(path, query = "", { paused = false } = {}) {
    const options = { headers: { authorization }, agent: false };
    const response = await new Promise((resolve) => get(`${url}${path}?watch=1&${query}`, options, resolve));
    const events = [];
    const ended = new Promise((resolve) => {
      response.on("error", () => undefined).on("close", () => resolve(response.complete ? "gracefully" : "cut"));
    });
    const read = () =>
      createInterface(response)
        .on("line", (line) => events.push(JSON.parse(line)))
        .on("error", () => undefined);
    if (!paused) read();
    return { events, ended, read, response };
  }
  return { request, watch };
}

/** A server that lasts as long as the test. */
export async function served(options = { speed: 0 }, sim = new Simulation()) {
  const server = await serve(sim, options);
  onTestFinished(() => server.close().catch(() => undefined));
  const config = new KubeConfig();
  config.loadFromString(readFileSync(server.kubeconfig, "utf8"));
  return { sim, server, config, core: config.makeApiClient(CoreV1Api), ...clientOf(server) };
}

export function inLockstep(sim = new Simulation()) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  return served({ timers: vi }, sim);
}
