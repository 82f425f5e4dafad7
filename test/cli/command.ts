import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { runCommand } from "../../src/cli/program";

export async function kubeletSim(args, { input = "", isTTY = false, env = {} } = {}) {
  const written = { stdout: "", stderr: "" };
  const output = (name) => ({ isTTY, write: (text) => (written[name] += text) });
  const stdin = Readable.from([Buffer.from(input)]);
  const code = await runCommand(args, { stdin, stdout: output("stdout"), stderr: output("stderr"), env });
  return { code, ...written };
}

export const yaml = (...objects) => objects.map((each) => stringify(each)).join("---\n");

/** A folder that lasts as long as the test. */
export function folder(files) {
  const root = mkdtempSync(join(tmpdir(), "kubelet-sim-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), typeof content === "string" || Buffer.isBuffer(content) ? content : yaml(content));
  }
  return root;
}

export function workload({ kind = "Deployment", name = "web", app = {}, pod = {}, ...spec } = {}) {
  const labels = { app: "web", name };
  const containers = [{ name: "app", image: "example/web", ...app }];
  const template = { metadata: { labels }, spec: { containers, ...pod } };
  if (kind === "Pod") return { apiVersion: "v1", kind, metadata: { name, labels }, spec: template.spec };
  if (!kind.endsWith("Job"))
    return {
      apiVersion: "apps/v1",
      kind,
      metadata: { name },
      spec: { selector: { matchLabels: labels }, template, ...spec },
    };
  template.spec.restartPolicy = "Never";
  const own = kind === "Job" ? { template } : { schedule: "@yearly", jobTemplate: { spec: { template } } };
  return { apiVersion: "batch/v1", kind, metadata: { name }, spec: { ...own, ...spec } };
}

export function budget(spec, name = "web") {
  const selector = { matchLabels: { app: "web" } };
  return { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name }, spec: { selector, ...spec } };
}
