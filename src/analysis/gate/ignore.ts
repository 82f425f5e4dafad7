import { InputError } from "../../errors";
import { didYouMean } from "../../objects/hints";
import type { BehaviorFile, IgnoreEntry } from "../../simulation/behavior-file";
import { located } from "../../simulation/scenario-schema";
import type { Finding, FindingId, IgnoredFinding } from "../check/report";
import { RULES } from "../check/rules";
import type { Raised } from "./matching";

export function isRule(id: string): id is FindingId {
  return Object.hasOwn(RULES, id);
}

function hintFor(word: string): string {
  const ids = Object.keys(RULES);
  const longer = ids.filter((id) => word !== "" && id.includes(word));
  const nearest = didYouMean(word, ids) ?? (longer.length === 1 ? `Did you mean "${longer[0]}"?` : undefined);
  return nearest ?? `The rules are ${ids.join(", ")}.`;
}

/** @param root Begins the path in an error. */
export function refuseUnknownRules({ ignore, source }: Pick<BehaviorFile, "ignore" | "source">, root = ""): void {
  located(source, () => {
    for (const [index, { rule }] of ignore.entries()) {
      if (isRule(rule)) continue;
      throw new InputError(
        `${root}ignore[${index}].rule`,
        `no rule is named ${JSON.stringify(rule)}. ${hintFor(rule)}`,
      );
    }
  });
}

export function applyIgnores(
  raised: readonly Raised[],
  entries: readonly IgnoreEntry[],
): { kept: Finding[]; ignored: IgnoredFinding[] } {
  const kept: Finding[] = [];
  const ignored: IgnoredFinding[] = [];
  for (const { finding, fits } of raised) {
    const entry = entries.find(({ rule, match = {} }) => rule === finding.id && (isEmpty(match) || fits(match)));
    if (entry) ignored.push({ ...finding, reason: entry.reason });
    else kept.push(finding);
  }
  return { kept, ignored };
}

function isEmpty(match: object): boolean {
  return Object.values(match).every((value) => value === undefined);
}
