// Times the built command on 500 workloads, or on as many as its argument says, and prints the figure.
import { deepStrictEqual, strictEqual } from "node:assert";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CheckReport } from "kubelet-sim";
import { fleet } from "./fleet";

const workloads = Number(process.argv[2] ?? 500);
const folder = mkdtempSync(join(tmpdir(), "kubelet-sim-"));
try {
  for (const { name, text } of fleet(workloads)) writeFileSync(join(folder, name), text);

  const began = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, ["dist/cli.js", "check", "--output", "json", folder], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const milliseconds = performance.now() - began;

  strictEqual(stderr, "");
  const report: CheckReport = JSON.parse(stdout);
  strictEqual(report.workloads.length, workloads);
  const cutShort = report.workloads.flatMap(({ notes }) => notes).filter((note) => /^No.* was tried/.test(note));
  deepStrictEqual(cutShort, []);
  console.log(JSON.stringify({ milliseconds }));
} finally {
  rmSync(folder, { recursive: true });
}
