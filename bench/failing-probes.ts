// A year in which one pod's probe fails, with the default trace. The argument names the probe. Run with --expose-gc.
import { ok, strictEqual } from "node:assert";
import { explain, Simulation } from "kubelet-sim";
import { matchers } from "kubelet-sim/matchers";
import { pod } from "./manifests";

const MEGABYTE = 2 ** 20;

const kind = process.argv[2];
ok(kind === "readiness" || kind === "liveness", "Name the probe: readiness or liveness");

function liveMegabytes(): number {
  gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / MEGABYTE;
}

const residentMegabytes = () => process.resourceUsage().maxRSS / 1024;

const began = performance.now();
const sim = new Simulation();
sim.behave({ listensAfter: "0s", onSigterm: { exitAfter: "1s" }, probes: { [kind]: { failing: [{ from: "0s" }] } } });
sim.apply(
  pod("web", { containers: [{ name: "app", image: "app:1.0", [`${kind}Probe`]: { httpGet: { port: 8080 } } }] }),
);
sim.advance(`${365 * 24}h`);
const year = { milliseconds: performance.now() - began, megabytes: liveMegabytes(), resident: residentMegabytes() };

ok(explain(sim.pod("web")).includes(`${kind} probe`));
const verdict = matchers.toHaveRestarted.call({}, sim.pod("web"), 1);
ok(!verdict.pass && verdict.message().includes(`${kind} probe`));
const explained = { explainedMegabytes: liveMegabytes(), explainedResident: residentMegabytes() };

const { trace } = sim;
const read = { records: trace.length, readMegabytes: liveMegabytes(), readResident: residentMegabytes() };
strictEqual(trace[0]!.type, "trace.truncated");
ok(trace.some((record) => record.type === "probe.finished" && record.at > sim.now - 600_000));

console.log(JSON.stringify({ ...year, ...explained, ...read }));
