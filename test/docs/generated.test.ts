// The files that are made from the source. `npm run update` rewrites them.
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Ajv } from "ajv";
import { format, resolveConfig } from "prettier";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { behaviorFileSchema } from "../../src/simulation/behavior-file";
import { scenarioSchema, stepSchemas } from "../../src/simulation/scenario-schema";
import type { Rule } from "../../src/versions/rule";
import { RULES } from "../../src/versions/rules";

async function expectFile(path: string, text: string) {
  const formatted = await format(text, { ...(await resolveConfig(path)), filepath: path });
  await expect(formatted).toMatchFileSnapshot(resolve(path));
}

function jsonSchema(title: string, schema: z.ZodType) {
  // Draft 7 is the newest that editors support in full.
  return { title, ...z.toJSONSchema(schema, { io: "input", target: "draft-7", reused: "ref" }) };
}

describe("the JSON Schemas", () => {
  const scenario = jsonSchema("A kubelet-sim scenario", scenarioSchema(z.union(Object.values(stepSchemas()))));
  const behaviors = jsonSchema("A kubelet-sim behaviour file", behaviorFileSchema());
  const ajv = new Ajv({ allowUnionTypes: true, validateFormats: false });
  const [isScenario, isBehaviorFile] = [ajv.compile(scenario), ajv.compile(behaviors)];

  it("are current", async () => {
    await expectFile("schemas/scenario.json", JSON.stringify(scenario));
    await expectFile("schemas/behaviors.json", JSON.stringify(behaviors));
  });

  it("accept every conformance scenario", () => {
    const folder = "test/conformance/scenarios";
    const names = readdirSync(folder);
    const read = (name: string) => parse(readFileSync(`${folder}/${name}`, "utf8"), { merge: true });
    expect(names).not.toEqual([]);
    expect(names.filter((name) => !isScenario(read(name)))).toEqual([]);
  });

  it.each([
    { kubernetesVerison: "1.34" },
    { kubelet: { maxPod: 1 } },
    { rules: { execProbeTimeouts: true } },
    { behaviors: [{ listenAfter: "1s" }] },
    { steps: [{ at: "1s", delete: "pod/web", gracePeriod: 1 }] },
  ])("refuse the misspelt key in %j", (fields) => {
    expect(isScenario({ until: "1m", ...fields })).toBe(false);
  });

  it("accept both forms of a behaviour file, but no misspelt key", () => {
    expect(isBehaviorFile({ behaviors: [{ listensAfter: "1s" }], accept: ["boot:*"] })).toBe(true);
    expect(isBehaviorFile([{ listensAfter: "1s" }])).toBe(true);
    expect(isBehaviorFile([{ listenAfter: "1s" }])).toBe(false);
  });
});

function releasesOf({ since, backports, until, except = [] }: Rule) {
  if (!since) return "none";
  return [
    until ? `from ${since}, before ${until}` : `from ${since}`,
    ...(backports ? [`backported to ${backports.join(", ")}`] : []),
    ...except.map(([first, after]) => `off from ${first} until ${after} restores it`),
  ].join("; ");
}

function gateOf({ gate }: Rule) {
  return gate ? `\`${gate.name}\` from ${gate.from}${gate.locked ? `, locked in ${gate.locked}` : ""}` : "";
}

function table(header: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

it("docs/versions.md has the current rules", async () => {
  const marker = "<!-- `npm run update` writes the rest from src/versions/table. -->";
  const [head] = readFileSync("docs/versions.md", "utf8").split(marker);
  const rules = Object.entries(RULES);
  const real = rules
    .filter(([, { evidence }]) => evidence !== "what-if")
    .map(([name, rule]) => [`\`${name}\``, rule.means, releasesOf(rule), gateOf(rule), rule.evidence]);
  const whatIf = rules
    .filter(([, { evidence }]) => evidence === "what-if")
    .map(([name, { means }]) => [`\`${name}\``, means]);
  const parts = [
    head + marker,
    "## Rules of the releases",
    table(["Rule", "While it is on", "On by default", "Gate", "Evidence"], real),
    "## What-if rules",
    "No supported release has these. Only the `rules` option turns them on.",
    table(["Rule", "While it is on"], whatIf),
  ];
  await expectFile("docs/versions.md", parts.join("\n\n"));
});
