import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Simulation } from "../../src/index";
import { budget, folder, kubeletSim, workload, yaml } from "./command";

async function check(objects, { behaviors, flags = [] } = {}) {
  const input = yaml(...[objects].flat());
  const file = behaviors ? ["--behaviors", join(folder({ "b.yaml": behaviors }), "b.yaml")] : [];
  const { code, stdout, stderr } = await kubeletSim(["check", "-", "-o", "json", ...file, ...flags], { input });
  expect(stderr).toBe("");
  const { workloads, findings } = JSON.parse(stdout);
  return {
    code,
    findings,
    notes: workloads[0].notes,
    found: findings.map(({ level, id }) => `${level} ${id}`),
    lines: findings.map(({ line }) => input.split("\n")[line - 1]?.trim()),
    figures: Object.fromEntries(workloads[0].figures.map(({ name, milliseconds }) => [name, milliseconds])),
    guesses: Object.fromEntries(workloads[0].figures.map(({ name, guesses }) => [name, guesses])),
  };
}

const sh = (text) => ({ command: ["sh", "-c", text] });
const http = (fields) => ({ httpGet: { port: 8080 }, ...fields });
const preStop = (handler) => ({ lifecycle: { preStop: handler } });
const onePerNode = {
  podAntiAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: [
      { topologyKey: "topology.kubernetes.io/zone", labelSelector: { matchLabels: { app: "web" } } },
    ],
  },
};

describe("figures", () => {
  const app = { readinessProbe: http({ periodSeconds: 5 }), livenessProbe: http({ initialDelaySeconds: 15 }) };

  it("follow from the probes, the hook and the grace period", async () => {
    const { code, found, figures, guesses } = await check(
      workload({ app: { ...app, ...preStop({ sleep: { seconds: 5 } }) } }),
    );
    expect([code, found]).toEqual([0, []]);
    expect(figures).toMatchObject({ slowestBoot: 35_000, sigtermToSigkill: 25_000 });
    expect(figures.hungGetsTraffic / 1000).toBeCloseTo(3 * 5 + 1, 0);
    expect(figures.hungRestartsAfter / 1000).toBeCloseTo(3 * 10 + 1 + 30, 0);
    expect(guesses).toMatchObject({ slowestBoot: [], readyAfter: ["boot:web/app"], stopTakes: ["sigterm:web/app"] });
  });

  it("give the slowest boot that survives however long the image takes to pull", async () => {
    const pod = workload({ kind: "Pod", app });
    const survives = (listensAfter) =>
      Array.from({ length: 20 }, (_, half) => half * 500).every((takes) => {
        const sim = new Simulation();
        sim.behave({ listensAfter, imagePull: { takes } });
        sim.apply(pod);
        sim.advance("3m");
        return sim.pod("web").restarts === 0;
      });
    const { slowestBoot } = (await check(pod)).figures;
    expect([survives(slowestBoot - 1000), survives(slowestBoot + 1000)]).toEqual([true, false]);
  });

  it("are unbounded where no probe would notice, as when a hung process still accepts TCP", async () => {
    const { figures } = await check(workload({ app: { readinessProbe: { tcpSocket: { port: 80 } } } }));
    expect(figures).toMatchObject({ slowestBoot: null, hungGetsTraffic: null, hungRestartsAfter: null });
  });

  it.each([
    ["Deployment", ["rolloutTakes", "drainTakes"]],
    ["StatefulSet", ["rolloutTakes", "drainTakes"]],
    ["DaemonSet", ["rolloutTakes"]],
    ["ReplicaSet", ["drainTakes"]],
    ["Pod", ["drainTakes"]],
    ["Job", []],
    ["CronJob", []],
  ])("of a %s include %j", async (kind, expected) => {
    const { found, figures } = await check(workload({ kind, app }));
    expect(found).toEqual([]);
    expect(figures.sigtermToSigkill).toBe(30_000);
    expect(["rolloutTakes", "drainTakes"].filter((name) => figures[name] > 0)).toEqual(expected);
  });

  it.each([
    [{ replicas: 0 }, "it has no replicas"],
    [{ kind: "Pod", pod: { restartPolicy: "Never" }, app: sh("trap exit TERM; sleep 0.1") }, "ends too soon"],
    [{ pod: { terminationGracePeriodSeconds: 1e9 } }, "longer than a day"],
    [{ paused: true }, "it is paused"],
    [{ replicas: 100_000 }, "more than 1000 pods"],
    [{ pod: { readinessGates: [{ conditionType: "example.com/lb" }] } }, "example.com/lb is assumed to be True"],
  ])("come with a note for %j", async (spec, note) => {
    const { found, notes } = await check(workload(spec));
    expect([found, notes[0]]).toEqual([[], expect.stringContaining(note)]);
  });
});

describe("a start", () => {
  it("finds a boot that the liveness probe cuts short", async () => {
    const result = await check(workload({ app: { livenessProbe: http() } }), { behaviors: [{ listensAfter: "45s" }] });
    expect(result).toMatchObject({ code: 1, found: ["finding killed-while-starting"], lines: ["livenessProbe:"] });
    expect(result.findings[0].evidence).toContain("needs 45s to start up");
  });

  it.each([
    ["a command that ends", { app: sh("echo hello") }, "start-fails"],
    [
      "an init container that never does",
      { pod: { initContainers: [{ name: "i", image: "i", ...sh("sleep inf") }] } },
      "start-fails",
    ],
    [
      "a probe of a port that has no such name",
      { app: { readinessProbe: { httpGet: { port: "web" } } } },
      "probe-never-runs",
    ],
    ["a postStart hook that fails", { app: { lifecycle: { postStart: { exec: sh("exit 1") } } } }, "hook-fails"],
  ])("finds %s", async (_, spec, id) => expect((await check(workload(spec))).found).toEqual([`finding ${id}`]));

  it("finds a container that holds a Job open, but not once it is a sidecar", async () => {
    const logs = { name: "logs", image: "busybox", ...sh("trap exit TERM; tail -f /log & wait") };
    const containers = [{ name: "work", image: "work" }, logs];
    expect((await check(workload({ kind: "CronJob", pod: { containers } }))).found).toEqual(["finding job-never-ends"]);
    const initContainers = [{ ...logs, restartPolicy: "Always" }];
    expect((await check(workload({ kind: "CronJob", pod: { initContainers } }))).found).toEqual([]);
  });
});

describe("what a command shows", () => {
  const ports = [{ containerPort: 8080 }];

  it("is that a program written as a single argument never starts", async () => {
    const { found, findings } = await check(workload({ app: { command: ["server --port 80"] } }));
    expect(found).toEqual(["finding start-fails"]);
    expect(findings[0].evidence).toContain('"server --port 80" is written as a single argument');
  });

  it("is that pgrep never restarts a hung process", async () => {
    const { figures, guesses } = await check(workload({ app: { livenessProbe: { exec: sh("pgrep cache") } } }));
    expect([figures.hungRestartsAfter, guesses.hungRestartsAfter]).toEqual([null, []]);
  });

  it("is a note for a probe on an undeclared port, and a finding once the ports are known", async () => {
    const manifest = workload({ app: { ports, livenessProbe: { httpGet: { port: 8081 } } } });
    expect(await check(manifest)).toMatchObject({ found: [], notes: [expect.stringContaining("port 8081")] });
    const { found } = await check(manifest, { behaviors: "behaviors: [{ ports: [8080] }]" });
    expect(found).toEqual(["finding killed-while-starting"]);
  });

  it("is that an app which drains goes down with npm's shell", async () => {
    const behaviors = "behaviors: [{ shell: dash, onSigterm: drain, requestTakes: 5s }]";
    const { found } = await check(workload({ app: { command: ["npm", "start"] } }), { behaviors });
    expect(found).toEqual(["finding killed-while-stopping"]);
  });
});

describe("a delete", () => {
  it.each([
    [{ command: ["sleep", "infinity"] }, ["finding sigterm-ignored"]],
    [sh("server | tee log"), ["finding sigterm-ignored"]],
    [
      { ...sh("server | tee log"), livenessProbe: { exec: sh("sleep 9"), periodSeconds: 600, failureThreshold: 99 } },
      ["warning probe-timeout-not-held", "finding sigterm-ignored"],
    ],
    [sh("migrate && server"), ["warning sigterm-ignored"]],
    [{ args: ["sleep", "infinity"] }, ["warning sigterm-ignored"]],
    [{ ...sh("nginx | tee log"), ...preStop({ exec: sh("nginx -s quit") }) }, []],
    [{ ...sh("server | tee log"), ...preStop({ exec: sh("drain") }) }, ["warning sigterm-ignored"]],
    [sh("sleep 20; exec server"), []],
    [{ ...sh("cp a b; store"), ...preStop({ exec: sh("sleep 5 && kill -SIGTERM $(pidof store)") }) }, []],
    [preStop({ exec: sh("sleep 40; nginx -s quit") }), ["finding prestop-outlasts-grace"]],
    [preStop({ exec: sh("drain; sleep 40") }), ["warning prestop-outlasts-grace"]],
    [preStop({ sleep: { seconds: 30 } }), ["finding prestop-outlasts-grace"]],
    [preStop({ exec: { command: ["sh", "-c", "sleep", "5"] } }), ["finding hook-fails"]],
    [{ image: "gcr.io/distroless/static", ...preStop({ exec: sh("sleep 5") }) }, ["warning hook-fails"]],
  ])("of %j gives %j", async (app, expected) => expect((await check(workload({ app }))).found).toEqual(expected));

  it.each([
    [{ terminationGracePeriodSeconds: 0 }, "asks for no grace"],
    [{ shareProcessNamespace: true }, "has another PID 1"],
  ])("finds nothing in a pod with %j, which %s", async (pod) => {
    const app = { command: ["sleep", "infinity"], ...preStop({ exec: { command: ["/wait-shutdown"] } }) };
    expect((await check(workload({ app, pod }))).found).toEqual([]);
  });

  it("finds a shutdown that the hook leaves too little time for", async () => {
    const behaviors = [{ onSigterm: { exitAfter: "25s" } }];
    const result = await check(workload({ app: preStop({ sleep: { seconds: 10 } }) }), { behaviors });
    expect(result.found).toEqual(["finding killed-while-stopping"]);
    expect(result.findings[0].evidence).toContain("20s after SIGTERM");
  });
});

describe("a warning", () => {
  const web = workload({ app: { livenessProbe: { exec: sh("curl localhost | grep ok"), timeoutSeconds: 5 } } });

  it("names its guess, and fails the run only with --strict", async () => {
    const { code, found, findings } = await check(web);
    expect([code, found]).toEqual([0, ["warning probe-timeout-not-held"]]);
    expect(findings[0]).toMatchObject({
      guesses: ["hang:web/app/liveness"],
      evidence: expect.stringContaining("2m5s"),
    });
    expect((await check(web, { flags: ["--strict"] })).code).toBe(1);
  });

  it.each([[[{ probes: { liveness: { whenHung: "hangs" } } }]], [{ accept: ["hang:*"] }]])(
    "becomes a finding with the behaviour file %j",
    async (behaviors) => expect((await check(web, { behaviors })).found).toEqual(["finding probe-timeout-not-held"]),
  );

  it("goes with a runtime that holds the timeout", async () => {
    expect((await check(web, { flags: ["--runtime", "cri-o"] })).found).toEqual([]);
  });

  it("is given for a behaviour that fits no container of any workload", async () => {
    const behaviors = { behaviors: [{ match: { workload: "api" } }, { match: { container: "ap" } }] };
    const { findings } = await check([workload(), workload({ name: "api" })], { behaviors });
    expect(findings).toMatchObject([{ id: "behavior-unmatched", level: "warning", line: 4 }]);
  });
});

describe("a rollout and a drain", () => {
  it("have nodes that fit the selectors, the affinities and the requests", async () => {
    const matchExpressions = [
      { key: "pool", operator: "In", values: ["a", "b"] },
      { key: "pool", operator: "NotIn", values: ["a"] },
      { key: "cores", operator: "Gt", values: ["8"] },
      { key: "spot", operator: "DoesNotExist" },
    ];
    const nodeAffinity = {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
    };
    const pod = { nodeSelector: { "kubernetes.io/arch": "arm64" }, affinity: { nodeAffinity, ...onePerNode } };
    const app = { resources: { limits: { "nvidia.com/gpu": 8 } } };
    const { found, figures } = await check([workload({ replicas: 5, pod, app }), budget({ maxUnavailable: 1 })]);
    expect([found, figures.rolloutTakes > 0, figures.drainTakes > 0]).toEqual([[], true, true]);
  });

  it("have the zones of a spread, and do without the pods that it must be near", async () => {
    const over = (app) => ({ topologyKey: "topology.kubernetes.io/zone", labelSelector: { matchLabels: { app } } });
    const pod = {
      topologySpreadConstraints: [{ ...over("web"), maxSkew: 1, minDomains: 3, whenUnsatisfiable: "DoNotSchedule" }],
      affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [over("cache")] } },
    };
    const { found, figures } = await check([workload({ replicas: 5, pod }), budget({ maxUnavailable: 1 })]);
    expect(found).toEqual(["warning scheduling-guessed"]);
    expect([figures.rolloutTakes > 0, figures.drainTakes > 0]).toEqual([true, true]);
  });

  it("find a rollout that has no node for its extra pod", async () => {
    const web = workload({ replicas: 3, pod: { affinity: onePerNode } });
    const { found, findings } = await check(web, { flags: ["--nodes", "3"] });
    expect(found).toEqual(["finding rollout-stalls"]);
    expect(findings[0].evidence).toContain("didn't match pod anti-affinity rules");
  });

  it("have only one node of each hostname", async () => {
    const app = { ports: [{ containerPort: 80, hostPort: 80 }] };
    const pod = { nodeSelector: { "kubernetes.io/hostname": "edge" } };
    expect((await check(workload({ app, pod }))).found).toEqual(["finding rollout-stalls"]);
  });

  it("wait for as long as new pods keep coming", async () => {
    const { found, figures } = await check(workload({ kind: "StatefulSet", replicas: 5, minReadySeconds: 7200 }));
    expect([found, figures.rolloutTakes > 4 * 7200_000]).toEqual([[], true]);
  });

  it("find a rollout that a quota has no room for", async () => {
    const quota = { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "q" }, spec: { hard: { pods: 2 } } };
    expect((await check([quota, workload({ replicas: 2 })])).found).toEqual(["finding rollout-stalls"]);
    expect((await check([quota, workload({ replicas: 3 })])).found).toEqual(["finding start-fails"]);
  });

  it.each([
    [[budget({ minAvailable: 2 })], "minAvailable: 2", "wants 2 of 2 pods healthy"],
    [[budget({ maxUnavailable: "0%" })], "maxUnavailable: 0%", "wants 2 of 2 pods healthy"],
    [[budget({ minAvailable: 1 }), budget({ minAvailable: 1 }, "all")], "selector:", "select the same pod"],
  ])("find a budget that blocks every drain: %#", async (budgets, line, evidence) => {
    const result = await check([workload({ replicas: 2 }), ...budgets]);
    expect(result).toMatchObject({ code: 1, found: ["finding drain-blocked"], lines: [line] });
    expect(result.findings[0].evidence).toContain(evidence);
  });

  it("count the pods of every workload under the budget", async () => {
    const both = ["web", "canary"].map((name) => workload({ name, replicas: 2, pod: { affinity: onePerNode } }));
    expect(await check([...both, budget({ minAvailable: 3 })])).toMatchObject({ found: [], notes: [] });
    expect((await check([...both, budget({ minAvailable: 4 })])).found).toEqual(["finding drain-blocked"]);
  });

  it("take an autoscaler's minimum as a guess", async () => {
    const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
    const found = async (minReplicas) => {
      const spec = { scaleTargetRef, minReplicas, maxReplicas: 9 };
      const autoscaler = {
        apiVersion: "autoscaling/v2",
        kind: "HorizontalPodAutoscaler",
        metadata: { name: "web" },
        spec,
      };
      return (await check([workload(), autoscaler, budget({ minAvailable: 1 })])).found;
    };
    expect([await found(1), await found(2)]).toEqual([["warning drain-blocked"], []]);
  });
});

describe("a pod that cannot start", () => {
  const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data: { color: "red" } };
  const env = [{ name: "A", valueFrom: { configMapKeyRef: { name: "settings", key: "colour" } } }];
  const sysctls = [{ name: "net.core.somaxconn", value: "1024" }];

  it.each([
    ["a key that the input's ConfigMap lacks", { app: { env } }, "couldn't find key colour", "optional"],
    ["its image's name", { app: { image: "web:" } }, "InvalidImageName", "image's name"],
    ["its memory limit", { app: { resources: { limits: { memory: "128m" } } } }, "memory limit", "mebibyte"],
    ["a sysctl", { pod: { securityContext: { sysctls } } }, "not allowlisted", "allowedUnsafeSysctls"],
    ["a probe's port", { app: { readinessProbe: http() } }, "nothing in the pod listens on port 8080", "port"],
  ])("for %s is a finding that says so", async (_, fields, evidence, fix) => {
    const { findings } = await check([settings, workload(fields)], { behaviors: "- ports: [9000]" });
    expect(findings).toMatchObject([
      { id: "start-fails", evidence: expect.stringContaining(evidence), fix: expect.stringContaining(fix) },
    ]);
  });

  it("is not taken for one if the ConfigMap is not in the input", async () => {
    expect((await check(workload({ app: { env } }))).found).toEqual([]);
  });

  it("may be one that a policy refuses, which a note says", async () => {
    const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
    const policy = (name, podSelector) => ({
      apiVersion: "networking.k8s.io/v1",
      kind: "NetworkPolicy",
      metadata: { name },
      spec: { podSelector },
    });
    const { notes } = await check([
      { apiVersion: "v1", kind: "Namespace", metadata: { name: "default", labels } },
      policy("all", {}),
      policy("others", { matchLabels: { app: "other" } }),
      workload({}),
    ]);
    expect(notes.map((note) => note.split(": ")[0])).toEqual([
      "unenforced:default/podSecurity",
      "unenforced:all/networkPolicy",
    ]);
  });
});
