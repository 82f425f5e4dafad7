// kubernetes#89995: with a startup probe and no readiness probe, a pod was Ready before it had started.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";

const manifest = `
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
          image: example/app:1
          startupProbe: { httpGet: { port: 8080 }, periodSeconds: 10, failureThreshold: 30 }
`;

function deployed(kubernetesVersion: string) {
  const sim = new Simulation({ kubernetesVersion });
  sim.behave({ listensAfter: "1m", onSigterm: { exitAfter: "1s" } });
  sim.apply(manifest);
  sim.advance("0s");
  const web = sim.workload("deployment/web");
  return { sim, web, pod: web.pods[0]! };
}

describe("a pod that takes a minute to start", () => {
  it("is Ready at once on 1.18.2", () => {
    const { pod } = deployed("1.18.2");
    expect(pod).toBecomeReadyWithin("5s");
    expect(pod.container("app")?.started).toBe(false);
    expect(explain(pod)).toMatchInlineSnapshot(`
      "Pod web-68f487678d-bsg2q has been Ready since 1.086s.
      Container app is ready though its startup probe has not passed: it has no readiness probe, and Kubernetes 1.18.2 does not wait for a startup probe (kubernetes#89995).
      Container app has run since 600ms.
      It does not listen until 1m0.6s."
    `);
  });

  it.each(["1.18.6", "1.34"])("waits for its startup probe on %s", (version) => {
    const { pod } = deployed(version);
    expect(pod).not.toBecomeReadyWithin("1m");
    expect(explain(pod)).toContain("Container app is not ready until its startup probe has passed.");
    expect(pod).toBecomeReadyWithin("2m");
  });
});

describe("a rollout of such pods", () => {
  function restarted(version: string) {
    const { sim, web } = deployed(version);
    sim.advance("5m");
    const old = web.pods;
    sim.rolloutRestart(web);
    sim.advance("30s");
    return { web, old };
  }

  it("loses the old pods before the new ones have started on 1.18.2", () => {
    const { web, old } = restarted("1.18.2");
    expect(web.rolledOut).toBe(true);
    for (const pod of old) expect(pod).toHaveStoppedGracefully();
    expect(web.pods.map((pod) => pod.container("app")?.started)).toEqual([false, false]);
    expect(explain(web)).toMatchInlineSnapshot(`
      "Deployment web rolled out at 5m2.586s, and has 2 pods available.
      Pod web-76c5b9cb94-8djp8 has been Ready since 5m2.586s.
      Container app is ready though its startup probe has not passed: it has no readiness probe, and Kubernetes 1.18.2 does not wait for a startup probe (kubernetes#89995).
      Container app has run since 5m2.181s.
      Its startup probe failed at 5m8.065s, 5m18.065s and 5m28.065s (connection refused).
      It does not listen until 6m2.181s.
      The same state holds for 1 other pod."
    `);
  });

  it("keeps them on 1.18.6", () => {
    const { web, old } = restarted("1.18.6");
    for (const pod of old) expect(pod).toBeReady();
    expect(web).toRollOutWithin("5m");
  });
});
