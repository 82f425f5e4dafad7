// Messages and reports quote the user's files, and nothing in those may steer a terminal or reorder what it shows.

/** Controls, line separators, bidi and other invisible formatting, and what is no character at all. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}]/gu;
const SHORT: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** One line that a terminal shows and does not obey: whatever it might act on is written as an escape. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (found) => SHORT[found] ?? `\\u{${found.codePointAt(0)?.toString(16)}}`);
}

export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

function jsonEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** It parses to the same value as what `JSON.stringify` gives, which escapes only the ASCII controls. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNPRINTABLE, (found) =>
    found === "\n" ? found : found.split("").map(jsonEscape).join(""),
  );
}

/** For a message of the user's own code, such as a failed assertion of Jest, whose colours would be escaped too. */
export function withoutColor(text: string): string {
  // eslint-disable-next-line no-control-regex -- a colour begins with ESC
  return text.replace(/\x1b\[[\d;]*m/g, "");
}
