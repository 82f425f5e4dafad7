import fc from "fast-check";
import { sometimes, weighted, type Plain } from "../choices";
import { workload, type Sketch } from "../parts";
import { app, minReadySeconds, release, rollTo, specOf } from "./app";
import { deletion, gaps, patch, relabel, story, timed } from "./operations";

const AGENT = "daemonset/agent";
const NODE = "node/node-1";

const roll = release(AGENT);
const deletePod = { delete: "pod", labels: { app: "agent" } };
const select = (nodeSelector: Plain | null) => patch(AGENT, { template: { spec: { nodeSelector } } });
const taint = (effect: string) => patch(NODE, { taints: [{ key: "example.com/reserved", effect }] });

const updateStrategy = weighted<Plain | undefined>(
  [3, fc.constant(undefined)],
  [4, fc.constantFrom(1, "50%").map((maxSurge) => ({ rollingUpdate: { maxSurge, maxUnavailable: 0 } }))],
  [2, fc.constant({ type: "OnDelete" })],
);

/** These are rare, as each needs a cluster of its own in the lab. */
const onTheNode = fc.oneof(
  story(taint("NoSchedule"), roll, sometimes(60, fc.constant(patch(NODE, { taints: [] })))),
  story(
    select({ disk: "ssd" }),
    relabel(NODE, { disk: "ssd" }),
    sometimes(50, fc.constant(relabel(NODE, { disk: null }))),
  ),
);

const stories = weighted(
  [4, story(roll, fc.constantFrom(rollTo(AGENT, 1), rollTo(AGENT, 3)), sometimes(40, fc.constant(deletePod)))],
  [3, story(roll, deletePod)],
  [3, story(sometimes(40, roll), select({ disk: "ssd" }), select(null))],
  [1, story(select({ "kubernetes.io/os": "linux" }), roll)],
  [2, story(roll, deletion(AGENT, "background", "foreground"))],
  [2, onTheNode],
);

/** A DaemonSet is rolled under each strategy, or it and its node stop fitting each other. */
export const daemonSet: fc.Arbitrary<Sketch> = fc
  .record({ app, story: stories, gaps, updateStrategy, minReadySeconds })
  .map(({ app, story, gaps, ...fields }) => {
    const availableIn = app.startsIn + (fields.minReadySeconds ?? 0);
    const moves = [app.stopsIn, availableIn, app.stopsIn + availableIn];
    return {
      manifests: [workload("DaemonSet", "agent", fields, specOf(1))],
      behaviors: app.behaviors,
      ...timed(story, { first: Math.ceil(availableIn) + 2, gaps, moves, firstMoves: [] }),
    };
  });
