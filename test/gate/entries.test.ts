import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { check } from "../../src/index";
import { budget, folder, kubeletSim, workload, yaml } from "../cli/command";

const sleeper = (name) => workload({ name, app: { command: ["sleep", "infinity"] } });
const ids = (findings) => findings.map(({ id }) => id);

function run(objects, behaviors, ...flags) {
  const file = join(folder({ "b.yaml": behaviors }), "b.yaml");
  return kubeletSim(["check", "-", "--behaviors", file, ...flags], { input: yaml(...[objects].flat()) });
}

describe("ignore", () => {
  const entry = { rule: "sigterm-ignored", reason: "It holds no state." };

  it("silences one rule for what fits, and keeps the reason", () => {
    const ignore = [
      { ...entry, match: { workload: "api" } },
      { ...entry, rule: "hook-fails" },
    ];
    expect(check([sleeper("web"), sleeper("api")], { ignore })).toMatchObject({
      findings: [{ id: "sigterm-ignored", workload: "deployment/web" }],
      ignored: [{ id: "sigterm-ignored", workload: "deployment/api", reason: entry.reason }],
    });
  });

  it("spares the other containers of the pod", () => {
    const containers = ["app", "agent"].map((name) => ({ name, image: name, command: ["sleep", "infinity"] }));
    const report = check(workload({ pod: { containers } }), { ignore: [{ ...entry, match: { image: "agent" } }] });
    expect(report).toMatchObject({ findings: [{ container: "app" }], ignored: [{ container: "agent" }] });
  });

  it("is counted in the summary, and clears the exit code", async () => {
    const { code, stdout } = await run(sleeper("web"), { ignore: [entry] }, "--strict");
    expect([code, stdout]).toEqual([0, expect.stringContaining("0 findings, 0 warnings, 1 ignored.")]);
  });

  it("takes an object with no pods by its own name", () => {
    const strays = ["one", "two"].map((name) => budget({ minAvailable: 1, selector: { matchLabels: { name } } }, name));
    const ignore = [{ match: { workload: "pdb/one" }, rule: "budget-selects-nothing", reason: "Its pods come later." }];
    expect(check(yaml(workload(), ...strays), { ignore })).toMatchObject({
      findings: [{ workload: "poddisruptionbudget/two" }],
      notes: [],
      ignored: [{ workload: "poddisruptionbudget/one" }],
    });
  });

  it("silences nothing-checked", async () => {
    const config = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "c" } };
    const { code, stdout } = await run(config, { ignore: [{ rule: "nothing-checked", reason: "x" }] }, "--strict");
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^Nothing was checked.*1 ignored/)]);
  });
});

it.each([
  ["ignore:\n  - rule: hook-fails", /b\.yaml:2: ignore\[0\]\.reason: is required/],
  ["ignore:\n  - { rule: hook-fails, reason: ' ' }", /must say why/],
  ["ignore:\n  - reason: x\n    rule: sigterm-ignore", /b\.yaml:3: .*Did you mean "sigterm-ignored"/],
  ["ignore:\n  - { rule: constructor, reason: x }", /The rules are start-fails, /],
  ["expect:\n  - readyWithin: 30", /b\.yaml:2: .*needs a unit/],
  ["expect:\n  - readyWithn: 30s", /Did you mean "readyWithin"/],
  ["expect:\n  - match: { workload: web }", /must have a limit/],
  ["expect:\n  - minReady: 120%", /a count of pods, or a percentage/],
  ["expect:\n  - minReady: -1", /a count of pods, or a percentage/],
])("refuses the behaviour file %j", async (text, message) => {
  expect(await run(workload(), text)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
});

describe("accept", () => {
  it("of a rule's id silences nothing, and says what was meant", async () => {
    const { code, stdout } = await run(sleeper("web"), { accept: ["sigterm-ignored"] });
    expect(code).toBe(1);
    expect(stdout).toMatch(/b\.yaml:2: note accept-without-effect\n.*\n.*ignore: \[\{ rule: sigterm-ignored, reason/);
  });

  it("has a note for a kind without its subject, and none for ids", () => {
    const { notes } = check(workload(), { accept: ["boot", "boot:*", "sigterm*", "*", "hook:web/app"] });
    expect(notes).toMatchObject([{ id: "accept-without-effect", evidence: expect.stringMatching(/^"boot"/) }]);
  });
});

describe("an entry that fits nothing", () => {
  const web = workload({ name: "checkout", app: { image: "registry.example/shop/checkout:1.2" } });
  const verdictOn = (...matches) => {
    const { findings, notes } = check(web, { behaviors: matches.map((match) => ({ match, listensAfter: "1s" })) });
    return ids([...findings, ...notes]);
  };

  it.each([
    { workload: "vault" },
    { workload: "vault", container: "app" },
    { workload: "vault-*" },
    { namespace: "monitoring" },
    { image: "registry.example/shop/cart:*" },
    { labels: { app: "vault" } },
    { pod: "vault-0" },
  ])("is a note where %j is for other manifests", (match) => expect(verdictOn(match)).toEqual(["behavior-unused"]));

  it.each([
    { workload: "chekout" },
    { workload: "chekout-*" },
    { workload: "statefulset/checkout" },
    { workload: "checkout", container: "server" },
    { container: "server" },
    { namespace: "defualt" },
    { image: "checkout" },
    { image: "registry.example/shop/checkout:1.1" },
    { labels: { app: "wbe" } },
    { labels: { nane: "checkout" } },
    { pod: "checkout" },
    { workload: "checkout", namespace: "shop" },
    { workload: "checkout", image: "vault" },
  ])("is a warning where %j is a slip", (match) => expect(verdictOn(match)).toEqual(["behavior-unmatched"]));

  it("is no slip for a name that has such an entry of its own, unless letters are swapped", () => {
    expect(verdictOn({ workload: "checkout" }, { workload: "checkout2" })).toEqual(["behavior-unused"]);
    expect(verdictOn({ workload: "checkout" }, { workload: "chekcout" })).toEqual(["behavior-unmatched"]);
  });

  it("is no slip for another tag that has its own entry, or for another chart of the same release", () => {
    expect(verdictOn({ image: "*/checkout:1.*" }, { image: "*/checkout:2.*" })).toEqual(["behavior-unused"]);
    const behaviors = [{ match: { workload: "release-name-kong" } }];
    expect(check(workload({ name: "release-name-loki" }), { behaviors }).findings).toEqual([]);
  });

  it("is also told of under expect and ignore", () => {
    const match = { workload: "chekout" };
    const { findings } = check(web, {
      expect: [{ match, minReady: 1 }],
      ignore: [{ match, rule: "hook-fails", reason: "x" }],
    });
    expect(findings.map(({ fix }) => fix)).toEqual(Array(2).fill(expect.stringContaining('{"workload":"checkout"}?')));
  });

  it("is shown, and fails only under --strict-all until it is ignored", async () => {
    const file = { behaviors: [{ match: { workload: "vault" }, listensAfter: "1s" }] };
    expect(await run(web, file, "--strict")).toMatchObject({ code: 0, stdout: expect.stringContaining('"vault"') });
    expect(await run(web, file, "--strict", "--quiet")).toMatchObject({ code: 0, stdout: "" });
    for (const flag of ["--strict-all", "--strict=all"])
      expect(await run(web, file, flag, "--quiet")).toMatchObject({
        code: 1,
        stdout: expect.stringContaining("note behavior-unused"),
      });
    const ignore = [{ rule: "behavior-unused", reason: "The file is shared." }];
    expect((await run(web, { ...file, ignore }, "--strict-all")).code).toBe(0);
  });
});
