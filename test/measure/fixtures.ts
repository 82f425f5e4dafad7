import { randomInt } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { Simulation } from "kubelet-sim";
import { expect, onTestFinished } from "vitest";
import { parse } from "yaml";
import { readBehaviorFile } from "../../src/simulation/behavior-file";

export const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export async function listening(port = 0) {
  const server = createServer();
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, port: server.address().port };
}

async function tryListening(port: number) {
  try {
    return (await listening(port)).server;
  } catch (error) {
    if (error.code !== "EADDRINUSE") throw error;
  }
}

/**
 * A port that stays free between a program's starts. The system hands out none this low, and whoever else runs these
 * tests takes one only if they can hold the port 1000 below it.
 */
export async function reservedPort(onFinished = onTestFinished) {
  for (;;) {
    const port = randomInt(26_000, 27_000);
    const lock = await tryListening(port - 1000);
    if (!lock) continue;
    onFinished(() => void lock.close());
    const trial = await tryListening(port);
    if (!trial) continue;
    await once(trial.close(), "close");
    return port;
  }
}

/** The options for one mode of server.js, on a port that is free. */
export async function serverOptions(mode: string, ...rest: string[]) {
  const port = await reservedPort();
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
