import { execFileSync, spawn, type ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readlinkSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { TraceLine } from "../test/conformance/trace";
import { createGroups, removeGroups } from "./cgroups";
import { LabError } from "./error";
import type { Scenario, Settings } from "./scenario";
import { labProgram, TOOLS } from "./tools";

/** Scenarios to play once each on one new cluster. */
export interface Programme {
  settings: Settings;
  scenarios: [name: string, scenario: Scenario][];
  /** How often to add what `kubectl get pods` prints to the traces, in milliseconds. */
  podTableEvery?: number;
}

/** There is no trace if the machine was too busy during the play. */
export interface Outcome {
  name: string;
  trace?: TraceLine[];
}

/** A line from the process inside the namespaces. */
export type Report = "started" | Outcome;

/** What the process inside the namespaces reads from its standard input, besides its task. */
export interface Premises {
  /** Becomes its /var/lib. */
  varLib: string;
  outerMountNamespace: string;
}

interface Options {
  path: string[];
  keepLogs?: boolean;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const NAMESPACES = ["--net", "--mount", "--pid", "--cgroup", "--uts", "--ipc"];
const JOIN_GROUPS = 'while [ "$1" != -- ]; do echo $$ >"$1/cgroup.procs" || exit; shift; done; shift; exec "$@"';
// PID 1 stays a shell, which reaps orphans as Node would not. When it ends, the kernel kills all the rest.
const BE_INIT = '"$@"; exit';

function spawnEnclosed(entry: string, groups: string[], path: string[]): ChildProcessByStdio<Writable, Readable, null> {
  const main = fileURLToPath(new URL(entry, import.meta.url));
  const node = [process.execPath, "--import", import.meta.resolve("tsx"), main];
  const unshare = ["unshare", ...NAMESPACES, "--fork", "--kill-child", "--mount-proc"];
  return spawn(
    "sh",
    ["-c", JOIN_GROUPS, "sh", ...groups, "--", ...unshare, "bash", "--norc", "-c", BE_INIT, "init", ...node],
    {
      // Idle Go programs otherwise use enough of two cores to skew the timings.
      env: { PATH: path.join(":"), LAB_TOOLS: TOOLS, GOMAXPROCS: "1", GOGC: "400" },
      stdio: ["pipe", "pipe", "inherit"],
      detached: true,
    },
  );
}

/**
 * Runs a program of `inside/` in private network, mount, PID and cgroup namespaces: no route leads out, the machine's
 * files and sysctls stay as they are, and every process and mount ends with the run, however that ends.
 */
export async function enclose<Line>(
  entry: string,
  task: object,
  { path, keepLogs }: Options,
  onReport: (report: Line) => void,
): Promise<void> {
  const varLib = mkdtempSync(join(tmpdir(), "kubelet-lab-"));
  const stop = new AbortController();
  const interrupt = (): void => stop.abort();
  let failed = false;
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    mkdirSync(join(varLib, "lab/logs"), { recursive: true });
    execFileSync("gcc", ["-O2", "-static", "-o", join(varLib, "lab/puppet"), labProgram("puppet.c")]);
    const child = spawnEnclosed(entry, createGroups(basename(varLib)), path);
    stop.signal.addEventListener("abort", () => child.kill("SIGKILL"));
    const ended = once(child, "close");
    const premises: Premises = { varLib, outerMountNamespace: readlinkSync("/proc/self/ns/mnt") };
    // A child that dies before it has read this is reported below, by its exit code.
    child.stdin.on("error", () => {}).write(`${JSON.stringify({ ...task, ...premises })}\n`);
    for await (const line of createInterface(child.stdout)) if (!stop.signal.aborted) onReport(JSON.parse(line));
    const [code] = await ended;
    if (stop.signal.aborted) throw new LabError("interrupted");
    failed = code !== 0;
    if (failed) throw new LabError("the cluster failed");
  } finally {
    stop.abort();
    await removeGroups(basename(varLib));
    if (failed || keepLogs) {
      renameSync(join(varLib, "lab/logs"), `${varLib}-logs`);
      console.error(`lab: the logs are in ${varLib}-logs`);
    }
    rmSync(varLib, { recursive: true });
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

/** Plays a programme on a new cluster. */
export const perform = (programme: Programme, options: Options, onReport: (report: Report) => void): Promise<void> =>
  enclose("inside/main.ts", programme, options, onReport);
