import fc from "fast-check";
import { between, sometimes, weighted } from "../choices";
import { pod, workload, type Sketch } from "../parts";
import { app, serviceFor, specOf } from "./app";
import { deletion, gaps, patch, relabel, rounds, story, timed } from "./operations";

const DB = "statefulset/db";

const setOf = (replicas: number) =>
  workload("StatefulSet", "db", { replicas, podManagementPolicy: "Parallel" }, specOf(1));
const join = (name: string) => relabel(`pod/${name}`, { app: "db" });
const leave = (name: string) => fc.constantFrom("other", null).map((app) => relabel(`pod/${name}`, { app }));

const stories = weighted(
  [3, story(leave("db-0"), join("db-0"))],
  [2, story(leave("db-0"), sometimes(50, fc.constant(join("stray"))), { delete: "pod/db-0" })],
  [1, story(leave("db-0"), deletion(DB, "background", "foreground"))],
  // The Service takes the stray, but the StatefulSet does not, as its name has no ordinal.
  [2, story(join("stray"), fc.oneof(leave("stray"), fc.constant({ delete: "pod/stray" })))],
  [2, story(patch("service/db", { selector: { app: "stray" } }), join("stray"))],
  [
    3,
    story(
      deletion(DB, "orphan"),
      sometimes(40, fc.constant({ delete: "pod/db-0" })),
      between(1, 3).map((replicas) => ({ apply: [setOf(replicas)] })),
    ),
  ],
);

/** Pods move out of and into a StatefulSet and its Service. */
export const relabelling: fc.Arbitrary<Sketch> = fc
  .record({ app, replicas: between(1, 2), story: stories, first: between(4, 10), gaps })
  .map(({ app, replicas, story, first, gaps }) => ({
    manifests: [setOf(replicas), serviceFor("db"), pod("stray", specOf(1))],
    behaviors: app.behaviors,
    ...timed(story, { first, gaps, moves: rounds(app.stopsIn, app.startsIn).slice(0, 2), firstMoves: [app.startsIn] }),
  }));
