import { isEqual } from "../../objects/plain";
import { allContainers } from "../../objects/pod";
import { locate, type Location } from "../../objects/source";
import type { BehaviorMatch } from "../../process/behavior";
import type { BehaviorFile } from "../../simulation/behavior-file";
import type { Workload } from "../check/inventory";
import type { Finding } from "../check/report";
import type { Survey, TriedWorkload } from "../check/survey";
import { isRule } from "./ignore";
import { aboutEntry, fitsAnyObject, fitsWorkload, type Raised } from "./matching";
import { correctionFor, imageName } from "./near-miss";

// The entries of a behaviour file that do nothing. A misspelt name would otherwise leave the guesses in force unseen.

const LISTS = { behaviors: "The behaviour", expect: "The entry of `expect`", ignore: "The entry of `ignore`" } as const;
const MOST_NAMES = 10;

type List = keyof typeof LISTS;

function placeOfEntry({ source, isBareList }: BehaviorFile, list: List | "accept", ...path: PropertyKey[]): Location {
  return locate(source, isBareList ? path : [list, ...path]);
}

function containersHint(workloads: readonly Workload[]): string {
  const names = new Set(workloads.flatMap(({ podSpec }) => allContainers(podSpec).map(({ name }) => name)));
  return [...names].slice(0, MOST_NAMES).join(", ") + (names.size > MOST_NAMES ? " and more" : "");
}

/** A manifest that names no namespace, and was given none, may be for any. */
function isNamedBy({ workload: name, namespace }: BehaviorMatch, workload: Workload): boolean {
  if (name === undefined || /[*?]/.test(name)) return false;
  const isAnywhere = workload.namesNoNamespace && workload.namespace === "default";
  return fitsWorkload({ workload: name, namespace: isAnywhere ? undefined : namespace }, workload);
}

/** Whether the list also has the entry for what is here, as where `api` and `app`, or two tags, each have their own. */
function hasTwin(corrected: BehaviorMatch, others: readonly BehaviorMatch[], workload: Workload): boolean {
  const untagged = (match: BehaviorMatch): BehaviorMatch =>
    match.image ? { ...match, image: imageName(match.image) } : match;
  return others.some((other) => isEqual(untagged(other), untagged(corrected)) && fitsWorkload(other, workload));
}

/** How to mend a `match` that was meant for these workloads. There is nothing to mend in one for other manifests. */
function fixFor(match: BehaviorMatch, others: readonly BehaviorMatch[], all: readonly Workload[]): string | undefined {
  const scope = { ...match, container: undefined };
  const meant = all.filter((workload) => fitsWorkload(scope, workload));
  if (meant.length > 0) {
    const isUnscoped = Object.values(scope).every((value) => value === undefined);
    const elsewhere = isUnscoped ? " If it is for other manifests, add its `workload` or `image`." : "";
    return `Fix its names, or remove it. The containers are ${containersHint(meant)}.${elsewhere}`;
  }
  for (const workload of all) {
    const correction = correctionFor(match, workload);
    if (correction && !correction.isSwap && hasTwin(correction.match, others, workload)) continue;
    if (correction) return `Fix its names, or remove it. Did you mean ${JSON.stringify(correction.match)}?`;
    if (isNamedBy(match, workload))
      return `It names ${workload.ref}, but the rest of the match does not apply to it. Fix that, or give the namespace with --namespace.`;
  }
  return undefined;
}

function unmatchedIn(list: List, file: BehaviorFile, survey: Survey, matched: ReadonlySet<number>): Raised[] {
  const { workloads } = survey.inventory;
  const entries: readonly { match?: BehaviorMatch }[] = file[list];
  const matches = entries.flatMap(({ match }) => match ?? []);
  return entries.flatMap(({ match }, index) => {
    if (!match || matched.has(index) || workloads.some((workload) => fitsWorkload(match, workload))) return [];
    if (list === "ignore" && fitsAnyObject(match, survey)) return [];
    const place = placeOfEntry(file, list, index, "match");
    const evidence = `${LISTS[list]} with match ${JSON.stringify(match)} fits no container.`;
    const fix = fixFor(match, matches, workloads);
    const finding: Finding = fix
      ? { id: "behavior-unmatched", level: "warning", ...place, evidence, fix, guesses: [] }
      : {
          id: "behavior-unused",
          level: "note",
          ...place,
          evidence,
          fix: "If it is for these manifests, fix its names.",
          guesses: [],
        };
    return aboutEntry(finding, match);
  });
}

/** The id of a guess is `kind:subject`, so a rule's id or a bare word can fit none. */
function wordsForIdleAccept(text: string): Pick<Finding, "evidence" | "fix"> | undefined {
  const [word = ""] = text.split(/[:*]/);
  const quoted = JSON.stringify(text);
  if (isRule(word))
    return {
      evidence: `${quoted} under \`accept\` does nothing: it names a rule, and \`accept\` takes the ids of guesses.`,
      fix: `To silence the rule, write \`ignore: [{ rule: ${word}, reason: why }]\`.`,
    };
  if (/[:*?]/.test(text)) return undefined;
  return {
    evidence: `${quoted} under \`accept\` does nothing: the id of a guess is its kind, a colon and its subject.`,
    fix: 'Give a whole id, such as "boot:web/app", or a pattern for one kind, such as "boot:*".',
  };
}

/** A note and no error, since such files have always been taken. */
function idleAccepts(file: BehaviorFile): Raised[] {
  return file.accept.flatMap((text, index) => {
    const words = wordsForIdleAccept(text);
    if (!words) return [];
    const place = placeOfEntry(file, "accept", index);
    return aboutEntry({ id: "accept-without-effect", level: "note", ...place, ...words, guesses: [] });
  });
}

export function judgeEntries(file: BehaviorFile, survey: Survey, tried: readonly TriedWorkload[]): Raised[] {
  const matched = new Set(tried.flatMap(({ matchedBehaviors }) => matchedBehaviors));
  return [
    ...unmatchedIn("behaviors", file, survey, matched),
    ...unmatchedIn("expect", file, survey, new Set()),
    ...unmatchedIn("ignore", file, survey, new Set()),
    ...idleAccepts(file),
  ];
}
