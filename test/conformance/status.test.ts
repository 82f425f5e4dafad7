import { expect, it } from "vitest";
import { describeStatus, statusOf } from "./status";
import { invented, linesOf, unsaid, wordingOf } from "./wording";

const pod = (status: object, metadata: object = { name: "test" }) => ({ kind: "Pod", metadata, status });
const added = (object: object) => ({ at: 0, type: "object.added", object });
const event = (reason: string) =>
  added({ kind: "Event", involvedObject: { kind: "Pod" }, type: "Normal", reason, message: "Done" });

it("compares every field of a status, but only the presence of a name, an address or a time", () => {
  const status = { qosClass: "Burstable", hostIPs: [{ ip: "10.0.0.1" }], startTime: "2025-01-01T00:00:00Z" };
  expect(statusOf(pod(status))).toEqual([
    ["qosClass", "Burstable"],
    ["hostIPs[0].ip", "set"],
    ["startTime", "set"],
  ]);
});

it("holds a reason together with the condition that it explains", () => {
  const conditions = [{ type: "DisruptionTarget", status: "True", reason: "Preempted", observedGeneration: 1 }];
  expect(statusOf(pod({ conditions }))).toEqual([
    ["conditions[DisruptionTarget]", "observedGeneration=1 reason=Preempted status=True"],
  ]);
});

it("tells an empty field from one that is left out", () => {
  const job = (status: object) => ({ kind: "Job", metadata: { name: "batch" }, status });
  expect(statusOf(job({ uncountedTerminatedPods: {} }))).toEqual([["uncountedTerminatedPods", "empty"]]);
  expect(statusOf(job({ uncountedTerminatedPods: null }))).toEqual([]);
});

it("leaves out what only describes the lab's machine", () => {
  const containerStatuses = [{ name: "app", imageID: "sha256:1", user: { linux: { uid: 0 } } }];
  expect(statusOf(pod({ containerStatuses }))).toEqual([["containerStatuses[app].name", "app"]]);
});

it("counts pods with random names by the value that they show", () => {
  const metadata = { name: "web-x7k2p", generateName: "web-", labels: { app: "web" } };
  expect(describeStatus(pod({ phase: "Running" }, metadata))).toEqual([["app/web status.phase: Running", 1]]);
});

it("requires the Events of every take, allows those of some, and refuses the rest", () => {
  const wording = wordingOf([[event("Always"), event("Sometimes")], [event("Always")]]);
  expect(unsaid(linesOf([event("Sometimes")]), wording)).toEqual(["never says: Pod Normal Always: Done"]);
  expect(invented(linesOf([event("Sometimes"), event("Never")]), wording)).toEqual([
    "alone says: Pod Normal Never: Done",
  ]);
});
