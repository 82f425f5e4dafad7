// Times whole processes, in turns so that a busy moment costs each alike, and prints the median milliseconds of each.
import { execFileSync } from "node:child_process";
import { buildSync } from "esbuild";

const ROUNDS = 21;

/** What the library's source imports of its dependencies, which the build then bundles. */
function dependencyImports(): string[] {
  const { metafile } = buildSync({
    entryPoints: ["src/index.ts"],
    bundle: true,
    packages: "external",
    metafile: true,
    write: false,
  });
  return [...new Set(Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path)))];
}

const importing = (paths: string[]) => ["--input-type=module", "--eval", paths.map((it) => `import "${it}";`).join("")];

const PROCESSES = {
  life: ["bench/cold.js"],
  dependencies: importing(dependencyImports()),
  node: importing([]),
};

// With this set, Node reads a file of certificates at every start, which can take twice as long as the start itself.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

function time(args: string[]): number {
  const began = performance.now();
  execFileSync(process.execPath, args, { env });
  return performance.now() - began;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;
const rounds = Array.from({ length: ROUNDS }, () => Object.values(PROCESSES).map(time));
const medians = Object.keys(PROCESSES).map((name, index) => [name, median(rounds.map((round) => round[index]!))]);
console.log(JSON.stringify(Object.fromEntries(medians)));
