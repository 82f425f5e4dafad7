import { parse, type Redirection, type SyntaxNode, type TestExpression } from "unbash";
import type * as Bash from "unbash";
import { withinBudget, type Budget } from "./budget";
import { BASH_OPERATOR, type Assignment, type Command, type Redirect, type Word, type WordPart } from "./syntax";
import { namesIn } from "./words";

/** Linux passes no longer argument to a program (MAX_ARG_STRLEN). */
const LONGEST_SCRIPT = 128 * 1024;
/** The parser may read the whole text again for each substitution. This allows 200 of them in 20 kB. */
const MOST_REREADING = 4_000_000;
/** Stands in a script for a value that the kubelet fills in, and that the manifest does not show. */
export const UNKNOWN_VALUE = "\uFFFD";

const UNPARSED: Command = { kind: "unparsed" };
const UNKNOWN: WordPart = { kind: "unknown" };
const STREAMS: Readonly<Record<string, "stdout" | "stderr" | undefined>> = { 1: "stdout", 2: "stderr" };

function text(value: string): WordPart {
  return value.includes(UNKNOWN_VALUE) ? UNKNOWN : { kind: "text", text: value };
}

function call(...words: Word[]): Command {
  return { kind: "simple", assignments: [], words, redirects: [] };
}

/** Turns the parser's tree, which covers all of bash, into the smaller one of `syntax.ts`. */
class Reader {
  constructor(private readonly budget: Budget) {}

  command(node: SyntaxNode | undefined): Command {
    return node ? this.budget.nested(() => this.#command(node)) : { kind: "sequence", commands: [] };
  }

  #command(node: SyntaxNode): Command {
    switch (node.type) {
      case "Script":
      case "CompoundList":
        if ("errors" in node && node.errors?.length) return UNPARSED;
        return { kind: "sequence", commands: node.commands.map((each) => this.command(each)) };
      case "Statement":
        return node.background
          ? { kind: "background", command: this.command(node.command) }
          : this.#command(node.command);
      case "Command":
        return this.#simple(node);
      case "AndOr": {
        const rest = node.operators.map((operator, i) => ({ operator, command: this.command(node.commands[i + 1]) }));
        return { kind: "chain", first: this.command(node.commands[0]), rest };
      }
      case "Pipeline":
        return this.#pipeline(node);
      case "If":
        return this.#if([node, ...node.elif], node.else);
      case "While": {
        const test = this.command(node.clause);
        const condition: Command = node.kind === "until" ? { kind: "not", command: test } : test;
        return { kind: "while", condition, body: this.command(node.body) };
      }
      case "For": {
        const words = node.wordlist?.map((word) => this.#word(word)) ?? [[UNKNOWN]];
        return { kind: "for", name: node.name.value, words, body: this.command(node.body) };
      }
      case "Function":
        return { kind: "function", name: node.name.value, command: this.command(node.body) };
      case "BraceGroup":
        return this.command(node.body);
      case "Subshell":
        return { kind: "subshell", command: this.command(node.body) };
      case "Redirected":
        return { kind: "redirected", command: this.command(node.command), redirects: this.#redirects(node.redirects) };
      case "TestCommand":
        return { kind: "bashTest", command: this.#test(node.expression) };
      case "ArithmeticCommand":
        return this.#arithmetic(node.body);
      case "Case":
        return { kind: "unread", commands: node.items.map(({ body }) => this.command(body)) };
      case "ArithmeticFor":
      case "Select":
      case "Coproc":
        return { kind: "unread", commands: [this.command(node.body)] };
      default:
        return UNPARSED;
    }
  }

  #simple({ name, prefix, args, redirects }: Bash.Command): Command {
    const assignments = prefix.flatMap((each) => (each.type === "Assignment" ? [this.#assignment(each)] : []));
    const words = [...(name ? [name] : []), ...args].flatMap((each) => {
      if (each.type === "Word") return [this.#word(each)];
      // The argument of `export`, `local` and their like.
      assignments.push(this.#assignment(each));
      return [];
    });
    return { kind: "simple", assignments, words, redirects: this.#redirects(redirects) };
  }

  #assignment({ name, value, append, index }: Bash.Assignment): Assignment {
    return { name, value: value.type === "Word" && !append && !index ? this.#word(value) : [UNKNOWN] };
  }

  /** Its answer is unknown, and so is any variable that it names. */
  #arithmetic(body: string): Command {
    const assignments = namesIn(body).map((name) => ({ name, value: [UNKNOWN] }));
    const forget: Command = { kind: "simple", assignments, words: [], redirects: [] };
    return { kind: "sequence", commands: [forget, call([text("test")], [UNKNOWN])] };
  }

  #pipeline(node: Bash.Pipeline): Command {
    const commands = node.commands.map((each) => this.command(each));
    const command: Command = { kind: commands.length > 1 ? "pipeline" : "sequence", commands };
    const negations = node.prefixes.filter(({ type }) => type === "Negation").length;
    return negations % 2 === 1 ? { kind: "not", command } : command;
  }

  #if([first, ...others]: readonly (Bash.If | Bash.Elif)[], last: Bash.CompoundList | undefined): Command {
    if (!first) return this.command(last);
    const otherwise = this.budget.nested(() => this.#if(others, last));
    return { kind: "if", condition: this.command(first.clause), then: this.command(first.then), otherwise };
  }

  /** What `[[ … ]]` asks, as calls of `test`. */
  #test(node: TestExpression): Command {
    const inner = (each: TestExpression): Command => this.budget.nested(() => this.#test(each));
    const operand = (word: Bash.Word): Word => this.#word(word, true);
    switch (node.type) {
      case "TestUnary":
        return call([text("test")], [text(node.operator)], operand(node.operand));
      case "TestBinary": {
        const right = node.right.parts?.some(({ type }) => /Glob/.test(type)) ? [UNKNOWN] : operand(node.right);
        return call([text("test")], operand(node.left), [text(`${BASH_OPERATOR}${node.operator}`)], right);
      }
      case "TestNot":
        return node.negations.length % 2 === 1 ? { kind: "not", command: inner(node.operand) } : inner(node.operand);
      case "TestGroup":
        return inner(node.expression);
      case "TestLogical": {
        const [first = UNPARSED, ...others] = node.operands.map(inner);
        return { kind: "chain", first, rest: others.map((command) => ({ operator: node.operator, command })) };
      }
    }
  }

  #redirects(nodes: readonly Redirection[]): Redirect[] {
    return nodes.map((node): Redirect => {
      if (node.type !== "Redirect" || !node.target) return { streams: [] };
      const { operator, descriptor, target } = node;
      if (target.value.startsWith("/dev/tcp/") && !operator.startsWith("<<"))
        return { streams: [], to: this.#word(target) };
      if (operator.startsWith("<")) return { streams: [] };
      const stream = STREAMS[descriptor?.type === "FileDescriptor" ? descriptor.value : 1];
      const streams = stream ? [stream] : [];
      if (operator === ">&" && /^(\d+|-)$/.test(target.value)) return { streams, to: STREAMS[target.value] };
      const file = { to: this.#word(target), appends: operator.endsWith(">>") };
      return { ...file, streams: operator.includes("&") ? ["stdout", "stderr"] : streams };
    });
  }

  #word({ parts, value }: Bash.Word, isQuoted = false): Word {
    return parts ? parts.flatMap((part) => this.#part(part, isQuoted)) : [text(value)];
  }

  #part(part: Bash.WordPart, isQuoted: boolean): Word {
    this.budget.spend();
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
      case "Glob":
        return [text(part.value)];
      case "DoubleQuoted":
        return part.parts.length > 0 ? part.parts.flatMap((each) => this.#part(each, true)) : [text("")];
      case "SimpleExpansion":
        return [{ kind: "variable", name: part.text.slice(1), isQuoted }];
      case "ParameterExpansion":
        return [this.budget.nested(() => this.#parameter(part, isQuoted))];
      case "CommandExpansion":
        return [{ kind: "substitution", command: part.script ? this.command(part.script) : UNPARSED, isQuoted }];
      case "ArithmeticExpansion":
        return [
          /[^=!<>]=[^=]|<<=|>>=|\+\+|--/.test(part.text) ? { kind: "unknown", assigns: namesIn(part.text) } : UNKNOWN,
        ];
      default:
        return [UNKNOWN];
    }
  }

  #parameter({ parameter: name, prefix, index, operation }: Bash.ParameterExpansionPart, isQuoted: boolean): WordPart {
    if (prefix || index) return UNKNOWN;
    if (!operation) return { kind: "variable", name, isQuoted };
    if ("operator" in operation && /^:?=$/.test(operation.operator)) return { kind: "unknown", assigns: [name] };
    if (operation.type !== "Default" || operation.operator !== ":-") return UNKNOWN;
    return { kind: "variable", name, isQuoted, fallback: this.#word(operation.operand, true) };
  }
}

function read(script: string): Command {
  const substitutions = script.match(/[$<>]\(/g)?.length ?? 0;
  if (script.length > LONGEST_SCRIPT || substitutions * script.length > MOST_REREADING) return UNPARSED;
  try {
    return withinBudget(
      (budget) => new Reader(budget).command(parse(script)),
      () => UNPARSED,
    );
  } catch (error) {
    // The parser recurses, and some kinds of nesting overflow the stack.
    if (error instanceof RangeError) return UNPARSED;
    throw error;
  }
}

/**
 * Reads the argument of `sh -c`. What it cannot follow is `unread` or `unparsed`.
 * @param parsed The scripts that were read before, by their text.
 */
export function parseScript(script: string, parsed: Map<string, Command>, budget: Budget): Command {
  // The cost is the same whether or not it was read before, so that a result never depends on that.
  budget.spend(script.length / 16);
  const command = parsed.get(script) ?? read(script);
  parsed.set(script, command);
  return command;
}
