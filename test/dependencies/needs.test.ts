import { explain, InputError, runScenario, Simulation, timeline } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";
import { container, exec, http, idsOf, pod, recordsOf, started, thrownBy, timesOf } from "../fixtures";

const service = (name, spec = {}, namespace = "default") => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name, namespace },
  spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }], ...spec },
});
const member = (name, app, fields = {}) => ({ ...pod(fields, {}, name), metadata: { name, labels: { app } } });
const everySecond = http({ periodSeconds: 1, failureThreshold: 1 });
const needing = (needs, name = "web") => ({ match: { pod: name }, listensAfter: 0, needs });
const db = (uses, fields = {}) => ({ service: "db", for: uses, ...fields });
const changesOf = (sim) =>
  sim.trace.filter(({ type }) => type.startsWith("dependency.")).map(({ reason = "up" }) => reason);

/** The pod `web`, whose readiness needs the Service `db`. */
function withDatabase(manifests, { provider = {}, need = db(["readiness"]), ...options } = {}) {
  const behavior = [{ match: { labels: { app: "db" } }, ...provider }, needing(need)];
  const { sim, web } = started(pod({ readinessProbe: everySecond }), { behavior, after: "2s", ...options });
  sim.apply(manifests);
  sim.advance("10s");
  return { sim, web };
}

describe("a Service that is needed", () => {
  it("is down until it exists, has an endpoint, and that listens", () => {
    const { sim, web } = withDatabase([service("db"), member("db-0", "db")], { provider: { listensAfter: "30s" } });
    expect(web.ready).toBe(false);
    sim.runUntil(() => web.ready);
    expect(changesOf(sim)).toEqual(["NoService", "NoEndpoint", "TooFewListening", "up"]);
    expect(recordsOf(sim, "dependency.up")[0].at).toBe(recordsOf(sim, "container.started")[1].listensAt);
  });

  it.each([
    ["crash", (sim) => sim.crash("db-0")],
    ["hang", (sim) => sim.hang("db-0")],
    ["the delete of its pod", (sim) => sim.delete("pod/db-0")],
    ["its own delete", (sim) => sim.delete("service/db")],
    ["a new selector", (sim) => sim.patch("service/db", { spec: { selector: { app: "other" } } })],
    ["a power-off", (sim) => sim.powerOff("node-1")],
  ])("goes down at once with %s", (_, act) => {
    const { sim } = withDatabase([service("db"), member("db-0", "db")]);
    expect(changesOf(sim).at(-1)).toBe("up");
    act(sim);
    sim.advance("200ms");
    expect(changesOf(sim).at(-1)).not.toBe("up");
  });

  it("stays up while a terminating pod still serves, until that closes its port", () => {
    const provider = { onSigterm: { closesPort: "7s", exitAfter: "20s" } };
    const { sim } = withDatabase([service("db"), member("db-0", "db")], { provider });
    sim.delete("pod/db-0");
    sim.advance("10s");
    expect(timesOf(sim, "dependency.down").at(-1)).toBeCloseTo(timesOf(sim, "container.signaled")[0] + 7);
  });

  it("counts its endpoints against atLeast", () => {
    const need = db(["readiness"], { atLeast: 2 });
    const { sim, web } = withDatabase([service("db"), member("db-0", "db")], { need });
    expect(explain(web)).toContain("which has fewer than 2 endpoints that answer");
    sim.apply(member("db-1", "db"));
    sim.advance("5s");
    expect(web.ready).toBe(true);
  });

  it("is down if its port leads to one that the process does not listen on", () => {
    const { web } = withDatabase([service("db"), member("db-0", "db")], { provider: { ports: [5432] } });
    expect(explain(web)).toContain("because its pods do not listen on its targetPort, 8080");
  });

  it("is up through a hand-written Endpoints object, if it has no selector", () => {
    const { sim, web } = withDatabase(service("db", { selector: {} }));
    expect(web.ready).toBe(false);
    sim.apply({
      apiVersion: "v1",
      kind: "Endpoints",
      metadata: { name: "db" },
      subsets: [{ addresses: [{ ip: "192.0.2.1" }] }],
    });
    sim.advance("2s");
    expect(web.ready).toBe(true);
  });

  it("can be in another namespace, or an ExternalName", () => {
    const alias = service("db", { type: "ExternalName", externalName: "db.example.com", selector: {} }, "data");
    expect(withDatabase(alias).web.ready).toBe(false);
    const missing = withDatabase(service("db"), { need: { service: "db.data", for: "readiness" } });
    expect(explain(missing.web)).toContain("needs service/db in the namespace data, which does not exist");
    for (const name of ["db.data", "db.data.svc.cluster.local"])
      expect(withDatabase(alias, { need: { service: name, for: "readiness" } }).web.ready).toBe(true);
  });

  it("has a matcher refuse to answer while a guess about its pods is open", () => {
    const { sim, web } = withDatabase([service("db"), member("db-0", "db")]);
    expect(() => expect(web).toBeReady()).toThrow("boot:db-0/app");
    expect(web).not.toHaveRestarted();
    sim.accept("boot:db-0/app");
    expect(web).toBeReady();
  });
});

describe("what fails while a need is down", () => {
  const probed = { livenessProbe: everySecond, readinessProbe: everySecond };
  function inOutage(app, uses, behavior = {}, spec = {}) {
    const sim = new Simulation();
    sim.behave({ needs: { external: "db", for: uses }, ...behavior });
    sim.outage("db", "1m");
    sim.apply(pod(app, spec));
    sim.advance("20s");
    return { sim, web: sim.pod("web") };
  }

  it.each([
    [undefined, true, false],
    [["readiness"], false, false],
    [["liveness"], false, true],
  ])("for %j: Ready %s, restarts %s", (uses, ready, restarts) => {
    const { web } = inOutage(probed, uses);
    expect([web.ready, web.restarts > 0]).toEqual([ready, restarts]);
  });

  it("the startup probe, exec or not", () => {
    const { sim, web } = inOutage({ startupProbe: exec({ failureThreshold: 30 }) }, ["startup"]);
    expect(web.containers[0].started).toBe(false);
    sim.advance("55s");
    expect([web.ready, web.restarts]).toEqual([true, 0]);
  });

  it("start: the boot and the run to an exit count from the recovery", () => {
    const behavior = { listensAfter: "5s", exit: { after: "10s" } };
    const { sim, web } = inOutage({ readinessProbe: everySecond }, ["start"], behavior, { restartPolicy: "Never" });
    expect(explain(web)).toContain("To start, container app needs external/db, which is in an outage");
    sim.advance("1m");
    expect(recordsOf(sim, "container.unblocked")).toMatchObject([{ at: 60_000, listensAt: 65_000 }]);
    expect(timesOf(sim, "container.exited")).toEqual([70]);
    expect(timeline(web)).toMatch(/external\/db.*is down[^]*waits for external\/db[^]*is up/);
  });

  it("start: a script makes its files only then", () => {
    const command = ["sh", "-c", "touch /tmp/up; sleep 10; rm /tmp/up; sleep 600"];
    const readinessProbe = exec({ periodSeconds: 1, failureThreshold: 1 }, ["cat", "/tmp/up"]);
    const { sim } = inOutage({ command, readinessProbe }, ["start"]);
    sim.advance("1m");
    expect(timesOf(sim, "probe.changed").map(Math.floor)).toEqual([60, 70]);
  });

  it("start: a liveness probe kills a process that waits", () => {
    const { sim } = inOutage(probed, ["start"], { onSigterm: { exitAfter: "2s" } });
    expect(timesOf(sim, "container.exited")[0] - timesOf(sim, "container.signaled")[0]).toBeCloseTo(2);
  });

  it("start: a process that has begun goes on", () => {
    const { sim, web } = inOutage({ readinessProbe: everySecond }, ["start"]);
    sim.runUntil(() => web.ready);
    sim.outage("db", "1m");
    sim.advance("30s");
    expect(web.ready).toBe(true);
  });

  it("requests: those in flight are cut, and new ones refused until the recovery", () => {
    const { sim } = started(pod(), { behavior: { needs: { external: "db" }, requestTakes: "2s" } });
    const traffic = sim.traffic("pod/web", { rate: 10, routingLag: 0 });
    sim.advance("10s");
    sim.outage("db", "5s");
    sim.advance("6s");
    expect(traffic).toMatchObject({ cut: 19, refused: 50, inFlight: 10 });
    expect(traffic.windows.at(-1).cause).toBe('The container "app" needs external/db, which was down.');
  });

  it("requests: a container and a system can be needed side by side", () => {
    const manifest = pod(
      {},
      { containers: [container("app", { ports: [{ containerPort: 80 }] }), container("proxy")] },
    );
    const { sim } = started(manifest, {
      behavior: { match: { container: "app" }, needs: ["proxy", { external: "db" }] },
    });
    const traffic = sim.traffic("pod/web", { rate: 1 });
    sim.outage("db", "5s");
    sim.advance("10s");
    sim.hang("web", { container: "proxy" });
    sim.advance("3s");
    expect(traffic).toMatchObject({ refused: 5, served: 5, timedOut: 3 });
  });
});

describe("an outage", () => {
  const behavior = needing({ external: "db" });

  it("ends with the last of those that overlap", () => {
    const { sim } = started(pod(), { behavior });
    for (const duration of ["30s", "1m", "5s", "0s"]) {
      sim.outage("db", duration);
      sim.advance("10s");
    }
    sim.advance("1m");
    expect([timesOf(sim, "dependency.down"), timesOf(sim, "dependency.up")]).toEqual([[10], [80]]);
  });

  it("is a guess if nothing needs its name", () => {
    const { sim, web } = started(pod(), { behavior });
    sim.outage("db", "1m");
    expect(idsOf(sim)).toEqual([]);
    sim.outage("bd", "1m");
    expect(() => expect(web).not.toHaveRestarted()).toThrow("unmatched:outage/bd");
  });

  it("is a step of a scenario", () => {
    const manifests = [pod({ readinessProbe: everySecond })];
    const behaviors = [{ needs: [{ external: "db", for: ["readiness"] }] }];
    const sim = runScenario({
      manifests,
      behaviors,
      steps: [{ at: "10s", outage: "db", duration: "20s" }],
      until: "1m",
    });
    expect(timesOf(sim, "probe.changed").map(Math.floor).slice(-2)).toEqual([10, 30]);
  });

  it.each([
    ["", "1m", "name"],
    ["db", "soon", "soon"],
    ["db", undefined, "duration"],
  ])("refuses (%j, %j), and changes nothing", (name, duration, hint) => {
    const sim = new Simulation();
    const before = sim.trace;
    const error = thrownBy(() => sim.outage(name, duration));
    expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(hint)]);
    expect(sim.trace).toEqual(before);
  });
});

describe("a declared need", () => {
  it.each([
    [{ for: ["start"] }, "either `service` or `external`"],
    [{ service: "db", external: "db" }, "either `service` or `external`"],
    [[{ external: "db", atLeast: 2 }], "only for a `service`"],
    [[{ service: "db", for: ["boot"] }], "readiness"],
    [{ service: "db", for: [] }, "for"],
    [[{ servise: "db" }], "service"],
    [{ service: "db:5432" }, "name of a Service"],
  ])("is refused as %j", (needs, hint) => {
    const error = thrownBy(() => new Simulation().behave({ needs }));
    expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(hint)]);
  });

  it.each([
    [{ external: "db", for: ["liveness"] }, "needs:web/app"],
    ["service/db", "needs:web/app/container"],
    [{ external: "db", for: ["liveness", "readiness"] }, undefined],
  ])("%j makes the note %s", (needs, id) => {
    const { sim } = started(pod({ readinessProbe: http() }), { behavior: needing(needs) });
    expect(idsOf(sim)).toEqual(id ? [id] : []);
  });

  it("replaces an earlier one whole", () => {
    const behavior = [needing(db(["readiness"])), needing({ external: "cache" })];
    expect(started(pod({ readinessProbe: everySecond }), { behavior }).web.ready).toBe(true);
  });
});

describe("explain", () => {
  function chain(behaviors, names) {
    const sim = new Simulation();
    sim.accept("*");
    sim.behave(...behaviors);
    sim.apply(names.flatMap((name) => [service(name), pod({ readinessProbe: http() }, {}, name)]));
    sim.advance("1m");
    return sim;
  }
  const readinessNeeds = (name, other) => needing({ service: other, for: ["readiness"] }, name);

  it("follows the chain across pods to its end", () => {
    const crashes = { match: { pod: "db" }, listensAfter: "1h", exit: { after: "1s", code: 3 } };
    const sim = chain([readinessNeeds("web", "api"), readinessNeeds("api", "db"), crashes], ["web", "api", "db"]);
    const text = explain(sim.pod("web"));
    expect(text).toContain(
      "Its readiness probe needs service/api, which has no endpoint, because pod api is not Ready",
    );
    expect(text).toContain("Its readiness probe needs service/db, which has no endpoint, because pod db is not Ready");
    expect(text).toContain("exited 3 by itself");
  });

  it("tells of a Job that waits, though its pod is Ready", () => {
    const sim = new Simulation();
    sim.behave({ needs: db(["start"]) });
    const template = { spec: pod({}, { restartPolicy: "Never" }).spec };
    sim.apply({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "migrate" }, spec: { template } });
    sim.advance("1m");
    expect(explain(sim, "job/migrate")).toContain("To start, container app needs service/db, which does not exist.");
  });

  it("names a circle", () => {
    const sim = chain([readinessNeeds("web", "api"), readinessNeeds("api", "web")], ["web", "api"]);
    expect(explain(sim.pod("web"))).toContain("pod web waits for it in turn: the dependencies form a cycle.");
  });

  it("tells what took a Service down, once it is up again", () => {
    const sim = chain([readinessNeeds("web", "db"), { match: { pod: "db" }, listensAfter: "25s" }], ["web", "db"]);
    sim.crash("db");
    sim.advance("2m");
    expect(explain(sim.pod("web"))).toMatch(
      /needs service\/db, which had no .* from 1m to .*following the crash of pod\/db/,
    );
  });
});
