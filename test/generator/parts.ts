import fc from "fast-check";
import { between, sometimes, weighted, type Plain } from "./choices";

export interface GeneratedScenario {
  kubernetesVersion: string;
  nodes?: Plain[];
  kubelet?: Plain;
  controllersUptime?: string;
  startTime?: string;
  namespace?: string;
  manifests: Plain[];
  behaviors: Plain[];
  steps: Plain[];
  until: string;
}

export type TimedStep = [second: number, step: Plain];

/** A scenario for any version. Its lists may have gaps, for what was left out this time. */
export interface Sketch extends Omit<
  GeneratedScenario,
  "kubernetesVersion" | "manifests" | "behaviors" | "steps" | "until"
> {
  manifests: (Plain | false | undefined)[];
  behaviors: (Plain | false | undefined)[];
  steps?: (TimedStep | false | undefined)[];
  until: number;
}

export const minorOf = (version: string) => Number(version.split(".")[1]);

/** Going through JSON drops every `undefined` and shares nothing. */
export function finished(kubernetesVersion: string, sketch: Sketch): GeneratedScenario {
  const { manifests, behaviors, steps = [], until, ...settings } = sketch;
  const inOrder = steps.filter((step) => !!step).toSorted(([a], [b]) => a - b);
  const scenario = {
    kubernetesVersion,
    ...settings,
    manifests: manifests.filter(Boolean),
    behaviors: behaviors.filter(Boolean),
    steps: inOrder.map(([second, step]) => ({ at: `${second}s`, ...step })),
    until: `${until}s`,
  };
  return JSON.parse(JSON.stringify(scenario));
}

export const container = (name: string, fields: Plain = {}): Plain => ({ name, image: `example/${name}:1`, ...fields });

export const withApp = (fields: Plain = {}): Plain => ({ containers: [container("app", fields)] });

export const pod = (name: string, spec: Plain, metadata: Plain = {}): Plain => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels: { app: name }, ...metadata },
  spec,
});

type WorkloadKind = "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet" | "Job";

export function workload(kind: WorkloadKind, name: string, fields: Plain, spec: Plain): Plain {
  const labels = { app: name };
  const selector = kind === "Job" ? undefined : { matchLabels: labels };
  const serviceName = kind === "StatefulSet" ? name : undefined;
  return {
    apiVersion: kind === "Job" ? "batch/v1" : "apps/v1",
    kind,
    metadata: { name },
    spec: { ...fields, serviceName, selector, template: { metadata: { labels }, spec } },
  };
}

/** A line of memory or disk use. */
export const line = (...points: [second: number, mebibytes: number][]): Plain[] =>
  points.map(([second, mebibytes]) => ({ at: `${second}s`, uses: `${mebibytes}Mi` }));

/** Never a whole second, which would be a dead heat with a grace period. */
export const halfSeconds = (min: number, max: number) => between(min, max).map((count) => `${count}500ms`);

export interface Stopping {
  spec: Plain;
  behavior: Plain;
}

/** How a pod takes being stopped, which is over within 10 s. */
export const stopping: fc.Arbitrary<Stopping> = fc.record({
  spec: fc.record({ terminationGracePeriodSeconds: between(3, 10) }),
  behavior: fc.record({
    onSigterm: sometimes(
      85,
      weighted<unknown>(
        [2, fc.constant("ignore")],
        [3, fc.record({ exitAfter: halfSeconds(1, 7), code: fc.constantFrom(0, 1, 143) })],
      ),
    ),
  }),
});
