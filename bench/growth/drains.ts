// A drain of a node that has all of a Deployment's pods, under `maxUnavailable: 1`.
import { strictEqual } from "node:assert";
import { budget, deployment, emptyCluster, settle } from "./clusters";
import type { Piece } from "./piece";

export const DRAINS: Piece[] = [
  {
    name: "drain under maxUnavailable: 1",
    sizes: [150, 600],
    prepare(pods) {
      const nodes = [{ name: "old" }, { name: "new", unschedulable: true }];
      const sim = settle(
        emptyCluster(pods, { nodes, kubelet: { maxPods: pods } }),
        deployment("web", pods),
        budget("web"),
      );
      sim.patch("node/new", { spec: { unschedulable: false } });
      return () => {
        const drain = sim.drain("old");
        sim.runUntil(() => drain.done, { within: "24h" });
        strictEqual(drain.evicted.length, pods);
      };
    },
  },
];
