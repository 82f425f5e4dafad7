// What Linux's /proc tells of a program and its descendants. On other systems it tells nothing.
import { readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { constants } from "node:os";

const KIBIBYTE = 1024;

/** A process can end at any moment, and its files with it. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function livePids(): number[] {
  const names = unlessGone(() => readdirSync("/proc")) ?? [];
  return names.map(Number).filter(Number.isInteger);
}

function statusOf(pid: number): (field: string) => string | undefined {
  const text = unlessGone(() => readFileSync(`/proc/${pid}/status`, "utf8")) ?? "";
  return (field) => new RegExp(`^${field}:\\s*(\\w+)`, "m").exec(text)?.[1];
}

/** `undefined` if the system does not tell. */
export function catches(pid: number, signal: NodeJS.Signals): boolean | undefined {
  const mask = statusOf(pid)("SigCgt");
  return mask === undefined ? undefined : ((BigInt(`0x${mask}`) >> BigInt(constants.signals[signal] - 1)) & 1n) === 1n;
}

export function executableOf(pid: number): string | undefined {
  return unlessGone(() => realpathSync(`/proc/${pid}/exe`));
}

/** The socket that is its standard error, if that is one. Others may write to the same file, but not to the same socket. */
function outputOf(pid: number): string | undefined {
  const target = unlessGone(() => readlinkSync(`/proc/${pid}/fd/2`));
  return target?.startsWith("socket:") ? target : undefined;
}

/** Follows the descendants of a session's leader as they appear, and so also those that leave it later. */
export class ProcessTree {
  /** Each with its parent, when it was first seen. */
  readonly #members = new Map<number, number>();
  #seen = new Set(livePids());
  #root: number | undefined;
  #output: string | undefined;

  /** Make the tree before the process starts, and call this at once after. */
  beginWith(root: number): void {
    this.#root = root;
    this.#output = outputOf(root);
    this.#members.set(root, 0);
  }

  get firstChild(): number | undefined {
    return [...this.#members].find(([, parent]) => parent === this.#root)?.[0];
  }

  /** In bytes. Mapped files count once, since the processes share most of them. */
  get memory(): number {
    const statuses = [...this.#members.keys()].map(statusOf);
    const sizes = (field: string): number[] => statuses.map((status) => Number(status(field) ?? 0) * KIBIBYTE);
    const own = [...sizes("RssAnon"), ...sizes("RssShmem")].reduce((sum, size) => sum + size, 0);
    return own + Math.max(0, ...sizes("RssFile"));
  }

  /** Returns whether it found a new member. */
  update(): boolean {
    const live = new Set(livePids());
    // The number of a process that has ended may go to a stranger.
    for (const pid of this.#members.keys()) if (!live.has(pid)) this.#members.delete(pid);
    const before = this.#members.size;
    for (const pid of live) {
      if (!this.#seen.has(pid) && !this.#members.has(pid)) this.#consider(pid);
    }
    this.#seen = live;
    return this.#members.size > before;
  }

  kill(): void {
    const send = (pid: number, signal: NodeJS.Signals): unknown => unlessGone(() => process.kill(pid, signal));
    this.update();
    // Stopped first, so that none starts another while the rest are looked for.
    do for (const pid of this.#members.keys()) send(pid, "SIGSTOP");
    while (this.update());
    if (this.#root !== undefined) send(-this.#root, "SIGKILL");
    for (const pid of this.#members.keys()) send(pid, "SIGKILL");
    this.#members.clear();
    this.#root = undefined;
  }

  #consider(pid: number): void {
    if (this.#root === undefined) return;
    const status = statusOf(pid);
    const [parent, session] = [Number(status("PPid")), Number(status("NSsid"))];
    const isKin = this.#members.has(parent) || this.#members.has(session) || session === this.#root;
    // An orphan in a session of its own shows where it came from only by where it writes.
    if (isKin || (this.#output !== undefined && outputOf(pid) === this.#output)) this.#members.set(pid, parent);
  }
}
