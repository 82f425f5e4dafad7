import { basename } from "node:path";
import type { V1Container } from "@kubernetes/client-node";
import { handlersOf } from "./kinds";
import type { Behavior } from "./scenario";

/** In a command line, this name runs the puppet, which acts out the container's behaviour. */
export const APP = "server";
/** The real programs in an image with a shell. */
export const UTILITIES = ["sh", "cat", "echo", "false", "ls", "rm", "sleep", "test", "touch", "true"];

/**
 * - `puppet`: the puppet runs in its place.
 * - `real`: it runs as written, in an image with a shell.
 * - `missing`: the runtime is given it as written, and finds no such program.
 * - `foreign`: the lab cannot run it.
 */
export type Treatment = "puppet" | "real" | "missing" | "foreign";

function treatmentOfProgram(program: string, { missingPrograms = [] }: Behavior): Treatment {
  if (/\s/.test(program) || missingPrograms.includes(basename(program))) return "missing";
  return [APP, ...UTILITIES].includes(basename(program)) ? "real" : "foreign";
}

export function commandLineOf({ command, args = [] }: V1Container, { entrypoint = [] }: Behavior): string[] {
  return [...(command ?? entrypoint), ...args];
}

export function treatmentOfContainer(container: V1Container, behavior: Behavior): Treatment {
  const [program] = commandLineOf(container, behavior);
  return program === undefined ? "puppet" : treatmentOfProgram(program, behavior);
}

/** A single word that names no real program, such as /bin/check, stands for whatever the behaviour describes. */
export function treatmentOfHandler([program = "", ...args]: string[], behavior: Behavior): Treatment {
  const treatment = treatmentOfProgram(program, behavior);
  return treatment === "foreign" && args.length === 0 ? "puppet" : treatment;
}

export function needsShell(container: V1Container, behavior: Behavior): boolean {
  const commands = handlersOf(container).map(({ handler }) => handler.exec?.command);
  return (
    treatmentOfContainer(container, behavior) === "real" ||
    commands.some((command) => command && treatmentOfHandler(command, behavior) === "real")
  );
}
