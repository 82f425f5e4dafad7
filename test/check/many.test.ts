import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Notebook } from "../../src/analysis/check/notebook";
import { check, Simulation } from "../../src/index";
import { yaml } from "../cli/command";
import { budget, checked, http, object, server, service, sh, workload } from "./fixtures";

function spyOn(prototype, method) {
  const spy = vi.spyOn(prototype, method);
  onTestFinished(() => spy.mockRestore());
  return spy.mock;
}

describe("a behaviour among those of other workloads", () => {
  const others = ["api", "db"].map((name) => ({ match: { workload: name }, exit: { after: "1s" } }));
  const long = "a".repeat(61);

  it.each([
    [{ workload: "deploy/w?b" }, {}],
    [{ workload: "*eb" }, {}],
    [{ workload: "replicaset/web-*" }, {}],
    [{ pod: "web-0" }, { kind: "StatefulSet" }],
    [{ pod: `${long.slice(0, 58)}?????` }, { name: long }],
    [{ labels: { app: "web", "statefulset.kubernetes.io/pod-name": "web-0" } }, { kind: "StatefulSet" }],
    [{ namespace: "def*", image: "example/*", container: "app" }, {}],
  ])("governs the pods that %j fits", (match, spec) => {
    const behaviors = [...others, { match, listensAfter: "40s" }];
    const { figures, noted } = checked(workload({ app: server, ...spec }), behaviors);
    expect(figures.readyAfter).toBeGreaterThan(40_000);
    expect(noted).toEqual(["behavior-unused", "behavior-unused"]);
  });

  it("governs a workload that runs beside the one under test", () => {
    const manifests = [workload({ app: server }), workload({ name: "api", app: server }), budget({ minAvailable: 1 })];
    const [web] = checked(manifests, { match: { workload: "api" }, listensAfter: "3d" }).workloads;
    expect(web.notes).toContainEqual(expect.stringContaining("not all the pods under its PodDisruptionBudget"));
  });

  it("is the only one that the trials are given", () => {
    const behave = spyOn(Simulation.prototype, "behave");
    checked(workload(), [...others, { match: { workload: "web" }, listensAfter: "1s" }]);
    expect(new Set(behave.calls.flatMap(([first]) => first.match.workload ?? []))).toEqual(new Set(["web"]));
  });

  it("has its first run's needs tried, though no other behaviour has any", () => {
    const runs = [{ needs: { external: "db", for: "liveness" } }];
    const { found } = checked(workload({ app: { ...server, livenessProbe: http() } }), { runs });
    expect(found).toEqual(["finding outage-restarts-pods"]);
  });
});

describe("a trial that rests on the shell", () => {
  function simulationsFor(script, behavior) {
    const follow = spyOn(Notebook.prototype, "follow");
    follow.calls.length = 0;
    const { found } = checked(workload({ app: sh(script) }), behavior);
    return { found, count: follow.calls.length };
  }

  it("is repeated under the three shells only for the seed that is reported", () => {
    const declared = simulationsFor("prepare && serve", { shell: "dash" });
    expect(simulationsFor("prepare && serve")).toEqual({
      found: ["warning sigterm-ignored"],
      count: declared.count + 3,
    });
  });
});

it("asks a workload for every label of a selector, and not only for the rarest", () => {
  const selectors = [{ app: "web", name: "api" }, { name: "web" }, { name: "web", tier: "front" }];
  const services = selectors.map((selector, index) => service({ selector }, `service-${index}`));
  const { notes } = check([workload({ app: server }), workload({ name: "api", app: server }), ...services]);
  expect(notes).toMatchObject([{ id: "service-selects-nothing", workload: "service/service-2" }]);
});

it("tells apart the objects of a List by their lines", () => {
  const strays = ["one", "two"].map((name) => budget({ minAvailable: 1, selector: { matchLabels: { name } } }, name));
  const text = yaml(object("List", undefined, { items: [strays[0], workload(), strays[1]] }));
  const ignore = [{ match: { workload: "pdb/two" }, rule: "budget-selects-nothing", reason: "Its pods come later." }];
  const { findings, ignored } = check(text, { ignore });
  expect([findings, ignored]).toMatchObject([
    [{ workload: "poddisruptionbudget/one" }],
    [{ workload: "poddisruptionbudget/two" }],
  ]);
  expect(text.split("\n")[ignored[0].line - 1]).toMatch(/selector/);
});
