const NUMBERS: Readonly<Record<string, number>> = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGABRT: 6,
  SIGKILL: 9,
  SIGUSR1: 10,
  SIGUSR2: 12,
  SIGPIPE: 13,
  SIGALRM: 14,
  SIGTERM: 15,
  SIGCHLD: 17,
  SIGCONT: 18,
  SIGSTOP: 19,
  SIGURG: 23,
  SIGWINCH: 28,
  SIGPWR: 30,
};

const OTHERS = "BUS CLD FPE ILL IO IOT POLL PROF SEGV STKFLT SYS TRAP TSTP TTIN TTOU VTALRM XCPU XFSZ RTMIN RTMAX";
/** Linux's signals, but for the real-time ones that are counted from SIGRTMIN or SIGRTMAX. */
export const SIGNAL_NAMES = [...Object.keys(NUMBERS), ...OTHERS.split(" ").map((name) => `SIG${name}`)];

export function isSignalName(name: string): boolean {
  return SIGNAL_NAMES.includes(name) || /^SIGRT(MIN\+|MAX-)([12]?\d|30)$/.test(name);
}

/** A process with no handler lives through these. */
const HARMLESS = new Set(["SIGCHLD", "SIGCONT", "SIGSTOP", "SIGURG", "SIGWINCH"]);

/** A signal for a container's first process, or for the app, wherever that is among its processes. */
export interface SentSignal {
  readonly at: number;
  readonly signal: string;
  readonly to: "main" | "app";
  /** The command that sends it shows that it asks for a stop, as `nginx -s quit` does. */
  readonly meansStop?: boolean;
}

/** `SIGTERM`, from `term`, `TERM` or `15`. */
export function signalNamed(word: string): string {
  const upper = word.toUpperCase();
  const byNumber = Object.keys(NUMBERS).find((name) => String(NUMBERS[name]) === word);
  return byNumber ?? (upper.startsWith("SIG") ? upper : `SIG${upper}`);
}

export function isFatal(signal: string): boolean {
  return !HARMLESS.has(signal);
}

/** The exit code of a process that the signal has ended. */
export function exitCodeAfter(signal: string): number {
  return 128 + (NUMBERS[signal] ?? 15);
}
