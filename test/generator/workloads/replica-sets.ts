import fc from "fast-check";
import { between, flag, sometimes, weighted } from "../choices";
import { pod, workload, type Sketch } from "../parts";
import { app, minReadySeconds, release, serviceFor, specOf } from "./app";
import { deletion, gaps, relabel, scale, story, timed } from "./operations";

const WEB = "replicaset/web";
const labels = { app: "web" };

const webOf = (replicas: number, minReadySeconds?: number) =>
  workload("ReplicaSet", "web", { replicas, minReadySeconds }, specOf(1));

const ownStories = (replicas: number) =>
  weighted(
    [2, story(scale(WEB, replicas), scale(WEB, 0))],
    // A new template reaches only the pods that are made after it.
    [2, story(release(WEB), fc.oneof(scale(WEB, replicas), fc.constant({ delete: "pod", labels })))],
    [1, story({ evict: "pod", labels }, scale(WEB, replicas))],
    [1, story(scale(WEB, replicas), deletion(WEB, "background", "foreground"))],
  );

/** A ReplicaSet with no Deployment is scaled, changed or deleted, or loses its pods. */
export const replicaSet: fc.Arbitrary<Sketch> = between(1, 2).chain((replicas) =>
  fc
    .record({ app, minReadySeconds, story: ownStories(replicas), first: between(3, 10), gaps, hasService: flag(40) })
    .map(({ app, minReadySeconds, story, first, gaps, hasService }) => ({
      manifests: [webOf(replicas, minReadySeconds), hasService && serviceFor("web")],
      behaviors: app.behaviors,
      ...timed(story, { first, gaps, moves: [app.startsIn] }),
    })),
);

const adopt = (replicas: number) => ({ apply: [webOf(replicas)] });
const leave = relabel("pod/one", { app: "other" });
const comeBack = fc.constant(relabel("pod/one", labels));

// Only pods with stable names are let go, as a random name with no owner could not be compared.
const adoptions = weighted(
  [3, story(adopt(2), leave, sometimes(60, comeBack))],
  [2, story(adopt(2), deletion(WEB, "orphan"), between(1, 3).map(adopt))],
  [1, story(adopt(2), leave, deletion(WEB, "background", "foreground"))],
  [2, story(leave, between(1, 2).map(adopt), comeBack)],
  [1, story(between(0, 3).map(adopt), deletion(WEB, "background", "foreground"))],
);

/** A ReplicaSet adopts bare pods, and lets them go when they are relabelled or it is deleted. */
export const adoption: fc.Arbitrary<Sketch> = fc
  .record({ app, story: adoptions, first: between(3, 9), gaps, hasService: flag(60) })
  .map(({ app, story, first, gaps, hasService }) => ({
    manifests: [pod("one", specOf(1), { labels }), pod("two", specOf(1), { labels }), hasService && serviceFor("web")],
    behaviors: app.behaviors,
    ...timed(story, { first, gaps, moves: [app.startsIn] }),
  }));
