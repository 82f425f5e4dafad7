import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";

const EXCLUDED = { "node.kubernetes.io/exclude-disruption": "" };

/** Powers off all of `size` nodes but the last, and counts those that are tainted for eviction. */
function evictedNodes(size, excluded, kubernetesVersion = "1.34") {
  const sim = new Simulation({ kubernetesVersion, nodes: size });
  for (const index of excluded) sim.patch(`node/node-${index}`, { metadata: { labels: EXCLUDED } });
  sim.advance("10s");
  for (let index = 1; index < size; index++) sim.powerOff(`node-${index}`);
  sim.advance("5m");
  return sim.list("node").filter(({ spec }) => spec.taints?.some(({ effect }) => effect === "NoExecute")).length;
}

it("evicts nothing if the only Ready node is left out, from 1.19", () => {
  expect(evictedNodes(2, [])).toBe(1);
  expect(evictedNodes(2, [2])).toBe(0);
  expect(evictedNodes(2, [2], "1.18")).toBe(1);
});

it("does not count a failed node that is left out against its zone, but evicts its pods", () => {
  expect(evictedNodes(4, [])).toBeLessThan(3);
  expect(evictedNodes(4, [1])).toBe(3);
});

it("goes on evicting if every node is left out", () => {
  expect(evictedNodes(2, [1, 2])).toBe(1);
});
