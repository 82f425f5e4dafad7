import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Premises } from "../enclosure";

// Standard input and output, a line of JSON at a time, are the only link to the process outside the namespaces.

export async function readAssignment<Task>(): Promise<Task & Premises> {
  const input = createInterface(process.stdin);
  const [line] = await once(input, "line");
  // The process outside was killed, and the cluster must not outlive it.
  input.on("close", () => process.exit(1));
  return JSON.parse(line);
}

export const report = <Line>(line: Line): Promise<unknown> =>
  new Promise((written) => process.stdout.write(`${JSON.stringify(line)}\n`, written));
