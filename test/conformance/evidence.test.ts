import { describe, expect, it } from "vitest";
import { RULE_NAMES, RULES, type RuleName } from "../../src/versions/rules";
import { Folder } from "./folder";
import { seedOf } from "./seeds";
import { disagreements } from "./simulate";
import { WITNESSES } from "./witnesses";

const folder = new Folder();
const recordedRules = RULE_NAMES.filter((rule) => RULES[rule].evidence === "recording");

/** Whether the scenario matches with the rule one way, and not the other. */
function notices(name: string, rule: RuleName): boolean {
  const matchesWith = (on: boolean): boolean =>
    disagreements(folder, name, { seed: seedOf(name), rules: { [rule]: on } }).length === 0;
  return matchesWith(true) !== matchesWith(false);
}

/** Plays every scenario twice, so it is only for a test that has failed. */
function adviceOn(rule: RuleName): string {
  const candidates = folder.namesIn("scenarios").filter((name) => {
    try {
      return notices(name, rule);
    } catch {
      // The flipped rule makes this scenario's manifests invalid.
      return false;
    }
  });
  if (candidates.length === 0) return "no recording notices: record one, or change the rule's evidence to source";
  return `name one of these in witnesses.ts: ${candidates.join(", ")}`;
}

describe("a recording notices a flip", () => {
  it.for(recordedRules)("of %s", (rule) => {
    const witness = WITNESSES[rule];
    const isNoticed = witness !== undefined && notices(witness, rule);
    expect(isNoticed, isNoticed ? undefined : adviceOn(rule)).toBe(true);
  });
});

it("has witnesses only of rules whose evidence is a recording", () => {
  expect(recordedRules).toEqual(expect.arrayContaining(Object.keys(WITNESSES)));
});
