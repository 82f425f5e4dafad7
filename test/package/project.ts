import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { run, tool } from "./run";

export const RESOLUTIONS = [
  { resolution: "nodenext", flags: ["--module", "nodenext"] },
  { resolution: "bundler", flags: ["--module", "preserve"] },
];

/** The checks that `tsc --init` turns on. */
const STRICT = ["--strict", "--noUncheckedIndexedAccess", "--exactOptionalPropertyTypes"];

/** A new project that has only the files of consumer/ and these packages. */
export async function project(...packages: string[]) {
  const folder = mkdtempSync(join(inject("scratch"), "project-"));
  cpSync("test/package/consumer", folder, { recursive: true });
  await run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
  return folder;
}

/** Gives the compiler's errors. */
export function compile(folder: string, ...args: string[]) {
  const compiling = run(folder, tool("tsc"), "--target", "es2023", ...STRICT, ...args);
  return compiling.catch(({ cause }): string => cause.stdout || cause.message);
}
