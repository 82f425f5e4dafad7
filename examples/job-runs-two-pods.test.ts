// parallelism: 1 is no lock. By default a Job replaces a pod that is still terminating.
import { explain, Simulation } from "kubelet-sim";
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

/** 30 s after the Job's pod was deleted. Its process ignores SIGTERM, and is killed only at 60 s. */
function afterADelete(podReplacementPolicy: string) {
  const sim = new Simulation();
  sim.behave({ exit: { after: "10m", code: 0 }, onSigterm: "ignore" });
  sim.apply(manifest(podReplacementPolicy));
  sim.advance("1m");
  const job = sim.workload("job/migrate");
  const old = job.pods[0]!;
  sim.delete(old);
  sim.advance("30s");
  const running = () => job.pods.filter(({ phase }) => phase === "Running");
  return { sim, job, old, running };
}

test("by default the replacement runs beside the terminating pod", () => {
  // The delete counts as a failure, so the replacement is made after the first back-off, at 10 s.
  const { job, running } = afterADelete("TerminatingOrFailed");
  expect(running()).toHaveLength(2);
  expect(explain(job)).toContain("Container app ignored SIGTERM at 1m, and SIGKILL is due at 2m.");
});

test("with podReplacementPolicy: Failed it waits until the old pod has ended", () => {
  const { sim, job, old, running } = afterADelete("Failed");
  expect(running()).toEqual([old]);
  expect(explain(job)).toContain("A terminating pod is replaced only once it has ended");

  // The replacement is made 10 s after the kill.
  sim.advance("50s");
  expect(old.deleted).toBe(true);
  expect(running()).toHaveLength(1);
});
