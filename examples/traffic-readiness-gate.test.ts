// A readiness gate makes a rollout wait for the load balancer.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const GATE = "target-health.elbv2.k8s.aws/web";

const manifest = (readinessGates: string) => `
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
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      readinessGates: ${readinessGates}
      containers:
        - name: app
          image: example/web:1
          ports: [{ containerPort: 8080 }]
          readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 2 }
          lifecycle: { preStop: { sleep: { seconds: 10 } } }
`;

function startRollout(readinessGates: string) {
  const sim = new Simulation({ strict: true });
  sim.behave({ listensAfter: "3s", onSigterm: "drain", requestTakes: "100ms" });
  sim.loadBalancer("service/web", { readinessGate: GATE, registersAfter: "25s", deregistersAfter: "5s" });
  sim.apply(manifest(readinessGates));
  sim.advance("1m");

  const traffic = sim.traffic("service/web", { rate: 100 });
  const web = sim.workload("deployment/web");
  sim.rolloutRestart(web);
  return { sim, web, traffic };
}

test("without a gate, the old pods have gone before the load balancer has registered a new one", () => {
  // Kubernetes sees nothing wrong: two pods are Ready throughout.
  const { web, traffic } = startRollout("[]");
  expect(web).toKeepReady(2, "2m");
  expect(traffic).not.toHaveFailedNoRequest();
  expect(traffic.windows).toMatchObject([{ outcome: "unrouted", cause: "The load balancer had no registered pod." }]);
});

test("with a gate, each old pod stays until its replacement is registered", () => {
  const { sim, web, traffic } = startRollout(`[{ conditionType: ${GATE} }]`);
  sim.advance("15s");
  expect(explain(web)).toContain(`It waits for its readiness gate ${GATE} until`);

  expect(web).toRollOutWithin("2m");
  // The preStop sleep of 10 s outlasts the 5 s for which a terminating pod still gets requests.
  sim.advance("1m");
  expect(traffic).toHaveFailedNoRequest();
});
