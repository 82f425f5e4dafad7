import fc from "fast-check";
import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import type { Sandbox } from "../../src/host/sandbox";
import { worldOf } from "../../src/simulation/simulation";
import { app, deployment, service } from "./web";

// The reference films the cluster at the end of every millisecond, and then follows each request by itself.
const [START, END] = [6000, 22_000];

/** Round times often coincide, which is where the edges are. */
const upTo = (max: number) =>
  fc.oneof(
    fc.nat(max),
    fc.nat(max / 500).map((count) => count * 500),
  );
const ACTS = ["delete", "force", "crash", "hang", "crashProxy", "hangProxy", "roll", "scale"] as const;
const FAULTS = ["powerOff", "boot", "shutdown", "partition", "heal"] as const;

const stories = fc.record({
  seed: fc.nat(1000),
  version: fc.constantFrom("1.25", "1.34"),
  replicas: fc.integer({ min: 1, max: 4 }),
  // `requests` in every `seconds`.
  requests: fc.oneof(fc.integer({ min: 1, max: 300 }), fc.constantFrom(10, 1000, 1700)),
  seconds: fc.constantFrom(1, 3, 7, 10),
  takes: upTo(4000),
  add: upTo(4000),
  remove: upTo(4000),
  listensAfter: upTo(2000),
  exitAfter: upTo(4000),
  closesPort: fc.oneof(fc.constant(false), upTo(1500)),
  probed: fc.boolean(),
  needsProxy: fc.boolean(),
  stopAfter: fc.option(upTo(16_000), { freq: 2 }),
  steps: fc.array(fc.record({ after: upTo(12_000), act: fc.constantFrom(...ACTS, ...FAULTS), pick: fc.nat(3) }), {
    minLength: 1,
    maxLength: 8,
  }),
});
type Story = typeof stories extends fc.Arbitrary<infer T> ? T : never;

function take(sim: Simulation, { act, pick }: Story["steps"][number]) {
  const { pods } = sim.workload("deployment/web");
  const pod = pods[pick % pods.length];
  const { hosts, machines } = worldOf(sim);
  const node = `node-${(pick % 2) + 1}`;
  const container = act.endsWith("Proxy") ? "proxy" : "app";
  const run = pod && hosts.sandboxOf(pod.object)?.run(container);
  if (act === "roll") sim.rolloutRestart("deployment/web");
  else if (act === "scale") sim.patch("deployment/web", { spec: { replicas: pick } });
  else if (act === "delete" || act === "force") {
    if (pod) sim.delete(pod, { force: act === "force" });
  } else if (act === "crash" || act === "crashProxy" || act === "hang" || act === "hangProxy") {
    if (run && !run.exit) sim[act.startsWith("crash") ? "crash" : "hang"](pod, { container });
  } else {
    try {
      machines.get(node).check(act);
    } catch {
      return;
    }
    sim[act](node);
  }
}

function begin(story: Story) {
  const { requests, seconds, takes, add, remove, listensAfter, exitAfter, closesPort } = story;
  const kubelet = { shutdownGracePeriod: "3s" };
  const sim = new Simulation({ seed: story.seed, kubernetesVersion: story.version, nodes: 2, kubelet });
  sim.behave(
    { match: { container: "app" }, listensAfter, onSigterm: { exitAfter, closesPort } },
    { match: { container: "app" }, needs: story.needsProxy ? "proxy" : [] },
    { match: { container: "proxy" }, listensAfter: 500, onSigterm: { exitAfter: 1000 } },
  );
  const readinessProbe = story.probed ? { httpGet: { port: 8080 }, periodSeconds: 1, failureThreshold: 2 } : undefined;
  const containers = [
    { ...app, ports: [{ containerPort: 8080 }], readinessProbe },
    { name: "proxy", image: "example/proxy:1" },
  ];
  sim.apply([service(), deployment(story.replicas, { containers, terminationGracePeriodSeconds: 3 })]);
  sim.advance(START);
  const options = { rate: requests / seconds, requestTakes: takes, routingLag: { add, remove } };
  const traffic = sim.traffic("service/web", options);
  for (const step of story.steps) sim.after(step.after, () => take(sim, step));
  if (story.stopAfter !== null) sim.after(story.stopAfter, () => traffic.stop());
  return { sim, traffic };
}

/** An endpoint as the API has shown it, and what its address answered in each millisecond. */
interface Filmed {
  sandbox: Sandbox;
  address: string;
  changes: Record<"ready" | "serving", { at: number; value: boolean }[]>;
  answers: ("accepted" | "refused" | "timedOut")[];
}

function filmEndpoints(story: Story, sim: Simulation, film: Map<string, Filmed>, at: number) {
  const listed = new Map<string, { ready: boolean; serving: boolean }>();
  for (const { endpoints } of sim.list("endpointslice")) {
    for (const { targetRef, addresses, conditions, nodeName = "" } of endpoints) {
      const key = `${targetRef?.name} ${addresses[0]}`;
      const sandbox = worldOf(sim)
        .hosts.byName.get(nodeName)
        ?.sandboxes.get(targetRef?.uid ?? "");
      if (sandbox && !film.has(key))
        film.set(key, { sandbox, address: addresses[0], changes: { ready: [], serving: [] }, answers: [] });
      const { ready = false, serving = false } = conditions;
      listed.set(key, { ready, serving: story.version === "1.25" ? ready : serving });
    }
  }
  for (const [key, { changes }] of film) {
    for (const flag of ["ready", "serving"] as const) {
      const value = listed.get(key)?.[flag] ?? false;
      if (value !== (changes[flag].at(-1)?.value ?? false)) changes[flag].push({ at, value });
    }
  }
}

function answerOf({ sandbox, address }: Filmed, containers: string[]) {
  const runs = containers.map((name) => sandbox.run(name));
  if (!sandbox.host.powered) return "timedOut";
  if (sandbox.status.ip !== address || !runs.every((run) => run?.isListening)) return "refused";
  return runs.some((run) => run?.hung) ? "timedOut" : "accepted";
}

function countByRequest(story: Story) {
  const { sim, traffic } = begin(story);
  const containers = story.needsProxy ? ["app", "proxy"] : ["app"];
  const film = new Map<string, Filmed>();
  filmEndpoints(story, sim, film, -Infinity);
  for (let fired = -1; sim.now < END; sim.advance(1)) {
    sim.advance(0);
    if (fired !== sim.eventsFired) filmEndpoints(story, sim, film, sim.now);
    fired = sim.eventsFired;
    for (const filmed of film.values()) filmed.answers[sim.now - START] = answerOf(filmed, containers);
    if (sim.now % 37 === 0) expect(traffic.served).toBeGreaterThanOrEqual(0);
  }

  const byName = [...film.keys()].sort().map((key) => film.get(key) as Filmed);
  const known = (flag: "ready" | "serving", now: number) =>
    byName.filter(
      ({ changes }) => changes[flag].findLast(({ at, value }) => at + (value ? story.add : story.remove) <= now)?.value,
    );
  const breaks = sim.trace.filter((each) => each.type === "container.exited" || each.type === "container.hung");
  const counts = { sent: 0, served: 0, refused: 0, cut: 0, timedOut: 0, unrouted: 0, inFlight: 0 };
  const failures: { outcome: string; pod?: string; at: number }[] = [];

  // A request arrives `late / story.requests` of a millisecond after `now`.
  let [now, late] = [START, 0];
  while (now < Math.min(END, START + (story.stopAfter ?? Infinity))) {
    const ready = known("ready", now);
    const endpoints = ready.length > 0 ? ready : known("serving", now);
    const target = endpoints[counts.sent++ % endpoints.length] as Filmed | undefined;
    const runsPast = (at: number) => now + story.takes > at || (now + story.takes === at && late > 0);
    let outcome: keyof typeof counts | "accepted" = target?.answers[now - START] ?? "unrouted";
    if (outcome === "accepted") {
      const broken = breaks.find(
        ({ uid, container, at }) => uid === target?.sandbox.about.uid && containers.includes(container) && at > now,
      );
      if (broken && runsPast(broken.at)) outcome = broken.type === "container.hung" ? "timedOut" : "cut";
      else outcome = runsPast(END) ? "inFlight" : "served";
    }
    counts[outcome]++;
    if (outcome !== "served" && outcome !== "inFlight")
      failures.push({ outcome, pod: target?.sandbox.about.pod, at: now });
    for (late += 1000 * story.seconds; late >= story.requests; late -= story.requests) now++;
  }
  return { counts, failures, watched: traffic };
}

test("intervals give what following each request gives, whether or not the counts are read on the way", () => {
  const seen = new Set<string>();
  const property = fc.property(stories, (story) => {
    const { counts, failures, watched } = countByRequest(story);
    const { sim, traffic } = begin(story);
    sim.advance(END - START);

    const { sent, served, refused, cut, timedOut, unrouted, inFlight, failed, windows } = traffic;
    expect({ sent, served, refused, cut, timedOut, unrouted, inFlight }).toEqual(counts);
    expect(served + failed + inFlight).toBe(sent);
    expect(watched.windows).toEqual(windows);
    expect(watched.assumptions).toEqual(traffic.assumptions);

    expect(windows.reduce((sum, { requests }) => sum + requests, 0)).toBe(failures.length);
    for (const { from, to, outcome, pod, requests } of windows) {
      const within = failures.filter(
        (each) => each.outcome === outcome && each.pod === pod && each.at >= from && each.at < to,
      );
      expect(within[0]?.at).toBe(from);
      expect(within.length).toBeGreaterThanOrEqual(requests);
    }
    for (const [outcome, count] of Object.entries(counts)) if (count > 0) seen.add(outcome);
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
  expect([...seen].sort()).toEqual(["cut", "inFlight", "refused", "sent", "served", "timedOut", "unrouted"]);
});
