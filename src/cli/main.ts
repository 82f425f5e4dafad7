#!/usr/bin/env node
import { runCommand } from "./program";

// A reader such as `head` closes the pipe once it has enough. The exit code still says what was found.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    process.exitCode = 2;
    if (stream === process.stdout) process.stderr.write(`error: cannot write the output: ${error.message}\n`);
  });
}

void runCommand(process.argv.slice(2), process).then((code) => (process.exitCode ??= code));
