import { didYouMean } from "../../objects/hints";
import { allContainers } from "../../objects/pod";
import type { BehaviorMatch } from "../../process/behavior";
import type { Workload } from "../check/inventory";
import { fitsWorkload, podNameOf } from "./matching";

// Tells a `match` with a slip in it from one that was written for other manifests.

export interface Correction {
  readonly match: BehaviorMatch;
  /** Whether two neighbouring letters were swapped, which is seldom how two real names differ. */
  readonly isSwap: boolean;
}

function isSwap(word: string, name: string): boolean {
  const at = [...word].findIndex((letter, index) => letter !== name[index]);
  return at >= 0 && name === word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2);
}

/** A longer name may be further off. So the opening words that two share, such as a release's name, do not count. */
function isNear(word: string, name: string): boolean {
  const [ours, theirs] = [word.split("-"), name.split("-")];
  while (ours.length > 1 && theirs.length > 1 && ours[0] === theirs[0]) {
    ours.shift();
    theirs.shift();
  }
  return isSwap(word, name) || didYouMean(ours.join("-"), [theirs.join("-")]) !== undefined;
}

/** The part that would be written in place of `written`: as much of `actual` as a closing `*` leaves. */
function cutLike(written: string, actual: string): string {
  return written.endsWith("*") ? `${actual.slice(0, written.length - 1)}*` : actual;
}

/** Only the last part of an image's name is compared, since a team's images share their registry and folder. */
export function imageName(image: string): string {
  return image.slice(image.lastIndexOf("/") + 1).replace(/[:@*].*/, "");
}

function correctWorkload(written: string, { name, ref }: Workload): string | undefined {
  const writtenName = written.slice(written.indexOf("/") + 1);
  if (!isNear(writtenName, cutLike(writtenName, name))) return undefined;
  return written.includes("/") ? ref : name;
}

function correctLabels(written: BehaviorMatch["labels"] = {}, { podLabels = {} }: Workload): BehaviorMatch["labels"] {
  const actual = Object.entries(podLabels);
  const corrected = Object.entries(written).map(
    ([key, value]) =>
      actual.find((label) => label[0] === key && isNear(value, label[1])) ??
      actual.find((label) => isNear(key, label[0]) && label[1] === value) ?? [key, value],
  );
  return Object.fromEntries(corrected) as BehaviorMatch["labels"];
}

function correctField(field: keyof BehaviorMatch, match: BehaviorMatch, workload: Workload): unknown {
  if (field === "labels") return correctLabels(match.labels, workload);
  const written = match[field] ?? "";
  if (field === "workload") return correctWorkload(written, workload);
  if (field === "image") {
    const images = allContainers(workload.podSpec).map(({ image }) => image);
    return images.find((image) => isNear(imageName(written), imageName(image)));
  }
  // A pod's name is longer than its workload's, which is easily forgotten.
  if (field === "pod" && isNear(written, workload.name)) return `${workload.name}*`;
  const actual = cutLike(written, field === "pod" ? podNameOf(workload) : (workload.namespace ?? ""));
  return isNear(written, actual) ? actual : undefined;
}

/** The `match` that fits the workload, if slips in its names are all that keep it from fitting. The container is kept. */
export function correctionFor(match: BehaviorMatch, workload: Workload): Correction | undefined {
  const corrected: Record<string, unknown> = { ...match };
  let hasSwap = false;
  for (const field of ["workload", "pod", "namespace", "image", "labels"] as const) {
    if (fitsWorkload({ [field]: match[field] }, workload)) continue;
    corrected[field] = correctField(field, match, workload);
    if (corrected[field] === undefined) return undefined;
    hasSwap ||= isSwap(JSON.stringify(match[field]), JSON.stringify(corrected[field]));
  }
  const fitsNow = fitsWorkload({ ...corrected, container: undefined }, workload);
  return fitsNow ? { match: corrected, isSwap: hasSwap } : undefined;
}
