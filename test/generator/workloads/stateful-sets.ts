import fc from "fast-check";
import { between, flag, sometimes, weighted, type Plain } from "../choices";
import { workload, type Sketch } from "../parts";
import { app, minReadySeconds, release, rollTo, serviceFor, specOf } from "./app";
import { deletion, gaps, patch, rounds, scale, story, timed, type Story } from "./operations";

const DB = "statefulset/db";

interface Plan {
  updateStrategy?: Plain;
  story: Story;
}

const partitioned = (partition: number): Plain => ({ type: "RollingUpdate", rollingUpdate: { partition } });

function plans(replicas: number, start: number): fc.Arbitrary<Plan> {
  const roll = release(DB);
  const rollBack = rollTo(DB, 1);
  const rescale = scale(DB, replicas);
  // The first pod is the one that is there whatever the others do.
  const deleteFirst = fc.constant({ delete: `pod/db-${start}` });
  const deleteAll = fc.constant({ delete: "pod", labels: { app: "db" } });
  const lowerPartition = between(0, replicas - 1).map((to) => patch(DB, { updateStrategy: partitioned(to) }));
  const renumber = fc
    .constantFrom(start + 1, start === 0 ? 4 : start - 1)
    .map((to) => patch(DB, { ordinals: { start: to } }));

  const rolling = weighted(
    [3, story(roll, rescale)],
    [1, story(rescale, roll)],
    [2, story(roll, fc.constantFrom(rollBack, rollTo(DB, 3)))],
    // In order, a rollback waits for the bad pod until someone deletes it.
    [3, story(rollTo(DB, "bad"), rollBack, sometimes(60, deleteAll))],
    [2, story(roll, deleteFirst)],
    [2, story(renumber, sometimes(50, fc.oneof(roll, rescale)))],
    [1, story(roll, renumber)],
    [1, story(roll, deletion(DB, "background", "foreground", "orphan"))],
  );
  return weighted<Plan>(
    [6, fc.record({ updateStrategy: sometimes(40, fc.constant({ type: "RollingUpdate" })), story: rolling })],
    [
      3,
      fc.record({
        updateStrategy: between(1, replicas).map(partitioned),
        story: story(roll, sometimes(50, fc.oneof(deleteFirst, rescale)), lowerPartition),
      }),
    ],
    [
      2,
      fc.record({
        updateStrategy: fc.constant({ type: "OnDelete" }),
        story: story(
          roll,
          fc.oneof(deleteFirst, deleteAll, rescale),
          sometimes(40, fc.constantFrom(rollBack, patch(DB, { updateStrategy: { type: "RollingUpdate" } }))),
        ),
      }),
    ],
  );
}

/** A StatefulSet is rolled under each strategy, and meanwhile scaled, renumbered, rolled back or robbed of a pod. */
export const statefulSet: fc.Arbitrary<Sketch> = fc
  .tuple(fc.constantFrom(2, 2, 2, 3), sometimes(30, between(1, 5)))
  .chain(([replicas, start]) =>
    fc
      .record({
        app,
        plan: plans(replicas, start ?? 0),
        podManagementPolicy: sometimes(45, fc.constant("Parallel")),
        minReadySeconds,
        gaps,
        hasService: flag(40),
      })
      .map(({ app, plan: { updateStrategy, story }, gaps, hasService, ...fields }) => {
        const availableIn = app.startsIn + (fields.minReadySeconds ?? 0);
        const upIn = fields.podManagementPolicy ? availableIn : replicas * availableIn;
        const ordinals = start && { start };
        return {
          manifests: [
            workload("StatefulSet", "db", { replicas, ordinals, updateStrategy, ...fields }, specOf(1)),
            hasService && serviceFor("db"),
          ],
          behaviors: app.behaviors,
          ...timed(story, {
            first: Math.min(Math.ceil(upIn) + 2, 22),
            gaps,
            moves: rounds(app.stopsIn, availableIn),
            firstMoves: rounds(availableIn),
          }),
        };
      }),
  );
