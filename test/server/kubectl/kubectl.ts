import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { startCluster } from "../clients/cluster";

/** A served simulation, and a kubectl that knows no other cluster and has a home of its own. */
export async function connect(options = {}) {
  const { sim, server } = await startCluster(options);
  const home = mkdtempSync(join(tmpdir(), "kubectl-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: home, KUBECONFIG: server.kubeconfig };

  /** Starts a command, whose arguments have no spaces. The manifests go to its standard input. */
  function start(line: string, ...manifests: object[]) {
    const child = spawn("kubectl", line.split(" "), { env });
    const output = { stdout: "", stderr: "" };
    child.stdout.on("data", (chunk) => (output.stdout += chunk));
    child.stderr.on("data", (chunk) => (output.stderr += chunk));
    child.stdin.end(manifests.map((manifest) => stringify(manifest)).join("---\n"));
    const ended = once(child, "close").then(([code]) => ({ code, ...output }));
    onTestFinished(async () => {
      child.kill();
      await ended;
    });
    return { output, ended };
  }

  /** What a command prints. It must succeed, with no warning. */
  async function kubectl(line: string, ...manifests: object[]) {
    const { stdout, ...rest } = await start(line, ...manifests).ended;
    expect(rest, `kubectl ${line}`).toEqual({ code: 0, stderr: "" });
    return stdout.trimEnd();
  }

  /** What a command that must fail says. */
  async function failureOf(line: string, ...manifests: object[]) {
    const { code, stderr } = await start(line, ...manifests).ended;
    expect(code, `kubectl ${line}`).toBe(1);
    return stderr.trimEnd();
  }

  return { sim, server, start, kubectl, failureOf };
}

export const rowsOf = (table: string) => table.split("\n").map((line) => line.trimEnd().split(/ {3,}/));
