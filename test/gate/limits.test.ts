import { describe, expect, it } from "vitest";
import { check } from "../../src/index";
import { budget, workload } from "../cli/command";

const app = { ports: [{ containerPort: 8080 }], readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 1 } };
const sleeps = (seconds) => ({ ...app, lifecycle: { preStop: { sleep: { seconds } } } });
const declared = [{ listensAfter: "20s", onSigterm: { exitAfter: "5s" } }];
const OF_LIMITS = /too-slow|too-few|lag-not|limit-/;

function judge(manifests, limits, options = {}) {
  const { findings } = check(manifests, { behaviors: declared, expect: [limits].flat(), ...options });
  return findings.filter(({ id }) => OF_LIMITS.test(id));
}

const found = (...args) => judge(...args).map(({ level, id }) => `${level} ${id}`);

describe("a time limit", () => {
  const web = workload({ app });

  it.each([
    ["readyWithin", "15s", "25s", "ready-too-slow"],
    ["stopsWithin", "4s", "8s", "stop-too-slow"],
    ["rollsOutWithin", "15s", "30s", "rollout-too-slow"],
  ])("%s is broken at %s and met at %s", (name, tight, loose, id) => {
    expect(judge(web, { [name]: tight })).toMatchObject([
      {
        id,
        level: "finding",
        workload: "deployment/web",
        evidence: expect.stringContaining(`\`${name}\` is ${tight}`),
      },
    ]);
    expect(found(web, { [name]: loose })).toEqual([]);
  });

  it("is broken for certain where even the best case breaks it", () => {
    const late = workload({ app: { readinessProbe: { ...app.readinessProbe, initialDelaySeconds: 60 } } });
    expect(judge(late, { readyWithin: "30s" }, { behaviors: [] })).toMatchObject([{ level: "finding", guesses: [] }]);
  });

  it("gives a warning where another guess breaks it", () => {
    const wrapped = workload({ app: { command: ["sh", "-c", "server"] } });
    expect(judge(wrapped, { stopsWithin: "10s" })).toMatchObject([
      { id: "stop-too-slow", level: "warning", guesses: [expect.stringMatching(/^shell:/)] },
    ]);
  });

  it("is not met on a guess, until that is accepted", () => {
    expect(judge(web, { readyWithin: "30s" }, { behaviors: [] })).toMatchObject([
      { id: "limit-unproven", level: "warning", guesses: ["boot:web/app"] },
    ]);
    expect(found(web, { readyWithin: "30s" }, { behaviors: [], accept: ["boot:*"] })).toEqual([]);
  });

  it("cannot be checked where the trial gave no figure", () => {
    expect(judge(workload({ app, paused: true }), { rollsOutWithin: "1h" })).toMatchObject([
      { id: "limit-unproven", evidence: expect.stringContaining("cannot be checked") },
    ]);
  });

  it("spares a workload that never has the figure, unless the entry names it", () => {
    const job = workload({ kind: "Job" });
    const options = { behaviors: [] };
    const limits = { readyWithin: "1m", rollsOutWithin: "1m", minReady: 1, survivesRoutingLag: "1s" };
    expect(found(job, [limits, { ...limits, match: { workload: "w*" } }], options)).toEqual([]);
    expect(found(job, { match: { workload: "web" }, rollsOutWithin: "1m" }, options)).toEqual([
      "warning limit-unproven",
    ]);
  });

  it("holds for each entry that fits, and for no other workload", () => {
    const limits = [{ match: { workload: "deployment/api" }, readyWithin: "10s" }, { readyWithin: "1m" }];
    expect(judge([web, workload({ name: "api", app })], limits)).toMatchObject([{ workload: "deployment/api" }]);
  });
});

describe("minReady", () => {
  it("is broken by Recreate, whatever is guessed", () => {
    const web = workload({ app, replicas: 3, strategy: { type: "Recreate" } });
    expect(judge(web, { minReady: 1 }, { behaviors: [] })).toMatchObject([
      { id: "too-few-ready", level: "finding", evidence: expect.stringContaining("in a rollout is 0") },
    ]);
  });

  it("counts the drain too, and rounds a percentage up", () => {
    const web = [workload({ app, replicas: 3 }), budget({ maxUnavailable: 1 })];
    expect(found(web, { minReady: 2 })).toEqual([]);
    expect(found(web, { minReady: "66%" })).toEqual([]);
    expect(judge(web, { minReady: "67%" })).toMatchObject([
      { evidence: "The lowest number of Ready pods in a drain is 2, but `minReady` is 67%, which is 3 of 3 pods." },
    ]);
  });
});

describe("survivesRoutingLag", () => {
  const limit = { survivesRoutingLag: "5s" };

  it("is met by a preStop sleep that outlasts the lag", () => {
    expect(found(workload({ app: sleeps(10), replicas: 3 }), limit)).toEqual([]);
    expect(
      found(workload({ app: sleeps(2), replicas: 3 }), limit, {
        behaviors: [{ listensAfter: 0, onSigterm: { exitAfter: 0 } }],
      }),
    ).toEqual(["finding lag-not-survived"]);
  });

  it("is only a warning on any guess", () => {
    expect(found(workload({ app, replicas: 3 }), limit, { behaviors: [] })).toEqual(["warning lag-not-survived"]);
  });

  it("is broken, even at 0s, where requests fail with no lag", () => {
    const web = workload({ app: sleeps(10), replicas: 3, strategy: { type: "Recreate" } });
    expect(judge(web, { survivesRoutingLag: 0 })).toMatchObject([
      { id: "lag-not-survived", level: "finding", evidence: expect.stringContaining("with no routing lag") },
    ]);
  });

  it("spares a workload that takes no requests", () => {
    expect(found(workload({ replicas: 3 }), limit)).toEqual([]);
  });
});
