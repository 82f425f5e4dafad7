import fc from "fast-check";
import { between, flag, sometimes, weighted, type Plain } from "../choices";
import { pod, workload, type Sketch } from "../parts";
import { app, specOf } from "./app";
import { gaps, patch, timed } from "./operations";

const labels = { app: "db" };

const allowance = fc.oneof(
  fc.record({ minAvailable: fc.constantFrom<number | string>(1, 2, 3, "34%", "50%", "100%") }),
  fc.record({ maxUnavailable: fc.constantFrom<number | string>(0, 1, 2, "10%", "50%") }),
);

const budget = (name: string, matchLabels: Plain): fc.Arbitrary<Plain> =>
  fc
    .tuple(allowance, sometimes(50, fc.constantFrom("AlwaysAllow", "AlwaysAllow", "IfHealthyBudget")))
    .map(([allowance, unhealthyPodEvictionPolicy]) => ({
      apiVersion: "policy/v1",
      kind: "PodDisruptionBudget",
      metadata: { name },
      spec: { ...allowance, unhealthyPodEvictionPolicy, selector: { matchLabels } },
    }));

const secondBudget = fc.oneof(budget("team", labels), budget("team", { "statefulset.kubernetes.io/pod-name": "db-0" }));

const relief = weighted<Plain>(
  [2, fc.constant({ delete: "poddisruptionbudget/db" })],
  [1, fc.constant(patch("poddisruptionbudget/db", { minAvailable: null, maxUnavailable: "100%" }))],
  [1, fc.constant(patch("poddisruptionbudget/db", { unhealthyPodEvictionPolicy: "AlwaysAllow" }))],
);

/** Three pods are evicted in turn under one budget or two. One pod may never be ready, and they may have no owner. */
export const budgets: fc.Arbitrary<Sketch> = fc
  .record({
    app,
    budget: budget("db", labels),
    secondBudget: sometimes(35, secondBudget),
    areBare: flag(15),
    unready: sometimes(55, between(0, 2)),
    order: fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
    relief: sometimes(40, relief),
    gaps,
  })
  .map(({ app, budget, secondBudget, areBare, unready, order, relief, gaps }) => {
    const pods = areBare
      ? [0, 1, 2].map((ordinal) => pod(`db-${ordinal}`, specOf(1), { labels }))
      : [workload("StatefulSet", "db", { replicas: 3, podManagementPolicy: "Parallel" }, specOf(1))];
    const [first, second, third] = order.map((ordinal) => ({ evict: `pod/db-${ordinal}` }));
    return {
      manifests: [...pods, budget, secondBudget],
      behaviors: [...app.behaviors, unready !== undefined && { match: { pod: `db-${unready}` }, listensAfter: "1h" }],
      ...timed([first, second, relief, third], {
        first: Math.ceil(app.startsIn) + 3,
        gaps,
        moves: [app.stopsIn, app.stopsIn + app.startsIn],
        firstMoves: [],
      }),
    };
  });
