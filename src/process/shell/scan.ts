import { resolvePath } from "../files";
import { mayAskApp } from "./asking";
import type { Budget } from "./budget";
import { launchOf, mayHideShell } from "./launchers";
import { childrenOf, type Command, type Redirect, type SimpleCommand } from "./syntax";
import { effectOf, SHELL_TOOLS } from "./tools";
import { expand, operandsOf, programOf, valueOf, variablesSetBy, type Scope, type Value } from "./words";

/** These run text that the manifest does not show, in the shell itself. */
export const INCLUDES = new Set([".", "source", "eval"]);
/** Built in, and of no consequence beyond their assignments. */
export const DECLARATIONS = new Set(["export", "local", "readonly", "declare", "typeset", "umask", "ulimit", "shopt"]);
const JUMPS = new Set(["break", "exit", "return"]);
const OTHER_BUILTINS = new Set(["set", "cd", "wait", "continue", "shift", "jobs", "unset"]);

/** As in `break 2`. */
export function skipsLoops([name, ...count]: readonly Value[]): boolean {
  return (name === "break" || name === "continue") && count.some((each) => each !== "1");
}

export interface FileUse {
  /** A glob, for a removal. */
  readonly path: string;
  readonly how: "touch" | "overwrite" | "append" | "remove";
}

/** Where a scan starts from. */
export interface ScanStart {
  readonly budget: Budget;
  readonly variables: ReadonlyMap<string, Value>;
  readonly functions: ReadonlyMap<string, Command>;
  readonly directory: string;
  parse(text: string): Command;
}

/** What commands might do, whichever way their conditions go. */
export class Scan implements Scope {
  readonly files: FileUse[] = [];
  readonly assigned = new Map<string, Value>();
  /** The functions that they might define, each with every body that it is given. */
  readonly defined = new Map<string, Command>();
  /** They might set a trap or replace the shell. */
  steers = false;
  /** They might break, return or exit. */
  leaves = false;
  /** They might leave more than the nearest loop. */
  leavesFar = false;
  startsJob = false;
  runsOpaque = false;
  /** The command lines that might ask the app something. An empty one stands for text that cannot be read. */
  readonly questions: (readonly Value[])[] = [];
  /** The last opaque program may be a shell whose script cannot be read. */
  endsInHiddenShell = false;
  /** They might change a file whose name is unknown. */
  usesUnknownFile = false;
  /** The files that they ask about by an absolute path. */
  readonly looksAt: string[] = [];

  readonly budget: Budget;
  args: readonly Value[] | undefined;
  #directory: string;
  readonly #calling = new Set<Command>();

  constructor(private readonly start: ScanStart) {
    this.budget = start.budget;
    this.#directory = start.directory;
  }

  variable(name: string): Value {
    return (this.assigned.has(name) ? this.assigned : this.start.variables).get(name);
  }

  forget(name: string): void {
    this.assigned.set(name, undefined);
  }

  substitute(command: Command): Value {
    this.#apart(() => this.visit(command));
    return undefined;
  }

  visit(command: Command): this {
    this.budget.nested(() => {
      if (command.kind === "simple") return this.#simple(command);
      if (command.kind === "function") return this.#define(command.name, command.command);
      if (command.kind === "unparsed") this.steers = this.leaves = this.leavesFar = this.runsOpaque = true;
      if (command.kind === "unparsed") this.questions.push([]);
      if (command.kind === "background") this.startsJob = true;
      if (command.kind === "redirected") this.#redirects(command.redirects);
      if (command.kind === "for") this.assigned.set(command.name, undefined);
      for (const child of childrenOf(command)) this.visit(child);
    });
    return this;
  }

  /** A command line that is run as it stands. */
  visitProgram(argv: readonly Value[]): this {
    const program = programOf(argv);
    const launch = launchOf(argv, this.start.variables);
    if (launch?.kind === "exec") for (const name of launch.changes ?? []) this.assigned.set(name, undefined);
    if (launch?.kind === "shell") this.#apart(() => this.#call(this.start.parse(launch.text), launch.args));
    else if (launch && "argv" in launch) this.budget.nested(() => this.visitProgram(launch.argv));
    else if (program === "touch") this.#use(operandsOf(argv.slice(1)), "touch");
    else if (program === "rm" || program === "unlink") this.#use(operandsOf(argv.slice(1)), "remove");
    else if (/^(cat|ls|stat|test|\[|grep)$/.test(program))
      this.#look(operandsOf(argv).slice(program === "grep" ? 2 : 1));
    else if (program !== "sleep" && !effectOf(argv) && !SHELL_TOOLS.has(program)) {
      this.runsOpaque = true;
      if (mayAskApp(argv)) this.questions.push(argv);
      // What follows a pipe to keep a log is not the app.
      if (program !== "tee") this.endsInHiddenShell = !launch && mayHideShell(argv);
    }
    return this;
  }

  #define(name: string, body: Command): void {
    const earlier = this.defined.get(name) ?? this.start.functions.get(name);
    this.defined.set(name, { kind: "unread", commands: earlier ? [earlier, body] : [body] });
  }

  #look(files: readonly Value[]): void {
    for (const file of files) if (file?.startsWith("/")) this.looksAt.push(resolvePath(file, "/"));
  }

  #simple({ assignments, words, redirects }: SimpleCommand): void {
    for (const { name, value } of assignments) this.assigned.set(name, valueOf(value, this));
    this.#redirects(redirects);
    if (words.length === 0) return;
    const argv = expand(words, this);
    const [name = "", ...args] = argv;
    const body = this.defined.get(name) ?? this.start.functions.get(name);
    if (body) return this.#call(body, args);

    this.steers ||= name === "trap" || (name === "exec" && args.length > 0) || INCLUDES.has(name);
    const leavesFar = name === "exit" || name === "return" || skipsLoops(argv);
    this.leaves ||= JUMPS.has(name) || leavesFar;
    this.leavesFar ||= leavesFar;
    if (name === "cd") this.#directory = resolvePath(args[0] ?? "?", this.#directory);
    for (const variable of variablesSetBy(argv) ?? []) this.forget(variable);
    if (name === "trap") this.#apart(() => this.visit(this.start.parse(args[0] ?? "")));
    else if (name === "exec") this.visitProgram(args.length > 0 ? args : [":"]);
    else if (!JUMPS.has(name) && !DECLARATIONS.has(name) && !OTHER_BUILTINS.has(name)) this.visitProgram(argv);
  }

  #call(body: Command, args: readonly Value[]): void {
    if (this.#calling.has(body)) return;
    const outer = this.args;
    this.#calling.add(body);
    this.args = args;
    this.visit(body);
    this.args = outer;
    this.#calling.delete(body);
  }

  /** For commands that run in another process, or at another time. */
  #apart(visit: () => unknown): void {
    const { steers, leaves, leavesFar } = this;
    visit();
    Object.assign(this, { steers, leaves, leavesFar });
  }

  #redirects(redirects: readonly Redirect[]): void {
    for (const { to, appends } of redirects)
      if (typeof to === "object") this.#use([valueOf(to, this)], appends ? "append" : "overwrite");
  }

  #use(files: readonly Value[], how: FileUse["how"]): void {
    this.usesUnknownFile ||= files.includes(undefined);
    for (const file of files) if (file) this.files.push({ path: resolvePath(file, this.#directory), how });
  }
}
