import { expect, it } from "vitest";
import { factsOf } from "./facts";

const change = (second: number, verb: string, object: object) => ({
  at: second * 1000,
  type: `object.${verb}`,
  object,
});
const pod = (status: object) => ({ kind: "Pod", metadata: { name: "test" }, status });
const replica = (name: string, metadata = {}) => ({
  kind: "Pod",
  metadata: { name, labels: { app: "web" }, ownerReferences: [{ kind: "ReplicaSet" }], ...metadata },
});
const inApp = (second: number, type: string, more = {}) => ({
  at: second * 1000,
  type,
  pod: "test",
  container: "app",
  ...more,
});

it("follows a pod until it goes, and remembers how it went", () => {
  const trace = [
    change(0, "added", pod({ phase: "Pending" })),
    change(1.26, "modified", pod({ phase: "Running" })),
    change(5, "modified", pod({ phase: "Running" })),
    change(9, "deleted", pod({ phase: "Failed" })),
  ];
  expect(factsOf(trace)).toEqual({
    "pod/test phase": [
      [0, "Pending"],
      [1.3, "Running"],
      [9, null],
    ],
    "pod/test removedAs": [[9, "Failed"]],
  });
});

it("keeps only the last value within a tenth of a second", () => {
  const trace = [change(1, "added", pod({ phase: "Pending" })), change(1.04, "modified", pod({ phase: "Running" }))];
  expect(factsOf(trace)).toEqual({ "pod/test phase": [[1, "Running"]] });
});

it("counts pods with random names by their app label", () => {
  const trace = [
    change(0, "added", replica("web-a")),
    change(1, "added", replica("web-b")),
    change(2, "modified", replica("web-a", { deletionTimestamp: "2025-01-01T00:00:32Z" })),
    change(3, "deleted", replica("web-a")),
  ];
  expect(factsOf(trace)).toEqual({
    "app/web active": [
      [0, 1],
      [1, 2],
      [2, 1],
    ],
    "app/web terminating": [
      [2, 1],
      [3, null],
    ],
  });
});

it("counts what happens to a process, and lists the probes that reach it", () => {
  const trace = [
    change(0, "added", pod({})),
    inApp(1, "container.started"),
    inApp(2, "probe.started", { probe: "liveness", reached: false }),
    inApp(3, "probe.started", { probe: "liveness" }),
    inApp(4, "a type that makes no fact"),
    inApp(5, "container.started"),
  ];
  expect(factsOf(trace)).toEqual({
    "pod/test/app starts": [
      [1, 1],
      [5, 2],
    ],
    "pod/test/app liveness probes": [[3, true]],
  });
});
