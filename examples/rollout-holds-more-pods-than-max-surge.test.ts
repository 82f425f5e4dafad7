// Why a rollout needs more room than maxSurge suggests: terminating pods don't count.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 4
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      terminationGracePeriodSeconds: 120
      containers:
        - name: app
          image: example/web:1
          readinessProbe:
            httpGet: { path: /healthz, port: 8080 }
            periodSeconds: 1
`;

function processesInARollout(exitAfter: string) {
  const sim = new Simulation();
  sim.behave({ listensAfter: "10s", onSigterm: { exitAfter, code: 0 } });
  let [running, most] = [0, 0];
  sim.on("container.started", () => void (most = Math.max(most, ++running)));
  sim.on("container.exited", () => void running--);

  sim.apply(manifest);
  sim.advance("1m");
  const web = sim.workload("deployment/web");
  sim.rolloutRestart(web);
  expect(web).toRollOutWithin("5m");
  return { web, most };
}

test("an app that exits at once stays within replicas + maxSurge", () => {
  expect(processesInARollout("0s").most).toBe(4 + 1);
});

test("an app that drains for 90 s doubles the pods", () => {
  // Each new pod is Ready after about 11 s. An old one is then deleted, which frees its place at once.
  // The fourth new pod starts at about 33 s, and the first old one runs until about 11 + 90 s: 4 old and 4 new.
  const { web, most } = processesInARollout("90s");
  expect(most).toBe(4 + 4);
  expect(explain(web)).toMatch(/rolled out at .* 4 pods available.\nPod \S+ is terminating[^]*holds for 3 other pods/);
});
