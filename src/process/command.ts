import { probeOf } from "../objects/pod";
import type { Container } from "../objects/types";
import type { HookKind, ProbeKind } from "../trace/records";
import { filesOf, isNeverMade, type ContainerFiles } from "./file-rules";
import type { FileChange } from "./files";
import { withinBudget } from "./shell/budget";
import { interpret } from "./shell/interpreter";
import { launchOf, withoutSlips, type Shell } from "./shell/launchers";
import { parseScript, UNKNOWN_VALUE } from "./shell/parse";
import { Scan } from "./shell/scan";
import type { Circumstances, Script } from "./shell/script";
import type { Command } from "./shell/syntax";
import { effectOf, SHELL_TOOLS } from "./shell/tools";
import { programOf, type Value } from "./shell/words";

export const SHELLS: readonly Shell[] = ["dash", "bash", "busybox"];

/** One of the commands of a container. */
export type Use = "main" | ProbeKind | HookKind;

/** What a behaviour and the pod add to a command's words. */
export type Image = Pick<Circumstances, "sh" | "shIsGuessed" | "hasOwnPids" | "missingPrograms"> & {
  /** The files that the run starts with, if it is not the first. */
  readonly initialFiles?: readonly FileChange[];
};
/** What differs from one playing of a command to the next. */
export type Moment = Pick<
  Circumstances,
  | "changes"
  | "refuses"
  | "timeout"
  | "appHangs"
  | "hookIsDeclared"
  | "appExitsAt"
  | "appIsUnknown"
  | "signals"
  | "appStep"
  | "appReaction"
>;

const USES: readonly Use[] = ["main", "postStart", "preStop", "startup", "liveness", "readiness"];
/** Stands for the image's working directory. */
const UNKNOWN_DIRECTORY = "/(workdir)";
/** These have no entry point, so their `args` are the whole command line. */
const BASE_IMAGE = /(^|\/)(busybox|alpine|debian|ubuntu|centos|fedora|rockylinux|almalinux|amazonlinux)(:[^/]*|@.*)?$/;

/** The kubelet's own expansion of `$(NAME)`, in which `$$` is a `$` and a name that is not set stays as it is. */
function expand(word: string, { env = [] }: Container): string {
  return word.replace(/\$\$|\$\(([\w.-]+)\)/g, (reference, name?: string) => {
    if (name === undefined) return "$";
    const variable = env.findLast((each) => each.name === name);
    return variable ? (variable.value ?? UNKNOWN_VALUE) : reference;
  });
}

function argvOf(container: Container, use: Use, entrypoint: readonly string[] = []): readonly string[] {
  const expanded = (words: readonly string[] = []): string[] => words.map((word) => expand(word, container));
  // Hooks are run as they are written (lifecycle/handlers.go).
  if (use === "preStop" || use === "postStart") return container.lifecycle?.[use]?.exec?.command ?? [];
  if (use !== "main") return expanded(probeOf(container, use)?.exec?.command);
  // An image clears the entry point that it inherits with `[""]`.
  const ownCommand = entrypoint.length === 1 && entrypoint[0] === "" ? [] : entrypoint;
  return [...(container.command?.length ? expanded(container.command) : ownCommand), ...expanded(container.args)];
}

function roleOf(use: Use): Circumstances["role"] {
  return use === "main" || use === "preStop" || use === "postStart" ? use : "probe";
}

export interface CommandLine {
  readonly argv: readonly string[];
  /** It is a shell or one of its tools, which a distroless image lacks. */
  readonly needsShellTools: boolean;
  /** It runs another command, as a shell, an init or npm does. */
  readonly launches: boolean;
}

const NO_COMMAND: CommandLine = { argv: [], needsShellTools: false, launches: false };

interface Scanned {
  readonly use: Use;
  readonly role: Circumstances["role"];
  readonly scan: Scan;
}

function neverMadeFiles(container: Container, scans: readonly Scanned[]): Map<Use, readonly string[]> {
  const all = scans.map(({ scan }) => scan);
  const byProbe = new Map<Use, readonly string[]>();
  for (const { use, role, scan } of scans) {
    const paths = role === "probe" ? scan.looksAt.filter((path) => isNeverMade(path, container, all)) : [];
    if (paths.length > 0) byProbe.set(use, paths);
  }
  return byProbe;
}

/** The commands of a container, which its replicas and runs share. */
export class Commands {
  /** Whether the main command is `args` alone, after an entry point that nobody has named. */
  readonly hasBareArgs: boolean;
  /** Whether there is more to know of the main command than that it is the app. */
  readonly mainIsReadable: boolean;
  /** Whether the image, going by its name, starts a shell that has nothing to do. */
  readonly mayRunOnlyShell: boolean;
  /** Whether what is taken for the app may be a shell, whose script cannot be read. */
  readonly mayHideShell: boolean;
  readonly files: ContainerFiles;
  /** For each probe, the files that it looks at and that no command makes. */
  readonly neverMade: ReadonlyMap<Use, readonly string[]>;

  readonly #env: ReadonlyMap<string, Value>;
  readonly #directory: string;
  readonly #lines: Readonly<Record<Use, CommandLine>>;
  readonly #parsed = new Map<string, Command>();
  readonly #scripts = new Map<string, Script>();

  constructor(container: Container, ownVolumes: readonly string[], entrypoint?: readonly string[]) {
    const { env = [], command } = container;
    this.#env = new Map(env.map(({ name, value }) => [name, value?.includes("$(") ? undefined : value]));
    this.#directory = ("workingDir" in container && String(container.workingDir ?? "")) || UNKNOWN_DIRECTORY;
    const read = (use: Use, hasInput = false): CommandLine => {
      const argv = argvOf(container, use, entrypoint);
      return argv.length > 0 ? this.#read(withoutSlips(argv, hasInput)) : NO_COMMAND;
    };
    this.#lines = {
      main: read("main", Boolean(container.stdin || container.tty)),
      postStart: read("postStart"),
      preStop: read("preStop"),
      startup: read("startup"),
      liveness: read("liveness"),
      readiness: read("readiness"),
    };

    const { argv, launches, needsShellTools } = this.#lines.main;
    const isBaseImage = !entrypoint && BASE_IMAGE.test(container.image);
    this.hasBareArgs = !command?.length && !entrypoint && !isBaseImage;
    this.mayRunOnlyShell = isBaseImage && argv.length === 0 && !container.stdin && !container.tty;
    // Arguments such as `test` or `ls` may well be for the entry point, and say nothing.
    const isPlain = effectOf(argv) !== undefined || /^sleep \d+$/.test(programOf(argv));
    this.mainIsReadable = launches || (this.hasBareArgs ? isPlain : needsShellTools);
    const given = USES.filter((use) => this.#lines[use].argv.length > 0);
    const everyScan = given.flatMap((use) => this.#scan(use));
    this.mayHideShell = everyScan.some(({ use, scan }) => use === "main" && scan.endsInHiddenShell);

    const scans = everyScan.filter(({ use }) => use !== "main" || this.mainIsReadable);
    const hasApp = scans.find(({ use }) => use === "main")?.scan.runsOpaque ?? true;
    const isAllRead = !hasApp && scans.length === given.length;
    this.neverMade = neverMadeFiles(container, isAllRead ? scans : []);
    // Any other image may come with the file.
    const absent = BASE_IMAGE.test(container.image) ? [...this.neverMade.values()].flat() : [];
    this.files = filesOf(container, ownVolumes, scans, hasApp, absent);
  }

  line(use: Use): CommandLine {
    return this.#lines[use];
  }

  /** What the command does. A result that the moment had no part in is kept. */
  play(use: Use, image: Image, moment: Moment = {}): Script {
    const {
      signals,
      appStep,
      appExitsAt,
      timeout,
      refuses,
      appHangs,
      hookIsDeclared,
      changes = image.initialFiles ?? this.files.initial,
    } = moment;
    const { sh, shIsGuessed, hasOwnPids, missingPrograms } = image;
    const isOneOfAKind = Boolean(signals?.length) || appExitsAt !== undefined;
    const imageKey = `${sh} ${shIsGuessed} ${hasOwnPids} ${missingPrograms.join()}`;
    const key = `${use} ${appStep} ${timeout} ${!refuses} ${appHangs} ${hookIsDeclared} ${imageKey}`;
    const kept = isOneOfAKind ? undefined : this.#scripts.get(key);
    const isUsual = changes === this.files.initial && !refuses;
    if (kept && (isUsual || !kept.dependsOnMoment)) return kept;

    const argv = use === "main" && !this.mainIsReadable ? ["app"] : this.#lines[use].argv;
    const given = { role: roleOf(use), files: this.files, env: this.#env, directory: this.#directory };
    const script = interpret(argv, Object.assign(given, image, moment, { changes }), this.#parsed);
    if (!isOneOfAKind && (isUsual || !script.dependsOnMoment)) this.#scripts.set(key, script);
    return script;
  }

  #read(argv: readonly string[]): CommandLine {
    if (argv.length === 0) return NO_COMMAND;
    const launch = launchOf(argv, this.#env);
    const isTool = effectOf(argv) !== undefined || SHELL_TOOLS.has(programOf(argv));
    return { argv, needsShellTools: isTool || launch?.kind === "shell", launches: launch !== undefined };
  }

  #scan(use: Use): Scanned[] {
    return withinBudget(
      (budget) => {
        const parse = (text: string): Command => parseScript(text, this.#parsed, budget);
        const scan = new Scan({
          budget,
          parse,
          variables: this.#env,
          functions: new Map(),
          directory: this.#directory,
        });
        return [{ use, role: roleOf(use), scan: scan.visitProgram(this.#lines[use].argv) }];
      },
      () => [],
    );
  }
}

/** Replicas share their frozen containers, and so each command is read once. */
const known = new WeakMap<Container, Map<string, Commands>>();

export function commandsOf(
  container: Container,
  entrypoint?: readonly string[],
  ownVolumes: readonly string[] = [],
): Commands {
  const readings = known.get(container) ?? new Map<string, Commands>();
  const key = entrypoint || ownVolumes.length > 0 ? JSON.stringify([entrypoint, ownVolumes]) : "";
  const commands = readings.get(key) ?? new Commands(container, ownVolumes, entrypoint);
  known.set(container, readings.set(key, commands));
  return commands;
}
