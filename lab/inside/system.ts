import { execFile, spawn, type ChildProcess } from "node:child_process";
import { openSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

// Everything in this folder runs inside the lab's namespaces, so its paths and addresses are private.

export const WORK = "/var/lib/lab";
export const NODE_IP = "10.200.0.1";

export const run = promisify(execFile);

/** Runs a command none of whose words holds a space. */
export async function shell(line: string): Promise<void> {
  const [program = "", ...args] = line.split(" ");
  await run(program, args);
}

export const logFile = (name: string): number => openSync(`${WORK}/logs/${name}.log`, "a");

/** Starts a component. If it ends without being killed, no take can be trusted and the run ends too. */
export function daemon(program: string, args: string[]): ChildProcess {
  const log = logFile(program);
  const child = spawn(program, args, { stdio: ["ignore", log, log] });
  return child.on("exit", (code, signal) => {
    if (!child.killed) throw new Error(`${program} ended with ${code ?? signal}`);
  });
}

/** Returns the file's path. */
export function writeWorkFile(name: string, content: string | object): string {
  writeFileSync(`${WORK}/${name}`, typeof content === "string" ? content : JSON.stringify(content));
  return `${WORK}/${name}`;
}

/** Polls until `check` gives something other than `false` or an error. */
export async function waitFor(what: string, check: () => unknown): Promise<void> {
  let cause: unknown;
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(300)) {
    try {
      if ((await check()) !== false) return;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}
