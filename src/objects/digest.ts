import { hash } from "../clock/random";

const BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

export function hex(word: number): string {
  return `${BYTES[word >>> 24]}${BYTES[(word >>> 16) & 255]}${BYTES[(word >>> 8) & 255]}${BYTES[word & 255]}`;
}

const DIGEST_PARTS = ["0", "1", "2", "3", "4", "5", "6", "7"];

/** 64 hex digits, as container IDs have. */
export function digest(text: string): string {
  const seed = hash(text);
  return DIGEST_PARTS.map((part) => hex(hash(part, seed))).join("");
}
