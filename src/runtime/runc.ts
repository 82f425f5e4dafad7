/** What runc says when the image has no such program. It looks a bare name up in `$PATH`, and tries a path as it is. */
export function notFound(program = ""): string {
  const cause = program.includes("/")
    ? `stat ${program}: no such file or directory`
    : "executable file not found in $PATH";
  return `unable to start container process: exec: ${JSON.stringify(program)}: ${cause}`;
}
