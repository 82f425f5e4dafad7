import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";

const pod = (name, spec = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels: { tier: "web" } },
  spec: { containers: [{ name: "app", image: "app:1" }], ...spec },
});

/** The pods that can be evicted under a budget that has just the healthy pod that it needs. */
function evictable(kubernetesVersion) {
  const sim = new Simulation({ kubernetesVersion });
  sim.behave({ onSigterm: "ignore" });
  sim.apply([
    pod("healthy"),
    pod("unready", { readinessGates: [{ conditionType: "example.com/never" }] }),
    pod("pending", { nodeSelector: { disk: "none" } }),
    pod("terminating"),
    {
      apiVersion: "policy/v1beta1",
      kind: "PodDisruptionBudget",
      metadata: { name: "web" },
      spec: { minAvailable: 1, selector: { matchLabels: { tier: "web" } } },
    },
  ]);
  sim.advance("10s");
  sim.delete("pod/terminating");
  sim.advance("1s");
  return ["healthy", "unready", "pending", "terminating"].filter((name) => {
    try {
      sim.evict(`pod/${name}`);
      return true;
    } catch (error) {
      expect(error.message).toContain("would violate the pod's disruption budget");
      return false;
    }
  });
}

it.each([
  ["1.18", []],
  ["1.19", ["pending", "terminating"]],
  ["1.20", ["unready", "pending", "terminating"]],
])("on %s, a spent budget lets go of %j", (version, pods) => {
  expect(evictable(version)).toEqual(pods);
});
