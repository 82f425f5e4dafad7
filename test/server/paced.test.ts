import { setTimeout as sleep } from "node:timers/promises";
import { AssumptionError, explain, Simulation, timeline } from "kubelet-sim";
import { expect, it, onTestFinished, vi } from "vitest";
import { pod } from "../fixtures";
import { PODS, served } from "./served";

it("runs virtual time at a multiple of real time", async () => {
  const began = performance.now();
  const { sim, request } = await served({ speed: 1000 });
  const from = performance.now();
  await sleep(100);
  const to = performance.now();
  await request("GET", PODS);
  expect(sim.now).toBeGreaterThanOrEqual(Math.floor((to - from) * 1000));
  expect(sim.now).toBeLessThanOrEqual((performance.now() - began) * 1000);
});

it("plays the test's own steps with no request to prompt it", async () => {
  const { sim } = await served({ speed: 100 });
  sim.apply(pod());
  await expect.poll(() => sim.pod("web").ready, { timeout: 60_000 }).toBe(true);
});

it("goes on from wherever the test has advanced to", async () => {
  const { sim } = await served({ speed: 10 });
  sim.advance("24h");
  await expect.poll(() => sim.now, { timeout: 60_000 }).toBeGreaterThan(86_400_000);
});

it("stops time when a callback of the simulation closes the server", async () => {
  const { sim, server } = await served({ speed: 1000 });
  const closedAt = await new Promise((resolve) => sim.after("5s", () => void (server.close(), resolve(sim.now))));
  await sleep(100);
  expect(sim.now).toBe(closedAt);
});

it("is not held by fake timers", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { sim } = await served({ speed: 100 });
  while (sim.now === 0) await sleep(5);
  expect(vi.getTimerCount()).toBe(0);
});

it("leaves time to the test at speed 0", async () => {
  const { sim, request } = await served({ speed: 0 });
  await request("POST", PODS, pod());
  await sleep(30);
  expect(sim.now).toBe(0);
  sim.advance("5s");
  expect((await request("GET", `${PODS}/web`)).body.status.phase).toBe("Running");
});

it("answers while the simulation cannot keep up", async () => {
  const sim = new Simulation({ trace: "off" });
  sim.behave({ exit: { after: "1s", code: 1 } });
  sim.apply(Array.from({ length: 100 }, (_, index) => pod({}, {}, `crash-${index}`)));
  const { request } = await served({ speed: 1_000_000 }, sim);
  await sleep(200);
  expect((await request("GET", `${PODS}/crash-0`)).code).toBe(200);
});

it("times a watch out by the client's clock, and not the simulation's", async () => {
  const { watch } = await served({ speed: 1000 });
  const began = performance.now();
  await (
    await watch(PODS, "timeoutSeconds=1")
  ).ended;
  expect(performance.now() - began).toBeGreaterThan(900);
});

it("stops at an error of the simulation, and tells both the client and the test", async () => {
  const { server, request } = await served({ speed: 1000 }, new Simulation({ strict: true }));
  await request("POST", PODS, pod());
  await expect.poll(async () => (await request("GET", PODS)).code, { timeout: 60_000 }).toBe(500);
  expect((await request("GET", PODS)).body.message).toContain("The simulation is strict");
  await expect(server.close()).rejects.toThrow(AssumptionError);
});

it("shows a client's requests in timelines and explanations", async () => {
  const { sim, request } = await served({ speed: 0 });
  sim.behave({ onSigterm: "ignore" });
  await request("POST", PODS, pod());
  sim.advance("5s");
  await request("DELETE", `${PODS}/web`);
  sim.advance("5s");
  expect(timeline(sim)).toMatch(/0\.000s +pod\/web +created[^]*5\.000s +pod\/web +delete requested/);
  expect(explain(sim.pod("web"))).toContain("SIGTERM");
});
