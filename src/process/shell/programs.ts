import { cutOff } from "../files";
import { exitCodeAfter } from "../signals";
import { givingUpOf, mayAskApp, splitTimeout } from "./asking";
import { launchOf, type Launch } from "./launchers";
import { printFor } from "./printing";
import { inferSignal } from "./process-tools";
import type { ShellState } from "./state";
import { CLIENTS, effectOf, isListed, QUESTIONS, SHELL_TOOLS } from "./tools";
import { programOf, type Value } from "./words";

type RunsAs = "itself" | "child";

/** Programs that every shell has built in, so that an image cannot lack them. */
export const BUILT_IN = new Set(["true", "false", ":", "echo", "printf", "test", "[", "kill"]);
const ANSWER_AT_ONCE = new Set(["test", "[", "let", "getopts"]);
const SILENT_TOOLS = new Set(["touch", "rm", "unlink", "test", "[", "kill"]);
/** npm, as PID 1, lingers this long after its script has died of a signal. */
const NPM_LINGERS = 500;

/**
 * Whether a whole command line was written where the program's name belongs, as in `["pg_isready -U postgres"]`.
 * A path such as `/opt/my app/run` is none.
 */
export function isOneWord([first = ""]: readonly Value[]): boolean {
  if (!/\s/.test(first) || first.includes("\\")) return false;
  const [head = "", ...rest] = first.split(" ");
  const isPath = head.startsWith("/") && !/bin\/[^/]*$/.test(head) && rest.every((piece) => /^\w[\w./-]*$/.test(piece));
  return !(isPath && rest.at(-1)?.includes("/"));
}

/** Why no image has the program that a command line names, as a clause. It is for commands that no shell reads. */
export function slipIn(argv: readonly string[]): string | undefined {
  const [first] = argv;
  if (first === undefined) return undefined;
  const name = JSON.stringify(first);
  if (isOneWord(argv)) return `${name} is written as a single argument, and no program has that name`;
  if (first === "") return "the first word of the command is empty";
  if (first.startsWith("-")) return `${name} is an option, and the command names no program before it`;
  if (/^\w+=/.test(first)) return `${name} sets a variable only in a shell, and the command does not run in a shell`;
  if (/^CMD(-SHELL)?$/.test(first)) return `${name} is a keyword of Docker's HEALTHCHECK, not a program`;
  const isShellWord = /^(cd|source|\.|exit|exec|export|eval|set|unset|trap|if|for|while|until)$/.test(first);
  return isShellWord ? `${name} is built into a shell, and the command does not run in a shell` : undefined;
}

export function failNotFound(shell: ShellState, name: Value): void {
  const complaints = {
    dash: `sh: 1: ${name}: not found`,
    bash: `bash: line 1: ${name}: command not found`,
    busybox: `sh: ${name}: not found`,
  };
  shell.fail(127, complaints[shell.name]);
}

export function setOptions(shell: ShellState, options: readonly Value[]): void {
  for (const [index, option = ""] of options.entries()) {
    const isOn = option.startsWith("-");
    const named = /^[-+]\w*o$/.test(option) ? options[index + 1] : undefined;
    if (/^[-+]\w*e/.test(option) || named === "errexit") shell.exitsOnError = isOn;
    if (/^-\w*[xv]/.test(option) || named === "xtrace") shell.emit("stderr", undefined);
    if (named === "pipefail") shell.pipefail = isOn;
  }
}

function becomeShell(shell: ShellState, launch: Launch & { kind: "shell" }): void {
  const { given } = shell.playback;
  shell.name = launch.shell ?? given.sh;
  shell.isSurelyDash = shell.name === "dash" && (launch.shell !== undefined || !given.shIsGuessed);
  shell.args = launch.args;
  shell.exitsOnError = shell.pipefail = false;
  shell.loopDepth = shell.conditionDepth = 0;
  shell.functions = new Map();
  // Only exported variables are inherited, and which those are is not followed.
  shell.variables = new Map([...given.env].filter(([name, value]) => shell.variables.get(name) === value));
  setOptions(shell, launch.options);
  shell.runToEnd(shell.playback.parse(launch.text), true);
}

function becomeInit(shell: ShellState, { argv, signalsGroup, rewrites }: Launch & { kind: "init" }): void {
  const { process, playback } = shell;
  process.isPid1 = false;
  process.inbox = process.inbox
    .map((sent) => ({ ...sent, signal: rewrites.get(sent.signal) ?? sent.signal }))
    .filter(({ signal }) => signal !== "SIG0");
  process.isInSignaledGroup = signalsGroup;
  if (signalsGroup) playback.app.direct = [...playback.app.direct, ...process.inbox];
  become(shell, argv);
}

/** The script in package.json is taken to be one plain command, which bash and BusyBox become, and dash does not. */
function becomePackageManager(shell: ShellState, waits: boolean): void {
  const { process, playback } = shell;
  const { isPid1 } = process;
  const [first] = process.inbox;
  process.isPid1 = false;
  playback.asksApp = true;
  shell.guess("program");
  const takes = playback.given.appHangs ? Infinity : 0;
  process.runOpaque(takes, {
    runsAs: playback.given.sh === "dash" ? "child" : "itself",
    holdsOutput: shell.holdsOutput,
  });
  if (first && !waits) {
    playback.wasSignaled = true;
    process.now = Math.min(process.now, first.at);
    process.exit(1);
  } else if (process.diedOf) {
    // It passes its script's death on by signalling itself, which PID 1 survives.
    if (isPid1) process.now += NPM_LINGERS;
    process.exit(isPid1 ? 1 : exitCodeAfter(process.diedOf));
  }
}

/** Runs a program in the shell's own process, as `exec` does. */
export function become(shell: ShellState, argv: readonly Value[]): void {
  const { process } = shell;
  // A signal that is ignored stays so. Handlers go.
  for (const [signal, trap] of process.traps) if (trap !== "ignore") process.traps.delete(signal);
  process.trapsAreUnknown = process.handlesFatalSignals = false;
  shell.onExit = undefined;
  shell.isSurelyDash = false;
  shell.budget.nested(() => runProgram(shell, argv, "itself"));
  process.hasExited = true;
}

function runLauncher(shell: ShellState, launch: Launch, argv: readonly Value[], runsAs: RunsAs): void {
  if (runsAs === "child") {
    const child = shell.fork();
    become(child, argv);
    return shell.join([child], child);
  }
  if (launch.kind === "exec") for (const name of launch.changes ?? []) shell.variables.set(name, undefined);
  if (launch.kind === "shell") becomeShell(shell, launch);
  else if (launch.kind === "init") becomeInit(shell, launch);
  else if (launch.kind === "exec") become(shell, launch.argv);
  else becomePackageManager(shell, launch.waits);
}

/** Ends a child at that time, with all that it would have done later. @param before What was there at its start. */
function cutShort(child: ShellState, end: number, before: { changes: number; sent: number }): void {
  const { playback, process } = child;
  playback.changes.push(...cutOff(playback.changes.splice(before.changes), end));
  playback.sent.push(...playback.sent.splice(before.sent).filter(({ at }) => at <= end));
  process.now = end;
  child.settle(playback.given.sh === "busybox" ? 143 : 124);
}

/** Returns false if `timeout` is left opaque: its limit is unknown, or it may run the app, which has no known end. */
function runTimeout(shell: ShellState, args: readonly Value[], runsAs: RunsAs): boolean {
  const { playback, process } = shell;
  const { limit, command } = splitTimeout(args);
  if (command.length === 0) return false;
  if (isListed(playback.given.missingPrograms, command)) {
    shell.fail(127, `timeout: failed to run command '${command[0]}': No such file or directory`);
    return true;
  }
  if (limit === Infinity || playback.given.role === "main")
    return CLIENTS.get(programOf(command))?.(shell, command.slice(1)) ?? false;

  const before = { changes: playback.changes.length, sent: playback.sent.length };
  const child = shell.fork();
  child.stdin = shell.stdin;
  become(child, command);
  if (child.process.now > process.now + limit) cutShort(child, process.now + limit, before);
  shell.join([child], child, runsAs);
  return true;
}

/** Runs any program that is not the shell's own business. */
export function runProgram(shell: ShellState, argv: readonly Value[], runsAs: RunsAs): void {
  const { process, playback } = shell;
  const program = programOf(argv);
  const args = argv.slice(1);
  const isBuiltIn = runsAs === "child" && BUILT_IN.has(argv[0] ?? "");
  if (isOneWord(argv) || (!isBuiltIn && isListed(playback.given.missingPrograms, argv)))
    return failNotFound(shell, argv[0]);

  const launch = launchOf(argv, shell.variables);
  if (launch) return runLauncher(shell, launch, argv, runsAs);

  const activity = { runsAs, holdsOutput: shell.holdsOutput };
  const effect = effectOf(argv);
  if (effect) {
    if (!/^(true|false|:|sleep)$/.test(program)) {
      shell.print(undefined);
      printFor(shell, argv, isBuiltIn);
    } else if (program === "sleep" && effect.code !== 0) shell.emit("stderr", undefined);
    shell.doubt = undefined;
    return process.runKnown(effect.takes, effect.code, activity);
  }
  if (program === "timeout" && runTimeout(shell, args, runsAs)) return;
  const tool = SHELL_TOOLS.get(program) ?? CLIENTS.get(program);
  if (tool && !SILENT_TOOLS.has(program)) shell.emit("stdout", undefined);
  if (tool?.(shell, args)) return;

  const isLocal = !mayAskApp(argv);
  const { appHangs, sh } = playback.given;
  playback.asksApp ||= !isLocal;
  if (appHangs && !isLocal) return shell.giveUp(givingUpOf(argv, sh === "busybox"), activity);
  inferSignal(shell, argv);
  shell.guess(QUESTIONS.has(program) ? "question" : "program");
  // These are built in, so they take no time and start no child. Only their answer is unknown.
  if (ANSWER_AT_ONCE.has(program)) return;
  shell.print(undefined);
  shell.hasFailed = false;
  if (!tool) forgetNamedFiles(shell, args);
  // A trap can run while the shell itself waits in `read`.
  process.runOpaque(0, { isLocal, ...activity, ...(program === "read" && { isUnread: true }) });
}

/** An opaque program may make a file that it is told of, as `cp a b` or `server --ready-file=b` do. */
function forgetNamedFiles(shell: ShellState, args: readonly Value[]): void {
  if (shell.playback.given.role === "probe") return;
  for (const arg of args) {
    const file = arg?.slice(arg.indexOf("=") + 1);
    if (file) shell.write(shell.pathOf(file), "unknown");
  }
}
