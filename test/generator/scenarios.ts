import fc from "fast-check";
import { between, flag, sometimes, weighted, type Plain } from "./choices";
import { endingScenario, FIRST_MINOR_WITH_ENDINGS } from "./endings";
import { PORT } from "./handlers";
import { finished, minorOf, type GeneratedScenario, type TimedStep } from "./parts";
import { podRecipe, type PodRecipe } from "./pods";
import { FIRST_MINOR_WITH_WORKLOADS, workloadScenario } from "./workloads";

const service = (app: string) =>
  flag(12).map((publishNotReadyAddresses) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: app },
    spec: { selector: { app }, ports: [{ port: 80, targetPort: PORT }], publishNotReadyAddresses },
  }));

/** Runs on well past the last step. */
function assemble(
  kubernetesVersion: string,
  manifests: (Plain | undefined)[],
  behaviors: Plain[],
  timed: TimedStep[],
  shortest: number,
): GeneratedScenario {
  const until = Math.min(80, Math.max(shortest, ...timed.map(([second]) => second + 36)));
  return finished(kubernetesVersion, { manifests, behaviors, steps: timed, until });
}

const deleteWith = (grace: fc.Arbitrary<number | undefined>) =>
  fc.record({ delete: fc.constant("pod/test"), gracePeriodSeconds: grace });

const firstStop = weighted<Plain>(
  [14, deleteWith(fc.constant(undefined))],
  [3, deleteWith(between(1, 15))],
  [2, deleteWith(fc.constant(0))],
  [1, fc.constant({ evict: "pod/test" })],
);
const secondStop = deleteWith(sometimes(85, weighted([2, between(1, 10)], [1, fc.constant(0)])));

// The early ones land in an init container, a postStart hook or a startup probe.
const stops = fc
  .tuple(
    weighted([1, between(2, 9)], [3, between(10, 42)]),
    firstStop,
    sometimes(20, fc.tuple(between(1, 8), secondStop)),
  )
  .map(([at, first, second]): TimedStep[] => [
    [at, first],
    ...(second ? [[at + second[0], second[1]] as TimedStep] : []),
  ]);

/** One bare pod, usually deleted at some awkward moment. */
export function podScenario(kubernetesVersion: string): fc.Arbitrary<GeneratedScenario> {
  return fc
    .record({
      recipe: podRecipe(minorOf(kubernetesVersion), 3),
      restartPolicy: sometimes(45, fc.constantFrom("Always", "OnFailure", "OnFailure", "Never", "Never")),
      activeDeadlineSeconds: sometimes(8, between(5, 35)),
      service: sometimes(50, service("test")),
      stops: sometimes(78, stops),
      shortest: between(45, 65),
    })
    .map(({ recipe, service, stops = [], shortest, ...fields }) => {
      const metadata = { name: "test", labels: { app: "test" } };
      const pod = { apiVersion: "v1", kind: "Pod", metadata, spec: { ...fields, ...recipe.spec } };
      return assemble(kubernetesVersion, [pod, service], recipe.behaviors, stops, shortest);
    });
}

const strategy = weighted<Plain | undefined>(
  [2, fc.constant(undefined)],
  [1, fc.constant({ type: "Recreate" })],
  [
    4,
    fc
      .constantFrom<(number | string)[]>([1, 0], [0, 1], [1, 1], [2, 0], ["50%", "50%"], ["100%", 0])
      .map(([maxSurge, maxUnavailable]) => ({ type: "RollingUpdate", rollingUpdate: { maxSurge, maxUnavailable } })),
  ],
);

const NEW_IMAGE = "example/app:2";

/** The patch holds the whole pod spec, so a merge patch and a strategic one come to the same. */
function newImage({ spec }: PodRecipe): Plain {
  const containers = spec.containers.map((one, index) => (index === 0 ? { ...one, image: NEW_IMAGE } : one));
  return { patch: "deployment/web", with: { spec: { template: { spec: { ...spec, containers } } } } };
}

/** A Deployment that rolls and scales, sometimes under a quota. */
export function deploymentScenario(kubernetesVersion: string): fc.Arbitrary<GeneratedScenario> {
  const fields = fc.record({
    replicas: between(1, 3),
    strategy,
    minReadySeconds: sometimes(25, between(1, 6)),
    progressDeadlineSeconds: sometimes(20, between(10, 30)),
  });
  return fc
    .record({
      recipe: podRecipe(minorOf(kubernetesVersion), 2),
      fields,
      service: sometimes(65, service("web")),
      spareQuota: sometimes(35, between(0, 1)),
      rollAt: sometimes(88, between(6, 28)),
      newImageListensAfter: sometimes(35, fc.constantFrom("0s", "6s", "12s", "1h")),
      scale: sometimes(55, fc.tuple(between(5, 40), between(0, 4))),
      shortest: between(60, 80),
    })
    .map(({ recipe, fields, service, spareQuota, rollAt, newImageListensAfter, scale, shortest }) => {
      const labels = { app: "web" };
      const spec = {
        ...fields,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: recipe.spec },
      };
      const deployment = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec };
      const hard = { pods: String(fields.replicas + (spareQuota ?? 0)) };
      const quota = { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "team" }, spec: { hard } };
      const behaviors = [...recipe.behaviors];
      const steps: TimedStep[] = [];
      if (rollAt && newImageListensAfter) {
        behaviors.push({ match: { image: NEW_IMAGE }, listensAfter: newImageListensAfter });
        steps.push([rollAt, newImage(recipe)]);
      } else if (rollAt) steps.push([rollAt, { rolloutRestart: "deployment/web" }]);
      if (scale) {
        // Two steps at one instant would race each other in the lab.
        const at = scale[0] === rollAt ? scale[0] + 1 : scale[0];
        steps.push([at, { patch: "deployment/web", with: { spec: { replicas: scale[1] } } }]);
      }
      const manifests = [spareQuota === undefined ? undefined : quota, deployment, service];
      return assemble(kubernetesVersion, manifests, behaviors, steps, shortest);
    });
}

/** Probes, hooks, restarts, deletes and rollouts. */
export const lifecycleScenario = (kubernetesVersion: string) =>
  weighted([4, podScenario(kubernetesVersion)], [1, deploymentScenario(kubernetesVersion)]);

/** Any scenario that both the lab and the simulator can play on that version. */
export const anyScenario = (kubernetesVersion = "1.34.3") =>
  weighted(
    [2, lifecycleScenario(kubernetesVersion)],
    [minorOf(kubernetesVersion) >= FIRST_MINOR_WITH_ENDINGS ? 1 : 0, endingScenario(kubernetesVersion)],
    [minorOf(kubernetesVersion) >= FIRST_MINOR_WITH_WORKLOADS ? 3 : 0, workloadScenario(kubernetesVersion)],
  );

export const THEMES = {
  any: anyScenario,
  lifecycle: lifecycleScenario,
  endings: endingScenario,
  workloads: workloadScenario,
};
export type Theme = keyof typeof THEMES;

/** Scenarios by name. A larger count only adds to those of a smaller one. */
export function generateScenarios(seed: number, count: number, kubernetesVersion: string, theme: Theme = "any") {
  const scenarios = fc.sample(THEMES[theme](kubernetesVersion), { seed, numRuns: count, unbiased: true });
  const nameOf = (index: number) => `generated-${seed}-${String(index + 1).padStart(3, "0")}`;
  return new Map(scenarios.map((scenario, index) => [nameOf(index), scenario]));
}
