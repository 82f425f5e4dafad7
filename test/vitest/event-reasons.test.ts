import { expect, it } from "vitest";
import { questionsBehind } from "../../src/vitest/event-reasons";
import { Folder } from "../conformance/folder";

it("knows the reason of every recorded Event of a pod or a workload", () => {
  const folder = new Folder();
  const lines = folder.namesIn("wording").flatMap((name) => folder.readWording(name).always);
  const events = lines.flatMap((line) => [...line.matchAll(/^(Pod|Deployment|\w+Set|\w*Job) \w+ (\w+):/g)]);
  expect(events).not.toEqual([]);
  for (const [, kind, reason] of events) expect(() => questionsBehind(reason, kind === "Pod", false)).not.toThrow();
});
