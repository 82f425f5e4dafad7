import { hash } from "../clock/random";
import type { Salt } from "../clock/salt";
import { hex } from "../objects/digest";

/** No vowels, so that no word comes about by chance (apimachinery's rand.go). */
const NAME_CHARACTERS = "bcdfghjklmnpqrstvwxz2456789";
const LONGEST_PREFIX = 58;

/** `length` characters that stand for a 32-bit number, as in the suffix of a generated name. */
export function safeEncode(value: number, length: number): string {
  let text = "";
  for (; text.length < length; value = Math.floor(value / NAME_CHARACTERS.length))
    text += NAME_CHARACTERS[value % NAME_CHARACTERS.length];
  return text;
}

/** Depends on the prefix and on how many names came before, so that an unrelated object changes no name. */
export function generateName(prefix: string, nth: number, seed: number, salt: Salt): string {
  return prefix.slice(0, LONGEST_PREFIX) + safeEncode(hash(salt.of(prefix), hash(String(nth), seed)), 5);
}

/** Looks like a random UUID. It sorts by the name and the seed, and the serial number makes it unique. */
export function makeUid(name: string, serial: number, seed: number): string {
  const first = hash(name, seed);
  const [a, b] = [hex(hash("a", first)), hex(hash("b", first))];
  return [hex(first), a.slice(0, 4), `4${a.slice(5)}`, `8${b.slice(1, 4)}`, b.slice(4) + hex(serial)].join("-");
}
