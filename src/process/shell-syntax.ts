import { parse, type ParseEntry } from "shell-quote";

export interface SimpleCommand {
  readonly kind: "simple";
  readonly words: readonly string[];
  readonly redirects: { readonly any: boolean; readonly stdout: boolean; readonly stderr: boolean };
}

export type Command =
  | SimpleCommand
  | { readonly kind: "pipeline"; readonly commands: readonly Command[] }
  | { readonly kind: "while"; readonly condition: List; readonly body: List }
  /** Syntax outside the small language. It `steers` if it might set a trap or replace the shell. */
  | { readonly kind: "unread"; readonly steers: boolean };

/** Each command with the operator that follows it. */
export type List = readonly { readonly command: Command; readonly then: string }[];

/** Stands in a word for text that only the running shell knows. */
export const UNKNOWN = "\u0001";
const STDERR = "\u0002";

const SEPARATORS = new Set([";", "&", "&&", "||"]);
const OPENERS = new Set(["if", "for", "while", "until", "case", "{"]);
const CLOSERS = new Set(["fi", "done", "esac", "}"]);
const LEADS_A_COMMAND = new Set([...OPENERS, "then", "else", "elif", "do"]);
const DEEPEST_LOOP = 8;

/** What the tokenizer does not know: newlines, comments that end with their line, and redirections of stderr. */
const REWRITES = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<=^|\s)#[^\n]*|#|\n|(?<=\s)2>&1|(?<=\s)2>>?|&>>?/gs;

function rewrite(match: string): string {
  if (match === "#") return "\\#";
  if (match === "\n") return " ; ";
  if (match === "\\\n" || match.startsWith("#")) return "";
  if (match === "2>&1") return STDERR;
  if (match.startsWith("2>")) return `${STDERR} <`;
  return match.startsWith("&>") ? ` ${STDERR} >` : match;
}

type Token = { readonly word: string; readonly op?: undefined } | { readonly op: string; readonly word?: undefined };

function toToken(entry: ParseEntry): Token {
  if (typeof entry === "string") return { word: entry };
  return "op" in entry && entry.op !== "glob" ? { op: entry.op } : { word: UNKNOWN };
}

class Parser {
  #at = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  list(depth: number, end?: string): List {
    const items: { command: Command; then: string }[] = [];
    for (let token = this.#peek(); token && !(end && token.word === end); token = this.#peek()) {
      if (token.op && SEPARATORS.has(token.op)) {
        this.#at++;
        continue;
      }
      const command = this.#pipeline(depth);
      items.push({ command, then: this.#peek()?.op ?? ";" });
    }
    this.#at++;
    return items;
  }

  #peek(): Token | undefined {
    return this.tokens[this.#at];
  }

  #pipeline(depth: number): Command {
    const first = this.#command(depth);
    const commands = [first];
    while (this.#peek()?.op === "|") {
      this.#at++;
      commands.push(this.#command(depth));
    }
    return commands.length > 1 ? { kind: "pipeline", commands } : first;
  }

  #command(depth: number): Command {
    const word = this.#peek()?.word ?? "";
    if (word !== "while" || depth >= DEEPEST_LOOP) return OPENERS.has(word) ? this.#unread() : this.#simple();
    this.#at++;
    const loop = { kind: "while", condition: this.list(depth + 1, "do"), body: this.list(depth + 1, "done") } as const;
    this.#simple(); // its redirections
    return loop;
  }

  #simple(): Command {
    const start = this.#at;
    const words: string[] = [];
    const redirects = { any: false, stdout: false, stderr: false };
    for (let token = this.#peek(); token && !this.#ends(token); token = this.#peek()) {
      this.#at++;
      if (token.word === STDERR) redirects.any = redirects.stderr = true;
      else if (token.word !== undefined) words.push(token.word);
      else if (/^(>>?|>&|<&?)$/.test(token.op)) {
        redirects.any = true;
        redirects.stdout ||= token.op === ">" || token.op === ">>";
        this.#at++;
      } else {
        this.#at = start;
        return this.#unread();
      }
    }
    return { kind: "simple", words, redirects };
  }

  #ends({ op }: Token): boolean {
    return op === "|" || SEPARATORS.has(op ?? "");
  }

  /** Passes over a compound command, a function or a substitution, to the separator after it. */
  #unread(): Command {
    let [blocks, parentheses, startsCommand, steers] = [0, 0, true, false];
    for (
      let token = this.#peek();
      token && (blocks > 0 || parentheses > 0 || !this.#ends(token));
      token = this.#peek()
    ) {
      const { word = "", op } = token;
      if (startsCommand) blocks += OPENERS.has(word) ? 1 : CLOSERS.has(word) ? -1 : 0;
      if (blocks === 0) parentheses += op?.endsWith("(") ? 1 : op === ")" ? -1 : 0;
      steers ||= word === "trap" || word === "exec";
      startsCommand = op !== undefined || (startsCommand && LEADS_A_COMMAND.has(word));
      this.#at++;
    }
    return { kind: "unread", steers };
  }
}

/** Reads the argument of `sh -c`. It never fails: what it cannot follow is `unread`. */
export function parseScript(text: string, env: ReadonlyMap<string, string>): List {
  const unread: List = [{ command: { kind: "unread", steers: true }, then: ";" }];
  // Here-documents and backquotes hide where commands end.
  if (/<<|`/.test(text)) return unread;
  try {
    return new Parser(parse(text.replace(REWRITES, rewrite), (name) => env.get(name) ?? UNKNOWN).map(toToken)).list(0);
  } catch {
    return unread; // the tokenizer throws on a bad substitution
  }
}
