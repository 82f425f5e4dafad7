import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { check, ManifestError, runScenario, Simulation } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { describe, expect, it, onTestFinished } from "vitest";
import { folder, kubeletSim, workload, yaml } from "../cli/command";
import { pod, thrownBy } from "../fixtures";
import { PODS } from "../server/served";

const OBJECTS = [pod({ env: [{ name: "GREETING", value: "grüß 😀" }] }), pod({}, {}, "api")];
const CLEAN = yaml(...OBJECTS);
const applied = (input) => new Simulation().apply(input);

const littleEndian = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
const ENCODINGS = [
  ["UTF-16, as PowerShell writes it", littleEndian],
  ["big-endian UTF-16", (text) => littleEndian(text).swap16()],
  ["UTF-8 with a byte-order mark", (text) => Buffer.from(`\ufeff${text}`)],
];

/** What a command prints for the same bytes in a file and on its standard input. */
async function bothWays(argsFor, bytes) {
  const path = join(folder({ "in.yaml": bytes }), "in.yaml");
  const results = [await kubeletSim(argsFor(path)), await kubeletSim(argsFor("-"), { input: bytes })];
  return results.map(({ code, stdout, stderr }) => ({ code, output: (stdout + stderr).replaceAll(path, "<stdin>") }));
}

describe.each(ENCODINGS)("a file in %s", (_, encode) => {
  const scenario = yaml({ manifests: OBJECTS, until: "10s" });
  const behaviors = yaml({ behaviors: [{ listensAfter: "47s" }] });
  const probed = yaml(workload({ app: { livenessProbe: { httpGet: { port: 80 } } } }));

  it("is read from its bytes in code", () => {
    expect(applied(encode(CLEAN))).toEqual(applied(CLEAN));
    expect(applied(runInNewContext("Uint8Array").from(encode(CLEAN)))).toEqual(applied(CLEAN));
    expect(runScenario(encode(scenario)).trace).toEqual(runScenario(scenario).trace);
    const report = check(probed, { behaviors });
    expect(report.findings).not.toEqual([]);
    expect(check(encode(probed), { behaviors: encode(behaviors) })).toEqual(report);
    expect(check(probed, { behaviors, baseline: encode(JSON.stringify(report)) }).findings).toEqual([]);
  });

  it("is read by the server, as a YAML body", async () => {
    const sim = new Simulation();
    const server = await serve(sim);
    onTestFinished(() => server.close());
    const headers = { authorization: `Bearer ${server.token}`, "content-type": "application/yaml" };
    const { status } = await fetch(server.url + PODS, { method: "POST", headers, body: encode(yaml(OBJECTS[0])) });
    expect(status).toBe(201);
    expect(sim.get("pod/web").spec.containers[0].env).toEqual(OBJECTS[0].spec.containers[0].env);
  });

  it("is read by the command, as manifests, a scenario, behaviours or a baseline", async () => {
    const manifests = join(folder({ "web.yaml": probed }), "web.yaml");
    const baseline = (await kubeletSim(["check", manifests, "--output", "json"])).stdout;
    for (const [argsFor, text] of [
      [(path) => ["check", path], probed],
      [(path) => ["run", path, "--output", "json"], scenario],
      [(path) => ["check", manifests, "--behaviors", path], behaviors],
      [(path) => ["check", manifests, "--baseline", path], baseline],
    ]) {
      const [clean] = await bothWays(argsFor, text);
      expect(clean.code).toBeLessThan(2);
      expect(await bothWays(argsFor, encode(text))).toEqual([clean, clean]);
    }
  });
});

it("says to pass the bytes of a UTF-16 file that was read as UTF-8", () => {
  expect(() => applied(littleEndian(CLEAN).toString())).toThrow("pass its bytes");
});

it.each([
  ["behaviors:\n  - match:\n      container:\u00a0app", /2: behaviors\[0\]\.match: .*no-break/],
  ["behaviors:\n  - listensAfter\u00a0: 1s", /2: .*unknown field.*no-break/],
  ["behaviors:\n  - ports: ${PORTS}", /2: .*envsubst/],
  ['behaviors:\n  - ports: ["80"]', /2: .*without quotes/],
  ['behaviors:\n  - match: { container: "" }', /2: .*container: must not be empty/],
])("names the cause of a slip in a behaviour file or a scenario (%#)", (text, message) => {
  expect(() => check(CLEAN, { behaviors: text })).toThrow(message);
  expect(() => runScenario(`${text}\nuntil: 1s`)).toThrow(message);
});

it("says that a scenario is empty", () => {
  expect(() => runScenario("# later\n")).toThrow("the scenario is empty");
});

describe("JSON objects one after another", () => {
  const compact = OBJECTS.map((each) => JSON.stringify(each));
  const indented = (indent) => OBJECTS.map((each) => `${JSON.stringify(each, null, indent)}\n`).join("");

  it.each([
    ["jq", indented(2)],
    ["jq --tab", indented("\t")],
    ["jq -c", compact.join("\n")],
    ["jq -j", compact.join("")],
    ["files joined with blank lines and CRLF", indented(4).replace("\n}\n", "\n}\n\n\n").replaceAll("\n", "\r\n")],
    ["a List and then an object", `{"kind":"List","items":[${compact[0]}]} ${compact[1]}`],
  ])("are read from %s", async (_, text) => {
    expect(applied(text)).toEqual(applied(CLEAN));
    expect((await kubeletSim(["check", "-"], { input: text })).stdout).toContain("Checked 2 workloads");
  });

  it("have their own lines in an error", () => {
    const text = indented(2).replace(/("name": "api",[^]*)"image"/, '$1"imag"');
    const line = 1 + text.split("\n").findIndex((each) => each.includes('"imag"'));
    expect(thrownBy(() => applied(text))).toMatchObject({ path: "spec.containers[0].imag", line });
  });

  it("are refused if the last is cut short, or a comma stands between them", () => {
    expect(() => applied(compact.join("\n").slice(0, -1))).toThrow(/line 2: not valid YAML/);
    expect(() => applied(compact.join(",\n"))).toThrow(ManifestError);
  });

  it("are not one scenario or behaviour file", () => {
    expect(() => runScenario('{"until":"1s"}\n{"until":"2s"}')).toThrow("this has 2");
    expect(() => check(CLEAN, { behaviors: "[{}]\n[{}]" })).toThrow("this has 2");
  });
});

describe("what Helm and kubectl print besides manifests", () => {
  const pulled = `Pulled: registry.example/charts/web:1.0.0\nDigest: sha256:${"0a".repeat(32)}\n`;
  const rendered = `---\n# Source: web/templates/pods.yaml\n${CLEAN}`;
  const release = "NAME: web\nLAST DEPLOYED: Mon Jan  5 10:00:00 2026\nNAMESPACE: default\nSTATUS: pending-install\n";
  const warning = "WARNING: Kubernetes configuration file is group-readable. This is insecure. Location: config\n";

  it.each([
    ["before the manifests", pulled + rendered],
    ["between two charts", `${yaml(OBJECTS[0])}${pulled}---\n${yaml(OBJECTS[1])}`],
    ["with CRLF", (pulled + rendered).replaceAll("\n", "\r\n")],
  ])("is passed over if it is Pulled: and Digest: %s", async (_, text) => {
    expect(applied(text)).toEqual(applied(CLEAN));
    expect((await kubeletSim(["check", "-"], { input: text })).stdout).toContain("Checked 2 workloads");
  });

  it("leaves later lines their numbers", () => {
    expect(thrownBy(() => applied(`${pulled}---\nkind: Pod\n`)).line).toBe(4);
  });

  it.each([
    [warning + rendered, 1, /"WARNING: Kubernetes.*Helm[^]*2>&1/],
    [`${pulled}WARNING: This chart is deprecated\n${rendered}`, 3, /Helm/],
    [`walk.go:74: found symbolic link in path\n${rendered}`, 1, /Helm/],
    [`level=WARN msg="this chart is deprecated"\n${rendered}`, 1, /Helm/],
    [`${release}HOOKS:\nMANIFEST:\n${rendered}\nNOTES:\n1. Get the URL:\n`, 1, /Helm's report[^]*helm template/],
    [`Release "web" has been upgraded. Happy Helming!\n${release}MANIFEST:\n${rendered}`, 1, /Helm's report/],
    [`Saving 2 charts\nDeleting outdated charts\n${rendered}`, 1, /helm dependency update/],
    [`${CLEAN}Error: YAML parse error on web/templates/a.yaml\n`, CLEAN.split("\n").length, /an error of .*Helm/],
    ['{"name":"web","info":{},"manifest":"---"}', 1, /Helm's report/],
    [`${pulled}registry.example/charts/web:1.0.0_a contains an underscore.\n${rendered}`, 3, /helm pull/],
    ["wrote out/web/templates/pods.yaml\n", 1, /Helm[^]*--output-dir/],
    ["USER-SUPPLIED VALUES:\nreplicas: 2\n", 1, /Helm's report/],
    [`time=2026-01-05T10:00:00Z level=DEBUG msg="chart path"\n${rendered}`, 1, /Helm[^]*2>&1/],
    [`2026/01/05 10:00:00 warning: skipped value for env: Not a table.\n${rendered}`, 1, /Helm[^]*2>&1/],
    [`warning: this flag is deprecated\n${rendered}`, 1, /kubectl[^]*2>&1/],
    ["No resources found in default namespace.\n", 1, /kubectl[^]*2>&1/],
    ['error: the server doesn\'t have a resource type "pdo"\n', 1, /an error of .*kubectl/],
    ["The connection to the server localhost:8080 was refused\n", 1, /an error of .*kubectl/],
    ["Name:         web\nNamespace:    default\n", 1, /kubectl describe[^]*-o yaml/],
    ["NAMESPACE   NAME   READY\ndefault     web    1/1\n", 1, /-o yaml/],
    ["pod/web created\nservice/web unchanged\n", 1, /-o yaml/],
    ["deployment.apps/web created (dry run)\n", 1, /-o yaml/],
    ["NAME   READY   STATUS\nweb    1/1     Running\n", 1, /-o yaml/],
  ])("is otherwise refused, with its line and the fix (%#)", async (text, line, message) => {
    const error = thrownBy(() => applied(text));
    expect(error).toBeInstanceOf(ManifestError);
    expect(error).toMatchObject({ line, message: expect.stringMatching(message) });
    for (const { code, output } of await bothWays((path) => ["check", path], text)) {
      expect(code).toBe(2);
      expect(output).toContain(`<stdin>:${line}: `);
      expect(output).toMatch(message);
    }
  });

  it("is not mistaken for a custom resource's own field", () => {
    const custom = { apiVersion: "example.com/v1", kind: "Report", metadata: { name: "a" }, error: "none" };
    expect(applied(yaml(custom))[0].error).toBe("none");
  });

  it("stays as it is inside a value", () => {
    const data = { log: pulled + warning + release };
    const [stored] = applied(yaml({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, data }));
    expect(stored.data).toEqual(data);
  });
});
