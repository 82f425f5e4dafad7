// kubernetes#46542: a pod that cannot finish terminating used to hold its quota for ever.
// Since 1.8 it stops counting, but its replacement waits a good deal longer than that.
import { explain, Simulation, type SimulationOptions } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";

const manifests = `
apiVersion: v1
kind: ResourceQuota
metadata: { name: team }
spec:
  hard: { pods: "1" }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      terminationGracePeriodSeconds: 30
      containers:
        - { name: app, image: "example/app:1" }
`;

/** With the controllers started at 0, the quota's resync comes at 5m, 10m, 15m and so on. */
function atItsQuota(options: SimulationOptions = {}, behavior = {}) {
  const sim = new Simulation({ nodes: 2, controllersUptime: "0s", ...options });
  sim.behave(behavior);
  sim.apply(manifests);
  sim.advance("12s");
  const web = sim.workload("deployment/web");
  const stuck = web.pods[0]!;
  return { sim, web, stuck };
}

const used = (sim: Simulation) => sim.get("resourcequota/team")?.status.used?.pods;
const seconds = (sim: Simulation) => Math.floor(sim.now / 1000);

describe("a Deployment at its quota loses a node", () => {
  it("gets its replacement five and a half minutes after the stuck pod was evicted", () => {
    const { sim, web, stuck } = atItsQuota();
    sim.powerOff(stuck.node!);

    // 50 s of silence, and then the default toleration of 300 s.
    sim.runUntil(() => stuck.terminating);
    expect(seconds(sim)).toBe(365);

    // The pod stops counting after twice its grace period, but nothing makes the quota look.
    sim.advance("60s");
    expect(sim.charges("team")).toMatchObject([{ pod: stuck.name, charged: true }]);
    sim.advance("1s");
    expect(sim.charges("team")).toMatchObject([{ pod: stuck.name, charged: false }]);
    expect(used(sim)).toBe("1");

    sim.runUntil(() => used(sim) === "0");
    expect(seconds(sim)).toBe(600);
    expect(explain(web)).toMatchInlineSnapshot(`
      "Deployment web has 0 pods available: Waiting for deployment "web" rollout to finish: 0 out of 1 new replicas have been updated.
      Pod web-66d64448f9-kzdsk is terminating, and not Ready.
      It was deleted at 6m5s with 30s of grace, for a NoExecute taint that it no longer tolerated, following the power-off of node/node-1 at 12s.
      Container app was lost with its node's power at 12s.
      Its node node-1 has been off since 12s, so no kubelet can confirm that it has stopped.
      It stays until the node returns or is deleted, or the pod is deleted by force.
      ReplicaSet web-66d64448f9 has been refused a pod since 6m5s, last at 8m48.835s: exceeded quota: team, requested: pods=1, used: pods=1, limited: pods=1.
      ResourceQuota team shows 0 of 1 pods used, and a recount now would charge 0 pods.
      Pod web-66d64448f9-kzdsk: It is stuck terminating, and stopped counting at 7m5s (deletionTimestamp plus its grace period).
      At 10m: Recounted because the resync every 5m came round: pods from 1 to 0. Stuck terminating, and no longer counted: pod/web-66d64448f9-kzdsk.
      ReplicaSet web-66d64448f9 waits longer after each refusal, and freed quota does not wake it."
    `);

    // Freed quota does not wake the ReplicaSet, whose retries have been doubling since the eviction:
    // 5 ms + 10 ms + ... comes to 164 s, which is too soon, and then to 328 s.
    expect(web).toRollOutWithin("2m");
    expect(seconds(sim)).toBe(693);
    expect(stuck.terminating).toBe(true);
  });

  it("never got one before the fix", () => {
    const { sim, web, stuck } = atItsQuota({ rules: { quotaChargesStuckPods: true } });
    sim.powerOff(stuck.node!);
    sim.advance("1d");
    expect(web.pods).toEqual([stuck]);
    expect(sim.list("event").at(-1)?.message).toContain("exceeded quota: team");
  });
});

describe("a container that SIGKILL cannot end, on a healthy node", () => {
  const stuckInDiskIo = { onSigterm: "ignore", unkillableFor: "30d" };

  it("holds the quota until the resync in the same way", () => {
    const { sim, web, stuck } = atItsQuota({}, stuckInDiskIo);
    sim.delete(stuck);

    sim.advance("61s");
    expect(sim.charges("team")).toMatchObject([{ pod: stuck.name, charged: false }]);
    sim.runUntil(() => used(sim) === "0");
    expect(seconds(sim)).toBe(300);
    expect(web).toRollOutWithin("2m");
    expect(seconds(sim)).toBe(340);
    expect(stuck.terminating).toBe(true);
  });

  it("held it for as long as it lived before the fix", () => {
    const { sim, web, stuck } = atItsQuota({ rules: { quotaChargesStuckPods: true } }, stuckInDiskIo);
    sim.delete(stuck);
    sim.advance("1d");
    expect(web.pods).toEqual([stuck]);
    expect(used(sim)).toBe("1");
  });
});
