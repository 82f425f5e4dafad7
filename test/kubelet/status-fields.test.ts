import { expect, it } from "vitest";
import { messagesOf, pod, started } from "../fixtures";

const disruptionOf = (handle) => handle.object.status.conditions.find(({ type }) => type === "DisruptionTarget");
const lingering = () => ({ ...pod(), metadata: { name: "web", finalizers: ["example.com/hold"] } });

it("gives the node's addresses as a list too", () => {
  const { status } = started(pod()).web.object;
  expect(status.hostIPs).toEqual([{ ip: status.hostIP }]);
});

it.each([
  ["1.33", undefined],
  ["1.34", 1],
])("on %s, a pod that a taint evicts has DisruptionTarget with the generation %s", (kubernetesVersion, generation) => {
  const { sim, web } = started(lingering(), { kubernetesVersion });
  const taints = [{ key: "example.com/out", effect: "NoExecute" }];
  sim.patch(`node/${web.object.spec.nodeName}`, { spec: { taints } });
  sim.advance("1m");
  expect(disruptionOf(web).reason).toBe("DeletionByTaintManager");
  expect(disruptionOf(web).observedGeneration).toBe(generation);
});

it("leaves the generation out when the eviction API sets DisruptionTarget", () => {
  const { sim, web } = started(lingering());
  sim.evict("pod/web");
  sim.advance("1m");
  expect(disruptionOf(web).reason).toBe("EvictionByEvictionAPI");
  expect(disruptionOf(web).observedGeneration).toBeUndefined();
});

it.each([
  ["1.34", /already present on machine$/],
  ["1.35", /already present on machine and can be accessed by the pod$/],
])("on %s, words the Pulled Event as that release does", (kubernetesVersion, wording) => {
  expect(messagesOf(started(pod(), { kubernetesVersion }).web, "Pulled")[0]).toMatch(wording);
});

it.each([
  ["1.35", undefined],
  ["1.36", { memory: "64Mi" }],
])("on %s, a pod's own allocatedResources are %o", (kubernetesVersion, allocated) => {
  const { web } = started(pod({ resources: { requests: { memory: "64Mi" } } }), { kubernetesVersion });
  expect(web.object.status.allocatedResources).toEqual(allocated);
});

it.each([
  ["1.30", undefined],
  ["1.31", [{ name: "scratch", mountPath: "/scratch" }]],
])("on %s, a container's status has the volumeMounts %j", (kubernetesVersion, mounts) => {
  const manifest = pod({ volumeMounts: [{ name: "scratch", mountPath: "/scratch" }] });
  manifest.spec.volumes = [{ name: "scratch", emptyDir: {} }];
  const { web } = started(manifest, { kubernetesVersion });
  expect(web.object.status.containerStatuses[0].volumeMounts).toEqual(mounts);
});
