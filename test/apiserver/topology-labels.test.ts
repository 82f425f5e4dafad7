import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { pod } from "../objects/fixtures";

const ZONE = "topology.kubernetes.io/zone";
const TOPOLOGY = { [ZONE]: "a", "topology.kubernetes.io/region": "north" };

function labelsOn(kubernetesVersion, spec) {
  const sim = new Simulation({ kubernetesVersion, nodes: [{ name: "node-1", labels: { ...TOPOLOGY, disk: "ssd" } }] });
  sim.apply({ ...pod({}, spec), metadata: { name: "web", labels: { app: "web", [ZONE]: "mine" } } });
  sim.advance("10s");
  return sim.get("pod/web").metadata.labels;
}

it.each([{}, { nodeName: "node-1" }])("gives a pod with %j its node's zone and region from 1.35", (spec) => {
  expect(labelsOn("1.34", spec)).toEqual({ app: "web", [ZONE]: "mine" });
  expect(labelsOn("1.35", spec)).toEqual({ app: "web", ...TOPOLOGY });
});
