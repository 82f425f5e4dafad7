import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { recordsOf } from "../fixtures";
import { deploymentCase, endingCase, holds, lifecycleCase, play } from "./play";

const storyOf = (records) => records.map((record) => JSON.stringify(record)).join("\n");
const isTerminal = ({ status }) => status.phase === "Succeeded" || status.phase === "Failed";
const versionsOf = (sim, kind) => sim.trace.filter(({ object }) => object?.kind === kind);

describe.each([
  ["probes, hooks and deletes", lifecycleCase],
  ["memory, disk, resizes, priorities, claims, cascades and Jobs", endingCase],
])("whatever the node faults and the %s", (_, anyCase) => {
  it("the same seed gives the same trace", () => {
    holds(anyCase, (each) => void expect(storyOf(play(each).trace)).toBe(storyOf(play(each).trace)));
  });

  it("one long advance equals many short ones", () => {
    holds(fc.tuple(anyCase, fc.constantFrom(100, 400, 777, 5000)), ([each, stride]) => {
      expect(storyOf(play(each, { trace: "full", stride }).trace)).toBe(storyOf(play(each, { trace: "full" }).trace));
    });
  });

  it("watching probes changes nothing else", () => {
    holds(anyCase, (each) => {
      const heard = [];
      const watched = play(each, { prepare: (sim) => sim.on("probe.started", (record) => void heard.push(record)) });
      const [unwatched, full] = [play(each), play(each, { trace: "full" })];
      expect(storyOf(watched.trace)).toBe(storyOf(unwatched.trace));
      expect(storyOf(full.trace.filter(({ id }) => id))).toBe(storyOf(unwatched.trace));
      expect(storyOf(heard)).toBe(storyOf(recordsOf(full, "probe.started")));
    });
  });

  it("a terminal phase never reverts", () => {
    holds(anyCase, (each) => {
      const ended = new Map();
      for (const { object } of versionsOf(play(each), "Pod")) {
        expect(object.status.phase).toBe(ended.get(object.metadata.uid) ?? object.status.phase);
        if (isTerminal(object)) ended.set(object.metadata.uid, object.status.phase);
      }
    });
  });

  it("no container outlives its kill deadline, unless its kubelet dies first", () => {
    holds(anyCase, (each) => {
      const sim = play(each);
      for (const { id, uid, container, killAt } of recordsOf(sim, "container.signaled")) {
        const ends = (record) =>
          record.type === "node.kubeletRestarted" ||
          (record.type === "container.exited" && record.uid === uid && record.container === container);
        const end = sim.trace.find((record) => record.id > id && ends(record));
        expect(end?.at ?? sim.now).toBeLessThanOrEqual(killAt);
      }
    });
  });

  it("each record's cause comes before it", () => {
    holds(anyCase, (each) => void expect(play(each).trace.filter(({ id, cause }) => cause >= id)).toEqual([]));
  });

  it("a deleted pod goes once its node is back, unless the user's finalizer holds it", () => {
    const isHeld = ({ finalizers = [] }) => finalizers.includes("example.com/hold");
    holds(anyCase, (each) => {
      const sim = play(each);
      sim.advance("10m");
      expect(sim.list("pod").filter(({ metadata }) => metadata.deletionTimestamp && !isHeld(metadata))).toEqual([]);
    });
  });
});

describe("whatever a Deployment goes through", () => {
  const underQuota = deploymentCase.filter(({ manifests }) => manifests[0].kind === "ResourceQuota");

  it("admission never lets a quota's `used` pass `hard`", () => {
    holds(underQuota, (each) => {
      for (const { object } of versionsOf(play(each), "ResourceQuota"))
        expect(Number(object.status.used?.pods ?? 0)).toBeLessThanOrEqual(Number(object.spec.hard.pods));
    });
  });

  it("`used` equals a fresh count after each recount", () => {
    holds(underQuota, (each) => {
      const sim = play(each);
      const epoch = sim.date.getTime() - sim.now;
      const pods = new Map();
      let used = 0;
      for (const { type, object, at } of sim.trace) {
        if (object?.kind === "Pod") pods.set(object.metadata.uid, type === "object.deleted" ? undefined : object);
        if (object?.kind !== "ResourceQuota") continue;
        // Admission only ever raises it, so a fall is a recount.
        const isRecount = Number(object.status.used?.pods ?? 0) < used;
        used = Number(object.status.used?.pods ?? 0);
        const isStuck = ({ deletionTimestamp, deletionGracePeriodSeconds }) =>
          epoch + at > Date.parse(deletionTimestamp) + 1000 * deletionGracePeriodSeconds;
        if (isRecount)
          expect(used).toBe(
            [...pods.values()].filter((pod) => pod && !isTerminal(pod) && !isStuck(pod.metadata)).length,
          );
      }
    });
  });

  it("it converges once faults end, if it can be satisfied", () => {
    holds(deploymentCase, (each) => {
      const manifests = each.manifests.filter(({ kind }) => kind !== "ResourceQuota");
      const sim = play({ ...each, manifests, behaviors: [] });
      sim.advance("15m");
      const web = sim.workload("deployment/web");
      expect(web).toMatchObject({ rolledOut: true, available: web.object.spec.replicas });
    });
  });
});
