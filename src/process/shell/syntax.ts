// The part of the shell's language that the simulator follows. `parse.ts` makes it from a script.

/** Marks an operator of `test` as one of `[[ … ]]`, where it compares otherwise. */
export const BASH_OPERATOR = "[[";

export type WordPart =
  | { readonly kind: "text"; readonly text: string }
  /** `fallback` is the word of `${name:-word}`. */
  | { readonly kind: "variable"; readonly name: string; readonly isQuoted: boolean; readonly fallback?: Word }
  | { readonly kind: "substitution"; readonly command: Command; readonly isQuoted: boolean }
  /** Text that only the running shell knows. `assigns`: the variables that it may set, as `${a:=1}` does. */
  | { readonly kind: "unknown"; readonly assigns?: readonly string[] };

export type Word = readonly WordPart[];

export interface Assignment {
  readonly name: string;
  readonly value: Word;
}

export interface Redirect {
  readonly streams: readonly ("stdout" | "stderr")[];
  /** A file, or the other stream, as in `2>&1`. Without it, the redirection is of some other descriptor. */
  readonly to?: Word | "stdout" | "stderr";
  readonly appends?: boolean;
}

export interface SimpleCommand {
  readonly kind: "simple";
  readonly assignments: readonly Assignment[];
  readonly words: readonly Word[];
  readonly redirects: readonly Redirect[];
}

/** `a && b || c` */
export interface Chain {
  readonly kind: "chain";
  readonly first: Command;
  readonly rest: readonly { readonly operator: "&&" | "||"; readonly command: Command }[];
}

export interface If {
  readonly kind: "if";
  readonly condition: Command;
  readonly then: Command;
  readonly otherwise: Command;
}

/** `until` is a `while` whose condition is negated. */
export interface While {
  readonly kind: "while";
  readonly condition: Command;
  readonly body: Command;
}

export interface For {
  readonly kind: "for";
  readonly name: string;
  readonly words: readonly Word[];
  readonly body: Command;
}

export type Command =
  | SimpleCommand
  | Chain
  | If
  | While
  | For
  | { readonly kind: "sequence" | "pipeline"; readonly commands: readonly Command[] }
  | { readonly kind: "not" | "background" | "subshell"; readonly command: Command }
  | { readonly kind: "redirected"; readonly command: Command; readonly redirects: readonly Redirect[] }
  | { readonly kind: "function"; readonly name: string; readonly command: Command }
  /** `[[ … ]]`, which dash lacks. */
  | { readonly kind: "bashTest"; readonly command: Command }
  /** Syntax outside the language, such as `case`, with the commands in it. */
  | { readonly kind: "unread"; readonly commands: readonly Command[] }
  /** A script that could not be parsed, and so may do anything. */
  | { readonly kind: "unparsed" };

export function childrenOf(command: Command): readonly Command[] {
  if ("commands" in command) return command.commands;
  if ("command" in command) return [command.command];
  if (command.kind === "chain") return [command.first, ...command.rest.map((link) => link.command)];
  if (command.kind === "if") return [command.condition, command.then, command.otherwise];
  if (command.kind === "while") return [command.condition, command.body];
  return command.kind === "for" ? [command.body] : [];
}
