import type { Container } from "../objects/types";
import { needsShellTools } from "./known-programs";
import { interpret, stepAt, type Script, type Shell, type Step } from "./script";
import { UNKNOWN } from "./shell-text";

export const SHELLS: readonly Shell[] = ["dash", "bash", "busybox"];

/** Only a hint: an image's name says little about what is in it. */
export function guessShell(image: string): Shell | "none" {
  if (/distroless|(^|\/)scratch($|[:@])/.test(image)) return "none";
  if (/busybox|alpine/.test(image)) return "busybox";
  return /(^|[/:-])(ubi\d*|rhel\d*|centos|fedora|rockylinux|almalinux|amazonlinux)($|[/:@-])|redhat/.test(image)
    ? "bash"
    : "dash";
}

/** A command line in a container, as each shell would run it. */
export class CommandLine {
  readonly needsShellTools: boolean;
  readonly #scripts: Partial<Record<Shell, Script>> = {};

  constructor(
    readonly argv: readonly string[],
    private readonly container: Container,
  ) {
    this.needsShellTools = needsShellTools(argv);
  }

  under(shell: Shell): Script {
    const known = this.container.env?.flatMap(({ name, value }) =>
      value === undefined ? [] : [[name, value] as const],
    );
    return (this.#scripts[shell] ??= interpret(this.argv, shell, new Map(known)));
  }
}

/** The kubelet's own expansion of `$(NAME)`, in which `$$` is a `$` and a name that is not set stays as it is. */
function expand(word: string, { env = [] }: Container): string {
  return word.replace(/\$\$|\$\(([\w.-]+)\)/g, (reference, name?: string) => {
    if (name === undefined) return "$";
    const variable = env.findLast((each) => each.name === name);
    return variable ? (variable.value ?? UNKNOWN) : reference;
  });
}

/** Replicas share their frozen containers, and so each command is read once. */
const commandLines = new WeakMap<Container, Map<string, CommandLine>>();

/** @param use Tells the commands of one container apart: `main`, a probe or a hook. */
export function commandLineOf(container: Container, use: string, argv: () => readonly string[]): CommandLine {
  const byUse = commandLines.get(container) ?? new Map<string, CommandLine>();
  // Hooks are run as they are written (lifecycle/handlers.go).
  const isHook = use === "preStop" || use === "postStart";
  const line =
    byUse.get(use) ?? new CommandLine(isHook ? argv() : argv().map((word) => expand(word, container)), container);
  commandLines.set(container, byUse.set(use, line));
  return line;
}

/** How a process takes the stop signal. It ignores the signal if `exitAfter` is infinite. */
export interface ImpliedReaction {
  readonly exitAfter: number;
  readonly code: number;
}

const IGNORES: ImpliedReaction = { exitAfter: Infinity, code: 0 };
const DIES: ImpliedReaction = { exitAfter: 0, code: 143 };

/** Past the known part of a script, what still runs is its last opaque program. */
function currentStep(script: Script, age: number): { step: Step; left: number } | undefined {
  const known = stepAt(script, age);
  if (known) return { step: known.step, left: known.from + known.step.takes - age };
  const step = [...script.steps, ...script.loop].findLast(({ opaque }) => opaque);
  return step && { step, left: Infinity };
}

/** What SIGTERM does to a script at `age`; `undefined` if an opaque program decides that. */
export function impliedReaction(script: Script, age: number, isPid1: boolean): ImpliedReaction | undefined {
  const { step, left = 0 } = currentStep(script, age) ?? {};
  if (!step || step.trap === "unknown" || (step.opaque && step.runsAs === "itself")) return undefined;
  if (step.trap === "ignore") return IGNORES;
  // The kernel drops a signal for which PID 1 has no handler.
  if (!step.trap) return isPid1 ? IGNORES : DIES;

  // A shell runs a trap only when its foreground command ends, or at once if it is in `wait`.
  const delay = step.runsAs === "wait" ? 0 : left;
  if (delay === Infinity) return step.opaque && script.loop.includes(step) ? undefined : IGNORES;
  if (step.trap.opaque) return undefined;
  const exitAfter = delay + step.trap.takes;
  if (step.trap.leavesShell) return { exitAfter, code: step.trap.exitCode };
  const endsWithWait = step.runsAs === "wait" && script.loop.length === 0 && step === script.steps.at(-1);
  return endsWithWait ? { exitAfter, code: 143 } : IGNORES;
}
