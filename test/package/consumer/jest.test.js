/* eslint-disable @typescript-eslint/no-require-imports -- this is the CommonJS consumer */
/* global expect, jest, test */
const { SimulationError } = require("kubelet-sim");
const { matchers } = require("kubelet-sim/matchers");
const { serve } = require("kubelet-sim/server");
const { start } = require("./start.cjs");

expect.extend(matchers);

test("a pod becomes ready", () => {
  const pod = start().pod("web");
  expect(pod).not.toBeReady();
  expect(pod).toBecomeReadyWithin("1m");
});

test("the matchers throw the main entry's errors", () => {
  expect(() => expect(start().pod("web")).toBecomeReadyWithin("soon")).toThrow(SimulationError);
});

test("a client polls in lockstep with Jest's fake timers", async () => {
  const readyAt = ((sim) => sim.runUntil(() => sim.pod("web").ready))(start());
  const sim = start();
  jest.useFakeTimers();
  const server = await serve(sim, { timers: jest });
  const headers = { authorization: `Bearer ${server.token}` };
  const isReady = async () => {
    const { status } = await (await fetch(`${server.url}/api/v1/namespaces/default/pods/web`, { headers })).json();
    return status.containerStatuses?.[0].ready;
  };
  await server.run(async () => {
    while (!(await isReady())) await new Promise((resolve) => setTimeout(resolve, 1000));
  });
  await server.close();
  jest.useRealTimers();
  expect(sim.now).toBe(Math.ceil(readyAt / 1000) * 1000);
});
