// kubernetes#102537: a deleted pod shows 1/1 for as long as it is terminating.
import { readFileSync } from "node:fs";
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, it } from "vitest";

it("shows 1/1 Terminating for the whole grace period, though it leaves its Service at once", () => {
  const sim = new Simulation();
  sim.apply(readFileSync(new URL("manifests/busybox-sleep.yaml", import.meta.url), "utf8"));
  const pod = sim.pod("busybox");
  expect(pod).toBecomeReadyWithin("5s");

  sim.delete(pod);
  sim.advance("0s");
  expect(sim.endpoints("busybox")).toEqual([{ pod: "busybox", ready: false, serving: true, terminating: true }]);

  expect(pod).toStayReadyFor("29.9s");
  expect(sim.podTable()).toMatch(/busybox +1\/1 +Terminating/);
  expect(explain(pod)).toMatchInlineSnapshot(`
    "Pod busybox is terminating, and still Ready.
    It was deleted at 1.086s with 30s of grace.
    Container busybox ignored SIGTERM at 2.091s, and SIGKILL is due at 32.091s.
    Deletion alone never clears Ready, but a Service's endpoint stops being ready as soon as its pod is terminating."
  `);

  // `sleep` is PID 1 and has no handler, so SIGTERM does nothing.
  sim.runUntil(() => pod.deleted, { within: "5s" });
  expect(pod).toHaveBeenKilled();
  expect(pod.container("busybox")?.state.terminated?.exitCode).toBe(137);
});
