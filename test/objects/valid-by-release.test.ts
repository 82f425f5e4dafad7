import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { admit, job, object, refusal } from "./fixtures";

it("lets a Service's name start with a digit from 1.36", () => {
  const service = { ...object("v1", "Service", { ports: [{ port: 80 }] }), metadata: { name: "3scale" } };
  expect(refusal(service, "1.35").message).toContain("a DNS-1035 label must");
  expect(admit(service, "1.36").metadata.name).toBe("3scale");
});

it("lets an autoscaler go down to 0 from 1.37, if a metric can wake it", () => {
  const autoscaler = (type) =>
    object("autoscaling/v2", "HorizontalPodAutoscaler", {
      scaleTargetRef: { kind: "Deployment", name: "web" },
      minReplicas: 0,
      maxReplicas: 3,
      metrics: [{ type }],
    });
  expect(refusal(autoscaler("External"), "1.36").message).toContain("must be greater than or equal to 1");
  expect(admit(autoscaler("External"), "1.37").spec).toMatchObject({ minReplicas: 0 });
  expect(refusal(autoscaler("Resource"), "1.37").message).toContain("at least one Object or External metric");
});

describe("a Job that has run", () => {
  const resources = { requests: { cpu: "200m" } };
  const change = (sim, spec) => () => sim.patch("job/web", { spec: { template: { spec } } });
  const resize = (sim) => change(sim, { containers: [{ name: "app", resources }] });
  const move = (sim) => change(sim, { nodeSelector: { "kubernetes.io/os": "linux" } });

  function started(kubernetesVersion, suspend) {
    const sim = new Simulation({ kubernetesVersion });
    sim.behave({ exit: { after: "1h", code: 0 } });
    sim.apply(job());
    sim.advance("10s");
    sim.patch("job/web", { spec: { suspend } });
    sim.advance("1m");
    return sim;
  }

  it("can be resized and moved while it is suspended, from 1.36", () => {
    const sim = started("1.36", true);
    resize(sim)();
    move(sim)();
    expect(change(sim, { containers: [{ name: "app", image: "other:1" }] })).toThrow(/spec.template.spec: .*immutable/);
    sim.patch("job/web", { spec: { suspend: false } });
    sim.advance("10s");
    expect(sim.list("pod").map(({ spec }) => spec.containers[0].resources)).toEqual([resources]);
  });

  it.each([
    ["1.35", true],
    ["1.36", false],
  ])("is fixed on %s with suspend: %s", (version, suspend) => {
    const sim = started(version, suspend);
    expect(resize(sim)).toThrow("field is immutable");
    expect(move(sim)).toThrow("field is immutable");
  });
});
