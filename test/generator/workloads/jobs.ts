import fc from "fast-check";
import { between, flag, sometimes, weighted, type Plain } from "../choices";
import { withApp, workload, type Sketch } from "../parts";
import { deletion, gaps, patch, rounds, story, timed, type Story } from "./operations";

const BATCH = "job/batch";
/** From a process's exit until the Job's controller has counted it, and the next process runs. */
const TURNOVER_SECONDS = 2.5;

const suspend = patch(BATCH, { suspend: true });
const resume = patch(BATCH, { suspend: false });
const parallelism = (least: number, most: number) =>
  between(least, most).map((to) => patch(BATCH, { parallelism: to }));
const losePods = fc.constantFrom("delete", "evict").map((verb) => ({ [verb]: "pod", labels: { app: "batch" } }));

const size = weighted<Plain>(
  [2, fc.constant({})],
  [4, fc.record({ completions: between(2, 4), parallelism: between(1, 2) })],
  [2, fc.record({ completionMode: fc.constant("Indexed"), completions: between(2, 3), parallelism: between(1, 2) })],
  // A work queue.
  [2, fc.record({ parallelism: between(2, 3) })],
);

interface Plan {
  story: Story;
  suspend?: boolean;
  ttlSecondsAfterFinished?: number;
}

/** The Job cannot finish before the last of these steps, so it may have a time to live. */
const ttlSecondsAfterFinished = sometimes(45, fc.constantFrom(0, 3, 5));

const plans = weighted<Plan>(
  [3, fc.record({ story: story(suspend, resume), ttlSecondsAfterFinished })],
  [2, fc.record({ story: story(resume), suspend: fc.constant(true), ttlSecondsAfterFinished })],
  [2, fc.record({ story: story(fc.oneof(losePods, parallelism(1, 3))), ttlSecondsAfterFinished })],
  [2, fc.record({ story: story(resume, suspend, resume), suspend: fc.constant(true) })],
  [1, fc.record({ story: story(suspend, parallelism(0, 3), resume) })],
  [3, fc.record({ story: story(parallelism(0, 0), parallelism(1, 3)) })],
  [1, fc.record({ story: story(parallelism(3, 3), parallelism(0, 1)) })],
  [2, fc.record({ story: story(losePods, suspend, resume) })],
  [1, fc.record({ story: story(losePods, parallelism(0, 3)) })],
  [
    1,
    fc.record({ story: story(fc.oneof(losePods, fc.constant(suspend)), deletion(BATCH, "background", "foreground")) }),
  ],
);

/** A Job is suspended, resumed, widened or narrowed, or loses its pods, all beginning while its first pods run. */
export const job: fc.Arbitrary<Sketch> = fc
  .record({
    plan: plans,
    size,
    lasts: between(8, 11),
    fails: flag(15),
    stopsAfter: fc.constantFrom(0.5, 3.5, 3.5),
    stopCode: fc.constantFrom(0, 143, 143),
    restartPolicy: fc.constantFrom("Never", "Never", "OnFailure"),
    deadlineAfterFirstPods: sometimes(35, fc.constantFrom(-2, 6)),
    podReplacementPolicy: sometimes(40, fc.constantFrom("Failed", "Failed", "TerminatingOrFailed")),
    backoffLimit: sometimes(30, between(0, 2)),
    gaps,
  })
  .map(({ plan: { story, ...planned }, size, lasts, fails, stopsAfter, stopCode, gaps, ...rest }) => {
    const { restartPolicy, deadlineAfterFirstPods, ...policies } = rest;
    const activeDeadlineSeconds = deadlineAfterFirstPods && lasts + deadlineAfterFirstPods;
    const fields = { ...size, ...planned, ...policies, activeDeadlineSeconds };
    const turns = rounds(lasts + TURNOVER_SECONDS).flatMap((end) => [end - 1.5, end]);
    const firstMoves = activeDeadlineSeconds ? [...turns, activeDeadlineSeconds] : turns;
    return {
      manifests: [workload("Job", "batch", fields, { restartPolicy, ...withApp() })],
      behaviors: [
        {
          exit: { after: `${lasts}500ms`, code: fails ? 1 : 0 },
          onSigterm: { exitAfter: `${stopsAfter * 1000}ms`, code: stopCode },
        },
      ],
      ...timed(story, { first: 3, gaps, moves: [stopsAfter + 1, ...firstMoves], firstMoves }),
    };
  });
