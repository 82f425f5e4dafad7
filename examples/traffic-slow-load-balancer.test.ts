// A rollout goes by readiness, and knows nothing of the load balancer. Where its controller can set a readiness gate,
// see traffic-readiness-gate.test.ts. Where it cannot, minReadySeconds is the fix.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = (minReadySeconds: number) => `
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 1
  minReadySeconds: ${minReadySeconds}
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: app
          image: example/web:1
          ports: [{ containerPort: 8080 }]
          readinessProbe: { httpGet: { port: 8080 } }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
`;

function rollOut(minReadySeconds: number) {
  const sim = new Simulation({ strict: true });
  sim.behave({ listensAfter: "3s", onSigterm: "drain", requestTakes: "100ms" });
  sim.loadBalancer("service/web", { registersAfter: "15s", deregistersAfter: "2s" });
  sim.apply(manifest(minReadySeconds));
  sim.advance("1m");

  const traffic = sim.traffic("service/web", { rate: 100 });
  const web = sim.workload("deployment/web");
  const old = web.pods[0]!;
  sim.rolloutRestart(web);
  expect(web).toRollOutWithin("1m");
  sim.advance("1m");
  return { traffic, old };
}

test("a new pod is Ready before the load balancer has registered it, so one replica means an outage", () => {
  // The old pod is deleted as soon as the new one is Ready, and deregistered 2 s later. The new one is registered at
  // 15 s. That leaves 13 s, at 100 requests a second.
  const { traffic, old } = rollOut(0);
  expect(traffic.failed).toBe(1300);
  expect(traffic.windows).toMatchObject([{ cause: "The load balancer had no registered pod." }]);
  expect(explain(old)).toContain("following the rollout restart of deployment/web at 1m");
});

test("minReadySeconds keeps the old pod until the new one has been registered", () => {
  // The old pod is deleted about 20 s after the new one is Ready, and so after the 15 s.
  expect(rollOut(20).traffic).toHaveFailedNoRequest();
});
