// What the tokenizer does not know: newlines, comments that end with their line, numbered redirections,
// here-documents and command substitutions. They are rewritten to what it does know.

/** Stands in a word for text that only the running shell knows. */
export const UNKNOWN = "\u0001";
/** Stands in a word for the output of a command, which the shell must run first. */
export const SUBSTITUTED = "\u0002";
/** Words that stand for `2>FILE`, less the file, and for `2>&1`. */
export const STDERR_TO_FILE = "\u0003";
export const STDERR_TO_STDOUT = "\u0004";

/** Longer marks first. */
const MARKS = /\\.|\$\(\(?|[`'"()\n#]|<<<|<<-?[ \t]*['"\\]?\w+['"]?|(?<=\s)2>&1|(?<=\s)\d(?:>>?|<)&?|&>>?|\|[ \t]*\n/gs;

function rewriteMark(mark: string): string {
  if (mark === "#") return "\\#";
  if (mark === "\n") return " ; ";
  if (mark.startsWith("|")) return "|";
  if (mark.startsWith("<<")) return mark === "<<<" ? "<" : "< document";
  if (mark === "2>&1") return `${STDERR_TO_STDOUT} `;
  if (mark.startsWith("&>")) return ` ${STDERR_TO_FILE} >`;
  if (mark.startsWith("1")) return mark.slice(1);
  if (/^\d/.test(mark)) return mark.startsWith("2") && !mark.endsWith("&") ? `${STDERR_TO_FILE} <` : "<";
  return mark;
}

function endOfLine(text: string, from: number): number {
  const at = text.indexOf("\n", from);
  return at < 0 ? text.length : at;
}

function endOfDocument(text: string, from: number, delimiter: string): number {
  let end = endOfLine(text, from);
  while (end < text.length && text.slice(from, end).trim() !== delimiter) end = endOfLine(text, (from = end + 1));
  return end;
}

/** `undefined` if a quote or a substitution is left open. */
export function simplify(text: string): string | undefined {
  /** The marks that are awaited, innermost last. */
  const open: string[] = [];
  const delimiters: string[] = [];
  let [result, at, substitutions] = ["", 0, 0];
  const emit = (piece: string): void => void (result += substitutions > 0 ? "" : piece);
  const enter = (...closers: string[]): void => {
    open.push(...closers);
    substitutions += closers.length;
  };

  for (;;) {
    MARKS.lastIndex = at;
    const { 0: mark = "", index = text.length } = MARKS.exec(text) ?? {};
    emit(text.slice(at, index));
    at = index + mark.length;
    const awaited = open.at(-1);

    if (mark === "") return open.length > 0 ? undefined : result;
    if (mark.startsWith("\\")) emit(mark === "\\\n" ? "" : mark);
    else if (mark === '"') {
      if (awaited === mark) open.pop();
      else open.push(mark);
      emit(mark);
    } else if (mark === awaited) {
      open.pop();
      substitutions--;
    } else if (mark === "`" || mark.startsWith("$(")) {
      // Arithmetic runs no command.
      emit(mark === "$((" ? UNKNOWN : SUBSTITUTED);
      enter(...(mark === "`" ? [mark] : mark === "$(" ? [")"] : [")", ")"]));
    } else if (awaited === '"') {
      // Only the first character is surely plain text: a closing quote may hide in the rest.
      emit(mark.charAt(0));
      at = index + 1;
    } else if (mark === "'") {
      at = text.indexOf("'", at) + 1;
      if (at === 0) return undefined;
      emit(text.slice(index, at));
    } else if (mark === "(" && substitutions > 0) enter(")");
    else if (mark === "#" && /^[\s;]?$/.test(text.charAt(index - 1))) at = endOfLine(text, at);
    else {
      emit(rewriteMark(mark));
      const [, delimiter] = /^<<\W*(\w+)/.exec(mark) ?? [];
      if (delimiter && substitutions === 0) delimiters.push(delimiter);
      if (mark.endsWith("\n")) for (const each of delimiters.splice(0)) at = endOfDocument(text, at, each);
    }
  }
}
