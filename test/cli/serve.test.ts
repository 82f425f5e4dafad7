import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { pod } from "../fixtures";
import { clientOf, PODS } from "../server/served";
import { folder, kubeletSim } from "./command";

const WAIT = { timeout: 60_000 };

async function serving(...args) {
  const child = spawn(process.execPath, ["--import=tsx", "src/cli/main.ts", "serve", ...args]);
  onTestFinished(() => void child.kill());
  const finished = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[code], stderr]) => ({
    code,
    stderr,
  }));
  const [line] = await once(createInterface(child.stdout), "line");
  const kubeconfig = /^export KUBECONFIG=(.+)$/.exec(line)[1];
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  return { child, finished, kubeconfig, ...clientOf({ url: clusters[0].cluster.server, token: users[0].user.token }) };
}

it("serves a cluster of today, says what it guesses, and cleans up when it is interrupted", async () => {
  const behaviors = [{ listensAfter: "1s" }, { match: { container: "typo" }, listensAfter: "9s" }];
  const root = folder({ "behaviors.yaml": { behaviors } });
  const began = Date.now();
  const flags = ["--nodes", "2", "--speed", "50", "--behaviors", join(root, "behaviors.yaml")];
  const { child, finished, kubeconfig, request } = await serving(...flags);

  const { items } = (await request("GET", "/api/v1/nodes")).body;
  expect(items).toHaveLength(2);
  expect(Math.abs(Date.parse(items[0].metadata.creationTimestamp) - began)).toBeLessThan(3_600_000);
  await request("POST", PODS, pod());
  await expect.poll(async () => (await request("GET", `${PODS}/web`)).body.status.phase, WAIT).toBe("Running");
  await request("DELETE", `${PODS}/web`);
  await expect.poll(async () => (await request("GET", `${PODS}/web`)).code, WAIT).toBe(404);

  child.kill("SIGINT");
  const { code, stderr } = await finished;
  expect(code).toBe(0);
  expect(stderr).toContain("guess sigterm:web/app: ");
  expect(stderr.match(/^guess (unmatched|boot).*/gm)).toEqual([expect.stringContaining('{"container":"typo"}')]);
  expect(existsSync(kubeconfig)).toBe(false);
});

it("takes a scenario's steps as their times come, and goes on after its end", async () => {
  const steps = [{ at: "1m", apply: [pod({}, {}, "late")] }];
  const root = folder({
    "scenario.yaml": { startTime: "2030-01-01T00:00:00Z", manifests: [pod()], steps, until: "1m" },
  });
  const { request } = await serving(join(root, "scenario.yaml"), "--speed", "200");
  await expect.poll(async () => (await request("GET", `${PODS}/late`)).body.status.phase, WAIT).toBe("Running");
  const { items } = (await request("GET", PODS)).body;
  expect(items.map(({ metadata }) => metadata.creationTimestamp)).toEqual([
    "2030-01-01T00:01:00Z",
    "2030-01-01T00:00:00Z",
  ]);
});

it("ends with the error of a step that cannot apply", async () => {
  const root = folder({ "scenario.yaml": { steps: [{ at: "1s", crash: "pod/nobody" }], until: "1m" } });
  const { code, stderr } = await kubeletSim(["serve", join(root, "scenario.yaml"), "--speed", "100"]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/error: \S*scenario.yaml:\d+: steps\[0\]: pods "nobody" not found/);
});

it.each([
  ["--speed", "0"],
  ["--speed", "fast"],
  ["--port", "70000"],
])("refuses %s %s", async (flag, value) => {
  expect(await kubeletSim(["serve", flag, value])).toMatchObject({ code: 2, stderr: expect.stringContaining(flag) });
});
