import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { run } from "./run";

declare module "vitest" {
  interface ProvidedContext {
    scratch: string;
    tarball: string;
  }
}

/** Packing also builds dist/. */
export default async function pack(project: TestProject) {
  const scratch = mkdtempSync(join(tmpdir(), "kubelet-sim-"));
  await run(".", "npm", "pack", "--pack-destination", scratch);
  project.provide("scratch", scratch);
  project.provide("tarball", join(scratch, readdirSync(scratch)[0]!));
  return () => rmSync(scratch, { recursive: true });
}
