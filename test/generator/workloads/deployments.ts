import fc from "fast-check";
import { between, flag, sometimes, weighted, type Plain } from "../choices";
import { workload, type Sketch } from "../parts";
import { app, minReadySeconds, release, rollTo, serviceFor, specOf } from "./app";
import { deletion, gaps, patch, rounds, scale, story, timed, type Story } from "./operations";

const WEB = "deployment/web";
const pause = patch(WEB, { paused: true });
const resume = patch(WEB, { paused: false });
const rollBack = rollTo(WEB, 1);

const rollingUpdate = fc
  .constantFrom<(number | string)[]>([1, 0], [0, 1], [1, 1], [2, 0], [0, "50%"], ["50%", "50%"])
  .map(([maxSurge, maxUnavailable]) => ({ rollingUpdate: { maxSurge, maxUnavailable } }));

const fields = fc.record({
  replicas: fc.constantFrom(1, 2, 2, 2, 3),
  strategy: sometimes(70, weighted<Plain>([1, fc.constant({ type: "Recreate" })], [3, rollingUpdate])),
  minReadySeconds,
  progressDeadlineSeconds: sometimes(35, between(14, 20)),
  revisionHistoryLimit: sometimes(30, between(0, 1)),
});

function stories(deployment: Plain, replicas: number): fc.Arbitrary<Story> {
  const roll = release(WEB);
  const rescale = scale(WEB, replicas);
  return weighted(
    [3, story(roll, pause, sometimes(40, rescale), resume)],
    [2, story(pause, roll, sometimes(40, rescale), resume)],
    [1, story(roll, pause, rollBack, resume)],
    [3, story(roll, rollBack, sometimes(30, rescale))],
    [3, story(roll, rollTo(WEB, 3), sometimes(40, fc.oneof(rescale, fc.constant(rollBack))))],
    [2, story(roll, rescale, sometimes(40, fc.constant(patch(WEB, { replicas }))))],
    // A stuck rollout keeps two ReplicaSets alive, which then share the change in proportion.
    [2, story(rollTo(WEB, "bad"), scale(WEB, replicas, 1), sometimes(50, fc.constant(rollBack)))],
    [1, story(patch(WEB, { replicas: 0 }), roll, scale(WEB, 0))],
    [1, story(rescale, { rolloutRestart: WEB })],
    [2, story(roll, deletion(WEB, "background", "foreground", "orphan"))],
    [1, story(roll, deletion(WEB, "background", "orphan", "orphan"), { apply: [deployment] })],
  );
}

/** A Deployment is paused, rolled back, rolled again, scaled or deleted, mostly in the middle of a rollout. */
export const deployment: fc.Arbitrary<Sketch> = fields.chain((fields) => {
  const manifest = workload("Deployment", "web", fields, specOf(1));
  return fc
    .record({ app, story: stories(manifest, fields.replicas), gaps, hasService: flag(40) })
    .map(({ app, story, gaps, hasService }) => {
      const availableIn = app.startsIn + (fields.minReadySeconds ?? 0);
      const moves =
        fields.strategy?.type === "Recreate" ? [app.stopsIn, app.stopsIn + availableIn] : rounds(availableIn);
      return {
        manifests: [manifest, hasService && serviceFor("web")],
        behaviors: app.behaviors,
        ...timed(story, { first: Math.ceil(availableIn) + 2, gaps, moves, firstMoves: [] }),
      };
    });
});
