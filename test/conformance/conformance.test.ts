import { describe, expect, it } from "vitest";
import { Folder } from "./folder";
import { closestSeed, unsaid } from "./simulate";

const folder = new Folder();

it("has a recording of every scenario", () => {
  expect(folder.namesIn("recordings").sort()).toEqual(folder.namesIn("scenarios").sort());
});

describe("the simulator tells the same story as a real kubelet", () => {
  it.for(folder.namesIn("recordings"))("in %s", (name) => {
    const { seed, problems } = closestSeed(folder.readScenario(name), folder.readRecording(name));
    expect(problems, `seed ${seed} came closest`).toEqual([]);
  });
});

describe("the simulator has the words of a real cluster's Events and pod table", () => {
  it.for(folder.namesIn("wording"))("in %s", (name) => {
    expect(unsaid(folder.readScenario(name), folder.readWording(name))).toEqual([]);
  });
});
