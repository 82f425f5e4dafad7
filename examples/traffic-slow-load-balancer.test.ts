// A rollout goes by readiness, and knows nothing of the load balancer.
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
  sim.apply(manifest(minReadySeconds));
  sim.advance("1m");

  const traffic = sim.traffic("service/web", { rate: 100, routingLag: { add: "15s", remove: "2s" } });
  const web = sim.workload("deployment/web");
  const [old] = web.pods;
  sim.rolloutRestart(web);
  expect(web).toRollOutWithin("1m");
  sim.advance("1m");
  return { traffic, old };
}

test("a new pod is Ready before the load balancer has added it, so one replica means an outage", () => {
  // The old pod is deleted as soon as the new one is Ready. With no other endpoint it is still used, and serves until
  // its sleep ends at 5 s. The new one is added at 15 s. That leaves 10 s, at 100 requests a second.
  const { traffic, old } = rollOut(0);
  expect(traffic.failed).toBe(1000);
  expect(traffic.windows.at(0)?.cause).toBe('The container "app" had closed its port.');
  expect(traffic.windows.at(-1)?.cause).toBe("The proxy had not yet learned of the ready endpoint.");
  expect(explain(old)).toContain("following the rollout restart of deployment/web at 1m");
});

test("minReadySeconds keeps the old pod until the new one has been added", () => {
  // The old pod is deleted about 20 s after the new one is Ready, and so after the 15 s.
  expect(rollOut(20).traffic).toHaveFailedNoRequest();
});
