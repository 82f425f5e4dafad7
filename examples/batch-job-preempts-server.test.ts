// A nightly Job has a priority class and the server has none. On a full node, the Job takes the server's place.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, it } from "vitest";

const server = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - { name: app, image: "example/web:1", resources: { requests: { cpu: "1" } } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec:
  minAvailable: 1
  selector: { matchLabels: { app: web } }
`;

const batch = (preemptionPolicy: string) => `
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: batch }
value: 1000
preemptionPolicy: ${preemptionPolicy}
---
apiVersion: batch/v1
kind: Job
metadata: { name: report }
spec:
  template:
    spec:
      priorityClassName: batch
      restartPolicy: Never
      containers:
        - { name: report, image: "example/report:1", resources: { requests: { cpu: 1500m } } }
`;

function serving() {
  const sim = new Simulation({ nodes: [{ allocatable: { cpu: "2" } }] });
  sim.behave(
    { match: { container: "app" }, listensAfter: "2s", onSigterm: { exitAfter: "5s" } },
    { match: { container: "report" }, exit: { after: "10m", code: 0 } },
  );
  sim.apply(server);
  sim.advance("1m");
  const web = sim.workload("deployment/web");
  return { sim, web, pod: web.pods[0]! };
}

it("loses the server for as long as the Job runs, in spite of its budget", () => {
  const { sim, web, pod } = serving();
  sim.apply(batch("PreemptLowerPriority"));

  expect(() => expect(pod).toStayReadyFor("5m")).toThrow("The scheduler preempted it");
  expect(explain(pod)).toMatchInlineSnapshot(`
    "Pod web-85fbdbc7cb-bqcq9 has ended in phase Succeeded.
    It was deleted at 1m with 30s of grace, following the apply of job/report at 1m.
    At 1m: The scheduler preempted it to make room on node-1 for pod report-tvpq2, whose priority is 1000 while its own is 0. That violates the PodDisruptionBudget web, which the scheduler respects only if it can.
    Container app got SIGTERM at 1m, and exited 0 at 1m5s."
  `);

  // The replacement has no room until the Job has ended.
  sim.advance("9m");
  expect(web.available).toBe(0);
  expect(explain(web)).toContain("1 Insufficient cpu");
  expect(web).toRollOutWithin("2m");
});

it("keeps the server if the class may not preempt, and then the Job waits", () => {
  const { sim, pod } = serving();
  sim.apply(batch("Never"));

  expect(pod).toStayReadyFor("1h");
  expect(explain(sim.workload("job/report"))).toContain("not eligible due to preemptionPolicy=Never");
});
