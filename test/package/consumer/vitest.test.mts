import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Simulation, containerd } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

test("deletion alone never clears Ready", () => {
  const sim = new Simulation({ kubernetesVersion: "1.34", runtime: containerd() });
  sim.behave({ match: { container: "app" }, listensAfter: "20s", onSigterm: "ignore" });
  sim.apply(readFileSync("k8s/pod.yaml", "utf8"));

  const pod = sim.pod("web");
  sim.runUntil(() => pod.ready, { within: "1m" });
  sim.delete("pod/web");
  sim.advance("29s");
  expect(pod.ready).toBe(true);
});

test("the matchers take a pod from a CommonJS helper", () => {
  const pod = createRequire(import.meta.url)("./start.cjs")
    .start()
    .pod("web");
  expect(pod).toBecomeReadyWithin("1m");
  // @ts-expect-error -- it needs a duration
  expect(() => expect(pod).toStayReadyFor()).toThrow();
});
