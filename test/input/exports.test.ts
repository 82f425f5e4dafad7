import { readFileSync } from "node:fs";
import { check, runScenario, Simulation } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { kubeletSim, workload, yaml } from "../cli/command";
import { idsOf, pod, recordsOf, thrownBy } from "../fixtures";

/** From a real cluster: lab/scripts/export-all.ts. */
const ALL = readFileSync(new URL("get-all.yaml", import.meta.url), "utf8");
const ITEMS = parse(ALL).items;
const KINDS = ["Pod", "Service", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet", "CronJob", "Job"];
const PODS = ["agent-*", "db-0", "debugged", "migrate-*", "web-*", "web-*"];

const ofKinds = (...kinds) => ITEMS.filter(({ kind }) => kinds.includes(kind));
const podsOf = (sim) =>
  sim
    .list("Pod")
    .map(({ metadata }) => metadata.name.replace(/-.{5,}$/, "-*"))
    .sort();
const everything = (sim) => KINDS.flatMap((kind) => sim.list(kind));

function running(input, options = {}) {
  const sim = new Simulation(options);
  sim.apply(input);
  sim.advance("1m");
  return sim;
}

describe("the output of kubectl get all", () => {
  it("runs each workload's pods once, and says what was left out", () => {
    const sim = running(ALL);
    expect(podsOf(sim)).toEqual(PODS);
    expect(sim.list("ReplicaSet")).toHaveLength(1);
    const notes = sim.assumptions.filter(({ kind }) => kind === "exported");
    expect(notes.map(({ level }) => level)).toEqual(Array(6).fill("note"));
    expect(notes.map(({ message }) => message)).toContainEqual(expect.stringContaining("(2 Pods, 2 ReplicaSets)"));
  });

  it.each([
    ["as a List", [parse(ALL)]],
    ["object by object", ITEMS],
  ])("does the same in a scenario, %s", async (_, manifests) => {
    expect(podsOf(runScenario({ manifests, until: "1m" }))).toEqual(PODS);
    const steps = ["1s", "30s"].map((at) => ({ at, apply: manifests }));
    const sim = runScenario({ steps, until: "1m" });
    expect([podsOf(sim), recordsOf(sim, "request.refused")]).toEqual([PODS, []]);
    const { stdout } = await kubeletSim(["run", "-"], { input: yaml({ manifests, until: "1m" }) });
    expect(stdout).toContain("its controller creates its own");
  });

  it("is checked as its outermost workloads", () => {
    const { workloads, skipped } = check(ALL);
    expect(workloads.map((each) => each.workload).sort()).toEqual([
      "cronjob/report",
      "daemonset/agent",
      "deployment/web",
      "job/migrate",
      "pod/debugged",
      "statefulset/db",
    ]);
    expect(skipped.map(({ message }) => message)).toContainEqual(expect.stringContaining("ephemeral containers"));
  });

  it("can be applied to a served cluster, which has a kubernetes Service of its own", async () => {
    const sim = new Simulation();
    const server = await serve(sim);
    onTestFinished(() => server.close());
    const { clusterIP } = sim.get("service/kubernetes").spec;
    sim.apply(ALL);
    expect(sim.get("service/kubernetes").spec.clusterIP).toBe(clusterIP);
  });
});

describe("a part of an export", () => {
  const webPods = (sim) => podsOf(sim).filter((name) => name.startsWith("web"));

  it.each([[["Deployment", "Pod"]], [["ReplicaSet", "Pod"]], [["Deployment", "ReplicaSet"]], [["Pod"]]])(
    "runs a Deployment's two pods from %j",
    (kinds) => expect(webPods(running(ofKinds(...kinds)))).toHaveLength(2),
  );

  it("runs a Job that had finished from its start, under a selector of its own", () => {
    const sim = new Simulation();
    sim.apply(ofKinds("Job")[0]);
    const { metadata, spec, status } = sim.get("job/migrate");
    expect(Object.values(spec.selector.matchLabels)).toEqual([metadata.uid]);
    expect(status.succeeded).toBeUndefined();
    sim.advance("1m");
    expect(sim.get("job/migrate").status.succeeded).toBe(1);
  });

  it("runs a pod without its ephemeral containers, which only an export may have", () => {
    const debugged = ITEMS.find(({ metadata }) => metadata.name === "debugged");
    const sim = running(debugged);
    expect(sim.pod("debugged").status).toBe("Running");
    expect(idsOf(sim)).toContainEqual(expect.stringMatching(/^exported:.*ephemeralContainers/));
    const { ephemeralContainers } = debugged.spec;
    expect(() => running(pod({}, { ephemeralContainers }))).toThrow("cannot be set on create");
  });

  it("runs a DaemonSet's pod that was tied to a node which is not here", () => {
    const [agent] = ofKinds("Pod");
    const sim = running(agent, { nodes: [{ name: "other" }] });
    expect(sim.pod(agent.metadata.name).status).toBe("Running");
  });

  it("keeps the pods of a controller that is not simulated", () => {
    const owner = { apiVersion: "apps.kruise.io/v1beta1", kind: "StatefulSet", name: "db" };
    const owned = pod();
    owned.metadata.ownerReferences = [{ ...owner, uid: "1", controller: true }];
    expect(podsOf(running([{ ...owner, name: undefined, metadata: { name: "db" } }, owned]))).toEqual(["web"]);
  });
});

describe("an export with objects that belong to no namespace", () => {
  const elsewhere = { seed: 7, nodes: [{ name: "far" }] };

  it.each([[["Node", "Pod"]], [["Pod", "Node"]]])("keeps a pod on its node, from %j", (kinds) => {
    const source = running(pod(), elsewhere);
    const objects = kinds.flatMap((kind) => source.list(kind));
    const sim = running(objects);
    sim.apply(objects);
    expect(sim.get("pod/web")).toMatchObject({ spec: { nodeName: "far" }, status: { phase: "Running" } });
    expect(idsOf(sim)).not.toContainEqual(expect.stringMatching(/^absent:/));
  });

  it("leaves a pod where it was scheduled again, when its old node comes later", () => {
    const source = running(pod(), elsewhere);
    const sim = running(source.list("Pod"));
    const before = sim.get("pod/web");
    sim.apply([...source.list("Node"), ...source.list("Pod")]);
    expect(sim.get("pod/web")).toEqual(before);
  });

  const claim = {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "data" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  };
  const mounting = pod({}, { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] });

  it.each([[["pv", "pvc", "pod"]], [["pod", "pvc", "pv"]]])("binds a volume to its claim again, from %j", (kinds) => {
    const source = running([claim, mounting], elsewhere);
    const objects = kinds.flatMap((kind) => source.list(kind));
    const sim = running(objects);
    const storage = () => [...sim.list("pv"), ...sim.list("pvc")];
    const before = storage();
    expect(before.map(({ status }) => status.phase)).toEqual(["Bound", "Bound"]);
    expect(sim.pod("web").status).toBe("Running");
    sim.apply(objects);
    expect(storage()).toEqual(before);
  });

  it("leaves a Released volume released", () => {
    const [volume] = running([claim, mounting], elsewhere).list("pv");
    const spec = { ...volume.spec, persistentVolumeReclaimPolicy: "Retain" };
    const sim = running({ ...volume, spec, status: { phase: "Released" } });
    expect(sim.list("pv")[0].status.phase).toBe("Released");
  });
});

describe("the same export applied twice", () => {
  const kinds = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod"];
  const simulated = everything(running(kinds.map((kind) => workload({ kind, name: kind.toLowerCase() }))));

  it.each([
    ["all of a real cluster's", ITEMS],
    ...KINDS.map((kind) => [`a real cluster's ${kind}s`, ofKinds(kind)]),
    ["one without UIDs", ofKinds("Deployment").map((each) => ({ ...each, metadata: { ...each.metadata, uid: null } }))],
    ["that of a simulation with the same seed, and so the same UIDs", simulated],
  ])("changes nothing: %s", (_, objects) => {
    const sim = running(objects);
    const before = everything(sim);
    sim.apply(objects);
    expect(everything(sim)).toEqual(before);
  });

  it("takes an edit that was made in between", () => {
    const sim = running(ALL);
    sim.apply(ALL.replace("    replicas: 2\n", "    replicas: 3\n"));
    sim.advance("1m");
    expect(podsOf(sim)).toEqual([...PODS, "web-*"]);
  });

  it("is still a conflict for an object that was read from this simulation, and has changed since", () => {
    const sim = running(workload());
    const stale = sim.get("deployment/web");
    sim.patch("deployment/web", { spec: { replicas: 3 } });
    expect(thrownBy(() => sim.apply(stale)).code).toBe(409);
  });
});
