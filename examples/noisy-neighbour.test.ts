// A neighbour fills the node, and the kubelet evicts my pod, which did nothing new.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifests = (request: string) => `
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: example/web:1
      resources:
        requests: { memory: ${request} }
---
apiVersion: v1
kind: Pod
metadata: { name: report }
spec:
  containers:
    - name: app
      image: example/report:1
      resources:
        requests: { memory: 1Gi }
`;

function sharingANode(request: string) {
  const sim = new Simulation({ nodes: [{ allocatable: { memory: "2Gi" } }], strict: true });
  sim.behave(
    { listensAfter: "2s", onSigterm: { exitAfter: "10s" } },
    { match: { pod: "web" }, memory: "800Mi" },
    {
      match: { pod: "report" },
      memory: [
        { at: "10m", uses: "500Mi" },
        { at: "30m", uses: "1500Mi" },
      ],
    },
  );
  sim.apply(manifests(request));
  sim.advance("1m");
  return { sim, web: sim.pod("web"), report: sim.pod("report") };
}

test("with a request of 100Mi, my pod is further above its request than the one that grows", () => {
  const { sim, web, report } = sharingANode("100Mi");
  sim.advance("1h");
  expect(web.object.status).toMatchObject({ phase: "Failed", reason: "Evicted" });
  expect(web.object.status.message).toContain("Container app was using 800Mi, request is 100Mi");
  expect(explain(web)).toContain("node-1 was low on memory");
  expect(report.ready).toBe(true);
});

test("a request for what it uses saves it", () => {
  const { web, report } = sharingANode("800Mi");
  expect(web).toStayReadyFor("1h");
  expect(report.object.status.reason).toBe("Evicted");
});
