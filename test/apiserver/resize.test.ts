import { runScenario, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { quota } from "../cluster/manifests";
import { container, idsOf, pod, recordsOf, sidecar, started, thrownBy } from "../fixtures";

const SMALL = { requests: { cpu: "100m", memory: "64Mi" }, limits: { memory: "128Mi" } };
const RESTARTS = [{ resourceName: "memory", restartPolicy: "RestartContainer" }];

const to = (resources, fields = {}) => ({ spec: { containers: [{ name: "app", resources, ...fields }] } });
const initTo = (name, resources) => ({ spec: { initContainers: [{ name, resources }] } });
const limitRange = (item) => ({
  apiVersion: "v1",
  kind: "LimitRange",
  metadata: { name: "bounds" },
  spec: { limits: [{ type: "Container", ...item }] },
});

/** No kubelet hears of the pod, so that only the API server is at work. */
function stored(manifest = pod({ resources: SMALL }), options = {}) {
  const sim = new Simulation(options);
  sim.apply({ ...manifest, spec: { ...manifest.spec, schedulingGates: [{ name: "example.com/wait" }] } });
  return sim;
}

describe("the resize subresource", () => {
  it("changes the resources and the generation, and drops the rest of the patch", () => {
    const { spec } = to({ requests: { cpu: "0.5" } }, { image: "example/app:2" });
    const resized = stored().resize("web", { metadata: { labels: { size: "big" } }, spec });
    expect(resized.spec.containers[0]).toMatchObject({
      image: "example/app:1",
      resources: { requests: { cpu: "500m", memory: "64Mi" }, limits: { memory: "128Mi" } },
    });
    expect([resized.metadata.generation, resized.metadata.labels]).toEqual([2, { app: "web" }]);
  });

  it("writes nothing for the size that the pod has", () => {
    const sim = stored();
    const before = sim.get("pod/web");
    expect(sim.resize("web", to(SMALL))).toBe(before);
  });

  it.each([
    [to({ limits: null }), "spec.containers[0].resources.limits: Forbidden: resource limits cannot be removed"],
    [to({ requests: { cpu: null } }), "resources.requests: Forbidden: resource requests cannot be removed"],
    [to({ requests: { "ephemeral-storage": "1Gi" } }), "spec: Forbidden: only cpu and memory resources are mutable"],
    [to({}, { resizePolicy: RESTARTS }), "spec: Forbidden: only cpu and memory resources are mutable"],
    [to({ requests: { memory: "1Gi" } }), "must be less than or equal to memory limit of 128Mi"],
    [
      to({ requests: { memory: "128Mi" }, limits: { cpu: "100m" } }),
      'spec: Invalid value: "Burstable": Pod QOS Class may not change as a result of resizing',
    ],
    [to(SMALL, { name: "ap" }), "spec.containers: Forbidden: containers may not be added or removed on resize"],
  ])("refuses %j", (patch, message) => {
    const sim = stored();
    const before = sim.get("pod/web");
    expect(thrownBy(() => sim.resize("web", patch))).toMatchObject({
      code: 422,
      serverMessage: expect.stringContaining(message),
    });
    expect(sim.get("pod/web")).toBe(before);
  });

  it("resizes a sidecar, and another init container only from 1.36", () => {
    const initContainers = [container("setup", { resources: SMALL }), sidecar("proxy", { resources: SMALL })];
    const [manifest, more] = [pod({}, { initContainers }), { requests: { cpu: "1" } }];
    const cpuOf = ({ spec }) => spec.initContainers.map(({ resources }) => resources.requests.cpu);
    expect(cpuOf(stored(manifest).resize("web", initTo("proxy", more)))).toEqual(["100m", "1"]);
    expect(() => stored(manifest).resize("web", initTo("setup", more))).toThrow(
      "resources for non-sidecar init containers are immutable",
    );
    const newer = stored(manifest, { kubernetesVersion: "1.36" });
    expect(cpuOf(newer.resize("web", initTo("setup", more)))).toEqual(["1", "100m"]);
  });

  it("lowers or adds a memory limit in 1.33 only for a container that restarts", () => {
    const lower = to({ limits: { memory: "96Mi" } });
    const in133 = (app) => stored(pod(app), { kubernetesVersion: "1.33" });
    expect(() => in133({ resources: SMALL }).resize("web", lower)).toThrow("memory limits cannot be decreased unless");
    expect(() => in133({ resources: { requests: SMALL.requests } }).resize("web", lower)).toThrow("cannot be added");
    expect(in133({ resources: SMALL, resizePolicy: RESTARTS }).resize("web", lower).metadata.generation).toBe(2);
    expect(stored().resize("web", lower).metadata.generation).toBe(2);
  });

  it("resizes pod-level resources only from 1.36, with a guess", () => {
    const manifest = pod({}, { resources: SMALL });
    const patch = { spec: { resources: { limits: { memory: "1Gi" } } } };
    expect(() => stored(manifest).resize("web", patch)).toThrow("pods with pod-level resources cannot be resized");
    const sim = stored(manifest, { kubernetesVersion: "1.36" });
    expect(sim.resize("web", patch).spec.resources.limits).toEqual({ memory: "1Gi" });
    expect(idsOf(sim)).toContain("ignored:web/spec.resources");
  });

  it("refuses more than the node has from 1.36", () => {
    const options = { kubernetesVersion: "1.36", nodes: [{ name: "small", allocatable: { cpu: "2" } }] };
    const { sim } = started(pod({ resources: SMALL }), options);
    expect(() => sim.resize("web", to({ requests: { cpu: "3" } }))).toThrow(
      "node didn't have enough allocatable resources: cpu, requested: 3000, allocatable: 2000",
    );
  });

  it.each([
    [{ kubernetesVersion: "1.32" }, "it needs Kubernetes 1.33"],
    [{ kubernetesVersion: "1.30", kubelet: { featureGates: { InPlacePodVerticalScaling: true } } }, "needs"],
    [{ kubelet: { featureGates: { InPlacePodVerticalScaling: false } } }, "feature gate is off"],
  ])("is not there with %j", (options, why) => {
    const error = thrownBy(() => stored(undefined, options).resize("web", to(SMALL)));
    expect(error).toMatchObject({ code: 404, message: expect.stringContaining(why) });
  });

  it("owns up to the alpha", () => {
    const kubelet = { featureGates: { InPlacePodVerticalScaling: true } };
    expect(idsOf(new Simulation({ kubernetesVersion: "1.30", kubelet }))).toEqual([
      "ignored:kubelet/featureGates.InPlacePodVerticalScaling",
    ]);
    expect(idsOf(new Simulation({ kubelet }))).toEqual([]);
  });

  it("is what an ordinary patch of resources is pointed to", () => {
    expect(() => stored().patch("pod/web", to({ requests: { cpu: "1" } }))).toThrow("use resize");
  });

  it("is a step, whose refusal is part of the story", () => {
    const sim = runScenario({
      manifests: [pod({ resources: SMALL })],
      steps: [
        { at: "5s", resize: "pod", labels: { app: "web" }, with: to({ requests: { cpu: "200m" } }) },
        { at: "6s", resize: "pod/web", with: to({ limits: null }) },
      ],
      until: "7s",
    });
    expect(sim.get("pod/web").spec.containers[0].resources.requests.cpu).toBe("200m");
    expect(recordsOf(sim, "request.refused")).toMatchObject([{ at: 6000, code: 422 }]);
  });
});

describe("resizePolicy", () => {
  it.each([
    [[...RESTARTS, ...RESTARTS], {}, 'resizePolicy[1]: Duplicate value: "memory"'],
    [[{ resourceName: "gpu", restartPolicy: "NotRequired" }], {}, 'Unsupported value: "gpu"'],
    [[{ resourceName: "cpu" }], {}, "spec.containers[0].resizePolicy: Required value"],
    [RESTARTS, { restartPolicy: "Never" }, "must be 'NotRequired' when `restartPolicy` is 'Never'"],
  ])("may not be %j", (resizePolicy, spec, message) => {
    expect(() => stored(pod({ resizePolicy }, spec))).toThrow(message);
  });

  it("has no default, and is dropped before 1.33", () => {
    const policyOf = (sim) => sim.get("pod/web").spec.containers[0].resizePolicy;
    expect(policyOf(stored())).toBeUndefined();
    expect(policyOf(stored(pod({ resizePolicy: RESTARTS })))).toEqual(RESTARTS);
    expect(policyOf(stored(pod({ resizePolicy: RESTARTS }), { kubernetesVersion: "1.32" }))).toBeUndefined();
  });
});

describe("admission of a resize", () => {
  const used = (sim) => sim.get("quota/team").status.used["requests.cpu"];
  const cpu = (amount) => to({ requests: { cpu: amount } });
  const showing = (amount, conditions = []) => {
    const requests = { ...SMALL.requests, cpu: amount };
    const status = { name: "app", allocatedResources: requests, resources: { ...SMALL, requests } };
    return { status: { conditions, containerStatuses: [status] } };
  };

  it("holds it to a LimitRange, which puts back a limit that is removed", () => {
    const sim = stored();
    sim.apply(limitRange({ max: { memory: "256Mi" } }));
    expect(() => sim.resize("web", to({ limits: { memory: "1Gi" } }))).toThrow(
      'pods "web" is forbidden: maximum memory usage per Container is 256Mi, but limit is 1Gi',
    );
    expect(sim.resize("web", to({ limits: null })).spec.containers[0].resources.limits).toEqual({ memory: "256Mi" });
  });

  it("charges a quota the difference", () => {
    const sim = stored();
    sim.apply(quota({ pods: "1", "requests.cpu": "500m" }));
    expect(() => sim.resize("web", cpu("600m"))).toThrow(
      "exceeded quota: team, requested: requests.cpu=500m, used: requests.cpu=100m, limited: requests.cpu=500m",
    );
    sim.resize("web", cpu("500m"));
    expect(used(sim)).toBe("500m");
  });

  it("charges the old size until the status shows the smaller one", () => {
    const sim = stored();
    sim.apply(quota({ "requests.cpu": "1" }));
    sim.patch("pod/web", showing("100m"));
    sim.resize("web", cpu("50m"));
    sim.advance("10m");
    expect(used(sim)).toBe("100m");
    sim.patch("pod/web", showing("50m"));
    expect(used(sim)).toBe("50m");
  });

  it("gives back what an infeasible resize took at the next resync", () => {
    const sim = stored(undefined, { controllersUptime: 0 });
    sim.apply(quota({ "requests.cpu": "1" }));
    sim.patch("pod/web", showing("100m"));
    sim.resize("web", cpu("900m"));
    sim.patch("pod/web", showing("100m", [{ type: "PodResizePending", status: "True", reason: "Infeasible" }]));
    sim.advance("299s");
    expect(used(sim)).toBe("900m");
    sim.advance("1s");
    expect(used(sim)).toBe("100m");
  });
});

describe("crash with oom", () => {
  it("ends the container as the OOM killer does", () => {
    const { sim } = started(pod({}, { restartPolicy: "Never" }));
    sim.crash("web", { oom: true });
    sim.advance("5s");
    const [{ state }] = sim.get("pod/web").status.containerStatuses;
    expect(state.terminated).toMatchObject({ exitCode: 137, reason: "OOMKilled" });
  });

  it("takes no code", () => {
    const steps = [{ at: "5s", crash: "pod/web", oom: true, code: 1 }];
    expect(() => runScenario({ manifests: [pod()], steps, until: "6s" })).toThrow(
      "steps[0].code: cannot be given with oom",
    );
  });
});
