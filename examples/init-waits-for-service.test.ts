// An init container waits for a Service that is not there.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const web = `
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  initContainers:
    - name: wait-for-db
      image: busybox:1.36
      command: [sh, -c, "until nc -z db 5432; do sleep 2; done"]
  containers:
    - { name: app, image: example/app:1 }
`;

const database = `
apiVersion: v1
kind: Service
metadata: { name: db }
spec:
  selector: { app: db }
  ports: [{ port: 5432 }]
---
apiVersion: v1
kind: Pod
metadata: { name: db-0, labels: { app: db } }
spec:
  containers:
    - name: postgres
      image: postgres:17
      readinessProbe: { tcpSocket: { port: 5432 } }
`;

function withoutDatabase() {
  const sim = new Simulation({ strict: true });
  sim.behave(
    { match: { container: "wait-for-db" }, needs: { service: "db", for: ["start"] }, exit: { after: "1s" } },
    { match: { container: "app" }, listensAfter: "2s" },
  );
  sim.apply(web);
  sim.advance("5m");
  return sim;
}

test("the pod stays in Init, and says what it waits for", () => {
  const pod = withoutDatabase().pod("web");
  expect(pod.status).toBe("Init:0/1");
  expect(explain(pod)).toContain("To start, container wait-for-db needs service/db, which does not exist.");
});

test("it starts once the Service has an endpoint", () => {
  const sim = withoutDatabase();
  sim.behave({ match: { container: "postgres" }, listensAfter: "15s" });
  sim.apply(database);
  sim.advance("10s");
  expect(explain(sim.pod("web"))).toContain("service/db, which has no endpoint, because pod db-0 is not Ready");
  expect(sim.pod("web")).toBecomeReadyWithin("20s");
});
