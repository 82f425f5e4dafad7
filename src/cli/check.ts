import { check, type CheckReport } from "../analysis/check";
import { InputError } from "../errors";
import { readBehaviorFile } from "../simulation/behavior-file";
import { checkText } from "./check-text";
import type { ClusterFlags } from "./flags";
import { InputFiles, nameOf, readText } from "./read-input";
import { EXIT, FORMAT_VERSION, hasColor, printableLines, showProgress, type Terminal } from "./terminal";

export interface CheckFlags extends ClusterFlags {
  readonly behaviors?: string;
  readonly strict?: boolean;
  readonly nodes?: number;
  readonly namespace?: string;
  readonly output: "text" | "json";
}

/** Bad input outranks findings: the check is not whole, whatever the rest showed. */
function exitCodeOf({ errors, findings }: CheckReport, strict = false): number {
  if (errors.length > 0) return EXIT.badInput;
  return findings.some(({ level }) => strict || level === "finding") ? EXIT.findings : EXIT.clean;
}

export async function checkPaths(paths: readonly string[], flags: CheckFlags, terminal: Terminal): Promise<number> {
  const { behaviors: path, strict, output, ...options } = flags;
  if (path === "-" && paths.includes("-"))
    throw new InputError("--behaviors", "the standard input cannot hold both the behaviours and the manifests");
  const behaviors = path === undefined ? undefined : readBehaviorFile(await readText(path, terminal), nameOf(path));
  const { files, skipped, errors } = await InputFiles.of(paths, terminal);

  const checked = check(files, { ...options, behaviors }, (workload, done, total) =>
    showProgress(terminal, `Checking ${done + 1} of ${total}: ${workload}`),
  );
  showProgress(terminal);
  const report = {
    ...checked,
    skipped: [...checked.skipped, ...skipped],
    // With nothing to read, that no manifest was found goes without saying.
    errors: files.length === 0 && errors.length > 0 ? errors : [...errors, ...checked.errors],
  };

  terminal.stdout.write(
    output === "json"
      ? `${JSON.stringify({ formatVersion: FORMAT_VERSION, ...report }, null, 2)}\n`
      : checkText(report, hasColor(terminal)),
  );
  for (const { message } of report.errors) terminal.stderr.write(`error: ${printableLines(message)}\n`);
  return exitCodeOf(report, strict);
}
