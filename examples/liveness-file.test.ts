// The liveness example of Kubernetes' own documentation. Nothing is declared: the commands say it all.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifest = (script: string) => `
apiVersion: v1
kind: Pod
metadata: { name: liveness-exec }
spec:
  containers:
    - name: liveness
      image: registry.k8s.io/busybox
      args: [/bin/sh, -c, "${script}"]
      livenessProbe:
        exec: { command: [cat, /tmp/healthy] }
        initialDelaySeconds: 5
        periodSeconds: 5
`;

function afterTwoMinutes(script: string) {
  const sim = new Simulation({ strict: true });
  sim.apply(manifest(script));
  sim.advance("2m");
  return sim.pod("liveness-exec");
}

test("the file goes after 30 s, three probes fail, and SIGKILL ends a process that ignores SIGTERM", () => {
  const pod = afterTwoMinutes("touch /tmp/healthy; sleep 30; rm -f /tmp/healthy; sleep 600");
  expect(pod).toHaveRestarted(1);
  expect(explain(pod)).toContain("(cat: can't open '/tmp/healthy': No such file or directory)");
  expect(explain(pod)).toContain("ignored SIGTERM at 45.4s, and was killed by SIGKILL at 1m15.4s");
});

test("a container that keeps its file is left alone", () => {
  expect(afterTwoMinutes("touch /tmp/healthy; sleep 600")).toHaveRestarted(0);
});
