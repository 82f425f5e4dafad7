import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";

/** Gives the command's output, and shows all of it if the command fails. */
export async function run(cwd: string, command: string, ...args: string[]) {
  try {
    return (await promisify(execFile)(command, args, { cwd })).stdout;
  } catch (error) {
    throw new Error(`${(error as Error).message}\n${(error as { stdout: string }).stdout}`, { cause: error });
  }
}

/** One of this repository's own tools. */
export const tool = (name: string) => resolve("node_modules/.bin", name);
