// The commands that act on the shell itself.
import { signalNamed } from "../signals";
import { become, failNotFound, runProgram, setOptions } from "./programs";
import { DECLARATIONS, INCLUDES, skipsLoops } from "./scan";
import type { ShellState } from "./state";
import { passOver } from "./unread";
import { operandsOf, type Value } from "./words";

type Builtin = (shell: ShellState, args: readonly Value[]) => void;

/**
 * The status of `exit` or `return`; `undefined` if it is taken not to be reached. A failure that hangs on what an
 * opaque program says, as in `grep -q error log && exit 1`, is taken not to happen.
 */
function statusToLeaveWith(shell: ShellState, written: Value, otherwise: number): number | undefined {
  const isGiven = /^\d{1,9}$/.test(written ?? "");
  const code = isGiven ? Number(written) % 256 : otherwise;
  if (code === 0) {
    if (isGiven) shell.doubt = shell.premise;
    return 0;
  }
  if (shell.premise) {
    shell.guess(shell.premise);
    return undefined;
  }
  return shell.mayHaveLeft && !shell.hasFailed ? 0 : code;
}

const exit: Builtin = (shell, [written]) => {
  const { process } = shell;
  // In a trap, dash and BusyBox go back to the status from before it.
  const last = shell.name === "bash" ? process.code : (process.codeBeforeTrap ?? process.code);
  const code = statusToLeaveWith(shell, written, last);
  if (code !== undefined) process.exit(code);
};

const returnFromFunction: Builtin = (shell, [written]) => {
  const code = statusToLeaveWith(shell, written, shell.process.code);
  if (code === undefined) return;
  shell.process.code = code;
  // An earlier `return` that was not read may have given another status.
  if (shell.mayHaveLeft) shell.guess("question");
  shell.jump = "return";
};

const trap: Builtin = (shell, args) => {
  const { process, playback } = shell;
  const [action, ...signals] = args[0] === "--" ? args.slice(1) : args;
  shell.settle(0);
  for (const written of signals) {
    if (action === undefined || written === undefined) {
      process.trapsAreUnknown = true;
    } else if (shell.isSurelyDash && /^SIG/i.test(written)) {
      return shell.fail(1, `trap: ${written}: bad trap`);
    } else if (/^(EXIT|0)$/i.test(written)) {
      shell.onExit = action === "-" ? undefined : playback.parse(action);
      process.handlesFatalSignals = shell.name === "bash" && action !== "-";
    } else if (action === "-") {
      process.traps.delete(signalNamed(written));
    } else if (!/^(SIG)?(KILL|STOP)$|^9$/i.test(written)) {
      process.traps.set(signalNamed(written), action === "" ? "ignore" : () => runTrap(shell, action));
    }
  }
};

/** A trap runs wherever the script happens to be, and is no part of the loop or the condition there. */
function runTrap(shell: ShellState, action: string): void {
  const { premise, loopDepth, mayHaveLeft, shows } = shell;
  Object.assign(shell, { premise: undefined, doubt: undefined, loopDepth: 0, mayHaveLeft: false });
  shell.run(shell.playback.parse(action));
  Object.assign(shell, { premise, loopDepth, mayHaveLeft, shows });
  if (shell.jump === "return") shell.jump = undefined;
}

const wait: Builtin = (shell, args) => {
  const { process } = shell;
  const pids = operandsOf(args);
  const isForAll = pids.length === 0 || pids.some((pid) => pid === undefined || pid.startsWith("%"));
  const awaited = [...process.jobs].filter(([pid]) => isForAll || pids.includes(pid));
  const ends = awaited.filter(([, job]) => !job.opaque).map(([, job]) => job.endsAt);
  const isForFirst = args.includes("-n") && ends.length > 0;
  const end = isForFirst ? Math.min(...ends) : Math.max(process.now, ...awaited.map(([, job]) => job.endsAt));
  const takes = Math.max(0, end - process.now);
  const activity = { runsAs: "wait", holdsOutput: false } as const;
  const signalsBefore = process.inbox.length;
  shell.budget.spend(process.jobs.size / 8);

  if (awaited.some(([, job]) => job.opaque) && !isForFirst) {
    shell.guess("program");
    process.runOpaque(takes, activity);
    if (shell.playback.app.heard.length > 0) shell.doubt = undefined;
  } else {
    shell.doubt = undefined;
    process.runKnown(takes, awaited.at(-1)?.[1].code ?? 0, activity);
  }
  // A signal cuts a wait short, and leaves the children to be waited for again.
  if (process.inbox.length < signalsBefore || process.isOver) return;
  if (args.length === 0) process.code = 0;
  for (const [pid, job] of awaited) if (!job.opaque && job.endsAt <= process.now) process.jobs.delete(pid);
};

function succeeding(act: Builtin): Builtin {
  return (shell, args) => {
    act(shell, args);
    shell.settle(0);
  };
}

function jumping(jump: "break" | "continue"): Builtin {
  return succeeding((shell, args) => {
    shell.jump = shell.loopDepth > 1 && skipsLoops([jump, ...args]) ? "undecided" : jump;
  });
}

const set: Builtin = (shell, args) => {
  const isOperand = (arg: Value, index: number): boolean =>
    !/^[-+]/.test(arg ?? "") && !/^[-+]\w*o$/.test(args[index - 1] ?? "");
  const end = args.findIndex((arg, index) => arg === "--" || isOperand(arg, index));
  setOptions(shell, end < 0 ? args : args.slice(0, end));
  if (end >= 0) shell.args = args.slice(args[end] === "--" ? end + 1 : end);
};

const command: Builtin = (shell, [name, ...args]) => {
  if (name === "-v") return runProgram(shell, ["which", ...args], "child");
  const builtin = BUILTINS.get(name);
  if (builtin) shell.budget.nested(() => builtin(shell, args));
  else runProgram(shell, [name, ...args], "child");
};

const exec: Builtin = (shell, args) => {
  if (args.length > 0) return become(shell, args);
  // Its redirections would last, and are not followed.
  shell.playback.printsMore = true;
  shell.settle(0);
};

/** The text may set any variable or trap. */
const include: Builtin = (shell) => {
  const { mayHaveLeft } = shell;
  shell.variables.clear();
  passOver(shell, [{ kind: "unparsed" }]);
  shell.mayHaveLeft = mayHaveLeft;
};

export const BUILTINS = new Map<Value, Builtin>([
  ...[...DECLARATIONS].map((name): [string, Builtin] => [name, (shell) => shell.settle(0)]),
  ...[...INCLUDES].map((name): [string, Builtin] => [name, include]),
  ["source", (shell, args) => (shell.isSurelyDash ? failNotFound(shell, "source") : include(shell, args))],
  ["exit", exit],
  ["return", returnFromFunction],
  ["break", jumping("break")],
  ["continue", jumping("continue")],
  ["exec", exec],
  ["trap", trap],
  ["wait", wait],
  ["jobs", succeeding((shell) => shell.print([...shell.process.jobs.keys()].join(" ")))],
  ["set", succeeding(set)],
  ["shift", succeeding((shell, [count = "1"]) => (shell.args = shell.args?.slice(Number(count))))],
  ["cd", succeeding((shell, [directory = "?"]) => (shell.directory = shell.pathOf(directory)))],
  ["unset", succeeding((shell, args) => operandsOf(args).forEach((name = "") => shell.forget(name)))],
  ["command", command],
]);
