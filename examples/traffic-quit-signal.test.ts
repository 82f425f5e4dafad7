// `nginx -s quit` asks for a graceful stop and returns. The kubelet then sends SIGTERM, which is a fast stop.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = (hook: string) => `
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
          image: example/nginx:1
          ports: [{ containerPort: 8080 }]
          lifecycle: { preStop: { exec: { command: [sh, -c, "${hook}"] } } }
`;

function deleteOnePod(hook: string, takes: string) {
  const sim = new Simulation({ strict: true });
  sim.behave({
    listensAfter: "0s",
    requestTakes: "10s",
    hooks: { preStop: { signals: "drain", takes } },
    onSigterm: { exitAfter: "0s" },
  });
  sim.apply(manifest(hook));
  sim.advance("1m");

  const traffic = sim.traffic("service/web", { rate: 10, routingLag: "0s" });
  sim.advance("1m");
  const pod = sim.workload("deployment/web").pods[0]!;
  sim.delete(pod);
  sim.advance("1m");
  return { traffic, pod };
}

test("a hook that only sends the quit signal returns at once, and SIGTERM cuts the drain short", () => {
  // The process exits within 0.1 s. Its turns came every 200 ms, and it holds those from -9.8 s to -0.2 s: 49.
  const { traffic, pod } = deleteOnePod("nginx -s quit", "0s");
  expect(traffic).toMatchObject({ cut: 49, failed: 49 });
  expect(explain(pod)).toMatch(/preStop hook of container app ended at \S+ after \d+ms.\nContainer app got SIGTERM/);
});

test("a hook that then waits lets the drain finish", () => {
  // The last request ends at 9.8 s, and the process exits by itself just after 10 s.
  expect(deleteOnePod("nginx -s quit; sleep 15", "15s").traffic).toHaveFailedNoRequest();
});
