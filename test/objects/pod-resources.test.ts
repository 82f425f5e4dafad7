import { expect, it } from "vitest";
import { admit, pod, refusal } from "./fixtures";

const withSidecar = (resources, ofEach) =>
  pod(
    { resources: ofEach },
    { resources, initContainers: [{ name: "proxy", image: "proxy:1", restartPolicy: "Always", resources: ofEach }] },
  );

it.each([
  [
    { requests: { cpu: "300m" } },
    { requests: { cpu: "200m" } },
    'spec.resources.requests[cpu]: Invalid value: "300m": must be greater than or equal to aggregate container requests of 400m',
  ],
  [
    { limits: { memory: "64Mi" } },
    { requests: { memory: "16Mi" }, limits: { memory: "128Mi" } },
    'spec.resources.containers[0][memory].limits: Invalid value: "128Mi": must be less than or equal to pod limits of 64Mi',
  ],
  [
    { limits: { memory: "1Gi", "hugepages-2Mi": "2Mi" } },
    { limits: { memory: "64Mi", "hugepages-2Mi": "2Mi" } },
    "must be greater than or equal to aggregate container limits of 4Mi",
  ],
  [{ requests: { "ephemeral-storage": "1Gi" } }, {}, 'Unsupported value: "ephemeral-storage"'],
  [{ claims: [{ name: "gpu" }] }, {}, "claims may not be set for Resources at pod-level"],
])("refuses a pod's own %j beside containers with %j", (resources, ofEach, problem) => {
  expect(refusal(withSidecar(resources, ofEach)).message).toContain(problem);
});

it("accepts requests that just cover the containers', and limits that the containers overcommit", () => {
  const resources = { requests: { cpu: "400m" }, limits: { cpu: "1" } };
  const manifest = withSidecar(resources, { requests: { cpu: "200m" }, limits: { cpu: "1" } });
  expect(admit(manifest).spec.resources).toEqual(resources);
});
