// The programs that make, remove and look at files. Their complaints are those of BusyBox 1.35 and GNU coreutils 9.1.
import type { ShellState } from "./state";
import { hasOption, operandsOf, type Value } from "./words";

/** Ends the command with a known status, or returns false if there is no telling. */
export type Tool = (shell: ShellState, args: readonly Value[]) => boolean;

const NO_SUCH_FILE = "No such file or directory";
const READ_ONLY = "Read-only file system";

function isBusyBox({ playback }: ShellState): boolean {
  return playback.given.sh === "busybox";
}

function create(shell: ShellState, file: string): boolean {
  const path = shell.pathOf(file);
  if (shell.playback.given.files.isReadOnly(path)) return false;
  shell.write(path, "present");
  return true;
}

/** Opens the file of `> FILE`. Returns false if that fails, so that the command does not run. */
export function openForWriting(shell: ShellState, file: Value): boolean {
  if (file === undefined || create(shell, file)) return true;
  if (shell.name === "bash") shell.fail(1, `bash: line 1: ${file}: ${READ_ONLY}`);
  else if (shell.name === "busybox") shell.fail(1, `sh: can't create ${file}: ${READ_ONLY}`);
  else shell.fail(2, `sh: 1: cannot create ${file}: ${READ_ONLY}`);
  return false;
}

const touch: Tool = (shell, args) => {
  if (args.some((arg) => arg?.startsWith("-") && !/^-[am]+$/.test(arg))) return false;
  shell.settle(0);
  for (const file of operandsOf(args)) {
    if (file === undefined || create(shell, file)) continue;
    shell.fail(1, `touch: ${isBusyBox(shell) ? file : `cannot touch '${file}'`}: ${READ_ONLY}`);
  }
  return true;
};

/** Removing a file that is not followed is left a guess, unless `-f` makes it succeed either way. */
const rm: Tool = (shell, args) => {
  const { playback, process } = shell;
  const isStopping = playback.given.role === "preStop" || process.isInTrap;
  const forces = hasOption(args, "f") || args.includes("--force");
  let isKnown = true;
  shell.settle(0);
  for (const file of operandsOf(args)) {
    const state = forces ? "present" : shell.read(file);
    isKnown &&= state !== "unknown";
    if (state === "absent")
      shell.fail(1, `rm: ${isBusyBox(shell) ? "can't" : "cannot"} remove '${file}': ${NO_SUCH_FILE}`);
    for (const path of file === undefined ? [] : playback.filesUnder(shell.pathOf(file)))
      shell.write(path, !isStopping && playback.given.files.appMayCreate.has(path) ? "unknown" : "absent");
  }
  return isKnown;
};

/** A program that fails on a file that is not there. `complain` gives its exit code and the start of its complaint. */
function reader(complain: (file: string, isBusyBox: boolean) => [number, string], skips = 0): Tool {
  return (shell, args) => {
    const files = operandsOf(args).slice(skips);
    const absent = files.find((file) => shell.read(file) === "absent");
    if (absent !== undefined) {
      const [code, complaint] = complain(absent, isBusyBox(shell));
      shell.fail(code, `${complaint}: ${NO_SUCH_FILE}`);
      return true;
    }
    shell.print(undefined);
    shell.settle(0);
    return files.length > 0 && files.every((file) => shell.read(file) === "present");
  };
}

const grepFiles = reader((file) => [2, `grep: ${file}`], 1);

/** What a file holds is never known, so only its absence gives an answer. */
export const grepFile: Tool = (shell, args) => grepFiles(shell, args) && shell.process.code !== 0;

export const FILE_TOOLS: Readonly<Record<string, Tool>> = {
  touch,
  rm,
  unlink: rm,
  cat: reader((file, busybox) => [1, busybox ? `cat: can't open '${file}'` : `cat: ${file}`]),
  ls: reader((file, busybox) => (busybox ? [1, `ls: ${file}`] : [2, `ls: cannot access '${file}'`])),
  stat: reader((file, busybox) => [1, `stat: ${busybox ? "can't stat" : "cannot statx"} '${file}'`]),
};
