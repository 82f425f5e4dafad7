// Liveness checks the database, so three minutes without the database restart every pod.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 3
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: app
          image: example/app:1
          readinessProbe: { httpGet: { path: /ready, port: 8080 } }
          livenessProbe: { httpGet: { path: /healthz, port: 8080 } }
`;

/** The database is down from minute 10 to minute 13. */
function afterOutage(checkedBy: ("readiness" | "liveness")[]) {
  const sim = new Simulation({ strict: true });
  sim.behave({ listensAfter: "5s", onSigterm: { exitAfter: "1s" }, needs: { external: "db", for: checkedBy } });
  sim.apply(manifest);
  sim.advance("10m");
  sim.outage("db", "3m");
  sim.advance("10m");
  return sim.workload("deployment/web");
}

test("with the check in liveness, every pod restarts again and again", () => {
  const web = afterOutage(["readiness", "liveness"]);
  expect(web.pods.map(({ restarts }) => restarts >= 5)).toEqual([true, true, true]);
  expect(explain(web)).toContain("Its liveness probe needs external/db, which was in an outage from 10m to 13m.");
});

test("with the check in readiness alone, none does, and all are Ready again", () => {
  const web = afterOutage(["readiness"]);
  expect(web.available).toBe(3);
  for (const pod of web.pods) expect(pod).not.toHaveRestarted();
});
