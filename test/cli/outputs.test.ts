import { readFileSync } from "node:fs";
import { join } from "node:path";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020";
import fc from "fast-check";
import { SaxesParser } from "saxes";
import { describe, expect, it } from "vitest";
import { RULES } from "../../src/analysis/check/rules";
import { checkAnnotations } from "../../src/cli/report/github";
import { checkJunit } from "../../src/cli/report/junit";
import { checkSarif } from "../../src/cli/report/sarif";
import { checkText } from "../../src/cli/report/text";
import { printable } from "../../src/escape";
import { folder, kubeletSim, workload, yaml } from "./command";

const schema = readFileSync("node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json", "utf8");
const isSarif = addFormats(new Ajv2020({ strict: false })).compile(JSON.parse(schema));

function readSarif(text) {
  const log = JSON.parse(text);
  expect(isSarif(log) ? [] : isSarif.errors).toEqual([]);
  return log.runs[0];
}

/** The parser throws on whatever is not well-formed. */
function readXml(text) {
  const tags = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => tags.push({ tag: name, ...attributes }));
  parser.write(text).close();
  return tags;
}

const sleeper = workload({ app: { command: ["sleep", "infinity"] } });
const wrapped = workload({ name: "api", app: { command: ["sh", "-c", "server"] } });
const mixed = yaml(wrapped, sleeper, workload({ name: "sound" }));
const run = (input, ...flags) => kubeletSim(["check", "-", ...flags], { input });
const manner = { strict: false, quiet: false };

function reportWith(fields) {
  const lists = { workloads: [], findings: [], notes: [], ignored: [], skipped: [], errors: [] };
  return { formatVersion: 1, settings: { kubernetesVersion: "1.34", runtime: "containerd 2.1" }, ...lists, ...fields };
}

describe("the text", () => {
  it("has findings first, and with --quiet nothing else", async () => {
    const [whole, quiet] = [await run(mixed), await run(mixed, "--quiet")];
    expect(quiet.stdout.match(/^\S.*/gm)).toEqual([
      expect.stringContaining("finding sigterm-ignored (deployment/web"),
      expect.stringContaining("warning sigterm-ignored (deployment/api"),
    ]);
    expect([quiet.code, whole.stdout.startsWith(quiet.stdout)]).toEqual([1, true]);
  });

  it("reads as English, and gives what a disruption costs in a line", () => {
    const figures = [
      ["rolloutTakes", 62_000],
      ["rolloutFewestReady", 60_000, { pods: 0 }],
      ["rolloutDowntime", 60_000, { guesses: ["boot:web/app"] }],
      ["rolloutFailsRequestsFor", 60_000],
      ["drainTakes", null],
      ["drainFewestReady", 1000, { pods: 2 }],
      ["drainDowntime", 0],
      ["drainFailsRequestsFor", 0],
      ["drainSurvivesLag", 4990],
      ["hungGetsTraffic", null, { container: "app" }],
    ].map(([name, milliseconds, rest]) => ({ name, milliseconds, guesses: [], ...rest }));
    const workloads = [{ workload: "deployment/web", figures, notes: [] }];
    expect(checkText(reportWith({ workloads }), manner, false).split("\n").slice(1, 7)).toEqual([
      "  a rollout takes                 1m2s",
      "    keeps no pod Ready, serves nothing for 1m guessed: boot",
      "  a drain never ends",
      "    keeps 2 pods Ready, survives a routing lag of 4.9s",
      "  container app",
      "    if hung, never stops getting traffic",
    ]);
  });

  it("shows a note once, which fails only under --strict-all", async () => {
    const input = yaml(
      workload({ app: { ports: [{ containerPort: 80 }], readinessProbe: { httpGet: { port: 81 } } } }),
    );
    const { code, stdout } = await run(input, "--strict");
    expect([code, stdout.match(/port:web/g).length]).toEqual([0, 1]);
    expect((await run(input, "--strict-all")).code).toBe(1);
  });
});

describe("SARIF", () => {
  it("is valid, and has each finding with its rule, level and place", async () => {
    const { code, stdout } = await run(mixed, "-o", "sarif");
    const { results, tool } = readSarif(stdout);
    expect([code, results.map(({ level }) => level)]).toEqual([1, ["error", "warning"]]);
    expect(results[1].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: "%3Cstdin%3E" },
      region: { startLine: 17 },
    });
    expect(tool.driver.rules[results[0].ruleIndex]).toMatchObject({
      id: "sigterm-ignored",
      shortDescription: { text: RULES["sigterm-ignored"] },
      help: { text: expect.stringContaining("docs/rules.md#sigterm-ignored") },
    });
  });

  it("says that the run failed on bad input", async () => {
    const root = folder({ "a b#1.yaml": workload({ replicas: -1 }) });
    const { code, stdout } = await kubeletSim(["check", root, "-o", "sarif"]);
    const [{ executionSuccessful, toolExecutionNotifications }] = readSarif(stdout).invocations;
    expect([code, executionSuccessful]).toEqual([2, false]);
    expect(toolExecutionNotifications[0].locations[0].physicalLocation.artifactLocation.uri).toMatch(
      /^file:.*a%20b%231\.yaml$/,
    );
  });

  it("marks what is new against a baseline", async () => {
    const baseline = join(folder({ "b.json": (await run(yaml(sleeper), "-o", "json")).stdout }), "b.json");
    const { results } = readSarif((await run(mixed, "--baseline", baseline, "-o", "sarif")).stdout);
    expect(results).toMatchObject([{ level: "warning", baselineState: "new" }]);
  });
});

describe("JUnit", () => {
  it("fails just the cases that the exit code counts", async () => {
    const tags = readXml((await run(mixed, "-o", "junit")).stdout);
    expect(tags[0]).toMatchObject({ tag: "testsuites", tests: "4", failures: "1", errors: "0" });
    expect(tags.filter(({ tag }) => tag === "failure")).toMatchObject([{ type: "sigterm-ignored" }]);
    expect(readXml((await run(mixed, "-o", "junit", "--strict")).stdout)[0]).toMatchObject({
      tests: "3",
      failures: "2",
    });
    expect(readXml((await run("kind: Pod", "-o", "junit")).stdout)[0]).toMatchObject({ errors: "1" });
  });
});

describe("GitHub's annotations", () => {
  it("are escaped by GitHub's rules", () => {
    const finding = {
      id: "hook-fails",
      level: "warning",
      file: "a,b:c%.yaml",
      line: 3,
      evidence: "100%",
      fix: "x",
      guesses: [],
    };
    expect(checkAnnotations(reportWith({ findings: [finding] }), { ...manner, quiet: true })).toBe(
      "::warning file=a%2Cb%3Ac%25.yaml,line=3,title=kubelet-sim hook-fails::100%25%0Afix: x%0Asee docs/rules.md#hook-fails in kubelet-sim\n",
    );
  });

  it("hold bad input too", async () => {
    expect(await run("kind: Pod", "-o", "github")).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/^::error file=<stdin>,line=1,.*apiVersion not set/),
    });
  });
});

it("keeps a user's text as text in every output", () => {
  const pieces = fc.constantFrom(
    "<",
    "&",
    "&amp;",
    '"',
    "]]>",
    "\n::error::",
    "\r",
    "\0",
    "\ud800",
    "\uffff",
    "true",
    "/",
    "[",
    "%",
    "$&",
    "a:",
  );
  const texts = fc.string({ unit: fc.oneof(pieces, fc.string({ unit: "binary", maxLength: 2 })), minLength: 1 });
  const property = fc.property(texts.filter(Boolean), (text) => {
    const finding = {
      id: "hook-fails",
      level: "finding",
      file: text,
      line: 1,
      workload: text,
      evidence: text,
      fix: text,
      guesses: [text],
    };
    const report = reportWith({
      findings: [finding],
      ignored: [{ ...finding, reason: text }],
      errors: [{ file: text, message: text }],
    });
    expect(readSarif(checkSarif(report, manner)).results).toHaveLength(1);
    expect(readXml(checkJunit(report, manner)).find(({ tag }) => tag === "failure").message).toBe(printable(text));
    expect(checkAnnotations(report, manner).split(/[\r\n]/)).toHaveLength(4);
  });
  fc.assert(property, { numRuns: 300 });
});

describe("a rendered chart", () => {
  const chart = [
    `---\n# Source: shop/templates/sound.yaml\n${yaml(workload({ name: "sound" }))}`,
    `---\n# Source: shop/charts/web/templates/web.yaml\n# Source: a comment of the template\n${yaml(sleeper)}`,
    `---\n${yaml(wrapped)}`,
  ].join("");
  const template = "shop/charts/web/templates/web.yaml";

  it("adds the template to the JSON, and keeps the file and line", async () => {
    const { findings, workloads } = JSON.parse((await run(chart.replaceAll("\n", "\r\n"), "-o", "json")).stdout);
    expect(workloads.map((each) => each.template)).toEqual(["shop/templates/sound.yaml", template, undefined]);
    expect(findings[0]).toMatchObject({ file: "<stdin>", template });
    expect(chart.split("\n")[findings[0].line - 1]).toContain("command:");
  });

  it("points at the template in every output, and claims no line of it", async () => {
    const output = async (format) => (await run(chart, "-o", format)).stdout;
    expect(await output("text")).toMatch(
      /^shop\/charts\/web\/templates\/web\.yaml \(rendered at <stdin>:\d+\): finding/,
    );
    expect(await output("github")).toContain(`::error file=${template},title=`);
    expect(readSarif(await output("sarif")).results[0].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: template },
    });
    const testcase = readXml(await output("junit")).find(({ tag }) => tag === "testcase");
    expect([testcase.file, testcase.line]).toEqual([template, undefined]);
  });

  it("has its templates in the folder that --chart names", async () => {
    expect((await run(chart, "--chart", "./deploy/chart/", "-o", "github")).stdout).toContain(
      "file=deploy/chart/charts/web/templates/web.yaml,",
    );
  });

  it("names the template of bad input", async () => {
    const { stderr } = await run(`---\n# Source: shop/templates/bad.yaml\n${yaml(workload({ replicas: -1 }))}`);
    expect(stderr).toContain("rendered from shop/templates/bad.yaml");
  });
});
