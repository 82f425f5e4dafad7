import { formatDuration, SECOND } from "../clock/duration";
import { roleOf } from "../objects/pod";
import { isEqual } from "../objects/plain";
import type { ExecAction } from "../objects/types";
import type { HookKind, ProbeKind } from "../trace/records";
import type { HandlerBehavior, RunBehavior } from "./behavior";
import type { Placement } from "./behaviors";
import { commandLineOf, guessShell, impliedReaction, SHELLS, type CommandLine } from "./command";
import type { Guess } from "./guesses";
import { stepAt, type Script } from "./script";

export interface Ending {
  readonly after: number;
  readonly code: number;
  readonly reason?: "OOMKilled" | "StartError";
}

/** What a process does from the stop signal on. An infinite time means never. */
export interface Reaction {
  readonly exitAfter: number;
  readonly code: number;
  readonly closesPortAfter: number;
  readonly failsReadiness: boolean;
}

/** What one exec probe or hook would do if it were left alone. Times count from its start. */
export interface ExecProcess {
  /** `Infinity` if it hangs. */
  readonly takes: number;
  readonly exitCode: number;
  /** The children that hold its stdout or stderr open. */
  readonly children: readonly { readonly from: number; readonly until: number }[];
  /** The image has no such program. */
  readonly missing?: boolean;
}

const ONE_OFF_TAKES = SECOND;
const MISSING: ExecProcess = { takes: 0, exitCode: 127, children: [], missing: true };

/** What one run of a container does: what was declared, else what its commands imply, else a guess that says so. */
export class Program {
  readonly listensAfter: number;
  /** How it ends if nothing stops it. */
  readonly ending: Ending | undefined;
  readonly #main: CommandLine | undefined;

  constructor(
    private readonly placement: Placement,
    readonly declared: RunBehavior<number>,
    private readonly guess: Guess,
  ) {
    const { command, args } = placement.container;
    const line =
      command || args
        ? commandLineOf(placement.container, "main", () => [...(command ?? []), ...(args ?? [])])
        : undefined;
    // Arguments for an entry point that the manifest does not name say nothing, unless they read as a command.
    this.#main = line?.needsShellTools ? line : undefined;
    this.ending = this.#ending();
    this.listensAfter = declared.listensAfter ?? this.#guessBoot();
  }

  /** To the stop signal, unless another declared reaction is given. */
  reactionAt(age: number, onSigterm = this.declared.onSigterm): Reaction {
    const { requestTakes } = this.declared;
    const keepsServing = { code: 0, closesPortAfter: Infinity, failsReadiness: false };
    if (onSigterm === "ignore") return { ...keepsServing, exitAfter: Infinity };
    if (onSigterm === "drain") {
      if (requestTakes === undefined)
        this.guess("sigterm", () => ["It drains, and is taken to have no request to finish.", 'requestTakes: "1s"']);
      return { ...keepsServing, exitAfter: requestTakes ?? 0, closesPortAfter: 0 };
    }
    if (onSigterm) {
      const { exitAfter = 0, code = 0, closesPort = false, failsReadiness = false } = onSigterm;
      const closesPortAfter = typeof closesPort === "number" ? closesPort : closesPort ? 0 : Infinity;
      return { exitAfter, code, closesPortAfter, failsReadiness };
    }

    const { shareProcessNamespace, hostPID } = this.placement.pod.spec;
    const implied = this.#impliedByMain((script) => impliedReaction(script, age, !shareProcessNamespace && !hostPID));
    if (!implied)
      this.guess("sigterm", () => [
        "It is taken to exit 0 as soon as it gets SIGTERM.",
        'onSigterm: { exitAfter: "0s" }',
      ]);
    return { ...keepsServing, exitAfter: 0, ...implied };
  }

  /**
   * @param timeout When the runtime will kill it, which decides which children are left.
   * @param takes Overrides the time, for a probe that hangs.
   */
  exec(use: ProbeKind | HookKind, action: ExecAction, timeout: number, takes?: number): ExecProcess {
    const line = this.#lineOf(use, action);
    const declared = this.#handler(use);
    const isDeclared = declared.takes !== undefined || declared.code !== undefined;
    if (!isDeclared && this.#lacksToolsFor(line)) return MISSING;
    const exec = this.#underShell(line, (script) => execOf(script, declared, timeout, takes ?? declared.takes));
    if (!isDeclared && (use === "preStop" || use === "postStart") && this.isOpaque(use, action))
      this.guessHook(use, exec.takes);
    return exec;
  }

  isOpaque(use: ProbeKind | HookKind, action: ExecAction): boolean {
    return this.#lineOf(use, action).under("dash").opaque;
  }

  guessHook(hook: HookKind, takes: number): void {
    const time = takes === Infinity ? "1h" : formatDuration(takes);
    const message = `Its ${hook} hook is taken to succeed ${takes > 0 ? `after ${time}, the part that can be read` : "at once"}.`;
    this.guess("hook", () => [message, `hooks: { ${hook}: { takes: "${time}" } }`], hook);
  }

  /** An exec probe is a process of its own, and only its author knows whether it asks the hung one anything. */
  whenHung(probe: ProbeKind, action: ExecAction): "hangs" | "fails" | "passes" {
    const declared = this.declared.probes?.[probe]?.whenHung;
    if (declared || !this.isOpaque(probe, action)) return declared ?? "passes";
    const fields = `probes: { ${probe}: { whenHung: "hangs" } }`;
    this.guess("hang", () => [`Its exec ${probe} probe is taken to hang while the process does.`, fields], probe);
    return "hangs";
  }

  #handler(use: ProbeKind | HookKind): HandlerBehavior<number> & { readonly code?: number } {
    const { probes, hooks } = this.declared;
    return (use === "preStop" || use === "postStart" ? hooks?.[use] : probes?.[use]) ?? {};
  }

  #lineOf(use: string, action: ExecAction): CommandLine {
    return commandLineOf(this.placement.container, use, () => action.command);
  }

  #ending(): Ending | undefined {
    const { exit } = this.declared;
    if (exit === "never") return undefined;
    if (exit)
      return {
        after: exit.after ?? 0,
        code: exit.code ?? (exit.oom ? 137 : 0),
        reason: exit.oom ? "OOMKilled" : undefined,
      };
    if (this.#main && this.#lacksToolsFor(this.#main)) return { after: 0, code: 128, reason: "StartError" };

    const script = this.#main?.under("dash");
    if (script && (!script.opaque || script.takes === Infinity)) {
      this.#noteBareArgs();
      return script.takes === Infinity ? undefined : { after: script.takes, code: script.exitCode };
    }
    if (!this.#isOneOff()) return undefined;
    const after = (script?.takes ?? 0) + ONE_OFF_TAKES;
    const time = formatDuration(after);
    this.guess("exit", () => [
      `It is taken to exit ${script?.exitCode ?? 0} after ${time}.`,
      `exit: { after: "${time}" }`,
    ]);
    return { after, code: script?.exitCode ?? 0 };
  }

  /** A plain init container, or a Job's own container. */
  #isOneOff(): boolean {
    const { pod, owners, container } = this.placement;
    const role = roleOf(pod.spec, container.name);
    return role === "init" || (role === "regular" && owners[0]?.kind === "Job");
  }

  #guessBoot(): number {
    const { startupProbe, livenessProbe, readinessProbe } = this.placement.container;
    const script = this.#main?.under("dash");
    const probes = [startupProbe, livenessProbe, readinessProbe];
    const isServer = (script?.opaque ?? true) && !this.#isOneOff();
    if (!isServer && !probes.some((probe) => probe && !probe.exec)) return 0;
    // The sleeps of `sleep 20; exec server` come before any listening.
    const after = script?.steps.at(-1)?.opaque && script.takes < Infinity ? script.takes : 0;
    const time = formatDuration(after);
    this.guess("boot", () => [
      `It is taken to listen ${after > 0 ? `after ${time}` : "as soon as it starts"}.`,
      `listensAfter: "${time}"`,
    ]);
    return after;
  }

  #impliedByMain<T>(read: (script: Script) => T): T | undefined {
    const implied = this.#main && this.#underShell(this.#main, read);
    if (implied) this.#noteBareArgs();
    return implied;
  }

  #noteBareArgs(): void {
    const { exit, onSigterm } = this.declared;
    if (this.placement.container.command || (exit && onSigterm)) return;
    const message = "Its `args` are taken to be the whole command line, as if the image had no entry point.";
    this.guess("args", () => [message, 'exit: "never", onSigterm: "ignore"']);
  }

  #lacksToolsFor(line: CommandLine): boolean {
    if (!line.needsShellTools || (this.declared.shell ?? guessShell(this.placement.container.image)) !== "none")
      return false;
    if (!this.declared.shell) this.#noteShell("none");
    return true;
  }

  /** What holds under every shell is no guess. */
  #underShell<T>(line: CommandLine, read: (script: Script) => T): T {
    const chosen = this.declared.shell ?? (line.needsShellTools ? guessShell(this.placement.container.image) : "dash");
    const result = read(line.under(chosen === "none" ? "dash" : chosen));
    if (
      !this.declared.shell &&
      line.needsShellTools &&
      SHELLS.some((shell) => !isEqual(read(line.under(shell)), result))
    )
      this.#noteShell(chosen);
    return result;
  }

  #noteShell(shell: string): void {
    const what = shell === "none" ? "the image is taken to have no shell" : `\`sh\` is taken to be ${shell}`;
    this.guess("shell", () => [`Going by the image's name, ${what}.`, `shell: "${shell}"`]);
  }
}

/** Only a child that is still there at the timeout, or one in the background, can outlive the process. */
function execOf(
  script: Script,
  declared: HandlerBehavior<number> & { readonly code?: number },
  timeout: number,
  takes?: number,
): ExecProcess {
  const { inChild, leavesChild, code } = declared;
  const children = leavesChild === undefined ? [...script.background] : [{ from: 0, until: leavesChild }];
  if ((takes ?? script.takes) >= timeout && timeout < Infinity) {
    // A declared time is spent in the command's opaque part, or failing that in its last step.
    const slow = script.steps.findLast(({ opaque }) => opaque) ?? script.steps.at(-1);
    const { step, from = 0 } = (takes === undefined ? stepAt(script, timeout) : { step: slow }) ?? {};
    if (inChild ?? (step?.runsAs === "child" && step.holdsOutput))
      children.push({ from, until: takes ?? from + (step?.takes ?? 0) });
  }
  return { takes: takes ?? script.takes, exitCode: code ?? script.exitCode, children };
}
