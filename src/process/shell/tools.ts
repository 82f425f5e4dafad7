// The few programs whose effect the simulator knows.
import { answerTest } from "./conditions";
import { FILE_TOOLS, grepFile, type Tool } from "./file-tools";
import { APP_PID, PROCESS_TOOLS } from "./process-tools";
import type { ShellState } from "./state";
import { hasOption, operandsOf, programOf, timeIn, type Value } from "./words";

const LOCAL_URL = /^(?:(https?):\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::(\d+))?(?:[/?]|$)/;

/** With `--pid`, it follows only until that process ends. */
function followsForEver(args: readonly Value[]): boolean {
  const has = (option: string): boolean => args.some((arg) => arg?.startsWith(option));
  return (hasOption(args, "fF") || has("--follow")) && !has("--pid");
}

/** What a program does that only takes time and exits; `undefined` for any other. */
export function effectOf(argv: readonly Value[]): { takes: number; code: number } | undefined {
  const program = programOf(argv);
  const args = argv.slice(1);
  if (/^(true|:|echo|printf|date)$/.test(program)) return { takes: 0, code: 0 };
  if (program === "false") return { takes: 0, code: 1 };
  if (program === "tail") return followsForEver(args) ? { takes: Infinity, code: 0 } : undefined;
  if (program !== "sleep") return undefined;
  // Two slips that manifests invite: `["sh", "-c", "sleep", "30"]` passes no time, and `["sleep", "5", "&&", "x"]`
  // has no shell to read the rest.
  if (args.some((arg = "") => /[;&|]|\$[^(]/.test(arg))) return { takes: 0, code: 1 };
  const takes = args.reduce((sum, word) => sum + timeIn(word), 0);
  return Number.isNaN(takes) ? undefined : { takes, code: args.length > 0 ? 0 : 1 };
}

const test: Tool = (shell, args) => {
  const answer = answerTest(shell, args);
  shell.settle(answer ? 0 : 1);
  return answer !== undefined;
};

const bracket: Tool = (shell, args) => args.at(-1) === "]" && test(shell, args.slice(0, -1));

/** In a pipe it finds nothing in the output of a program that failed, and finds the app in a list of processes. */
const grep: Tool = (shell, args) => {
  const { stdin } = shell;
  if (operandsOf(args).length > 1) return grepFile(shell, args);
  if (hasOption(args, "c") || (stdin !== "" && stdin !== APP_PID)) return false;
  shell.print(stdin);
  shell.settle(stdin === "" ? 1 : 0);
  return true;
};

/** A file that holds a process ID is taken to hold the app's. */
const cat: Tool = (shell, args) => {
  const [file = ""] = args;
  const { role, hasOwnPids } = shell.playback.given;
  if (!file.endsWith(".pid") || role !== "preStop" || !hasOwnPids) return FILE_TOOLS.cat?.(shell, args) ?? false;
  shell.playback.processName = file;
  shell.print(APP_PID);
  shell.settle(0);
  return true;
};

function portInUrl(args: readonly Value[]): number | undefined {
  const [url, scheme, port] = args.map((arg) => LOCAL_URL.exec(arg ?? "")).findLast(Boolean) ?? [];
  // The address may be only a header's value, or the connection go to a socket file or a proxy.
  if (!url || args.some((arg = "") => /^(--unix-socket|--proxy|-x$)/.test(arg))) return undefined;
  return Number(port ?? (scheme === "https" ? 443 : 80));
}

function portAfterHost(args: readonly Value[]): number | undefined {
  const host = args.findIndex((arg) => LOCAL_URL.test(arg ?? ""));
  const port = host < 0 || hasOption(args, "lu") ? "" : (args[host + 1] ?? "");
  return /^\d+$/.test(port) ? Number(port) : undefined;
}

function portInAddrFlag(args: readonly Value[]): number | undefined {
  const [, address = ""] = /(?:^| )--?addr[= ](\S+)/.exec(args.join(" ")) ?? [];
  const [, , port] = LOCAL_URL.exec(address.replace(/^:/, "localhost:")) ?? [];
  return port ? Number(port) : undefined;
}

/** A client of a port of the pod itself. Only a refusal is known: what an open port answers is not. */
function client(portOf: typeof portInUrl, complain: (port: number, isBusyBox: boolean) => [number, string]): Tool {
  return (shell, args) => {
    const { playback } = shell;
    const { refuses, sh } = playback.given;
    const port = portOf(args);
    if (port === undefined || !refuses) return false;
    playback.dependsOnMoment = true;
    if (!refuses(port)) return false;
    shell.fail(...complain(port, sh === "busybox"));
    return true;
  };
}

const bashSocket = client(
  ([file = ""]) => portAfterHost(/^\/dev\/tcp\/(.*)/.exec(file)?.[1]?.split("/") ?? []),
  () => [1, "bash: connect: Connection refused"],
);

/** Fails a redirection to bash's `/dev/tcp/HOST/PORT` if that port is closed, and returns whether it did. */
export function failsToConnect(shell: ShellState, file: Value): boolean {
  return shell.name === "bash" && bashSocket(shell, [file]);
}

const which: Tool = (shell, args) => {
  shell.settle(1);
  return isListed(shell.playback.given.missingPrograms, operandsOf(args));
};

/** Whether a command line runs one of these programs, by whatever path. */
export function isListed(programs: readonly string[], argv: readonly Value[]): boolean {
  return programs.some((program) => programOf([program]) === programOf(argv));
}

/** Where these have no answer, it could be yes or no. Any other program is taken to succeed. */
export const QUESTIONS = new Set(["test", "[", "grep", "cat", "ls", "stat", "pgrep", "pidof", "which"]);

/** Small programs that come with a shell, and are never the app. */
export const SHELL_TOOLS = new Map<string, Tool>(
  Object.entries({ ...FILE_TOOLS, ...PROCESS_TOOLS, test, "[": bracket, grep, cat, which }),
);

const grpcHealthProbe = client(portInAddrFlag, (port) => [2, `timeout: failed to connect service ":${port}"`]);

export const CLIENTS = new Map<string, Tool>([
  ["curl", client(portInUrl, (port) => [7, `curl: (7) Failed to connect to localhost port ${port}`])],
  [
    "wget",
    client(portInUrl, (port, isBusyBox) =>
      isBusyBox
        ? [1, "wget: can't connect to remote host (127.0.0.1): Connection refused"]
        : [4, `Connecting to localhost:${port}... failed: Connection refused.`],
    ),
  ],
  ["nc", client(portAfterHost, () => [1, ""])],
  ["grpc_health_probe", grpcHealthProbe],
  ["grpc-health-probe", grpcHealthProbe],
]);
