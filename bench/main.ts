// Measures the built package, and the peer beside it, and prints each figure with its target.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { EXCESSES } from "./limits";
import { measureSmallWork } from "./small";

type Figures = Record<string, number>;

const RUNS = 3;
const COLD_RUNS = 21;
const TIME_CAP = 300_000;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;
const round = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8", timeout: TIME_CAP });
const report = (work: string, figure: string, target: string) =>
  console.log(`${work}\n  ${figure}\n  target: ${target}`);

/** The medians of the figures that a program prints. */
function measure(...args: string[]): Figures {
  const runs = Array.from({ length: RUNS }, (): Figures => JSON.parse(node(...args)));
  return Object.fromEntries(Object.keys(runs[0]!).map((key) => [key, median(runs.map((run) => run[key]!))]));
}

const measureLarge = (...args: string[]) => measure("--expose-gc", "--import=tsx", "bench/large.ts", ...args);

function measurePeer(): Figures {
  execFileSync("npm", ["install", "--silent", "--no-package-lock", "--ignore-scripts"], { cwd: "bench/peer" });
  const folder = mkdtempSync(join(tmpdir(), "kubelet-sim-"));
  try {
    // Node cannot import the peer as it is published.
    const outfile = join(folder, "drive.mjs");
    buildSync({ entryPoints: ["bench/peer/drive.js"], bundle: true, platform: "node", format: "esm", outfile });
    return measure(outfile);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function small(): void {
  const { start, stop, probes, heap, life } = measureSmallWork();
  const peer = measurePeer();
  const beside = (ours: number, theirs: number) =>
    `${round(ours)} ms, ${round(theirs / ours)} times the peer's ${round(theirs)} ms`;
  report("Start 100 probed pods", beside(start, peer.start), "300 times the peer, aiming for 1,000");
  report("Stop them", `${round(stop)} ms`, "25 ms");
  report(
    "Hear their 6,000 probes",
    `${beside(probes, peer.probes)}; ${round(probes / heap)} times as long as a bare heap's ${round(heap)} ms`,
    "1,000 times the peer, aiming for 3 times the heap",
  );
  report("A new simulation and one pod's life", `${round(1000 / life)} a second`, "2,000 a second");
}

function cold(): void {
  // What the library imports of its dependencies, and so not the command's.
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { metafile } = buildSync({
    entryPoints: ["dist/index.js"],
    bundle: true,
    packages: "external",
    metafile: true,
    write: false,
  });
  const paths = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const imports = [...new Set(paths)].filter((path) => path.split("/")[0]! in dependencies);
  const bare = ["--input-type=module", "--eval", imports.map((path) => `import "${path}";`).join("")];

  const time = (args: string[]) => {
    const began = performance.now();
    node(...args);
    return performance.now() - began;
  };
  const pairs = Array.from({ length: COLD_RUNS }, () => [time(["bench/cold.js"]), time(bare)] as const);
  const [ours, theirs] = [median(pairs.map(([first]) => first)), median(pairs.map(([, second]) => second))];
  const figure = `${round(ours)} ms, ${round(ours / theirs)} times the dependencies' ${round(theirs)} ms`;
  report("That life in a fresh process", figure, "1.5 times");
}

function tenfold(work: string, size: number): string {
  const [few, many] = [measureLarge(work, `${size}`), measureLarge(work, `${10 * size}`)];
  const ratio = (key: string, unit: string) =>
    `${round(many[key] / few[key])} times (${round(many[key])} against ${round(few[key])} ${unit})`;
  return `${ratio("milliseconds", "ms")}; ${ratio("megabytes", "MB")}`;
}

function scaling(): void {
  report("Roll 10,000 replicas, against 1,000", tenfold("roll", 1000), "12 times");
  report("Apply 5,000 Deployments as YAML, against 500", tenfold("read", 500), "in line with the input");
}

function cluster(): void {
  const { milliseconds, megabytes, resident } = measureLarge("cluster");
  report(
    "5,000 nodes and 150,000 pods",
    `${round(milliseconds / 1000)} s, ${round(megabytes)} MB live at the end, ${round(resident)} MB resident at most`,
    "60 s and 2 GB",
  );
}

function year(): void {
  for (const [work, name] of [
    ["crashLoop", "A crash loop"],
    ["cronJob", "An hourly CronJob"],
  ] as const) {
    const { milliseconds, afterMonth, megabytes } = measureLarge(work);
    const figure = `${round(afterMonth)} MB after a month, ${round(megabytes)} MB at the end, in ${round(milliseconds / 1000)} s`;
    report(`${name} for a year`, figure, "flat memory");
  }
}

function limits(): void {
  console.log("Refusals, under a heap of 2 GB");
  for (const name of Object.keys(EXCESSES)) {
    const { milliseconds } = measure("--max-old-space-size=2048", "--import=tsx", "bench/limits.ts", name);
    console.log(`  ${name}: ${round(milliseconds)} ms`);
  }
}

function server(): void {
  const measureServer = (part: string) => measure("--import=tsx", "bench/server/main.ts", part);
  const warmAndCold = ({ median, first }: Figures) => `${round(median)} ms, and ${round(first)} ms the first time`;
  report("Start a server, and answer one request", warmAndCold(measureServer("start")), "50 ms");
  report("Poll a pod every 5 s for ten minutes, in lockstep", warmAndCold(measureServer("polling")), "200 ms");
  report("One pod's life through client-node, at speed 1,000", warmAndCold(measureServer("life")), "none");
  const { milliseconds, events, resident } = measureServer("watchers");
  report(
    "100 watchers follow a rollout of 1,000 pods",
    `each hears all ${events} events, in ${round(milliseconds / 1000)} s and ${round(resident)} MB`,
    "no event lost",
  );
}

const PARTS: Record<string, () => void> = { small, cold, scaling, cluster, year, limits, server };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((name) => Object.hasOwn(PARTS, name)))
  throw new Error(`The parts are: ${Object.keys(PARTS).join(", ")}`);
console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}\n`);
for (const name of chosen) PARTS[name]!();
