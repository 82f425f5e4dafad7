// A runtime of your own is a name and a pure function. This one is dockershim up to 1.19, which ignored the timeout.
import { containerd, Simulation, type RuntimeAdapter } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const dockershim: RuntimeAdapter = {
  name: "docker",
  execSync: ({ container, process }) =>
    container === "exited"
      ? { after: 0, error: { code: "Unknown", message: "container not running" } }
      : { after: process.takes, exitCode: process.exitCode },
};

const manifest = `
apiVersion: v1
kind: Pod
metadata: {name: db}
spec:
  containers:
  - name: db
    image: postgres:16
    readinessProbe:
      exec: {command: [pg_isready]}
      timeoutSeconds: 1
`;

function database(kubernetesVersion: string, runtime: RuntimeAdapter) {
  const sim = new Simulation({ kubernetesVersion, runtime });
  sim.behave({ listensAfter: "0s", probes: { readiness: { takes: "3s" } } });
  sim.apply(manifest);
  return sim.pod("db");
}

test("a probe that takes 3 s against a 1 s timeout passes under dockershim, and never after the move to containerd", () => {
  expect(database("1.19", dockershim)).toBecomeReadyWithin("1m");
  expect(database("1.24", containerd())).not.toBecomeReadyWithin("1m");
});
