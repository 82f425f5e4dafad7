// Plays a command line through once, from its start to its end, and notes where the time goes.
import { LOG } from "../output";
import { Budget, withinBudget } from "./budget";
import { BUILTINS } from "./builtins";
import { openForWriting } from "./file-tools";
import { runFor, runWhile } from "./loops";
import { Playback } from "./playback";
import { Process } from "./process";
import { become, BUILT_IN, failNotFound, runProgram } from "./programs";
import { DECLARATIONS } from "./scan";
import type { Circumstances, Script, ShellFault } from "./script";
import { ShellState } from "./state";
import type { Chain, Command, If, Redirect, SimpleCommand } from "./syntax";
import { failsToConnect } from "./tools";
import { addJob, forget, leavesLoopUndecided, passOver, scan } from "./unread";
import { expand, hasOption, operandsOf, valueOf, variablesSetBy, type Value } from "./words";

const LOCAL_DECLARATIONS = new Set<Value>(["local", "declare", "typeset"]);

const STREAM_FILES = new Map<Value, "stdout" | "stderr">([
  ["/dev/stdout", "stdout"],
  ["/dev/stderr", "stderr"],
]);

interface Assigned {
  readonly name: string;
  readonly value: Value;
}

function run(shell: ShellState, command: Command, isLast: boolean): void {
  // Only BusyBox replaces itself with the last command of an `if` or a subshell.
  const isLastWithin = isLast && shell.name === "busybox";
  switch (command.kind) {
    case "simple":
      runSimple(shell, command, isLast);
      return exitOnError(shell);
    case "sequence":
      return runSequence(shell, command.commands, isLast);
    case "chain":
      return runChain(shell, command, isLast);
    case "if":
      return runIf(shell, command, isLastWithin);
    case "while":
      return runWhile(shell, command);
    case "for":
      return runFor(shell, command);
    case "not":
      shell.test(command.command);
      if (!shell.isLeaving && !shell.doubt) shell.settle(shell.process.code === 0 ? 1 : 0);
      else if (shell.doubt) shell.doubt = "question";
      return;
    case "pipeline":
      runPipeline(shell, command.commands);
      return exitOnError(shell);
    case "subshell":
      if (isLastWithin && !hasTrap(shell)) return shell.run(command.command, true);
      runPipeline(shell, [command.command]);
      return exitOnError(shell);
    case "background":
      return startJob(shell, command.command);
    case "redirected":
      return redirected(shell, command.redirects, () => shell.run(command.command));
    case "function":
      shell.functions.set(command.name, command.command);
      return shell.settle(0);
    case "bashTest":
      if (shell.isSurelyDash) failNotFound(shell, "[[");
      else shell.test(command.command);
      return exitOnError(shell);
    case "unread":
    case "unparsed":
      if (!leavesLoopUndecided(shell, [command])) passOver(shell, [command], isLast);
  }
}

function exitOnError({ exitsOnError, conditionDepth, process, jump }: ShellState): void {
  if (exitsOnError && conditionDepth === 0 && process.code !== 0 && !jump) process.hasExited = true;
}

function hasTrap({ process, onExit }: ShellState): boolean {
  return process.traps.size > 0 || onExit !== undefined;
}

function runSequence(shell: ShellState, commands: readonly Command[], isLast: boolean): void {
  if (commands.length === 0) shell.settle(0);
  for (const [index, command] of commands.entries()) {
    if (shell.isLeaving) return;
    shell.run(command, isLast && index === commands.length - 1);
  }
}

function runChain(shell: ShellState, { first, rest }: Chain, isLast: boolean): void {
  const { premise } = shell;
  shell.test(first);
  for (const [index, { operator, command }] of rest.entries()) {
    const { doubt } = shell;
    if (shell.isLeaving || (doubt && leavesLoopUndecided(shell, [command]))) break;
    if ((operator === "&&") !== (shell.process.code === 0)) {
      if (doubt) forget(shell, scan(shell, [command]));
      continue;
    }
    shell.premise = doubt ?? premise;
    if (index === rest.length - 1) shell.run(command, isLast);
    else shell.test(command);
    if (shell.process.code === 0) shell.doubt ??= doubt;
  }
  shell.premise = premise;
}

function runIf(shell: ShellState, { condition, then, otherwise }: If, isLast: boolean): void {
  shell.test(condition);
  if (shell.isLeaving) return;
  if (!shell.doubt) shell.run(shell.process.code === 0 ? then : otherwise, isLast);
  else if (!leavesLoopUndecided(shell, [then, otherwise])) passOver(shell, [then, otherwise], isLast);
}

function runPipeline(shell: ShellState, commands: readonly Command[]): void {
  const stages: ShellState[] = [];
  for (const command of commands) {
    const stage = shell.fork();
    stage.stdin = stages.at(-1)?.stdout;
    if (stages.length < commands.length - 1) stage.leadsTo = { ...shell.leadsTo, stdout: undefined };
    stage.runToEnd(command);
    stages.push(stage);
  }
  const failed = shell.pipefail ? stages.findLast(({ process }) => process.code !== 0) : undefined;
  shell.join(stages, failed ?? stages.at(-1) ?? shell);
}

function startJob(shell: ShellState, command: Command): void {
  const child = shell.fork();
  child.isInBackground = true;
  child.runToEnd(command);
  const { now: endsAt, code, steps } = child.process;
  addJob(shell, { endsAt, code, opaque: steps.some(({ opaque }) => opaque) });
  if (steps.some(({ holdsOutput }) => holdsOutput))
    shell.process.background.push({ from: shell.process.now, until: endsAt });
  shell.settle(0);
}

/** Points the streams at what a redirection names. */
function lead(shell: ShellState, { streams, to, appends }: Redirect, file: Value): void {
  const other = typeof to === "string" ? to : STREAM_FILES.get(file);
  const path = /^\/proc\/1\/fd\/[12]$/.test(file ?? "") ? LOG : file && shell.pathOf(file);
  const target = other ? shell.leadsTo[other] : path;
  for (const stream of streams) {
    shell.leadsTo = { ...shell.leadsTo, [stream]: target };
    if (!other && target !== LOG && !appends) shell.emit(stream, "", true);
  }
}

function redirected(shell: ShellState, redirects: readonly Redirect[], act: () => void): void {
  if (redirects.length === 0) return act();
  const outer = shell.shows;
  const shows = { ...outer };
  const files: Value[] = [];
  for (const { streams, to } of redirects) {
    const file = typeof to === "object" ? valueOf(to, shell) : undefined;
    files.push(file);
    if (failsToConnect(shell, file) || !openForWriting(shell, file)) return;
    const leadsOut = typeof to === "string" ? shows[to] : /^\/dev\/std(out|err)$/.test(file ?? "");
    for (const stream of streams) shows[stream] = leadsOut;
  }
  const { leadsTo } = shell;
  shell.shows = shows;
  for (const [index, redirect] of redirects.entries()) lead(shell, redirect, files[index]);
  act();
  shell.shows = outer;
  shell.leadsTo = leadsTo;
}

/** @param assigned The variables before the function's name, which hold only within it. */
function callFunction(shell: ShellState, body: Command, args: readonly Value[], assigned: readonly Assigned[]): void {
  const { args: outerArgs, shadowed: outerShadowed, mayHaveLeft } = shell;
  const shadowed = new Map<string, Value>();
  shell.args = args;
  shell.shadowed = shadowed;
  for (const { name, value } of assigned) {
    shell.shadow(name);
    shell.variables.set(name, value);
  }
  shell.run(body);
  for (const [name, value] of shadowed) shell.variables.set(name, value);
  shell.args = outerArgs;
  shell.shadowed = outerShadowed;
  // What was not read may have returned another status.
  if (shell.mayHaveLeft && !mayHaveLeft && !shell.process.isOver) shell.guess("question");
  if (shell.jump === "return") shell.jump = undefined;
}

function declareLocals(shell: ShellState, args: readonly Value[], assigned: readonly Assigned[]): void {
  for (const { name } of assigned) shell.shadow(name);
  for (const name of operandsOf(args)) {
    if (name === undefined || !shell.shadowed) continue;
    shell.shadow(name);
    // Bash starts it unset, and dash with the outer value.
    shell.variables.set(name, undefined);
  }
}

function runSimple(shell: ShellState, { assignments, words, redirects }: SimpleCommand, isLast: boolean): void {
  const argv = expand(words, shell);
  const [name, ...args] = argv;
  const assigned = assignments.map((each) => ({ name: each.name, value: valueOf(each.value, shell) }));
  if (shell.process.isOver) return;
  // With no program to run, the status is that of the last substitution, if there is one.
  const parts = [...words, ...assignments.map(({ value }) => value)].flat();
  const substitutes = parts.some(({ kind }) => kind === "substitution");
  if (argv.length === 0 && !substitutes) shell.settle(0);
  if (LOCAL_DECLARATIONS.has(name) && !hasOption(args, "g")) declareLocals(shell, args, assigned);
  if (argv.length === 0 || DECLARATIONS.has(name ?? ""))
    for (const each of assigned) shell.variables.set(each.name, shell.premise === "question" ? undefined : each.value);

  redirected(shell, redirects, () => {
    if (argv.length === 0) return;
    const body = shell.functions.get(name ?? "");
    if (body) return callFunction(shell, body, args, assigned);
    const builtin = BUILTINS.get(name);
    if (builtin) return builtin(shell, args);
    const variables = variablesSetBy(argv);
    for (const variable of variables ?? []) shell.forget(variable);
    if (variables) return runProgram(shell, argv, "child");
    // Bash and BusyBox replace themselves with their last command, unless they have work left to do after it.
    const canReplace = shell.name === "busybox" || (shell.name === "bash" && redirects.length === 0);
    const hasWorkLeft = !isLast || hasTrap(shell) || shell.process.trapsAreUnknown;
    if (canReplace && !hasWorkLeft && !BUILT_IN.has(name ?? "")) become(shell, argv);
    else runProgram(shell, argv, "child");
  });
}

function faultOf(
  { app, shellFault, wasSignaled, signalWasGuessed, candidates }: Playback,
  end: number,
): ShellFault | undefined {
  if (signalWasGuessed || (!app.hasStarted && candidates === 0)) return undefined;
  if (app.heard.length > 0) return end < app.exitsAt ? "didNotWait" : undefined;
  if (end < Infinity && wasSignaled) return app.hasStarted ? "exited" : undefined;
  return shellFault ?? (wasSignaled ? "dropped" : undefined);
}

function play(start: (shell: ShellState) => void, playback: Playback): Script {
  const { given, app } = playback;
  const process = new Process(playback, 0, true);
  process.isPid1 = given.role === "main" && given.hasOwnPids;
  process.inbox = given.signals?.filter(({ to }) => to === "main") ?? [];
  const shell = new ShellState(playback, process, run);
  start(shell);
  // The script is over, and the process is not: it was declared to last, or some guess about it was wrong.
  const [unheard] = process.inbox;
  if (unheard && process.now < Infinity && !playback.wasSignaled && app.heard.length === 0)
    process.guessAtSignal(unheard);

  return {
    steps: process.steps,
    background: process.background,
    takes: process.now,
    exitCode: process.now === Infinity ? 0 : process.code,
    output: playback.output.trimEnd(),
    printed: playback.printed,
    printsMore: playback.printsMore,
    opaque: process.opaque,
    asksApp: playback.asksApp,
    endsInFailure: shell.hasFailed && process.code !== 0,
    leavesAppBehind: process.leavesAppBehind,
    changes: playback.changes.slice(given.changes?.length),
    reads: new Set(playback.reads),
    looksAtProcesses: playback.looksAtProcesses,
    dependsOnMoment: playback.dependsOnMoment,
    sent: playback.sent,
    heard: app.heard.filter(({ at }) => at <= process.now),
    appExitsAt: app.exitsAt,
    wasSignaled: playback.wasSignaled || app.heard.length > 0,
    signalWasGuessed: playback.signalWasGuessed,
    shellFault: faultOf(playback, process.now),
  };
}

/** @param parsed Scripts that earlier playings have parsed, by their text. */
export function interpret(argv: readonly Value[], given: Circumstances, parsed = new Map<string, Command>()): Script {
  const playing = (start: (shell: ShellState) => void) => (budget: Budget) =>
    play(start, new Playback(given, budget, parsed));
  const giveUp = (shell: ShellState): void => {
    for (const path of given.files.followed) shell.write(path, "unknown");
    passOver(shell, [{ kind: "unparsed" }]);
  };
  return withinBudget(
    playing((shell) => become(shell, argv)),
    () => playing(giveUp)(new Budget()),
  );
}
