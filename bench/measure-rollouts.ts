// Measures real programs, and holds the simulator's rolling restart with that behaviour against a real one.
// Usage, as root on Linux with python3 and go: npx tsx bench/measure-rollouts.ts [PART_OF_A_NAME]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseDuration } from "../src/clock/duration";
import { Simulation, type Behavior } from "../src/index";
import { measure } from "../src/measure";
import { freePort, GRACE, RATE, realRollout, REPLICAS, type Result, type Rollout } from "./measure/real-rollout";

const LAGS = [1000, 3000];
const REPEATS = 3;
/** How many connections a pool keeps depends on the instant of the signal, so three runs say little. */
const REPEATS_WITH_A_POOL = 15;

const program = (name: string) => fileURLToPath(new URL(`measure/programs/${name}`, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "kubelet-sim-"));
const goServer = join(scratch, "server");
execFileSync("go", ["build", "-o", goServer, program("shutdown.go")], { env: { ...process.env, CGO_ENABLED: "0" } });

const CASES: [string, string[], Rollout["keepAlive"]][] = [
  ["terminus, 2 s delay", ["node", program("terminus.js")], false],
  ["Fastify, 2 s `preClose`", ["node", program("fastify.js")], false],
  ["`server.close()`, a proxy's pool", ["node", program("close.js")], "proxy"],
  ["`server.close()`, a busy connection", ["node", program("close.js")], "client"],
  ["Python, no handler", ["python3", program("no_handler.py")], false],
  ["`npm start`", ["npm", "--prefix", program("npm"), "start"], false],
  ["Go, 1 s delay and `Shutdown`", [goServer], false],
  ["Go, no handler", [goServer, "unhandled"], false],
];

function simulatedRollout({ keepAlive, lag }: Rollout, behavior: Behavior, seed: number): Result {
  const sim = new Simulation({ seed, strict: true });
  sim.behave(behavior);
  sim.accept("routing:web/keepAlive");
  const labels = { app: "web" };
  const app = {
    name: "app",
    image: "web",
    readinessProbe: { httpGet: { path: "/ready", port: 8080 }, periodSeconds: 1 },
  };
  const template = { metadata: { labels }, spec: { terminationGracePeriodSeconds: GRACE / 1000, containers: [app] } };
  const strategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
  const spec = { replicas: REPLICAS, strategy, selector: { matchLabels: labels }, template };
  sim.apply({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec });
  sim.advance("1m");
  // One busy connection to each pod carries a request whenever the last has ended.
  const rate = keepAlive === "client" ? (REPLICAS * 1000) / parseDuration(behavior.requestTakes) : RATE;
  const traffic = sim.traffic("deployment/web", { rate, routingLag: lag, keepAlive });
  sim.advance("1s");
  sim.rolloutRestart("deployment/web");
  sim.advance("1m");
  const stops = sim.trace.flatMap((exit) => {
    if (exit.type !== "container.exited") return [];
    const signal = sim.trace.find((each) => each.type === "container.signaled" && each.pod === exit.pod)!;
    return { stopTakes: exit.at - signal.at, exitCode: exit.exitCode };
  });
  return { ...stops.sort((a, b) => b.stopTakes - a.stopTakes)[0]!, failed: traffic.failed };
}

const sorted = (results: Result[], key: keyof Result) => results.map((each) => each[key]).sort((a, b) => a - b);
const median = (results: Result[], key: keyof Result) => sorted(results, key)[Math.floor(results.length / 2)]!;
const meanFailed = (results: Result[]) => results.reduce((sum, { failed }) => sum + failed, 0) / results.length;

function row(name: string, lag: number, predicted: Result[], real: Result[]): string {
  const both = (key: keyof Result) => [median(predicted, key), median(real, key)] as const;
  const [stop, failed] = [both("stopTakes"), [meanFailed(predicted), meanFailed(real)] as const];
  const holds = Math.abs(stop[0] - stop[1]) <= 500 && Math.abs(failed[0] - failed[1]) <= Math.max(3, failed[1] / 10);
  const seconds = stop.map((time) => (time / 1000).toFixed(2)).join(" / ");
  const each = [predicted, real].map((results) => sorted(results, "failed").join(", ")).join(" / ");
  const cells = [
    name,
    `${lag / 1000} s`,
    seconds,
    both("exitCode").join(" / "),
    failed.map((count) => count.toFixed(1)).join(" / "),
    each,
    holds ? "yes" : "no",
  ];
  return `| ${cells.join(" | ")} |`;
}

console.log("Each cell has the prediction, and then the real figure.\n");
console.log("| Program | Lag | Stops after, s | Exit code | Failed | Failed in each run | Holds |\n|-|-|-|-|-|-|-|");
for (const [name, command, keepAlive] of CASES.filter(([name]) => name.includes(process.argv[2] ?? ""))) {
  const port = await freePort();
  const env = { PORT: String(port) };
  const { behavior } = await measure({ command, port, env, probes: { readiness: "/ready" }, gracePeriod: GRACE });
  console.error(JSON.stringify(behavior));
  for (const lag of LAGS) {
    const rollout = { command, keepAlive, lag };
    const real: Result[] = [];
    const repeats = keepAlive === "proxy" ? REPEATS_WITH_A_POOL : REPEATS;
    while (real.length < repeats) real.push(await realRollout(rollout));
    console.log(
      row(
        name,
        lag,
        real.map((_, index) => simulatedRollout(rollout, behavior, index + 1)),
        real,
      ),
    );
  }
}
rmSync(scratch, { recursive: true });
