import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { Simulation } from "kubelet-sim";
import { expect } from "vitest";
import { parse } from "yaml";
import { readBehaviorFile } from "../../src/simulation/behavior-file";

export const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export async function listening() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, port: server.address().port };
}

/** The options for one mode of server.js, on a port that is free. */
export async function serverOptions(mode: string, ...rest: string[]) {
  const { server, port } = await listening();
  await once(server.close(), "close");
  return { command: [process.execPath, here("server.js"), String(port), mode, ...rest], port, runs: 1 };
}

/** What a printed file says, once both of its readers have taken it. */
export function behaviorsIn(text: string) {
  const { behaviors } = parse(text);
  expect(readBehaviorFile(text).behaviors).toHaveLength(behaviors.length);
  new Simulation().behave(...behaviors);
  return behaviors;
}

/** A real cluster's pods and Events, from the scenarios in bench/measure/pod-cases.ts. */
export function exported(name: "boots" | "restarts", { events = true } = {}) {
  const { items } = JSON.parse(readFileSync(here(`exports/${name}.json`), "utf8"));
  return items.filter(({ kind }) => events || kind === "Pod");
}
