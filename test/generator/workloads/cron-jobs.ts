import fc from "fast-check";
import { between, sometimes, weighted, type Plain } from "../choices";
import { withApp, type Sketch, type TimedStep } from "../parts";
import { deletion, patch } from "./operations";

const REPORT = "cronjob/report";
const suspend = patch(REPORT, { suspend: true });
const resume = patch(REPORT, { suspend: false });

/** Of the two delays after a scheduled time, only the first is within the deadline. */
const STARTING_DEADLINE = 12;
const delay = fc.constantFrom(5, 17);

interface Plan {
  suspend?: boolean;
  /** Their seconds count from the first scheduled time. */
  steps: TimedStep[];
}

const plans = weighted<Plan>(
  [4, fc.constant({ steps: [] })],
  [2, delay.map((late) => ({ suspend: true, steps: [[late, resume]] }))],
  [1, delay.map((late) => ({ suspend: true, steps: [[60 + late, resume]] }))],
  [3, delay.map((late) => ({ steps: [[20, suspend] as TimedStep, [60 + late, resume]] }))],
  [1, fc.constantFrom("Forbid", "Replace").map((to) => ({ steps: [[30, patch(REPORT, { concurrencyPolicy: to })]] }))],
  [1, deletion(REPORT, "background", "foreground", "orphan").map((step) => ({ steps: [[70, step]] }))],
);

const cronJobOf = (fields: Plain): Plain => {
  const template = { metadata: { labels: { app: "report" } }, spec: { restartPolicy: "Never", ...withApp() } };
  return {
    apiVersion: "batch/v1",
    kind: "CronJob",
    metadata: { name: "report" },
    spec: { schedule: "* * * * *", ...fields, jobTemplate: { spec: { backoffLimit: 0, template } } },
  };
};

/** A CronJob comes due twice, and may then be suspended or have its first Job still running. */
export const cronJob: fc.Arbitrary<Sketch> = fc
  .record({
    dueIn: between(4, 8),
    plan: plans,
    lasts: fc.constantFrom(7, 7, 66, 79),
    code: fc.constantFrom(0, 0, 1),
    concurrencyPolicy: sometimes(75, fc.constantFrom("Forbid", "Forbid", "Replace")),
    startingDeadlineSeconds: sometimes(50, fc.constant(STARTING_DEADLINE)),
    successfulJobsHistoryLimit: sometimes(50, between(0, 1)),
    failedJobsHistoryLimit: sometimes(30, fc.constant(0)),
  })
  .map(({ dueIn, plan: { steps, suspend }, lasts, code, ...fields }) => ({
    startTime: `2025-01-01T00:00:${60 - dueIn}Z`,
    manifests: [cronJobOf({ ...fields, suspend })],
    behaviors: [{ exit: { after: `${lasts}500ms`, code }, onSigterm: { exitAfter: "2500ms", code: 143 } }],
    steps: steps.map(([second, step]): TimedStep => [dueIn + second, step]),
    until: dueIn + 91,
  }));
