// A graceful node shutdown stops pods without deleting them, so no endpoint is marked terminating.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = `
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
      containers:
        - name: app
          image: example/web:1
          ports: [{ containerPort: 8080 }]
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
`;

function loseANode(how: "shutdown" | "drain") {
  const sim = new Simulation({
    strict: true,
    nodes: 2,
    kubelet: { shutdownGracePeriod: "30s" },
    latencies: { sandboxStop: "200ms" },
  });
  sim.behave({ listensAfter: "0s", onSigterm: "drain", requestTakes: "10s" });
  sim.apply(manifest);
  sim.advance("1m");

  const traffic = sim.traffic("service/web", { rate: 100, routingLag: "1s" });
  sim.advance("10s");
  const pod = sim.workload("deployment/web").pods[0]!;
  sim[how](pod.node ?? "");
  sim.advance("1m");
  return { traffic, pod, wasTerminating: pod.history.some(({ terminating }) => terminating) };
}

test("a graceful node shutdown keeps sending requests to a stopping pod", () => {
  // The pod closes its port after its sleep, at 5 s, and exits at 15 s. It stays Ready until its sandbox has stopped,
  // at 15.2 s, and the proxy hears of that at 16.2 s. For those 11.2 s it gets 50 requests a second: 560.
  const { traffic, pod, wasTerminating } = loseANode("shutdown");
  expect(wasTerminating).toBe(false);
  expect(traffic).toMatchObject({ refused: 560, failed: 560 });
  expect(explain(pod)).toContain("Its kubelet stopped it with 30s of grace, following the shutdown of node/");
});

test("a drain of the same node fails none", () => {
  // The evicted pod is terminating at once, so the proxy drops it at 1 s, within the sleep.
  const { traffic, wasTerminating } = loseANode("drain");
  expect(wasTerminating).toBe(true);
  expect(traffic).toHaveFailedNoRequest();
});
