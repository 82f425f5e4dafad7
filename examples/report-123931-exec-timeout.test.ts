// kubernetes#123931: an exec probe runs far past its timeoutSeconds.
import { containerd, crio, explain, Simulation, type RuntimeAdapter } from "kubelet-sim";
import { describe, expect, it } from "vitest";

interface Setting {
  image?: string;
  runtime?: RuntimeAdapter;
  sleep: number;
  timeout: number;
}

function probed({ image = "nginx", runtime = containerd(), sleep, timeout }: Setting) {
  const sim = new Simulation({ runtime });
  sim.apply(`
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: ${image}
      readinessProbe:
        exec: { command: [sh, -c, "date >> /log && sleep ${sleep}"] }
        timeoutSeconds: ${timeout}
`);
  const starts: number[] = [];
  const took = new Set<number>();
  sim.on("probe.started", ({ at }) => starts.push(at));
  sim.on("probe.finished", (probe) => took.add(probe.took / 1000));
  sim.advance("10m");
  const gaps = starts.slice(1).map((at, index) => Math.round((at - starts[index]!) / 1000));
  return { pod: sim.pod("web"), gaps: [...new Set(gaps)], took: [...took].map(Math.round) };
}

describe("on nginx under containerd, which kills the shell and then waits for its child", () => {
  it("starts probes 45 s apart, despite a timeout of 5 s", () => {
    const { pod, gaps } = probed({ sleep: 45, timeout: 5 });
    expect(gaps).toEqual([45]);
    expect(explain(pod)).toMatchInlineSnapshot(`
      "Pod web is not Ready: container app is running, but not ready.
      Container app has run since 600ms.
      Its readiness probe failed 13 times from 46.086s to 9m46.086s (command timed out: "sh -c date >> /log && sleep 45" timed out after 5s).
      The readiness probe that ended at 9m46.086s took 45s, though its timeout is 5s, and 12 more overran too.
      A child of the probe's process held its output open, and the runtime waited for that to close.
      No probe starts while the one before it runs.
      This rests on the guess boot:web/app: It is taken to listen as soon as it starts.
      This rests on the guess shell:web/app: Going by the image's name, \`sh\` is taken to be dash."
    `);
  });

  it("starts them 128 s apart when the child outlasts the kubelet's own deadline", () => {
    const { pod, gaps } = probed({ sleep: 300, timeout: 8 });
    expect(gaps).toEqual([128]);
    expect(explain(pod)).toContain("took 2m8s, though its timeout is 8s");
    expect(explain(pod)).toContain("the timeout plus its runtimeRequestTimeout of 2m");
  });
});

describe.each([
  ["on alpine, whose shell becomes the last command", { image: "nginx:alpine" }],
  ["under CRI-O, which kills the whole process group", { runtime: crio() }],
])("%s", (_, setting) => {
  it("holds the timeout, with uneven gaps because each sync of an unready pod probes it too", () => {
    const { pod, gaps, took } = probed({ ...setting, sleep: 45, timeout: 5 });
    expect(took).toEqual([5]);
    expect(gaps.length).toBeGreaterThan(1);
    expect(Math.max(...gaps)).toBe(10);
    expect(explain(pod)).toContain("cut off at its timeout of 5s");
    expect(explain(pod)).toContain("not every 10s, because each sync of the pod also runs the readiness probe");
  });
});
