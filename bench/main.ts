// Measures the built package, and the peer beside it, and prints each figure with its target.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { EXCESSES } from "./limits";
import { measureSmallWork } from "./small";

type Figures = Record<string, number>;

const RUNS = 3;
const TIME_CAP = 600_000;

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
  const peer = measurePeer();
  const beside = (ours: number, theirs: number) =>
    `${round(ours)} ms, ${round(theirs / ours)} times the peer's ${round(theirs)} ms`;

  const { first, median } = measure("--import=tsx", "bench/first-rounds.ts");
  const firstRounds = `${beside(median, peer.start)}; the first round takes ${round(first)} ms`;
  report("Start 100 probed pods: the median of a process's first 31 rounds", firstRounds, "300 times the peer");

  const { start, stop, probes, heap, life } = measureSmallWork();
  report("The same, warm", beside(start, peer.start), "1,000 times the peer");
  report("Stop them", `${round(stop)} ms`, "25 ms");
  report(
    "Hear their 6,000 probes",
    `${beside(probes, peer.probes)}; ${round(probes / heap)} times as long as a bare heap's ${round(heap)} ms`,
    "1,300 times the peer",
  );
  report("A new simulation and one pod's life", `${round(1000 / life)} a second`, "5,000 a second");
}

function cold(): void {
  const { life, dependencies, node: bare } = measure("--import=tsx", "bench/fresh-process.ts");
  const figure = `${round(life)} ms, ${round(life / dependencies)} times the dependencies' ${round(dependencies)} ms`;
  report("That life in a fresh process", `${figure}; Node alone takes ${round(bare)} ms`, "0.69 times");
}

function growth(): void {
  const ratios: Figures = JSON.parse(node("--import=tsx", "bench/growth.ts", "matcher", "drain"));
  const worst = (prefix: string) => {
    const chosen = Object.entries(ratios).filter(([name]) => name.startsWith(prefix));
    const [name, ratio] = chosen.reduce((a, b) => (b[1] > a[1] ? b : a));
    return `${round(median(chosen.map(([, each]) => each)))} times; at most ${round(ratio)} (${name})`;
  };
  report("One matcher on each of 800 pods, against 200", worst("matcher"), "5 times");
  report("A drain of 600 pods under a budget, against 150", worst("drain"), "5 times");
}

/** It prints its own table. */
function survey(): void {
  console.log("Every method, matcher and route at two sizes");
  node("--import=tsx", "bench/growth.ts");
}

function check(): void {
  const { milliseconds } = measure("--import=tsx", "bench/check.ts");
  report("The check command on 500 workloads", `${round(milliseconds / 1000)} s`, "5 s");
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
  for (const probe of ["readiness", "liveness"]) {
    const figures = measure("--expose-gc", "--import=tsx", "bench/failing-probes.ts", probe);
    const { milliseconds, megabytes, resident, readResident } = figures;
    const memory = `${round(megabytes)} MB live, ${round(resident)} MB resident at most`;
    const figure = `${memory}, in ${round(milliseconds / 1000)} s; ${round(readResident)} MB once all the trace is read`;
    report(`A ${probe} probe that fails for a year, with the default trace`, figure, "256 MB");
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

const PARTS: Record<string, () => void> = {
  small,
  cold,
  growth,
  survey,
  check,
  scaling,
  cluster,
  year,
  limits,
  server,
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((name) => Object.hasOwn(PARTS, name)))
  throw new Error(`The parts are: ${Object.keys(PARTS).join(", ")}`);
console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}\n`);
for (const name of chosen) PARTS[name]!();
