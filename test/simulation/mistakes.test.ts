import { CallbackError, InputError, LimitError, ManifestError, runScenario, Simulation, UsageError } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { exec, http, pod, recordsOf, started, thrownBy } from "../fixtures";

describe("bad input", () => {
  it.for([
    [{ kubernetesVerison: "1.34" }, "options.kubernetesVerison", 'Did you mean "kubernetesVersion"?'],
    [{ kubernetesVersion: 1.3 }, "options.kubernetesVersion", "in quotes"],
    [{ kubelet: { shutdownGracePeriod: "30" } }, "options.kubelet.shutdownGracePeriod", 'it needs a unit, as in "30s"'],
    [
      { kubelet: { shutdownGracePeriodCriticalPods: "1s" } },
      "options.kubelet.shutdownGracePeriodCriticalPods",
      "longer",
    ],
    [{ nodes: [{ lables: {} }] }, "options.nodes[0].lables", 'Did you mean "labels"?'],
    [{ nodes: [{ name: "a" }, { name: "a" }] }, "options.nodes[1].name", "two nodes"],
    [
      { rules: { shutdownDeletesPod: true } },
      "options.rules.shutdownDeletesPod",
      'Did you mean "shutdownDeletesPods"?',
    ],
    [{ runtime: "docker" }, "options.runtime", "containerd"],
  ])("in the options %j names its field", ([options, path, words]) => {
    const error = thrownBy(() => new Simulation(options));
    expect(error).toBeInstanceOf(InputError);
    expect(error).toMatchObject({ path, message: expect.stringContaining(words) });
  });

  it.for([
    [(sim) => sim.behave({ exit: { after: "1s" } }, { listenAfter: "1s" }), InputError, "behavior-2.listenAfter"],
    [(sim) => sim.behave({ onSigterm: { exitAfter: "soon" } }), InputError, "behavior.onSigterm.exitAfter"],
    [
      (sim) => sim.behave({ probes: { liveness: { failing: [{ from: "5s", to: "1s" }] } } }),
      InputError,
      "behavior.probes.liveness.failing[0].to",
    ],
    [(sim) => sim.advance(-1), InputError, "duration"],
    [(sim) => sim.advance("1 minute"), InputError, "duration"],
    [(sim) => sim.delete("web"), InputError, "reference"],
    [(sim) => sim.delete("pod/web", { gracePeriod: 1 }), InputError, "options.gracePeriod"],
    [(sim) => sim.on("container.exit", () => {}), InputError, "type"],
    [
      (sim) => sim.apply([pod({}, {}, "fine"), pod({ readinesProbe: http() }, {}, "typo")]),
      ManifestError,
      "spec.containers[0].readinesProbe",
    ],
    [
      (sim) => sim.apply(pod({ livenessProbe: http({ successThreshold: 2 }) }, {}, "b")),
      ManifestError,
      "spec.containers[0].livenessProbe.successThreshold",
    ],
  ])("to a method is typed, has its path, and leaves the simulation as it was (%#)", ([act, type, path]) => {
    const [touched, untouched] = [started(pod()).sim, started(pod()).sim];
    const error = thrownBy(() => act(touched));
    expect(error).toBeInstanceOf(type);
    expect(error.path).toBe(path);
    for (const sim of [touched, untouched]) {
      sim.crash("web");
      sim.advance("1m");
    }
    expect(touched.trace).toEqual(untouched.trace);
  });

  it("in a scenario gives the file and the line", () => {
    const text = "until: 1m\nsteps:\n- {at: 1s, powerOff: node-1}\n- {at: 10, boot: node-1}\n";
    expect(() => runScenario(text, { filename: "s.yaml" })).toThrow(
      's.yaml:4: steps[1].at: "10" is not a duration: it needs a unit, as in "10s"',
    );
    expect(() => runScenario("formatVersion: 2\nuntil: 1s")).toThrow("needs a later release");
  });
});

describe("a fault in a listener", () => {
  function explode() {
    throw new RangeError("boom");
  }

  it("surfaces with the virtual time and its own stack, and leaves the simulation whole", () => {
    const [{ sim }, untouched] = [started(pod(), { after: "0s" }), started(pod(), { after: "1m" }).sim];
    let othersHeard = 0;
    sim.on("container.started", explode);
    sim.on("container.started", () => othersHeard++);
    const error = thrownBy(() => sim.advance("1m"));
    expect(error).toBeInstanceOf(CallbackError);
    expect(error).toMatchObject({
      at: 600,
      message: 'A listener on "container.started" failed at 600ms: boom',
      stack: expect.stringContaining("at explode"),
    });
    sim.advance(60_000 - sim.now);
    expect(othersHeard).toBe(1);
    expect(sim.trace).toEqual(untouched.trace);
  });

  it.for([
    ["advances time", (sim) => () => sim.advance("1s"), "Time cannot be advanced from a listener"],
    ["returns a promise", () => async () => {}, "it returned a promise"],
  ])("is one that %s", ([, listener, words]) => {
    const { sim } = started(pod(), { after: "0s" });
    sim.on("container.started", listener(sim));
    expect(() => sim.advance("1m")).toThrow(words);
  });

  it("is a loop, which ends the simulation", () => {
    const { sim, web } = started(pod());
    let count = 0;
    sim.on("object.modified", () => void sim.patch(web, { metadata: { labels: { count: `${count++}` } } }));
    expect(() => sim.patch(web, { metadata: { labels: { go: "on" } } })).toThrow(LimitError);
    expect(() => sim.advance("1s")).toThrow(/cannot continue after an earlier error/);
  });

  it("is a callback that keeps asking for no delay", () => {
    const sim = new Simulation();
    const again = () => void sim.after(0, again);
    again();
    expect(() => sim.advance("1s")).toThrow(LimitError);
  });
});

describe("a fault inside a queue event", () => {
  it.for([
    [
      "a behaviour function",
      { behavior: () => ({ listenAfter: "1s" }) },
      /A behaviour function failed at 450ms: behavior.listenAfter/,
    ],
    [
      "a runtime",
      { runtime: { name: "odd", execSync: () => ({ after: NaN }) } },
      /execSync of the runtime "odd" failed at .*`after`/,
    ],
  ])("by %s surfaces, and the simulation refuses to go on", ([, options, message]) => {
    const { sim } = started(pod({ readinessProbe: exec() }), { ...options, after: "0s" });
    expect(() => sim.advance("1m")).toThrow(message);
    expect(() => sim.advance("1s")).toThrow(UsageError);
    expect(() => sim.delete("pod/web")).toThrow(UsageError);
    expect(sim.get("pod/web").status.phase).toBeDefined();
  });
});

it("stores nothing when an admission hook returns nonsense", () => {
  const sim = new Simulation();
  sim.admit(({ spec }) => void spec.containers.push({ name: "no-image" }));
  expect(() => sim.apply(pod())).toThrow(/An admission hook failed at 0s: .*containers\[1\].image: Required value/);
  expect(sim.list("pod")).toEqual([]);
});

it("says so when a trace has passed its limit", () => {
  const { sim } = started(pod({ livenessProbe: http({ periodSeconds: 1 }) }), { trace: "full", after: "6d" });
  expect(sim.trace[0]).toMatchObject({ type: "trace.truncated", dropped: 500_000 });
  expect(recordsOf(sim, "probe.started").at(-1).at).toBeGreaterThan(sim.now - 1000);
});
