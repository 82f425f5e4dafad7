import fc from "fast-check";
import { between, flag, sometimes, type Plain } from "../choices";
import { container, halfSeconds, pod, stopping, type Sketch } from "../parts";

export const FIRST_MINOR_WITH_RESTART_RULES = 35;
const FIRST_MINOR_WITH_RESTART_ALL = 36;

const policy = fc.constantFrom("Never", "Never", "OnFailure", "Always");
const code = fc.constantFrom(0, 1, 42, 42, 42);

const exitCodes = fc.constantFrom<Plain>(
  { operator: "In", values: [42] },
  { operator: "In", values: [0, 42] },
  { operator: "NotIn", values: [0] },
  { operator: "NotIn", values: [0, 1] },
);

/** A pod whose containers have restart policies and rules of their own. The app ends once or twice, and then runs on. */
export function restartRules(minor: number): fc.Arbitrary<Sketch> {
  const actions = minor >= FIRST_MINOR_WITH_RESTART_ALL ? ["Restart", "RestartAllContainers"] : ["Restart"];
  const rule = fc.record({ action: fc.constantFrom(...actions), exitCodes });
  const exit = fc.record({ after: halfSeconds(3, 6), code });
  return fc
    .record({
      restartPolicy: policy,
      app: fc.record({
        restartPolicy: policy,
        restartPolicyRules: sometimes(80, fc.array(rule, { minLength: 1, maxLength: 2 })),
      }),
      exits: fc.array(exit, { minLength: 1, maxLength: 2 }),
      worker: sometimes(60, fc.record({ restartPolicy: sometimes(60, policy) })),
      workerCode: sometimes(50, between(0, 1)),
      setup: sometimes(40, fc.record({ restartPolicy: sometimes(50, fc.constantFrom("Never", "OnFailure")) })),
      setupFailsOnce: flag(30),
      hasSidecar: flag(25),
      stopping,
    })
    .map(({ restartPolicy, app, exits, worker, workerCode, setup, setupFailsOnce, hasSidecar, stopping }) => {
      const inits = [
        setup && container("setup", setup),
        hasSidecar && container("sidecar", { restartPolicy: "Always" }),
      ];
      const spec = {
        restartPolicy,
        ...stopping.spec,
        initContainers: inits.some(Boolean) ? inits.filter(Boolean) : undefined,
        containers: [container("app", app), worker && container("worker", worker)].filter(Boolean),
      };
      const workerEnds = worker && workerCode !== undefined;
      return {
        manifests: [pod("test", spec)],
        behaviors: [
          stopping.behavior,
          { match: { container: "app" }, runs: exits.map((exit) => ({ exit })) },
          workerEnds && { match: { container: "worker" }, runs: [{ exit: { after: "20500ms", code: workerCode } }] },
          setup && {
            match: { container: "setup" },
            exit: { after: "1500ms", code: 0 },
            runs: setupFailsOnce && [{ exit: { code: 1 } }],
          },
        ],
        until: 42,
      };
    });
}
