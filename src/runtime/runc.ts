/** What runc says when a memory limit leaves no room for the process. */
export const OUT_OF_MEMORY = "unable to start container process: container init was OOM-killed (memory limit too low?)";

/** What runc says when the image has no such program. It looks a bare name up in `$PATH`, and tries a path as it is. */
export function notFound(program = ""): string {
  const cause = program.includes("/")
    ? `stat ${program}: no such file or directory`
    : "executable file not found in $PATH";
  return `unable to start container process: exec: ${JSON.stringify(program)}: ${cause}`;
}
