/* eslint-disable @typescript-eslint/no-require-imports -- this is the CommonJS consumer */
/* global expect, test */
const { SimulationError } = require("kubelet-sim");
const { matchers } = require("kubelet-sim/matchers");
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
