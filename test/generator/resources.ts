import fc from "fast-check";
import { between, flag, sometimes, weighted, type Plain } from "./choices";
import { PORT } from "./handlers";
import { container, halfSeconds, line, pod, stopping, withApp, workload, type Sketch } from "./parts";

const restartPolicy = sometimes(50, fc.constantFrom("OnFailure", "Never"));
const readinessProbe = sometimes(35, fc.record({ httpGet: fc.constant({ port: PORT }), periodSeconds: between(2, 5) }));
const memoryOf = (mebibytes: number): Plain => ({ memory: `${mebibytes}Mi` });

/** A use that passes the limit at about that second, by a steady leak or a jump, or that only comes near it. */
const towards = (limit: number, second: number) =>
  weighted(
    [4, fc.constant(line([0, limit / 4], [2 * second, (7 * limit) / 4]))],
    [4, fc.constant(line([second - 1, limit / 4], [second + 1, (7 * limit) / 4]))],
    [1, fc.constant(line([0, limit / 4], [second, (3 * limit) / 4], [second + 5, limit / 4]))],
  );

const limited = fc
  .tuple(fc.constantFrom(48, 64, 96), between(4, 16))
  .chain(([limit, second]) => fc.record({ limit: fc.constant(limit), use: towards(limit, second) }));

/** A process whose memory nears its container's limit, or its pod's. */
export const leak: fc.Arbitrary<Sketch> = fc
  .record({
    limited,
    restartPolicy,
    readinessProbe,
    stopping,
    firstRunOnly: flag(35),
    hasNeighbour: flag(30),
    limitsThePod: flag(15),
    replicas: sometimes(25, between(1, 2)),
    deleteAt: sometimes(25, between(8, 28)),
  })
  .map(({ limited, restartPolicy, readinessProbe, stopping, replicas, deleteAt, ...shape }) => {
    const resources = { limits: memoryOf(limited.limit) };
    const app = container("app", { readinessProbe, resources: shape.limitsThePod ? undefined : resources });
    const containers = shape.hasNeighbour ? [app, container("worker")] : [app];
    const spec = { ...stopping.spec, resources: shape.limitsThePod && resources, containers };
    const use = { memory: limited.use };
    return {
      manifests: [
        replicas ? workload("Deployment", "web", { replicas }, spec) : pod("test", { restartPolicy, ...spec }),
      ],
      behaviors: [stopping.behavior, { match: { container: "app" }, ...(shape.firstRunOnly ? { runs: [use] } : use) }],
      steps: [!replicas && !!deleteAt && [deleteAt, { delete: "pod/test" }]],
      until: 45,
    };
  });

/** A process that fills its writable layer. */
export const fullDisk: fc.Arbitrary<Sketch> = fc
  .record({ limited, restartPolicy, stopping, preStop: sometimes(45, halfSeconds(1, 6)), hasNeighbour: flag(30) })
  .map(({ limited, restartPolicy, stopping, preStop, hasNeighbour }) => {
    const lifecycle = preStop && { preStop: { exec: { command: ["/bin/prestop"] } } };
    const app = container("app", { lifecycle, resources: { limits: { "ephemeral-storage": `${limited.limit}Mi` } } });
    const containers = hasNeighbour ? [app, container("worker")] : [app];
    const hooks = preStop && { preStop: { takes: preStop } };
    return {
      manifests: [pod("test", { restartPolicy, ...stopping.spec, containers })],
      behaviors: [stopping.behavior, { match: { container: "app" }, disk: limited.use, hooks }],
      until: 50,
    };
  });

/** A pod that grows until its node is short of memory, but not so far that the kernel kills first. */
export const nodePressure: fc.Arbitrary<Sketch> = fc
  .record({
    uptime: between(27, 36),
    growsAt: between(4, 12),
    request: sometimes(60, fc.constantFrom(20, 60)),
    neighbourRequests: fc.constantFrom(140, 200),
    transition: sometimes(50, fc.constantFrom("5s", "15s")),
    latecomer: sometimes(60, fc.record({ resources: sometimes(50, fc.constant({ requests: memoryOf(10) })) })),
    stopping,
  })
  .map(({ uptime, growsAt, request, neighbourRequests, transition, latecomer, stopping }) => ({
    // The eviction manager's ticks count from the kubelet's start.
    controllersUptime: `${uptime}s`,
    nodes: [{ name: "node-1", allocatable: memoryOf(300) }],
    kubelet: { evictionHard: { "memory.available": "200Mi" }, evictionPressureTransitionPeriod: transition },
    manifests: [
      pod("steady", withApp({ resources: { requests: memoryOf(neighbourRequests) } })),
      pod("greedy", { ...stopping.spec, ...withApp({ resources: request && { requests: memoryOf(request) } }) }),
    ],
    behaviors: [
      { match: { pod: "steady" }, memory: "120Mi" },
      { match: { pod: "greedy" }, ...stopping.behavior, memory: line([growsAt, 80], [growsAt + 2, 260]) },
    ],
    steps: [latecomer && [42, { apply: [pod("late", withApp(latecomer))] }]],
    until: 55,
  }));

const resizeOf = (resources: Plain): Plain => ({
  resize: "pod/test",
  with: { spec: { containers: [{ name: "app", resources }] } },
});

/** A container whose memory limit changes once or twice, perhaps under a quota, perhaps in time for a leak. */
export const resize: fc.Arbitrary<Sketch> = fc
  .record({
    at: between(4, 12),
    first: fc.constantFrom(48, 96, 128, 192),
    second: sometimes(40, fc.tuple(between(3, 12), fc.constantFrom(56, 80, 160))),
    policy: sometimes(60, fc.constantFrom("RestartContainer", "RestartContainer", "NotRequired")),
    hasQuota: flag(30),
    leaksAt: sometimes(35, between(14, 24)),
    readinessProbe,
    stopping,
  })
  .map(({ at, first, second, policy, hasQuota, leaksAt, readinessProbe, stopping }) => {
    const sized = (limit: number): Plain => ({ requests: memoryOf(limit / 2), limits: memoryOf(limit) });
    const resizePolicy = policy && [{ resourceName: "memory", restartPolicy: policy }];
    const hard = { "limits.memory": "150Mi" };
    return {
      manifests: [
        hasQuota && { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "team" }, spec: { hard } },
        pod("test", { ...stopping.spec, ...withApp({ resources: sized(64), resizePolicy, readinessProbe }) }),
      ],
      behaviors: [{ ...stopping.behavior, memory: leaksAt && line([leaksAt, 16], [leaksAt + 2, 88]) }],
      steps: [[at, resizeOf(sized(first))], second && [at + second[0], resizeOf(sized(second[1]))]],
      until: 40,
    };
  });

/** A resize that waits for a neighbour to leave, or that the node could never hold. */
export const resizeWithoutRoom: fc.Arbitrary<Sketch> = fc
  .record({ cpu: fc.constantFrom("700m", "900m", "1500m"), leavesAt: sometimes(75, between(10, 16)), stopping })
  .map(({ cpu, leavesAt, stopping }) => {
    const spec = { ...stopping.spec, ...withApp({ resources: { requests: { cpu: "400m" } } }) };
    return {
      nodes: [{ name: "node-1", allocatable: { cpu: "1" } }],
      manifests: [pod("test", spec), pod("neighbour", spec)],
      behaviors: [stopping.behavior],
      steps: [[5, resizeOf({ requests: { cpu } })], !!leavesAt && [leavesAt, { delete: "pod/neighbour" }]],
      until: 34,
    };
  });
