import fc from "fast-check";
import { between, sometimes, weighted, type Plain } from "../choices";
import { PORT } from "../handlers";
import { withApp } from "../parts";
import { patch } from "./operations";

/** A server that takes a while to start and to stop, so that a step can land in the middle of a rollout. */
export interface App {
  /** Seconds from a pod's creation until it is ready. */
  startsIn: number;
  /** Seconds from a pod's deletion until it has gone. */
  stopsIn: number;
  behaviors: Plain[];
}

export type Version = 1 | 2 | 3 | "bad";

const PROBE_PERIOD = 2;
const GRACE_SECONDS = 5;
/** What the lab's kubelet adds, in seconds. */
const FIRST_PROBE = 0.4;
const REMOVAL = 0.7;

const badVersion = weighted<Plain>(
  [3, fc.constant({ listensAfter: "1h" })],
  [1, fc.constant({ listensAfter: "1h", exit: { after: "2500ms", code: 1 } })],
);

/** It begins to listen midway between two probes. */
export const app: fc.Arbitrary<App> = fc
  .record({
    failedProbes: fc.constantFrom(1, 2, 2, 3),
    exitsAfter: sometimes(85, fc.constantFrom(0.5, 2.5, 2.5, 3.5)),
    code: fc.constantFrom(0, 0, 143),
    badVersion,
  })
  .map(({ failedProbes, exitsAfter, code, badVersion }) => ({
    startsIn: FIRST_PROBE + failedProbes * PROBE_PERIOD,
    stopsIn: (exitsAfter ?? GRACE_SECONDS) + REMOVAL,
    behaviors: [
      {
        listensAfter: `${(failedProbes - 1) * PROBE_PERIOD * 1000 + 500}ms`,
        onSigterm: exitsAfter ? { exitAfter: `${exitsAfter * 1000}ms`, code } : "ignore",
      },
      { match: { image: "*:bad" }, ...badVersion },
    ],
  }));

export const minReadySeconds = sometimes(30, between(2, 5));

export const specOf = (version: Version, fields: Plain = {}): Plain => ({
  terminationGracePeriodSeconds: GRACE_SECONDS,
  ...withApp({
    image: `example/app:${version}`,
    readinessProbe: { httpGet: { port: PORT }, periodSeconds: PROBE_PERIOD },
    ...fields,
  }),
});

/** Rolling to version 1 is a rollback. */
export const rollTo = (target: string, version: Version): Plain =>
  patch(target, { template: { spec: specOf(version) } });

/** A new version, which one time in three never gets ready. */
export const release = (target: string): fc.Arbitrary<Plain> =>
  fc.constantFrom<Version>(2, 2, "bad").map((version) => rollTo(target, version));

export const serviceFor = (name: string): Plain => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name },
  spec: { selector: { app: name }, ports: [{ port: 80, targetPort: PORT }] },
});
