import { checkFiles, type CheckReport } from "../analysis/check";
import { readBaseline } from "../analysis/gate/baseline-file";
import { InputError } from "../errors";
import { printable, printableJson, printableLines } from "../escape";
import { readBehaviorFile } from "../simulation/behavior-file";
import type { ClusterFlags } from "./flags";
import { InputFiles, nameOf, readText } from "./read-input";
import { checkAnnotations } from "./report/github";
import { checkJunit } from "./report/junit";
import { checkSarif } from "./report/sarif";
import { checkText } from "./report/text";
import { fails, type Manner } from "./report/words";
import { EXIT, hasColor, showProgress, type Terminal } from "./terminal";

const OUTPUTS = {
  text: checkText,
  json: (report: CheckReport) => `${printableJson(report, 2)}\n`,
  sarif: checkSarif,
  junit: checkJunit,
  github: checkAnnotations,
} satisfies Record<string, (report: CheckReport, manner: Manner, color: boolean) => string>;

export interface CheckFlags extends ClusterFlags {
  readonly behaviors?: string;
  readonly baseline?: string;
  readonly strict?: boolean;
  readonly strictAll?: boolean;
  readonly quiet?: boolean;
  readonly chart?: string;
  readonly nodes?: number;
  readonly namespace?: string;
  readonly output: keyof typeof OUTPUTS;
}

/** Bad input outranks findings: the check is not whole, whatever the rest showed. */
function exitCodeOf({ errors, findings, notes }: CheckReport, manner: Manner): number {
  if (errors.length > 0) return EXIT.badInput;
  return [...findings, ...notes].some((each) => fails(each, manner)) ? EXIT.findings : EXIT.clean;
}

function refuseSharedInput(paths: readonly string[], { behaviors, baseline }: CheckFlags): void {
  const [first, second] = [
    ...(baseline === "-" ? [{ flag: "--baseline", what: "the baseline" }] : []),
    ...(behaviors === "-" ? [{ flag: "--behaviors", what: "the behaviours" }] : []),
    ...(paths.includes("-") ? [{ flag: "-", what: "the manifests" }] : []),
  ];
  if (first && second)
    throw new InputError(first.flag, `the standard input cannot hold both ${first.what} and ${second.what}`);
}

async function reportOn(paths: readonly string[], flags: CheckFlags, terminal: Terminal): Promise<CheckReport> {
  const read = async <T>(path: string | undefined, parse: (text: string, name: string) => T): Promise<T | undefined> =>
    path === undefined ? undefined : parse(await readText(path, terminal), nameOf(path));
  const behaviors = await read(flags.behaviors, readBehaviorFile);
  const baseline = await read(flags.baseline, readBaseline);
  const { files, skipped, errors } = await InputFiles.of(paths, terminal);

  const { kubernetesVersion, runtime, namespace, nodes, chart } = flags;
  const options = { kubernetesVersion, runtime, namespace, nodes, chart, behaviors, baseline };
  const checked = checkFiles(files, options, (workload, done, total) =>
    showProgress(terminal, `Checking ${done + 1} of ${total}: ${workload}`),
  );
  showProgress(terminal);
  return {
    ...checked,
    skipped: [...checked.skipped, ...skipped],
    // With nothing to read, that no manifest was found goes without saying.
    errors: files.length === 0 && errors.length > 0 ? errors : [...errors, ...checked.errors],
  };
}

export async function checkPaths(paths: readonly string[], flags: CheckFlags, terminal: Terminal): Promise<number> {
  refuseSharedInput(paths, flags);
  const report = await reportOn(paths, flags, terminal);
  const { output, strictAll, strict = false, quiet = false } = flags;
  const manner: Manner = { strict: strictAll ? "all" : strict, quiet };

  terminal.stdout.write(OUTPUTS[output](report, manner, hasColor(terminal)));
  // GitHub has them as annotations. It also obeys commands on stderr, where a user's text could pass for one.
  for (const { message, template } of output === "github" ? [] : report.errors) {
    const origin = template ? `\n  It was rendered from ${printable(template)}.` : "";
    terminal.stderr.write(`error: ${printableLines(message + origin)}\n`);
  }
  return exitCodeOf(report, manner);
}
