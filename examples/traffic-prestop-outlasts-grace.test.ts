// A preStop hook runs within the grace period, and does not extend it.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = (grace: number) => `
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
      terminationGracePeriodSeconds: ${grace}
      containers:
        - name: app
          image: example/web:1
          ports: [{ containerPort: 8080 }]
          lifecycle: { preStop: { exec: { command: [sleep, "50"] } } }
`;

function deleteOnePod(grace: number) {
  const sim = new Simulation({ strict: true });
  sim.behave({ listensAfter: "0s", onSigterm: "drain", requestTakes: "45s", shell: "dash" });
  sim.apply(manifest(grace));
  sim.advance("1m");

  const traffic = sim.traffic("service/web", { rate: 10, routingLag: "1s" });
  sim.advance("1m");
  const pod = sim.workload("deployment/web").pods[0]!;
  sim.delete(pod);
  sim.advance("2m");
  return { traffic, pod };
}

test("a preStop sleep longer than the grace period cuts long requests", () => {
  // The kubelet gives up on the hook at 30 s, sends SIGTERM, and kills 2 s later.
  // A request of 45 s is unfinished at 32 s if it arrived after -13 s, and the proxy sends them until 1 s.
  // The pod's turns come every 200 ms: from -12.8 s to 0.8 s, that is 69.
  const { traffic, pod } = deleteOnePod(30);
  expect(traffic).toMatchObject({ cut: 69, failed: 69 });
  expect(traffic.windows[0]?.cause).toContain("was killed when its grace period ran out");
  expect(pod).toHaveBeenKilled();
  expect(explain(pod)).toContain("The preStop hook of container app used up the whole grace period of 30s");
});

test("a grace period that holds the sleep cuts none", () => {
  // The last request ends at 45.8 s, while the hook still sleeps.
  expect(deleteOnePod(60).traffic).toHaveFailedNoRequest();
});
