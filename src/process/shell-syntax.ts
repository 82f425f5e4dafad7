import { parse, type ParseEntry } from "shell-quote";
import { simplify, STDERR_TO_FILE, STDERR_TO_STDOUT, UNKNOWN } from "./shell-text";

export interface SimpleCommand {
  readonly kind: "simple";
  readonly words: readonly string[];
  readonly redirects: { readonly any: boolean; readonly stdout: boolean; readonly stderr: boolean };
}

export type Command =
  | SimpleCommand
  | { readonly kind: "pipeline"; readonly commands: readonly Command[] }
  | { readonly kind: "while"; readonly condition: List; readonly body: List }
  /** `a && b`, where one `&` puts both in the background. */
  | { readonly kind: "chain"; readonly list: List }
  /** Syntax outside the small language. It `steers` if it might set a trap or replace the shell, and `leaves` if it might break or exit. */
  | { readonly kind: "unread"; readonly steers: boolean; readonly leaves: boolean };

/** Each command with the operator that follows it. */
export type List = readonly { readonly command: Command; readonly then: string }[];

const SEPARATORS = new Set([";", "&", "&&", "||"]);
const OPENERS = new Set(["if", "for", "while", "until", "case", "{"]);
const CLOSERS = new Set(["fi", "done", "esac", "}"]);
const LEADS_A_COMMAND = new Set([...OPENERS, "then", "else", "elif", "do"]);
const DEEPEST_LOOP = 8;
/** Linux passes no longer argument to a program (MAX_ARG_STRLEN). */
const LONGEST_SCRIPT = 128 * 1024;

/** These run text that the manifest does not show, in the shell itself. */
export const INCLUDES = new Set([".", "source", "eval"]);
export const LEAVES = new Set(["break", "exit", "return"]);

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
      const then = this.#peek()?.op ?? ";";
      const chain = then === "&" ? items.splice(items.findLastIndex((item) => !/&&|\|\|/.test(item.then)) + 1) : [];
      const list = [...chain, { command, then: ";" }];
      items.push({ command: chain.length > 0 ? { kind: "chain", list } : command, then });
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
      if (token.word === STDERR_TO_FILE) redirects.any = redirects.stderr = true;
      else if (token.word === STDERR_TO_STDOUT) [redirects.any, redirects.stderr] = [true, redirects.stdout];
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
    let [blocks, parentheses, startsCommand, steers, leaves] = [0, 0, true, false, false];
    for (
      let token = this.#peek();
      token && (blocks > 0 || parentheses > 0 || !this.#ends(token));
      token = this.#peek()
    ) {
      const { word = "", op } = token;
      if (startsCommand) blocks += OPENERS.has(word) ? 1 : CLOSERS.has(word) ? -1 : 0;
      if (blocks === 0) parentheses += op?.endsWith("(") ? 1 : op === ")" ? -1 : 0;
      steers ||= word === "trap" || word === "exec" || (startsCommand && INCLUDES.has(word));
      leaves ||= LEAVES.has(word);
      startsCommand = op !== undefined || (startsCommand && LEADS_A_COMMAND.has(word));
      this.#at++;
    }
    return { kind: "unread", steers, leaves };
  }
}

/** Reads the argument of `sh -c`. It never fails: what it cannot follow is `unread`. */
export function parseScript(text: string, env: ReadonlyMap<string, string>): List {
  const unread: List = [{ command: { kind: "unread", steers: true, leaves: true }, then: ";" }];
  const simple = text.length > LONGEST_SCRIPT ? undefined : simplify(text);
  if (simple === undefined) return unread;
  // The script may give a variable another value, and the shell may split one into several words.
  const assigned = new Set(Array.from(text.matchAll(/\b(\w+)=|\b(?:for|read) (\w+)/g), ([, set, read]) => set ?? read));
  const valueOf = (name: string): string => {
    const value = assigned.has(name) ? undefined : env.get(name);
    return value && /^[\w./:-]+$/.test(value) ? value : UNKNOWN;
  };
  let entries: ParseEntry[];
  try {
    entries = parse(simple, valueOf);
  } catch {
    return unread; // the tokenizer throws on a bad substitution
  }
  return new Parser(entries.map(toToken)).list(0);
}
