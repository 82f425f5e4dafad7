import { formatDuration, SECOND } from "../clock/duration";
import { containerMemoryFault } from "../objects/memory-limit";
import { roleOf } from "../objects/pod";
import type { RunBehavior } from "./behavior";
import type { Placement } from "./behaviors";
import type { FileChange } from "./files";
import type { Guess } from "./guesses";
import { Reading } from "./reading";
import type { Script } from "./shell/script";

export interface Ending {
  readonly after: number;
  readonly code: number;
  readonly reason?: "OOMKilled" | "StartError";
  /** Why, as a clause, where the command shows that. */
  readonly because?: string;
}

const ONE_OFF_TAKES = SECOND;

function whyItEnds({ endsInFailure, output, leavesAppBehind }: Script): string | undefined {
  if (endsInFailure && output) return `its script failed (${output.split("\n").at(-1)})`;
  return leavesAppBehind ? "its script started the app with `&`, and did not wait for it" : undefined;
}

/** What one run of a container does: what was declared, else what its commands imply, else a guess that says so. */
export class Program extends Reading {
  readonly listensAfter: number;
  /** How it ends if nothing stops it. */
  readonly ending: Ending | undefined;

  constructor(placement: Placement, declared: RunBehavior<number>, guess: Guess, leftFiles?: readonly FileChange[]) {
    super(placement, declared, guess, leftFiles);
    const script = this.commands.mainIsReadable ? this.commands.play("main", this.image()) : undefined;
    this.ending = this.#ending(script);
    const neverRuns = this.ending?.reason === "StartError";
    if (!neverRuns) this.noteDoubts("main");
    this.listensAfter = declared.listensAfter ?? (neverRuns ? 0 : this.#guessBoot(script));
  }

  #ending(script: Script | undefined): Ending | undefined {
    const { exit } = this.declared;
    const tooSmall = containerMemoryFault(this.placement.container);
    if (tooSmall) return this.#startError(tooSmall);
    if (this.lacksProgram("main")) return this.#startError();
    if (exit === "never") return undefined;
    if (exit)
      return {
        after: exit.after ?? 0,
        code: exit.code ?? (exit.oom ? 137 : 0),
        reason: exit.oom ? "OOMKilled" : undefined,
      };
    if (script && this.lacksTools("main")) return this.#startError();

    if (script && this.#showsItsEnd(script)) {
      this.guessBareArgs();
      if (script.takes === Infinity) return undefined;
      return { after: script.takes, code: script.exitCode, because: whyItEnds(script) };
    }
    if (!this.#isOneOff()) {
      const message =
        "It is assumed to keep running, though its image's name suggests that it only starts a shell that exits at once.";
      if (this.commands.mayRunOnlyShell) this.guess("command", () => [message, 'entrypoint: ["sh"]']);
      return undefined;
    }
    const after = (script?.takes ?? 0) + ONE_OFF_TAKES;
    const time = formatDuration(after);
    this.guess("exit", () => [
      `It is assumed to exit ${script?.exitCode ?? 0} after ${time}.`,
      `exit: { after: "${time}" }`,
    ]);
    return { after, code: script?.exitCode ?? 0 };
  }

  #showsItsEnd({ opaque, endsInFailure, takes, leavesAppBehind }: Script): boolean {
    return !opaque || endsInFailure || takes === Infinity || (leavesAppBehind && !this.#isOneOff());
  }

  #startError(because = this.describeMissing("main")): Ending {
    return { after: 0, code: 128, reason: "StartError", because };
  }

  /** A plain init container, or a Job's own container. */
  #isOneOff(): boolean {
    const { pod, owners, container } = this.placement;
    const role = roleOf(pod.spec, container.name);
    return role === "init" || (role === "regular" && owners[0]?.kind === "Job");
  }

  #guessBoot(script: Script | undefined): number {
    const { startupProbe, livenessProbe, readinessProbe } = this.placement.container;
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
}
