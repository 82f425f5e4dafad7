// The work that needs a process of its own. It does the piece that its argument names, and prints the figures.
import { ok, strictEqual } from "node:assert";
import { Simulation } from "kubelet-sim";
import { stringify } from "yaml";
import { deployment, hourlyCronJob, pod } from "./manifests";

const MEGABYTE = 2 ** 20;
const quick = { listensAfter: "5s", onSigterm: { exitAfter: "2s" } };

function liveMegabytes(): number {
  gc!();
  return process.memoryUsage().heapUsed / MEGABYTE;
}

function roll(replicas: number) {
  const before = liveMegabytes();
  const sim = new Simulation({ nodes: replicas / 50 });
  sim.behave(quick);
  sim.apply(deployment("web", replicas));
  const web = sim.workload("deployment/web");
  sim.runUntil(() => web.rolledOut);

  const began = performance.now();
  sim.rolloutRestart(web);
  sim.runUntil(() => web.rolledOut);
  const milliseconds = performance.now() - began;
  const megabytes = liveMegabytes() - before;
  strictEqual(web.available, replicas);
  return { milliseconds, megabytes };
}

function read(documents: number) {
  const text = Array.from({ length: documents }, (_, index) => stringify(deployment(`web-${index}`, 1))).join("---\n");
  const before = liveMegabytes();
  const began = performance.now();
  const sim = new Simulation();
  sim.apply(text);
  const milliseconds = performance.now() - began;
  const megabytes = liveMegabytes() - before;
  strictEqual(sim.list("deployment").length, documents);
  return { milliseconds, megabytes };
}

function largestCluster() {
  const began = performance.now();
  const [nodes, deployments, replicas] = [5000, 5000, 30];
  const sim = new Simulation({ nodes, trace: "off" });
  sim.behave(quick);
  const names = Array.from({ length: deployments }, (_, index) => `web-${index}`);
  sim.apply(names.map((name) => deployment(name, replicas)));
  sim.advance("10m");
  for (let node = 100; node <= nodes; node += 100) sim.powerOff(`node-${node}`);
  sim.advance("30m");
  for (const name of names.slice(0, deployments / 10)) sim.rolloutRestart(`deployment/${name}`);
  sim.advance("24h");
  const milliseconds = performance.now() - began;
  const megabytes = liveMegabytes();
  ok(
    names
      .map((name) => sim.workload(`deployment/${name}`))
      .every((each) => each.rolledOut && each.available === replicas),
  );
  return { milliseconds, megabytes, resident: process.resourceUsage().maxRSS / 1024 };
}

function year(manifest: ReturnType<typeof pod> | typeof hourlyCronJob, code: number) {
  const began = performance.now();
  const sim = new Simulation({ trace: "off" });
  sim.behave({ exit: { after: "10s", code } });
  sim.apply(manifest);
  sim.advance(`${30 * 24}h`);
  const afterMonth = liveMegabytes();
  sim.advance(`${335 * 24}h`);
  const megabytes = liveMegabytes();
  ok(sim.list("pod").length > 0);
  return { milliseconds: performance.now() - began, afterMonth, megabytes };
}

const WORK: Record<string, () => object> = {
  // Each is warmed up first: a cold compiler would slow the smaller size, and so flatter the ratio.
  roll: () => (roll(1000), roll(Number(process.argv[3]))),
  read: () => (read(500), read(Number(process.argv[3]))),
  cluster: largestCluster,
  crashLoop: () => year(pod("web"), 1),
  cronJob: () => year(hourlyCronJob, 0),
};
console.log(JSON.stringify(WORK[process.argv[2]!]!()));
