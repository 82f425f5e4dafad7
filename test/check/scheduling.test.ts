import { expect, it } from "vitest";
import { budget, checked, workload } from "./fixtures";

it("warns of another scheduler beside a fault that has nothing to do with it", () => {
  const manifests = [workload({ replicas: 1, pod: { schedulerName: "volcano" } }), budget({ minAvailable: 1 })];
  expect(checked(manifests).found).toEqual(["warning drain-blocked", "warning scheduling-guessed"]);
});
