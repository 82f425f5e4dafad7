import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { ProbeTicker } from "../../src/kubelet/prober/ticker";
import { http, pod } from "../fixtures";
import { endingCase, holds, lifecycleCase, play } from "./play";

afterEach(() => vi.restoreAllMocks());

const database = [
  {
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "db" },
    spec: { selector: { app: "db" }, ports: [{ port: 8080 }] },
  },
  pod({ readinessProbe: http({ periodSeconds: 3 }), livenessProbe: http() }, {}, "db"),
];
const uses = fc.subarray(["start", "startup", "readiness", "liveness", "requests"], { minLength: 1 });
const seconds = (most) => fc.integer({ min: 1, max: most }).map((count) => `${count}s`);
const trouble = fc.oneof(
  fc.record({ at: seconds(300), outage: fc.constant("cache"), duration: seconds(90) }, { noNullPrototype: true }),
  fc.tuple(seconds(300), fc.constantFrom("crash", "hang", "delete")).map(([at, verb]) => ({ at, [verb]: "pod/db" })),
);

/** Any case, whose containers also need a Service and an external system, both of which have trouble. */
const caseWithNeeds = fc
  .tuple(lifecycleCase, uses, uses, seconds(20), fc.array(trouble, { minLength: 1, maxLength: 5 }))
  .map(([each, ofService, ofExternal, listensAfter, troubles]) => ({
    ...each,
    manifests: [...database, ...each.manifests],
    behaviors: [
      ...each.behaviors,
      {
        needs: [
          { service: "db", for: ofService },
          { external: "cache", for: ofExternal },
        ],
      },
      { match: { pod: "db" }, needs: [], listensAfter },
    ],
    steps: [...each.steps, ...troubles].toSorted((a, b) => parseInt(a.at) - parseInt(b.at)),
  }));

/** Which record set a timer that was going to fire anyway is no part of what happened. */
const storyOf = (sim) => sim.trace.map((record) => JSON.stringify({ ...record, cause: undefined }));

it.each([
  ["any run", lifecycleCase],
  ["a run with OOM kills, evictions and resizes", endingCase],
  ["a run with needs and outages", caseWithNeeds],
])("parking a probe worker never changes %s", (_, cases) => {
  const saved = { parked: 0, ticking: 0 };
  holds(cases, (each) => {
    const parked = play(each);
    const park = vi.spyOn(ProbeTicker.prototype, "park").mockImplementation(ProbeTicker.prototype.wait);
    const ticking = play(each);
    park.mockRestore();
    expect(storyOf(parked)).toEqual(storyOf(ticking));
    saved.parked += parked.eventsFired;
    saved.ticking += ticking.eventsFired;
  });
  expect(saved.ticking).toBeGreaterThan(saved.parked);
});
