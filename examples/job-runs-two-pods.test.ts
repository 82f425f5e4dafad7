// parallelism: 1 is no lock. By default a Job replaces a pod that is still terminating.
import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";

const manifest = (podReplacementPolicy: string) => `
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  parallelism: 1
  podReplacementPolicy: ${podReplacementPolicy}
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 60
      containers:
        - { name: app, image: example/migrate:1 }
`;

/** How many processes run 5 s, 30 s and 80 s after the Job's pod is deleted. */
function processesAfterADelete(podReplacementPolicy: string) {
  const sim = new Simulation();
  sim.behave({ exit: { after: "10m", code: 0 }, onSigterm: "ignore" });
  let running = 0;
  sim.on("container.started", () => void running++);
  sim.on("container.exited", () => void running--);

  sim.apply(manifest(podReplacementPolicy));
  sim.advance("1m");
  sim.delete(sim.workload("job/migrate").pods[0]);
  return ["5s", "25s", "50s"].map((step) => {
    sim.advance(step);
    return running;
  });
}

test("by default the replacement runs beside the terminating pod", () => {
  // The delete counts as a failure, so the replacement is made after the first back-off, at 10 s.
  // The old process ignores SIGTERM and is killed at 60 s.
  expect(processesAfterADelete("TerminatingOrFailed")).toEqual([1, 2, 1]);
});

test("with podReplacementPolicy: Failed it waits until the old pod has ended", () => {
  // The old process is killed at 60 s, and the replacement is made 10 s after that.
  expect(processesAfterADelete("Failed")).toEqual([1, 1, 1]);
});
