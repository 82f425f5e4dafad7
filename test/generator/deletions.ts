import fc from "fast-check";
import { between, flag, sometimes } from "./choices";
import { pod, stopping, withApp, workload, type Sketch } from "./parts";

/** A workload is deleted after its pods or without them, and may be applied again. */
export const cascade: fc.Arbitrary<Sketch> = fc
  .record({
    kind: fc.constantFrom("Deployment", "StatefulSet", "Job"),
    cascade: fc.constantFrom("foreground", "foreground", "orphan"),
    count: between(1, 2),
    at: between(5, 10),
    returns: flag(40),
    stopping,
  })
  .map(({ kind, cascade, count, at, returns, stopping }) => {
    const spec = { ...stopping.spec, ...withApp() };
    const owner =
      kind === "Job"
        ? workload(kind, "web", { parallelism: count, completions: count }, { restartPolicy: "Never", ...spec })
        : workload(kind, "web", { replicas: count }, spec);
    return {
      manifests: [owner],
      behaviors: [{ ...stopping.behavior, exit: kind === "Job" ? { after: "20500ms" } : undefined }],
      steps: [[at, { delete: `${kind.toLowerCase()}/web`, cascade }], returns && [at + 15, { apply: [owner] }]],
      until: 34,
    };
  });

/** A Namespace is deleted with its pods, one of which a finalizer may hold. */
export const namespaceDelete: fc.Arbitrary<Sketch> = fc
  .record({
    at: between(4, 8),
    isHeld: flag(45),
    replicas: sometimes(60, between(1, 2)),
    hasLatecomer: flag(45),
    stopping,
  })
  .map(({ at, isHeld, replicas, hasLatecomer, stopping }) => {
    const spec = { ...stopping.spec, ...withApp() };
    return {
      namespace: "shop",
      manifests: [
        { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } },
        pod("test", spec, { finalizers: isHeld && ["example.com/hold"] }),
        !!replicas && workload("Deployment", "web", { replicas }, spec),
      ],
      behaviors: [stopping.behavior],
      steps: [[at, { delete: "namespace/shop" }], hasLatecomer && [at + 3, { apply: [pod("late", spec)] }]],
      until: 36,
    };
  });
