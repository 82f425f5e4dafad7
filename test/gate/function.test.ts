import { describe, expect, it } from "vitest";
import { check, InputError, SimulationError } from "../../src/index";
import { kubeletSim, workload, yaml } from "../cli/command";

const sleeper = workload({ app: { command: ["sleep", "infinity"] } });

describe("the function check", () => {
  it("returns what the command prints as JSON", async () => {
    const flags = ["--kubernetes-version", "1.30", "--runtime", "cri-o", "--nodes", "4", "-n", "shop", "-o", "json"];
    const { stdout } = await kubeletSim(["check", "-", ...flags], { input: yaml(sleeper) });
    const options = { kubernetesVersion: "1.30", runtime: "cri-o", nodes: 4, namespace: "shop" };
    expect(check({ name: "<stdin>", text: yaml(sleeper) }, options)).toStrictEqual(JSON.parse(stdout));
  });

  it("takes text, objects and files, and names each", () => {
    const named = (name) => ({ ...sleeper, metadata: { name } });
    const { findings } = check([yaml(named("a")), named("b"), { name: "c.yaml", text: yaml(named("c")) }]);
    expect(findings.map(({ file, line }) => [file, line])).toEqual([
      ["manifests[0]", 17],
      ["manifests[1]", undefined],
      ["c.yaml", 17],
    ]);
  });

  it("adds its options to the text of a behaviour file", () => {
    const behaviors = "expect: [{ stopsWithin: 5s }]";
    expect(check(sleeper, { behaviors, ignore: [{ rule: "sigterm-ignored", reason: "x" }] })).toMatchObject({
      findings: [{ id: "stop-too-slow" }],
      ignored: [{ id: "sigterm-ignored" }],
    });
  });

  it.each([
    [{ behaviours: [] }, /options\.behaviours: .*Did you mean "behaviors"/],
    [{ behaviors: [{ listenAfter: 1 }] }, /options\.behaviors\[0\]\.listenAfter/],
    [{ behaviors: "behaviors.yaml" }, /file's name/],
    [{ ignore: [{ rule: "hook-fail", reason: "x" }] }, /options\.ignore\[0\]\.rule: .*"hook-fails"/],
    [{ kubernetesVersion: "1.2" }, /kubernetesVersion/],
    [{ runtime: "docker" }, /runtime/],
    [{ nodes: 0 }, /options\.nodes/],
    [{ baseline: {} }, /options\.baseline: this is not a report/],
    [null, /options/],
  ])("refuses the options %j", (options, message) => {
    expect(() => check(sleeper, options)).toThrow(expect.any(InputError));
    expect(() => check(sleeper, options)).toThrow(message);
  });

  it.each([
    [[workload(), workload({ name: "api", replicas: -1 })], /manifests\[1\].*spec\.replicas/s],
    ["k8s/web.yaml", /looks like a file's name/],
    [{ text: "kind: Pod" }, /\{ name, text \}/],
    [[], /No manifest/],
    [undefined, /expected a Kubernetes object/],
    [Buffer.from("kind: Pod"), /apiVersion not set/],
  ])("throws for the manifests %#, so that no test passes on them", (manifests, message) => {
    expect(() => check(manifests)).toThrow(expect.any(SimulationError));
    expect(() => check(manifests)).toThrow(message);
  });
});
