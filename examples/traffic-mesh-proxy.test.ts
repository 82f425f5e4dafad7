// Ordinary containers all get SIGTERM together. A native sidecar gets it when they have exited.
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
`;

const proxy = { name: "proxy", image: "example/proxy:1" };

function deleteOnePod(injectAs: "container" | "sidecar") {
  const sim = new Simulation({ strict: true });
  sim.admit(({ spec }) => {
    if (injectAs === "container") spec.containers.push(proxy);
    else spec.initContainers = [{ ...proxy, restartPolicy: "Always" }];
  });
  sim.behave(
    { match: { container: "proxy" }, listensAfter: "0s", onSigterm: { exitAfter: "0s" } },
    { match: { container: "app" }, listensAfter: "0s", onSigterm: { exitAfter: "10s" }, needs: "proxy" },
  );
  sim.apply(manifest);
  sim.advance("1m");

  const traffic = sim.traffic("service/web", { rate: 100, requestTakes: "1s", routingLag: "2s" });
  sim.advance("10s");
  const pod = sim.workload("deployment/web").pods[0]!;
  sim.delete(pod);
  sim.advance("1m");
  return { traffic, pod };
}

test("a proxy that runs as an ordinary container exits before the app", () => {
  // The pod's turns come every 20 ms. Those from -0.98 s to -0.02 s are in flight as the proxy exits: 49.
  // It has 100 more turns in the 2 s of lag.
  const { traffic, pod } = deleteOnePod("container");
  expect(traffic).toMatchObject({ cut: 49, refused: 100, failed: 149 });
  expect(traffic.windows[1]?.cause).toBe('The container "proxy", which "app" needs, exited after it was told to stop.');
  expect(explain(pod, { container: "proxy" })).toContain("got SIGTERM at 1m10s, and exited 0 at 1m10s");
  expect(explain(pod, { container: "app" })).toContain("got SIGTERM at 1m10s, and exited 0 at 1m20s");
});

test("as a native sidecar it does not", () => {
  // The last request ends before 3 s. The app exits at 10 s, and only then is the proxy told to stop.
  expect(deleteOnePod("sidecar").traffic).toHaveFailedNoRequest();
});
