import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { fewestEnough } from "../../src/analysis/gate/version-rules";
import { check } from "../../src/index";
import { budget, folder, kubeletSim, workload, yaml } from "../cli/command";

const sleeper = (name = "web") => workload({ name, app: { command: ["sleep", "infinity"] } });
const probed = (probe, rest) => workload({ app: { livenessProbe: { httpGet: { port: 80 }, ...probe } }, ...rest });
const changes = (before, after, options) => check(after, { ...options, baseline: check(before) }).findings;

function run(objects, baseline, ...flags) {
  const text = typeof baseline === "string" ? baseline : JSON.stringify(baseline);
  const file = join(folder({ "main.json": text }), "main.json");
  return kubeletSim(["check", "-", "--baseline", file, ...flags], { input: yaml(...[objects].flat()) });
}

describe("a baseline", () => {
  it("hides what it has, whatever the file and line", async () => {
    const baseline = check({ name: "old.yaml", text: `\n\n${yaml(sleeper())}` });
    const { code, stdout } = await run(sleeper(), baseline, "--strict");
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/^Checked .*0 new or worse findings.*1 already in the baseline/),
    ]);
  });

  it("shows a new finding, and exits 1 for it", async () => {
    const { code, stdout } = await run([sleeper(), sleeper("api")], check(sleeper()), "-o", "json");
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      findings: [{ workload: "deployment/api", change: "new" }],
      baseline: { known: [{ workload: "deployment/web" }] },
    });
  });

  it("shows a warning that became a finding, and not the reverse", () => {
    const wrapped = workload({ app: { command: ["sh", "-c", "server"] } });
    const ofRule = (findings) => findings.filter(({ id }) => id === "sigterm-ignored");
    expect(ofRule(changes(wrapped, sleeper()))).toMatchObject([{ level: "finding", change: "worse" }]);
    expect(ofRule(changes(sleeper(), wrapped))).toEqual([]);
  });

  it("can be a report that had a baseline itself", () => {
    const second = check(sleeper(), { baseline: check(sleeper()) });
    expect(check(sleeper(), { baseline: JSON.stringify(second) }).findings).toEqual([]);
  });

  it("can be a report of the first release, whose figures are of one run", () => {
    const read = (name) => readFileSync(`test/gate/released/${name}`, "utf8");
    const [web, baseline] = [read("web.yaml"), read("report.json")];
    expect(check(web, { baseline })).toMatchObject({ findings: [], baseline: { known: [{ id: "sigterm-ignored" }] } });
    const { findings } = check(web.replace("initialDelaySeconds: 10", "initialDelaySeconds: 60"), { baseline });
    expect(findings.map(({ figure }) => figure)).toEqual(["readyAfter", "rolloutTakes"]);
  });

  it("pairs the variants of a workload by their files", () => {
    const files = [
      { name: "dev/web.yaml", text: yaml(probed({ periodSeconds: 60 })) },
      { name: "prod/web.yaml", text: yaml(probed({ periodSeconds: 5 })) },
    ];
    expect(changes(files, files.toReversed())).toEqual([]);
  });

  it("says when the comparison is unfair", async () => {
    const { code, stdout } = await run(workload(), check(workload({ name: "api" }), { runtime: "cri-o", nodes: 5 }));
    expect(code).toBe(0);
    expect(stdout).toMatch(/made with cri-o.*made with --nodes 5.*none of these workloads/s);
  });

  it.each([
    ["", /it is empty/],
    ["kind: Pod", /it is not JSON/],
    ['{ "version": "2.1.0", "runs": [] }', /has no `workloads`/],
    ['{ "formatVersion": 2, "workloads": [] }', /later release/],
    ['{ "formatVersion": 1, "workloads": [] }', /settings: is required/],
  ])("cannot be %j", async (text, message) => {
    const result = await run(workload(), text);
    expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
    expect(result.stderr).toContain("main.json: this is not a report");
  });
});

describe("a figure", () => {
  const worse = (...args) => changes(...args).map(({ figure }) => figure);

  it("is worse only in its own direction", () => {
    const [quick, slow] = [probed({ periodSeconds: 5 }), probed({ periodSeconds: 30 })];
    expect(worse(quick, slow)).toEqual(["hungRestartsAfter"]);
    expect(changes(slow, quick)).toMatchObject([
      {
        id: "figure-worse",
        level: "finding",
        evidence: "The slowest boot that survives is 10s. In the baseline it was 1m.",
      },
    ]);
  });

  it("is worse where it loses its bound", () => {
    expect(worse(probed(), workload())).toEqual(["hungRestartsAfter"]);
  });

  it("may move by a second, or by a twentieth", () => {
    const grace = (seconds) => workload({ pod: { terminationGracePeriodSeconds: seconds } });
    expect([worse(grace(10), grace(9)), worse(grace(100), grace(95))]).toEqual([[], []]);
    expect([worse(grace(10), grace(8)), worse(grace(100), grace(94))]).toEqual(Array(2).fill(["sigtermToSigkill"]));
  });

  it("is worse by one Ready pod", () => {
    const web = (maxUnavailable) => [
      workload({ replicas: 4, strategy: { rollingUpdate: { maxUnavailable } } }),
      budget({ maxUnavailable: 1 }),
    ];
    expect(worse(web(0), web(1))).toEqual(["rolloutFewestReady"]);
  });

  it("can be ignored", () => {
    const ignore = [{ match: { workload: "web" }, rule: "figure-worse", reason: "It is meant." }];
    expect(changes(probed(), workload(), { ignore })).toEqual([]);
  });
});

describe("a baseline of another Kubernetes version", () => {
  // Before 1.20 an exec probe that times out is discarded, so a boot that makes it slow does no harm.
  const web = workload({ app: { livenessProbe: { exec: { command: ["check"] } } } });
  const behaviors = [{ probes: { liveness: { takes: "5s" } } }];
  const baseline = () => check(web, { behaviors, kubernetesVersion: "1.19" });

  it("names the rule that made each difference", () => {
    const { findings } = check(web, { behaviors, baseline: baseline() });
    expect(findings).not.toEqual([]);
    expect(findings.map(({ versionRules }) => versionRules)).toEqual(findings.map(() => ["execProbeTimeout"]));
  });

  it("blames no rule for a change in the manifest", async () => {
    const { stdout } = await run(sleeper(), check(workload(), { kubernetesVersion: "1.30" }));
    expect(stdout).toMatch(/sigterm-ignored.*\n.*\n {2}not caused by the move from 1\.30 to 1\.34/);
  });

  it("finds rules that act only together", () => {
    const all = Array.from({ length: 50 }, (_, index) => index);
    expect(fewestEnough(all, (some) => [3, 20, 41].every((each) => some.includes(each)))).toEqual([3, 20, 41]);
  });
});
