import fc from "fast-check";
import { between, flag, seconds, sometimes, unlessEmpty, weighted, type Plain } from "./choices";
import { hook, probe } from "./handlers";

const DEFAULT_GRACE_SECONDS = 30;
const FIRST_MINOR_WITH_SIDECARS = 29;
const FIRST_MINOR_WITH_SLEEP_ACTION = 30;

interface Container {
  spec: Plain;
  behavior: Plain;
}

/** A pod's spec, and what the processes in it do. */
export interface PodRecipe {
  spec: Plain & { containers: Plain[] };
  behaviors: Plain[];
}

const onSigterm = weighted<unknown>(
  [3, fc.constant("ignore")],
  [
    7,
    fc.record({
      exitAfter: seconds(0, 14),
      code: fc.constantFrom(0, 0, 1, 143),
      closesPort: flag(30),
    }),
  ],
);

const ending = weighted<Plain>(
  [5, fc.record({ after: seconds(2, 30), code: fc.constantFrom(0, 0, 1, 1, 2) })],
  [1, fc.record({ after: seconds(3, 25), oom: fc.constant(true) })],
);

const runOverride = fc
  .record({ listensAfter: sometimes(30, seconds(0, 25)), onSigterm: sometimes(30, onSigterm) })
  .map((fields) => unlessEmpty(fields) ?? {});

/** A process that ends in every run, or only in its first runs, or never. */
const lifespan = weighted<Plain>(
  [62, fc.constant({})],
  [14, fc.record({ exit: ending })],
  [18, fc.record({ runs: fc.array(fc.record({ exit: ending }), { minLength: 1, maxLength: 2 }) })],
  [6, fc.record({ runs: fc.array(runOverride, { minLength: 1, maxLength: 2 }) })],
);

function longRunning(longestSleep: number): fc.Arbitrary<Container> {
  return fc
    .record({
      startup: sometimes(25, probe("startup")),
      liveness: sometimes(40, probe("liveness")),
      readiness: sometimes(55, probe("readiness")),
      postStart: sometimes(18, hook("postStart", longestSleep)),
      preStop: sometimes(42, hook("preStop", longestSleep)),
      listensAfter: sometimes(45, seconds(1, 14)),
      onSigterm: sometimes(78, onSigterm),
      lifespan,
    })
    .map(({ startup, liveness, readiness, postStart, preStop, lifespan, ...process }) => ({
      spec: {
        resources: JSON.stringify(lifespan).includes("oom") ? { limits: { memory: "32Mi" } } : undefined,
        startupProbe: startup?.spec,
        livenessProbe: liveness?.spec,
        readinessProbe: readiness?.spec,
        lifecycle: unlessEmpty({ postStart: postStart?.spec, preStop: preStop?.spec }),
      },
      behavior: {
        ...process,
        ...lifespan,
        probes: unlessEmpty({
          startup: startup?.behavior,
          liveness: liveness?.behavior,
          readiness: readiness?.behavior,
        }),
        hooks: unlessEmpty({ postStart: postStart?.behavior, preStop: preStop?.behavior }),
      },
    }));
}

const initContainer: fc.Arbitrary<Container> = fc.record({
  spec: fc.constant({}),
  behavior: fc.record({
    exit: fc.record({ after: seconds(1, 9), code: weighted([12, fc.constant(0)], [1, fc.constant(1)]) }),
    runs: sometimes(20, fc.tuple(fc.record({ exit: fc.record({ after: seconds(1, 6), code: fc.constant(1) }) }))),
    onSigterm: sometimes(50, onSigterm),
  }),
});

const asSidecar = ({ spec, behavior }: Container): Container => ({
  spec: { restartPolicy: "Always", ...spec },
  behavior,
});

/** One to `most` of something, fewer being likelier. */
function few<T>(item: fc.Arbitrary<T>, most: number): fc.Arbitrary<T[]> {
  const more = [sometimes(38, item), sometimes(14, item)].slice(0, most - 1);
  return fc.tuple(item, ...more).map((items) => items.filter((one) => one !== undefined));
}

function recipeOf(grace: number | undefined, inits: Container[], apps: Container[]): PodRecipe {
  const named = (name: string, { spec, behavior }: Container): Container => ({
    spec: { name, image: `example/${name}:1`, ...spec },
    behavior: { match: { container: name }, ...behavior },
  });
  const first = inits.map((one, index) => named(`${one.spec.restartPolicy ? "sidecar" : "init"}-${index + 1}`, one));
  const then = apps.map((one, index) => named(index === 0 ? "app" : `app-${index + 1}`, one));
  return {
    spec: {
      terminationGracePeriodSeconds: grace,
      initContainers: first.length > 0 ? first.map(({ spec }) => spec) : undefined,
      containers: then.map(({ spec }) => spec),
    },
    behaviors: [...first, ...then].map(({ behavior }) => behavior),
  };
}

/** A pod that Kubernetes 1.`minor` accepts, with up to `most` containers and as many init containers. */
export function podRecipe(minor: number, most: number): fc.Arbitrary<PodRecipe> {
  return sometimes(82, weighted([1, between(0, 2)], [9, between(3, 20)])).chain((grace) => {
    const container = longRunning(minor >= FIRST_MINOR_WITH_SLEEP_ACTION ? (grace ?? DEFAULT_GRACE_SECONDS) : 0);
    const init = weighted([1, initContainer], [minor >= FIRST_MINOR_WITH_SIDECARS ? 1 : 0, container.map(asSidecar)]);
    return fc
      .tuple(sometimes(45, few(init, most)), few(container, most))
      .map(([inits = [], apps]) => recipeOf(grace, inits, apps));
  });
}
