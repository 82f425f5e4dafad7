// A server leaks 200Mi an hour. Every short test passes, and so does the first hour in production.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const MANIFEST = `
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: example/web:1
      resources:
        limits: { memory: 256Mi }
`;

function leaking() {
  const sim = new Simulation({ strict: true });
  sim.behave({
    listensAfter: "2s",
    memory: [
      { at: "0s", uses: "56Mi" },
      { at: "10h", uses: "2056Mi" },
    ],
  });
  sim.apply(MANIFEST);
  sim.advance("1m");
  return { sim, web: sim.pod("web") };
}

test("it is OOM-killed after an hour, and again every hour", () => {
  const { sim, web } = leaking();
  expect(web).toStayReadyFor("58m");
  sim.advance("2m");
  expect(web).toHaveRestarted(1);
  expect(explain(web)).toContain("was OOMKilled at 1h0.601s, because it reached its memory limit of 256Mi");

  sim.advance("23h");
  expect(web).toHaveRestarted(24);
});

test("a resize buys another hour, with no restart", () => {
  const { sim, web } = leaking();
  const resources = { limits: { memory: "456Mi" }, requests: { memory: "456Mi" } };
  sim.resize(web, { spec: { containers: [{ name: "app", resources }] } });
  expect(web).toStayReadyFor("1h58m");
  sim.advance("2m");
  expect(web).toHaveRestarted(1);
});
