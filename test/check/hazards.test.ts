// Each hazard, beside the sound twin that differs from it in one thing.
import { describe, expect, it } from "vitest";
import { checked, http, object, server, service, sh, workload } from "./fixtures";

const found = (...args) => checked(...args).found;
const growing = (to, at) => [
  { at: "0s", uses: "10Mi" },
  { at, uses: to },
];

describe("a boot", () => {
  it("that only luck lets live is a finding", () => {
    const web = workload({ app: { livenessProbe: http({ initialDelaySeconds: 5 }) } });
    expect(checked(web, { listensAfter: "27s" })).toMatchObject({
      found: ["finding killed-while-starting"],
      figures: { slowestBoot: 25_000 },
      evidence: expect.stringContaining("if it needs over 25s"),
    });
    expect(found(web, { listensAfter: "24s" })).toEqual([]);
  });

  it("that outlasts the progress deadline is one", () => {
    const web = (progressDeadlineSeconds) => workload({ app: server, progressDeadlineSeconds });
    expect(found(web(undefined), { listensAfter: "11m" })).toEqual(["finding progress-deadline-exceeded"]);
    expect(found(web(900), { listensAfter: "11m" })).toEqual([]);
  });
});

describe.each([0, 1, 2])("a grace period of %i s", (terminationGracePeriodSeconds) => {
  const web = workload({ pod: { terminationGracePeriodSeconds } });

  it("is too short for a process with work to finish", () => {
    expect(found(web, { onSigterm: { exitAfter: "20s" } })).toEqual(["finding killed-while-stopping"]);
    expect(found(web, { onSigterm: "drain", requestTakes: "5s" })).toEqual(["finding killed-while-stopping"]);
  });

  it("is enough for one that has none", () => {
    expect(found(web, { onSigterm: { exitAfter: "500ms" } })).toEqual([]);
    expect(found(web, { onSigterm: "ignore" })).toEqual([]);
  });
});

describe("a pod that has started", () => {
  const limits = { memory: "256Mi", "ephemeral-storage": "1Gi" };
  const web = workload({ app: { ...server, livenessProbe: http(), resources: { limits } } });

  it.each([
    [{ exit: { after: "5m", code: 1 } }, "exits 1 (Error) 5m after its start"],
    [{ exit: { after: "3d" } }, "exits 0 (Completed) 72h after its start"],
    [{ memory: growing("512Mi", "12h") }, "OOMKilled"],
    [{ disk: growing("2Gi", "2h") }, "is evicted"],
    [{ probes: { liveness: { failing: [{ from: "1h", to: "62m" }] } } }, "killed by its liveness probe"],
    [{ probes: { readiness: { hanging: [{ from: "20m" }] } } }, "stops being Ready"],
  ])("is watched until %j shows", (behavior, evidence) => {
    const result = checked(web, behavior);
    expect([result.found, result.evidence]).toEqual([
      ["finding fails-while-running"],
      expect.stringContaining(evidence),
    ]);
    expect(result.figures.rolloutTakes).toBeGreaterThan(0);
  });

  it.each([
    [{ memory: growing("250Mi", "12h"), disk: growing("900Mi", "2h") }],
    [{ probes: { liveness: { failing: [{ from: "1h", to: "3615s" }] } } }],
    [{ probes: { readiness: { failing: [{ from: "20m", to: "25m" }] } } }],
  ])("survives %j", (behavior) => expect(found(web, behavior)).toEqual([]));

  it("says where the watch ended before the behaviour did", () => {
    const { workloads } = checked(web, { exit: { after: "90d" } });
    expect(workloads[0].notes).toContain("It was watched for only 744h.");
  });

  it.each([{ external: "db" }, { service: "db" }])(
    "is killed in an outage of %j if its liveness needs that",
    (need) => {
      expect(found(web, { needs: { ...need, for: "liveness" } })).toEqual(["finding outage-restarts-pods"]);
      expect(found(web, { needs: { ...need, for: "readiness" } })).toEqual([]);
    },
  );
});

describe.each(["Job", "CronJob"])("a %s", (kind) => {
  function job(fields = {}, pod = {}) {
    const made = workload({ kind, pod });
    Object.assign(made.spec.jobTemplate?.spec ?? made.spec, fields);
    return made;
  }
  const tenMinutes = { exit: { after: "10m" } };

  it("must end before its deadline, with all its completions", () => {
    expect(found(job({ activeDeadlineSeconds: 300 }), tenMinutes)).toEqual(["finding job-deadline-exceeded"]);
    expect(found(job({}, { activeDeadlineSeconds: 300 }), tenMinutes)).toEqual(["finding job-deadline-exceeded"]);
    expect(found(job({ activeDeadlineSeconds: 900 }), tenMinutes)).toEqual([]);
    const thrice = { activeDeadlineSeconds: 900, completions: 3 };
    expect(checked(job(thrice), tenMinutes).evidence).toContain("with 1 of 3 completions");
    expect(found(job({ ...thrice, parallelism: 3 }), tenMinutes)).toEqual([]);
  });

  it("must end at all", () => {
    expect(found(job(), { exit: "never" })).toEqual(["finding job-never-ends"]);
    expect(found(job({ activeDeadlineSeconds: 60 }), { exit: "never" })).toEqual(["finding job-deadline-exceeded"]);
    expect(found(job(), { exit: { after: "9h" } })).toEqual([]);
    expect(found(job(), { exit: { after: "9h", code: 2 } })).toEqual(["finding fails-while-running"]);
  });
});

describe("a claim", () => {
  const claim = (mode, spec) =>
    object("PersistentVolumeClaim", "data", {
      spec: { accessModes: [mode], resources: { requests: { storage: "1Gi" } }, ...spec },
    });
  const pod = { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] };
  const app = { ...server, volumeMounts: [{ name: "data", mountPath: "/data" }] };
  const web = (spec) => workload({ pod, app, ...spec });
  const storageClass = (provisioner, fields) => ({
    ...object("StorageClass", "own", { provisioner, ...fields }),
    apiVersion: "storage.k8s.io/v1",
  });
  const ofOwnClass = claim("ReadWriteOnce", { storageClassName: "own" });

  it("for one node stalls a rollout, which is a guess until its class is known", () => {
    const guessed = checked([claim("ReadWriteOnce"), web()]);
    expect([guessed.found, guessed.evidence]).toEqual([
      ["warning rollout-stalls"],
      expect.stringContaining("Multi-Attach"),
    ]);
    const allowedTopologies = [{ matchLabelExpressions: [{ key: "topology.kubernetes.io/zone", values: ["eu-1"] }] }];
    expect(found([storageClass("ebs.csi.aws.com", { allowedTopologies }), ofOwnClass, web()])).toEqual([
      "finding rollout-stalls",
    ]);
  });

  it.each([
    ["many nodes can share", [claim("ReadWriteMany"), web({ replicas: 3 })]],
    ["is handed over", [service(), claim("ReadWriteOncePod"), web({ strategy: { type: "Recreate" } })]],
    ["is a file share", [storageClass("nfs.csi.k8s.io"), ofOwnClass, web()]],
    [
      "waits for an admin's volume",
      [storageClass("kubernetes.io/no-provisioner", { volumeBindingMode: "WaitForFirstConsumer" }), ofOwnClass, web()],
    ],
    ["asks for no class", [claim("ReadWriteOnce", { storageClassName: "" }), web()]],
    ["names its volume", [claim("ReadWriteOnce", { volumeName: "disk" }), web()]],
  ])("that %s stalls nothing", (_, manifests) => expect(found(manifests)).toEqual([]));
});

describe("scheduling", () => {
  const term = (app) => ({
    requiredDuringSchedulingIgnoredDuringExecution: [
      { topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: { name: app } } },
    ],
  });
  const cache = workload({ name: "cache", replicas: 3, pod: { affinity: { podAntiAffinity: term("cache") } } });

  it("that is guessed is a warning, until it is accepted", () => {
    const web = workload({ pod: { schedulerName: "volcano" } });
    const { found: before, workloads } = checked(web);
    expect([before, workloads[0].figures[0].guesses]).toEqual([
      ["warning scheduling-guessed"],
      expect.arrayContaining(["scheduling:web/schedulerName"]),
    ]);
    expect(found(web, undefined, { accept: ["scheduling:*"] })).toEqual([]);
  });

  it("is no guess beside a neighbour that is in the input", () => {
    const web = (affinity) => workload({ replicas: 3, pod: { affinity: { podAffinity: term("cache"), ...affinity } } });
    expect(found(web())).toEqual(["warning scheduling-guessed"]);
    expect(found([web(), cache])).toEqual([]);
    expect(found([web({ podAntiAffinity: term("web") }), cache])).toEqual(["finding rollout-stalls"]);
  });
});

it("finds replicas that wait for each other, one at a time", () => {
  const quorum = { needs: { service: "web", atLeast: 2, for: "readiness" } };
  const peers = service({ clusterIP: "None", publishNotReadyAddresses: true });
  const db = (podManagementPolicy) => workload({ kind: "StatefulSet", replicas: 3, app: server, podManagementPolicy });
  expect(found([peers, db("OrderedReady")], quorum)).toEqual(["finding start-fails"]);
  expect(found([peers, db("Parallel")], quorum)).toEqual([]);
});

it.each(["Pod", "Job"])("takes a %s that is a hook for no server", (kind) => {
  const plain = workload({ kind, app: sh("curl web | grep ok; echo done"), pod: { restartPolicy: "Never" } });
  const hook = { ...plain, metadata: { ...plain.metadata, annotations: { "helm.sh/hook": "test" } } };
  expect(found(plain)).toEqual([expect.stringContaining("sigterm-ignored")]);
  expect(checked(hook)).toMatchObject({ found: [], figures: {} });
  expect(found(hook, { exit: "never" })).toEqual(["finding job-never-ends"]);
});
