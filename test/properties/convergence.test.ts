import { describe, expect, it } from "vitest";
import { recordsOf } from "../fixtures";
import { endingCase, holds, play } from "./play";

const KINDS = ["pod", "deployment", "statefulset", "job", "persistentvolumeclaim"];

const isActive = ({ status }) => status.phase === "Pending" || status.phase === "Running";
const has = ({ status }, type) => status.conditions?.some((each) => each.type === type && each.status === "True");
const namesOf = (objects) => objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`);

/** Every fault has ended by now, and so has the longest wait that follows one. */
function settled(each) {
  const sim = play(each);
  sim.advance("30m");
  return sim;
}

describe("whatever ends a pod or keeps it off a node, once the node faults are over", () => {
  it("time costs nothing, unless a container still crashes or waits for its disk", () => {
    holds(endingCase, (each) => {
      const sim = settled(each);
      const before = { at: sim.now, eventsFired: sim.eventsFired };
      sim.advance("1h");
      const crashes = recordsOf(sim, "container.exited").some(({ at }) => at > before.at);
      const awaitsDisk = sim.list("pod").some(({ spec, status }) => spec.nodeName && status.phase === "Pending");
      if (!crashes && !awaitsDisk) expect(sim.eventsFired).toBe(before.eventsFired);
    });
  });

  it("no pod is left nominated, and none waits that a new look would place", () => {
    holds(endingCase, (each) => {
      const sim = settled(each);
      const waiting = () => namesOf(sim.list("pod").filter(({ spec }) => !spec.nodeName));
      expect(namesOf(sim.list("pod").filter(({ status }) => status.nominatedNodeName))).toEqual([]);
      const before = waiting();
      sim.patch("node/node-1", { metadata: { labels: { poked: "yes" } } });
      expect(waiting()).toEqual(before);
    });
  });

  it("no node is under pressure, and no resize is half done", () => {
    holds(endingCase, (each) => {
      const sim = settled(each);
      expect(namesOf(sim.list("node").filter((node) => has(node, "MemoryPressure")))).toEqual([]);
      expect(namesOf(sim.list("pod").filter((pod) => isActive(pod) && has(pod, "PodResizeInProgress")))).toEqual([]);
    });
  });

  it("a Job of the cluster's own has finished, and let its pods go", () => {
    holds(endingCase, (each) => {
      const sim = settled(each);
      const isUnfinished = (job) => !job.spec.managedBy && !has(job, "Complete") && !has(job, "Failed");
      const isTracked = ({ metadata }) => metadata.finalizers?.includes("batch.kubernetes.io/job-tracking");
      expect(namesOf([...sim.list("job").filter(isUnfinished), ...sim.list("pod").filter(isTracked)])).toEqual([]);
    });
  });

  it("no owner is still being deleted, and nothing has an owner that has gone", () => {
    holds(endingCase, (each) => {
      const sim = settled(each);
      const objects = [...KINDS, "replicaset"].flatMap((kind) => sim.list(kind));
      const uids = new Set(objects.map(({ metadata }) => metadata.uid));
      const isStray = ({ metadata }) => metadata.ownerReferences?.some(({ uid }) => !uids.has(uid));
      const isCascading = ({ metadata }) => metadata.finalizers?.some((name) => /^(foreground|orphan)/.test(name));
      expect(namesOf(objects.filter((object) => isStray(object) || isCascading(object)))).toEqual([]);
    });
  });
});
