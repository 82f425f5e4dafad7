// The app moved to port 9000, and its probes stayed on 8080.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = (probePort: number | string) => `
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: example/app:2
      ports: [{ name: http, containerPort: 9000 }]
      readinessProbe: { httpGet: { path: /healthz, port: ${probePort} } }
      livenessProbe: { httpGet: { path: /healthz, port: ${probePort} } }
`;

function deployed(probePort: number | string) {
  const sim = new Simulation({ strict: true });
  sim.behave({ ports: [9000], listensAfter: "2s", onSigterm: { exitAfter: "0s" } });
  sim.apply(manifest(probePort));
  sim.advance("1m15s");
  return sim.pod("web");
}

test("probes on the old port are refused, so the pod is never Ready and keeps restarting", () => {
  const pod = deployed(8080);
  expect(pod).not.toBeReady();
  expect(pod).toHaveRestarted(2);
  expect(explain(pod)).toContain("(connection refused, as nothing in the pod listens on port 8080)");
});

test("probes that name the port move with it", () => {
  const pod = deployed("http");
  expect(pod).toBeReady();
  expect(pod).toHaveRestarted(0);
});
