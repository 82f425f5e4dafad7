import { describe, expect, it } from "vitest";
import { Clock } from "../../src/clock/clock";
import { snapshot } from "../../src/objects/snapshot";
import { Timestamps } from "../../src/objects/timestamps";

describe("a snapshot", () => {
  it("shares what did not change, also after a field that did", () => {
    const before = snapshot({ phase: "Pending", conditions: [{ type: "Ready" }, { type: "Initialized" }] });
    const after = snapshot({ phase: "Running", conditions: [{ type: "Gone" }, { type: "Initialized" }] }, before);
    expect(after).toEqual({ phase: "Running", conditions: [{ type: "Gone" }, { type: "Initialized" }] });
    expect(after.conditions[1]).toBe(before.conditions[1]);
    expect(snapshot({ ...structuredClone(after), reason: undefined }, after)).toBe(after);
  });

  it.each(["__proto__", "constructor", "toString"])("takes %s for a key like any other", (key) => {
    const data = JSON.parse(`{ "${key}": {} }`);
    const after = snapshot(data, snapshot({ other: {} }));
    expect(Object.entries(after)).toEqual([[key, {}]]);
    expect(Object.values(after)[0]).not.toBe(Object.prototype);
  });
});

describe("timestamps", () => {
  it("begin a new second by the wall clock, in whatever order they are asked for", () => {
    const timestamps = new Timestamps(new Clock(Date.UTC(2024, 11, 31, 23, 59, 59, 600)));
    expect([0, 399, 400, 399].map((time) => timestamps.at(time))).toEqual([
      "2024-12-31T23:59:59Z",
      "2024-12-31T23:59:59Z",
      "2025-01-01T00:00:00Z",
      "2024-12-31T23:59:59Z",
    ]);
  });
});
