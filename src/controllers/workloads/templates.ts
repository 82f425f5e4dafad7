import { hash } from "../../clock/random";
import type { IntOrString, PodTemplateSpec } from "../../objects/types";

/** What upstream's SafeEncodeString makes of the ten digits. */
const HASH_CHARACTERS = "456789bcdf";

/** Looks like upstream's hash of a template, but is not equal to it. */
export function templateHash(template: PodTemplateSpec, collisionCount = 0): string {
  // Users' tests hold pods' names, and those must not depend on whether a volume's mode has been defaulted.
  const text = JSON.stringify(template).replaceAll(',"defaultMode":420}', "}");
  const digits = String(hash(text, collisionCount));
  return Array.from(digits, (digit) => HASH_CHARACTERS[Number(digit)]).join("");
}

/** A count, or a percentage of `total`. */
export function scaled(value: IntOrString, total: number, round: (exact: number) => number): number {
  return typeof value === "number" ? value : round((parseInt(value, 10) * total) / 100);
}
