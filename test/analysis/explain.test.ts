import { explain, InputError, UsageError } from "kubelet-sim";
import { expect, it, vi } from "vitest";
import { LIMITS } from "../../src/limits";
import { http, withDeployment, withPod } from "./fixtures";

it("leads from a restart back to each failed probe", () => {
  const { sim, pod } = withPod({ livenessProbe: http }, { listensAfter: "0s" });
  sim.advance("20s");
  sim.hang(pod);
  sim.advance("1m");
  expect(explain(pod, { container: "app" })).toMatchInlineSnapshot(`
    "Pod web has been Ready since 1.086s.
    Container app has restarted 1 time, last at 1m11.55s.
    Container app hung at 20s.
    The kubelet began to stop container app at 41.4s, because its liveness probe failed at 21.4s, 31.4s and 41.4s (context deadline exceeded (Client.Timeout exceeded while awaiting headers)).
    Container app ignored SIGTERM at 41.4s, and was killed by SIGKILL at 1m11.4s, with exit code 137."
  `);
});

it("leads from a stop back to the user's step", () => {
  const lifecycle = { preStop: { exec: { command: ["sleep", "60"] } } };
  const { sim, web } = withDeployment({ command: ["sleep", "9999"], lifecycle });
  sim.advance("20s");
  const [pod] = web.pods;
  sim.drain(pod.node);
  sim.advance("1m");
  expect(explain(pod)).toContain("It was evicted at 20s with 30s of grace, following the drain of node/");
  expect(explain(pod)).toContain("used up the whole grace period of 30s, at 50s");
});

it("says what a controller waits for", () => {
  const { sim, web } = withDeployment({}, { onSigterm: "ignore" }, { strategy: { type: "Recreate" } });
  sim.advance("20s");
  sim.rolloutRestart(web);
  sim.advance("5s");
  expect(explain(sim, "deployment/web")).toContain("At 20s: The strategy is Recreate");
});

it("explains any other object by its reference", () => {
  const { sim } = withDeployment();
  sim.powerOff("node-1");
  sim.advance("2m");
  expect(explain(sim, "node/node-1")).toContain("has not renewed its lease");
});

it("mentions only the guesses that its answer rests on", () => {
  const [probed, plain] = [withPod({ readinessProbe: http }), withPod()];
  for (const { sim } of [probed, plain]) sim.advance("10s");
  expect(explain(probed.pod)).toContain("This rests on the guess boot:web/app");
  expect(explain(plain.pod)).not.toContain("guess");
});

it("says so when the trace is off", () => {
  const { sim, pod } = withPod({}, {}, { trace: "off" });
  sim.advance("10s");
  expect(explain(pod)).toMatch(/^Pod web is Ready.\nCauses may be missing, because the trace is off/);
});

it("says so when the trace has dropped records", () => {
  const limit = vi.spyOn(LIMITS, "traceRecords", "get").mockReturnValue(40);
  const { sim, pod } = withPod({}, { exit: { after: "1s", code: 1 } });
  sim.advance("1h");
  limit.mockRestore();
  expect(explain(pod)).toContain("because the trace has dropped its oldest");
});

it("refuses what it cannot explain", () => {
  const { sim, pod } = withPod();
  expect(() => explain(pod.object)).toThrow(InputError);
  expect(() => explain(pod, { contianer: "app" })).toThrow(InputError);
  expect(() => explain(pod, { container: "ap" })).toThrow(UsageError);
  expect(() => explain(sim, "pod/absent")).toThrow("not found");
});
