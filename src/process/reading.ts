import { isEqual } from "../objects/plain";
import type { RunBehavior } from "./behavior";
import type { Placement } from "./behaviors";
import { commandsOf, SHELLS, type Commands, type Image, type Use } from "./command";
import { ownVolumesOf } from "./file-rules";
import type { FileChange } from "./files";
import type { Guess } from "./guesses";
import { guessShell } from "./images";
import type { Shell } from "./shell/launchers";
import { slipIn } from "./shell/programs";
import { isListed } from "./shell/tools";
import { programOf } from "./shell/words";

const NONE: readonly string[] = [];

/** A container's commands as one run has them: with what is declared of its image, and guesses for the rest. */
export class Reading {
  readonly commands: Commands;
  readonly initialFiles: readonly FileChange[];

  /** @param leftFiles What the run before left on volumes. */
  constructor(
    readonly placement: Placement,
    readonly declared: RunBehavior<number>,
    readonly guess: Guess,
    leftFiles: readonly FileChange[] = [],
  ) {
    const { pod, container } = placement;
    this.commands = commandsOf(container, declared.entrypoint, ownVolumesOf(pod.spec, container));
    const { initial } = this.commands.files;
    this.initialFiles = leftFiles.length > 0 ? [...initial, ...leftFiles] : initial;
  }

  get shell(): Shell | "none" {
    return this.declared.shell ?? guessShell(this.placement.container.image);
  }

  image(shell = this.shell): Image {
    const { shareProcessNamespace, hostPID } = this.placement.pod.spec;
    return {
      sh: shell === "none" ? "dash" : shell,
      shIsGuessed: !this.declared.shell,
      hasOwnPids: !shareProcessNamespace && !hostPID,
      missingPrograms: this.declared.missingPrograms ?? NONE,
      initialFiles: this.initialFiles,
    };
  }

  /** Whether the runtime finds no such program, for a reason that is beyond doubt. */
  lacksProgram(use: Use): boolean {
    if (use === "main" && this.commands.hasBareArgs) return false;
    const { argv } = this.commands.line(use);
    // Red Hat's images have a /usr/bin/cd, which succeeds. A container that runs it ends at once either way.
    const isRealCd = argv[0] === "cd" && this.shell === "bash" && use !== "main";
    return (slipIn(argv) !== undefined && !isRealCd) || isListed(this.declared.missingPrograms ?? NONE, argv);
  }

  /** Whether the command is a shell or one of its tools, in an image that has none. */
  lacksTools(use: Use): boolean {
    if (!this.commands.line(use).needsShellTools || this.shell !== "none") return false;
    if (!this.declared.shell) this.guessShell();
    return true;
  }

  /** Why a command's program is not found, as a clause. */
  describeMissing(use: Use): string {
    const { argv } = this.commands.line(use);
    return slipIn(argv) ?? `the image has no program ${JSON.stringify(argv[0])}`;
  }

  /** Notes what a command needs, and the image may well lack. */
  noteDoubts(use: Use): void {
    const { commands, declared, placement } = this;
    const part = use === "main" ? undefined : use;
    const isSettled = declared.missingPrograms !== undefined || declared.shell === "bash";
    const runsBash = programOf(commands.line(use).argv) === "bash";
    if (runsBash && !isSettled && /busybox|alpine/.test(placement.container.image)) {
      const message = "Its image is assumed to have bash, though Alpine and BusyBox come without it.";
      this.guess("command", () => [message, 'missingPrograms: ["bash"]'], part);
    }
    const file = commands.neverMade.get(use)?.find((path) => !commands.files.followed.has(path));
    if (file && !this.declaresFailures(use)) {
      const message = `Its ${use} probe is assumed to pass, though it looks at ${file}, which none of its commands creates.`;
      this.guess("command", () => [message, `probes: { ${use}: { failing: [{ from: "0s" }] } }`], part);
    }
  }

  /** Whether this is a probe of which the behaviour says when it fails. */
  declaresFailures(use: Use): boolean {
    const isProbe = use === "startup" || use === "liveness" || use === "readiness";
    return isProbe && this.declared.probes?.[use]?.failing !== undefined;
  }

  /** Whether the outcome would be another under some other shell. What holds under every shell is no guess. */
  restsOnShell<T>(use: Use, outcome: T, under: (image: Image) => T): boolean {
    if (this.declared.shell || !this.commands.line(use).launches) return false;
    const { sh } = this.image();
    return SHELLS.some((shell) => shell !== sh && !isEqual(under(this.image(shell)), outcome));
  }

  guessShell(): void {
    const { shell } = this;
    const what = shell === "none" ? "the image is assumed to have no shell" : `\`sh\` is taken to be ${shell}`;
    this.guess("shell", () => [`Going by the image's name, ${what}.`, `shell: "${shell}"`]);
  }

  /** Call it when an outcome rests on the main command. */
  guessBareArgs(): void {
    const { exit, onSigterm } = this.declared;
    if (!this.commands.hasBareArgs || (exit && onSigterm)) return;
    const message = "Its `args` are assumed to be the whole command line, as if the image had no entry point.";
    this.guess("args", () => [message, "entrypoint: []"]);
  }
}
