import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { RULES } from "../../src/analysis/check/rules";

it("has an entry for each rule of check, and for no other", () => {
  const page = readFileSync(new URL("../../docs/rules.md", import.meta.url), "utf8");
  const entries = Array.from(page.matchAll(/^### (.*)$/gm), ([, id]) => id);
  expect(entries.sort()).toEqual(Object.keys(RULES).sort());
});
