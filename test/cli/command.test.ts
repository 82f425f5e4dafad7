import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { version } from "../../package.json";
import { budget, folder, kubeletSim, workload, yaml } from "./command";

const sleeper = workload({ app: { command: ["sleep", "infinity"] } });
const scenario = yaml({
  manifests: [workload({ app: { ports: [{ containerPort: 80 }] } })],
  steps: [{ at: "5s", traffic: "deployment/web", rate: 10 }],
  until: "10s",
});

async function checkFolder(files, ...flags) {
  const root = folder(files);
  const { code, stdout, stderr } = await kubeletSim(["check", root, "-o", "json", ...flags]);
  return { code, stderr: stderr.replaceAll(`${root}/`, ""), ...JSON.parse(stdout.replaceAll(`${root}/`, "")) };
}

describe("the command", () => {
  it("prints its help and its version", async () => {
    expect(await kubeletSim(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
    expect(await kubeletSim(["check", "--help"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Exit codes"),
    });
  });

  it.each([
    ["", "Usage: kubelet-sim"],
    ["chek", "Did you mean check?"],
    ["check", "missing required argument"],
    ["check no-such.yaml", "no-such.yaml: cannot be read: no such file or directory"],
    ["check - --nodes 0", "whole number from 1"],
    ["check - --runtime docker", "must be containerd or cri-o"],
    ["check - --kubernetes-version 1.2", "--kubernetes-version"],
    ["check - --behaviors -", "cannot hold both"],
    ["check -", "<stdin>: no objects"],
    ["run - --seed 1.5", "whole number"],
    ["run - --output png", "text, json, svg"],
  ])("exits 2 for %j", async (line, message) => {
    const args = line.split(" ").filter(Boolean);
    expect(await kubeletSim(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  it.each(["check", "run"])("shows colour and progress in %s only on a terminal", async (verb) => {
    const input = verb === "run" ? scenario : yaml(sleeper);
    const [piped, terminal, plain] = await Promise.all(
      [{}, { isTTY: true }, { isTTY: true, env: { NO_COLOR: "1" } }].map((each) =>
        kubeletSim([verb, "-"], { input, ...each }),
      ),
    );
    expect([piped, terminal, plain].map(({ stdout }) => stdout.includes("\x1b["))).toEqual([false, true, false]);
    expect([piped.stderr, terminal.stderr.includes("Checking 1 of 1")]).toEqual(["", verb === "check"]);
  });

  it("lets no file's name or text steer the terminal", async () => {
    const root = folder({ "\x1b[2Ja.yaml": sleeper, "\x1b[2Jb.yaml": "kind: Pod\nmetadata: {}", "\x1b[2J.txt": "" });
    const { stdout, stderr } = await kubeletSim(["check", root]);
    expect([stdout, stderr].map((text) => [text.includes("\x1b"), text.includes("\\u{1b}")])).toEqual([
      [false, true],
      [false, true],
    ]);
  });

  it("keeps its exit code, and says nothing, when the reader has closed the pipe", async () => {
    const child = spawn(process.execPath, ["--import", "tsx", "src/cli/main.ts", "check", "-"]);
    let stderr = "";
    child.stderr.on("data", (chunk) => (stderr += chunk));
    child.stdout.destroy();
    child.stdin.end(yaml(sleeper));
    const [code] = await once(child, "close");
    expect([code, stderr]).toEqual([1, ""]);
  });
});

describe("run", () => {
  it("prints a timeline, or draws it", async () => {
    const { code, stdout } = await kubeletSim(["run", "-"], { input: scenario });
    expect(code).toBe(0);
    expect(stdout).toMatch(/pod\/web-.*deployment\/web: 0 of 5\d requests failed.*seed 1\.\n$/s);
    expect((await kubeletSim(["run", "-", "-o", "svg"], { input: scenario })).stdout).toMatch(/<svg.*<\/svg>\n$/s);
  });

  it("prints the trace as JSON, under the settings that the flags give", async () => {
    const flags = ["--seed", "7", "--kubernetes-version", "1.30", "--runtime", "containerd@1.7", "-o", "json"];
    const result = JSON.parse((await kubeletSim(["run", "-", ...flags], { input: scenario })).stdout);
    expect(result).toMatchObject({
      formatVersion: 1,
      settings: { seed: 7, kubernetesVersion: "1.30", runtime: "containerd 1.7" },
      traffic: [{ ref: "deployment/web", failed: 0 }],
    });
    expect(result.assumptions.map(({ id }) => id)).toContain("boot:web/app");
    expect(result.trace.map(({ type }) => type)).toContain("container.started");
  });

  it("exits 1 for a strict scenario with an open guess, and 2 for a mistake in one", async () => {
    expect((await kubeletSim(["run", "-"], { input: `${scenario}strict: true` })).code).toBe(1);
    const { code, stderr } = await kubeletSim(["run", "-"], { input: "seed: 1\nuntil: 10" });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/<stdin>:2: until: .* needs a unit/)]);
  });
});

describe("check", () => {
  it("prints each finding with its place, evidence and fix, and then the figures", async () => {
    const { code, stdout } = await kubeletSim(["check", "-"], { input: yaml(sleeper) });
    expect(code).toBe(1);
    expect(stdout).toMatch(/\n\ndeployment\/web {2}<stdin>:2\n.*from SIGTERM to SIGKILL +30s\n/s);
    expect(stdout).toMatch(
      /^<stdin>:17: finding sigterm-ignored \(deployment\/web, container app\)\n.*30s later.*\n {2}fix: /,
    );
    expect(stdout).toContain("Checked 1 workload on Kubernetes 1.34 with containerd 2.1: 1 finding, 0 warnings.");
  });

  it("prints under a warning the line of a behaviour file that settles its guess", async () => {
    const input = yaml(workload({ app: { command: ["sh", "-c", "server"] } }));
    const [, line] = /^ +(- \{ match.*)$/m.exec((await kubeletSim(["check", "-"], { input })).stdout);
    const behaviors = join(folder({ "b.yaml": line }), "b.yaml");
    expect((await kubeletSim(["check", "-", "--behaviors", behaviors], { input })).stdout).toContain(
      "1 finding, 0 warnings",
    );
  });

  it("says which files of a folder it skipped, and why", async () => {
    const { code, workloads, skipped } = await checkFolder({
      "base/web.yaml": workload(),
      "prod/kustomization.yaml": { resources: ["../base"], patches: [{ path: "./more.yaml" }] },
      "prod/more.yaml": { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec: { replicas: 3 } },
      "chart/Chart.yaml": { apiVersion: "v2", name: "web" },
      "chart/values.yaml": { kind: "Deployment", replicas: 2 },
      "rollout.yaml": { ...workload(), apiVersion: "argoproj.io/v1alpha1", kind: "Rollout" },
      "README.md": "# Web",
      ".git/config.yaml": sleeper,
    });
    expect([code, workloads.map(({ file }) => file)]).toEqual([0, ["base/web.yaml"]]);
    expect(Object.fromEntries(skipped.map(({ file, message }) => [file, message.split(":")[0]]))).toEqual({
      "prod/kustomization.yaml": "a kustomization",
      "prod/more.yaml": "a patch of a kustomization",
      "chart/Chart.yaml": "a Helm chart",
      "chart/values.yaml": "not a manifest",
      "rollout.yaml": "a Rollout is not simulated",
      "README.md": "not a .yaml, .yml or .json file",
      ".git": "a hidden or vendored folder",
    });
  });

  it.each([
    ["an invalid object", yaml(workload({ name: "api", replicas: -1 })), /bad\.yaml:\d+: .*spec\.replicas/],
    ["a misspelt key", "apiversion: v1\nkind: Pod", /bad\.yaml:1: .*apiVersion not set/],
    [
      "a Helm template",
      "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}",
      /unrendered Helm template/,
    ],
    ["UTF-16", Buffer.from(yaml(workload()), "utf16le"), /not UTF-8/],
  ])("exits 2 for %s in a folder, and still checks the rest", async (_, bad, message) => {
    const { code, stderr, errors, findings } = await checkFolder({ "bad.yaml": bad, "web.yaml": sleeper });
    expect([code, errors.length, findings.length]).toEqual([2, 1, 1]);
    expect(stderr).toMatch(message);
  });

  it("exits 2 for a folder without manifests, and for a named file that is none", async () => {
    expect(await checkFolder({ "values.yaml": "a: 1" })).toMatchObject({
      code: 2,
      stderr: "error: No manifest was found.\n",
    });
    const root = folder({ "values.yaml": "a: 1", "web.yaml": workload() });
    expect((await kubeletSim(["check", join(root, "values.yaml"), join(root, "web.yaml")])).code).toBe(2);
  });

  it("reads a file once, however many paths and links lead to it", async () => {
    const root = folder({ "web.yaml": workload() });
    symlinkSync(root, join(root, "loop"));
    expect((await kubeletSim(["check", root, join(root, "web.yaml")])).stdout).toContain("Checked 1 workload ");
  });

  it("pairs each variant of a workload with the budget nearest to it", async () => {
    const { findings } = await checkFolder({
      "dev/web.yaml": workload({ replicas: 1 }),
      "prod/web.yaml": workload({ replicas: 3 }),
      "prod/budget.yaml": budget({ minAvailable: 2 }),
    });
    expect(findings).toEqual([]);
  });

  it("applies another folder's quota only once the namespace is known", async () => {
    const quota = { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "q" }, spec: { hard: { pods: 0 } } };
    const files = { "apps/web.yaml": workload(), "quotas/q.yaml": quota };
    expect(await checkFolder(files)).toMatchObject({
      code: 0,
      workloads: [{ notes: [expect.stringContaining("resourcequota/q")] }],
    });
    expect((await checkFolder(files, "-n", "shop")).findings).toMatchObject([{ id: "start-fails", namespace: "shop" }]);
  });

  it("checks what was exported from a cluster as its outermost workload", async () => {
    const owned = (object, kind) => {
      const ownerReferences = [{ apiVersion: "apps/v1", kind, name: "web", uid: "1", controller: true }];
      return { ...object, metadata: { ...object.metadata, uid: "2", ownerReferences } };
    };
    const pod = owned(workload({ kind: "Pod", pod: { nodeName: "ip-10-0-0-1" } }), "ReplicaSet");
    const items = [workload(), owned(workload({ kind: "ReplicaSet" }), "Deployment"), pod];
    expect(await checkFolder({ "all.yaml": { kind: "List", items } })).toMatchObject({
      workloads: [{ workload: "deployment/web" }],
    });
    expect(await checkFolder({ "pod.yaml": pod })).toMatchObject({
      code: 0,
      workloads: [{ workload: "pod/web", notes: [] }],
    });
  });

  it.each([
    ["behaviors:\n  - listensAfter: 20", /b\.yaml:2: behaviors\[0\]\.listensAfter: .* needs a unit/],
    ["- match: {}\n  listenAfter: 20s", /b\.yaml:2: .*Did you mean "listensAfter"/],
    ["behaviours: []", /b\.yaml:1: .*Did you mean "behaviors"/],
    ["formatVersion: 2", /later release/],
    ['formatVersion: "1"', /the number 1, unquoted/],
    ["match: { container: app }", /put it in a list/],
    ["# nothing", /is empty/],
    [yaml(workload()), /a manifest, not a behaviour file/],
  ])("refuses the behaviour file %j", async (text, message) => {
    const behaviors = join(folder({ "b.yaml": text }), "b.yaml");
    const result = await kubeletSim(["check", "-", "--behaviors", behaviors], { input: yaml(workload()) });
    expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  });
});
