/* eslint-disable @typescript-eslint/no-require-imports -- this is the CommonJS consumer */
/* global expect, test */
require("kubelet-sim/vitest");
const { start } = require("./start.cjs");

test("a pod becomes ready", () => {
  expect(start().pod("web")).toBecomeReadyWithin("1m");
});
