// A pod gets SIGTERM as its endpoint is removed, and the proxy hears of that only later.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = (lifecycle: string) => `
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
          lifecycle: ${lifecycle}
`;

function deleteOnePod(lifecycle: string) {
  const sim = new Simulation({ strict: true });
  sim.behave({ listensAfter: "0s", onSigterm: { exitAfter: "0s" } });
  sim.apply(manifest(lifecycle));
  sim.advance("1m");

  const traffic = sim.traffic("service/web", { rate: 100, requestTakes: "100ms", routingLag: "3s" });
  sim.advance("10s");
  const pod = sim.workload("deployment/web").pods[0]!;
  sim.delete(pod);
  sim.advance("1m");
  return { traffic, pod };
}

test("a pod that exits at once on SIGTERM fails requests for as long as the proxy lags", () => {
  // 300 requests arrive in the 3 s of lag, and every second one goes to the pod that has exited: 150.
  // Its turns come every 20 ms, so it still held those that arrived 20, 40, 60 and 80 ms before: 4.
  const { traffic, pod } = deleteOnePod("{}");
  expect(traffic).toMatchObject({ refused: 150, cut: 4, failed: 154 });
  expect(explain(pod)).toContain("Container app got SIGTERM at 1m10s, and exited 0 at 1m10s.");
});

test("a preStop sleep that covers the lag brings failures to zero", () => {
  // Its last request arrives just short of 3 s and ends 100 ms later, well before SIGTERM at 5 s.
  expect(deleteOnePod("{ preStop: { sleep: { seconds: 5 } } }").traffic).toHaveFailedNoRequest();
});
