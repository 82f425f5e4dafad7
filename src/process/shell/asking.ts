// Which opaque programs may ask the app something, and how long each waits for an answer that does not come.
import { SECOND } from "../../clock/duration";
import { hasOption, programOf, timeIn, type Value } from "./words";

/** How a program gives up on an app that hangs. */
export interface GivingUp {
  /** `Infinity` if it never does. */
  readonly after: number;
  readonly code: number;
}

const LOOK_AT_FILES = "cat ls stat test [ find readlink realpath df du mountpoint cmp diff touch rm unlink mv cp mkdir";
const LOOK_AT_PROCESSES = "ps pgrep pidof kill pkill killall ss netstat lsof which id whoami hostname printenv";
const WORK_ON_TEXT = "grep egrep fgrep awk sed cut tr head tail wc sort uniq tee jq expr seq base64 basename dirname";
const LOCAL_TOOLS = new Set(
  `${LOOK_AT_FILES} ${LOOK_AT_PROCESSES} ${WORK_ON_TEXT} read let getopts mapfile`.split(" "),
);

/** GNU wget's defaults. BusyBox's tries once. */
const WGET_TRIES = 20;
const WGET_LONGEST_PAUSE = 10;

export function mayAskApp(argv: readonly Value[]): boolean {
  const program = programOf(argv);
  // The kernel accepts a connection on behalf of a process that hangs.
  if (/^(nc|ncat|netcat)$/.test(program)) return !hasOption(argv, "z");
  if (program === "find") return argv.some((arg = "") => arg.startsWith("-exec"));
  if (program === "awk") return argv.some((arg = "") => /system|getline/.test(arg));
  return !LOCAL_TOOLS.has(program);
}

/** The value of the last `--long N`, `--long=N`, `-s N` or `-sN`. It is `"?"` if only the running shell knows it. */
function optionValue(args: readonly Value[], long: string, short?: string): string | undefined {
  const spellings = [`--?(?:${long})(?:=(.*))?`, ...(short ? [`-[a-zA-Z]*${short}([\\d.]+)?`] : [])];
  const pattern = new RegExp(`^(?:${spellings.join("|")})$`);
  const at = args.findLastIndex((arg = "") => pattern.test(arg));
  if (at < 0) return undefined;
  const [, afterLong, afterShort] = pattern.exec(args[at] ?? "") ?? [];
  return afterLong ?? afterShort ?? args[at + 1] ?? "?";
}

/** To all of these programs, zero means no limit. */
function limitIn(written: Value): number {
  const [, milliseconds] = /^(\d+)ms$/.exec(written ?? "") ?? [];
  return (milliseconds ? Number(milliseconds) : timeIn(written)) || Infinity;
}

function curlWaits(args: readonly Value[]): number {
  const tries = 1 + Number(optionValue(args, "retry") ?? 0);
  // The pause between tries starts at a second, and doubles.
  const pauses = (2 ** (tries - 1) - 1) * SECOND;
  return tries * limitIn(optionValue(args, "max-time", "m")) + pauses || Infinity;
}

function wgetWaits(args: readonly Value[], isBusyBox: boolean): number {
  const limit = limitIn(optionValue(args, "timeout|read-timeout", "T"));
  if (isBusyBox) return limit;
  const tries = Number(optionValue(args, "tries", "t") ?? WGET_TRIES) || Infinity;
  // Each pause is a second longer than the last, up to a limit.
  const growing = Math.min(tries - 1, WGET_LONGEST_PAUSE);
  const pauses = (growing * (growing + 1)) / 2 + (tries - 1 - growing) * WGET_LONGEST_PAUSE;
  return tries * limit + pauses * SECOND;
}

/** `timeout [OPTIONS] LIMIT COMMAND`, or old BusyBox's `timeout -t LIMIT COMMAND`. */
export function splitTimeout(args: readonly Value[]): { limit: number; command: readonly Value[] } {
  let at = 0;
  while (args[at]?.startsWith("-")) at += /^(-[sk]|--signal|--kill-after)$/.test(args[at] ?? "") ? 2 : 1;
  return { limit: limitIn(args[at]), command: args.slice(at + 1) };
}

export function givingUpOf(argv: readonly Value[], isBusyBox: boolean): GivingUp {
  const args = argv.slice(1);
  switch (programOf(argv)) {
    case "timeout":
      return { after: splitTimeout(args).limit, code: isBusyBox ? 143 : 124 };
    case "curl":
      return { after: curlWaits(args), code: 28 };
    case "wget":
      return { after: wgetWaits(args, isBusyBox), code: isBusyBox ? 1 : 4 };
    case "nc":
    case "netcat":
      // To nc, a connection that falls silent is no error.
      return { after: limitIn(optionValue(args, "wait", "w")), code: 0 };
    case "pg_isready":
      return { after: limitIn(optionValue(args, "timeout", "t") ?? "3"), code: 2 };
    case "mysqladmin":
    case "mariadb-admin":
      return { after: limitIn(optionValue(args, "connect[-_]timeout")), code: 1 };
    case "grpc_health_probe":
    case "grpc-health-probe":
      return { after: limitIn(optionValue(args, "connect-timeout") ?? "1"), code: 2 };
    default:
      return { after: Infinity, code: 1 };
  }
}
