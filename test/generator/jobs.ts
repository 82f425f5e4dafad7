import fc from "fast-check";
import { between, sometimes, weighted, type Plain } from "./choices";
import { stopping, withApp, workload, type Sketch } from "./parts";

const perIndex = fc.record({ backoffLimitPerIndex: between(0, 1), maxFailedIndexes: sometimes(50, between(0, 1)) });

const successPolicy = fc
  .constantFrom<Plain>({ succeededIndexes: "0" }, { succeededCount: 2 }, { succeededIndexes: "1-2", succeededCount: 1 })
  .map((rule) => ({ successPolicy: { rules: [rule] } }));

const policy = weighted<Plain>(
  [5, perIndex],
  [3, successPolicy],
  [2, fc.tuple(perIndex, successPolicy).map(([one, other]) => ({ ...one, ...other }))],
  [1, fc.constant({ managedBy: "example.com/queue" })],
);

/** An Indexed Job whose three indexes end apart from each other, some of them badly. */
export const indexedJob: fc.Arbitrary<Sketch> = fc
  .record({
    policy,
    parallelism: fc.constantFrom(3, 3, 2),
    durations: fc.shuffledSubarray(["2500ms", "6500ms", "11500ms"], { minLength: 3 }),
    failing: fc.subarray([0, 1, 2], { maxLength: 2 }),
    stopping,
  })
  .map(({ policy, parallelism, durations, failing, stopping }) => {
    const fields = { completionMode: "Indexed", completions: 3, parallelism, ...policy };
    const exits = durations.map((after, index) => ({
      match: { pod: `batch-${index}-*` },
      exit: { after, code: Number(failing.includes(index)) },
    }));
    return {
      manifests: [workload("Job", "batch", fields, { restartPolicy: "Never", ...stopping.spec, ...withApp() })],
      behaviors: [stopping.behavior, ...exits],
      until: 45,
    };
  });
