import { InputError } from "../errors";
import { behaviorFileOf, fact, together, type Description } from "../measure/facts";
import { describeImage, readImages, type Image } from "../measure/image";
import { readManifest, type ManifestFacts } from "../measure/manifest";
import { settingsOf, type Settings } from "../measure/options";
import { describePods } from "../measure/pods";
import { describeProgram } from "../measure/program";
import type { BehaviorMatch } from "../process/behavior";
import { nameOf, readText } from "./read-input";
import { showProgress, type Terminal } from "./terminal";

export interface MeasureFlags {
  readonly port?: number;
  readonly path?: string;
  readonly tcp?: boolean;
  readonly readiness?: string;
  readonly liveness?: string;
  readonly startup?: string;
  readonly manifest?: string;
  readonly signal?: string;
  readonly runs?: number;
  readonly timeout?: number;
  readonly gracePeriod?: number;
  readonly asPid1?: boolean;
  readonly image?: string;
  readonly pods?: string;
  readonly workload?: string;
  readonly container?: string;
}

const FILE_FLAGS = ["manifest", "image", "pods"] as const;
const FOR_ANY_SOURCE: readonly string[] = [...FILE_FLAGS, "workload", "container"];
/** The kubelet gives every process this long. */
const SHORTEST_GRACE = 2000;

function flagOf(option: string): string {
  return `--${option.replace(/[A-Z\d]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function refuseMisuse(command: readonly string[], flags: MeasureFlags): void {
  const [first, second] = FILE_FLAGS.filter((flag) => flags[flag] === "-");
  if (first && second) throw new InputError(flagOf(first), `the standard input cannot also hold ${flagOf(second)}`);
  if (flags.tcp && flags.path) throw new InputError("--path", "there are no requests with --tcp");
  if (command.length > 0) return;
  const idle = Object.keys(flags).find((flag) => !FOR_ANY_SOURCE.includes(flag));
  if (idle)
    throw new InputError(flagOf(idle), "it is for a program. Give its command after --, as in `-- node server.js`");
  if (flags.image === undefined && flags.pods === undefined)
    throw new InputError("", "there is nothing to measure. Give a command after --, or --image or --pods");
}

/** Flags outrank the manifest, which outranks the image. */
function settingsFor(
  command: readonly string[],
  flags: MeasureFlags,
  manifest?: ManifestFacts,
  image?: Image,
): Settings {
  const port = flags.port ?? manifest?.port;
  if (port === undefined)
    throw new InputError("--port", "is needed to measure a program. A file goes to --pods or --image");
  const { startup, readiness, liveness } = manifest?.probes ?? {};
  try {
    return settingsOf({
      command,
      port,
      path: flags.tcp ? false : flags.path,
      probes: {
        startup: flags.startup ?? startup,
        readiness: flags.readiness ?? readiness,
        liveness: flags.liveness ?? liveness,
      },
      stopSignal: flags.signal ?? manifest?.stopSignal ?? image?.stopSignal,
      runs: flags.runs,
      timeout: flags.timeout,
      gracePeriod: flags.gracePeriod ?? (manifest && Math.max(manifest.gracePeriod, SHORTEST_GRACE)),
      asPid1: flags.asPid1,
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [, option = ""] = /^options\.(?:probes\.)?(\w+)/.exec(error.path) ?? [];
    throw new InputError(
      option === "command" ? "the command" : flagOf(option.replace("stopSignal", "signal")),
      error.problem,
    );
  }
}

async function measureProgram(settings: Settings, terminal: Terminal): Promise<Description> {
  try {
    return await describeProgram({ ...settings, onProgress: (text) => showProgress(terminal, text) });
  } finally {
    showProgress(terminal);
  }
}

export async function printBehaviorFile(
  command: readonly string[],
  flags: MeasureFlags,
  terminal: Terminal,
): Promise<void> {
  refuseMisuse(command, flags);
  const read = async <T>(path: string | undefined, parse: (text: string, name: string) => T): Promise<T | undefined> =>
    path === undefined ? undefined : parse(await readText(path, terminal), nameOf(path));
  const { workload, container } = flags;
  const named: BehaviorMatch = { ...(workload && { workload }), ...(container && { container }) };
  const manifest = await read(flags.manifest, (text, name) => readManifest(text, name, named, flags.port));
  const match = manifest?.match ?? (workload || container ? named : undefined);

  const images = (await read(flags.image, readImages)) ?? [];
  if (images.length > 1 && (match || command.length > 0))
    throw new InputError("--image", `it holds ${images.length} images, and a container has only one`);
  const ofImages = images.map((image) => describeImage(image, manifest?.hasArgs));
  const ofPods = await read(flags.pods, (text, name) => describePods(text, name, match));
  const descriptions = [...ofImages.map((each) => ({ ...each, match: match ?? each.match })), ...(ofPods ?? [])];

  if (command.length > 0) {
    const measured = await measureProgram(settingsFor(command, flags, manifest, images[0]), terminal);
    const signal =
      flags.signal && flags.signal !== "SIGTERM" ? [fact("stopSignal", flags.signal, "As --signal says")] : [];
    const all = together(measured, { facts: signal, remarks: manifest?.remarks });
    descriptions.push({ ...measured, ...all, match: match ?? ofImages[0]?.match });
  }
  terminal.stdout.write(behaviorFileOf(descriptions));
}
