import fc from "fast-check";
import { between, sometimes, weighted, type Plain } from "../choices";
import { pod, withApp, workload, type Sketch } from "../parts";
import { patch } from "./operations";

// Memory alone: a cpu limit would slow the lab's processes, and a refusal lists several resources in random order.
const memory = (...mebibytes: number[]) => fc.constantFrom(...mebibytes).map((count) => ({ memory: `${count}Mi` }));

const ofContainers = fc.record({
  type: fc.constant("Container"),
  default: sometimes(75, memory(64, 96)),
  defaultRequest: sometimes(55, memory(32, 48)),
  min: sometimes(50, memory(32)),
  max: sometimes(60, memory(96, 128)),
  maxLimitRequestRatio: sometimes(20, fc.constant({ memory: "2" })),
});
const ofPods = fc.record({ type: fc.constant("Pod"), max: memory(96, 160) });
const limits = fc.tuple(ofContainers, sometimes(20, ofPods)).map((items) => items.filter(Boolean));

/** Within the range, under it, over it, or with a request above the default limit. */
const resources = weighted<Plain | undefined>(
  [3, fc.constant(undefined)],
  [2, fc.record({ requests: memory(16, 48, 112) })],
  [2, fc.record({ limits: memory(64, 192) })],
  [2, fc.record({ requests: memory(16, 40), limits: memory(64, 128) })],
);

const quota = fc
  .tuple(fc.constantFrom("requests.memory", "limits.memory"), fc.constantFrom("128Mi", "200Mi", "300Mi"))
  .map(([resource, amount]) => ({
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: { name: "team" },
    spec: { hard: { [resource]: amount } },
  }));

const change = weighted<Plain>(
  [2, limits.map((limits) => patch("limitrange/sizes", { limits }))],
  [1, fc.constant({ delete: "limitrange/sizes" })],
);

/** Pods get their defaults from a LimitRange, or are refused by it or by a quota, before and after it changes. */
export const limitRange: fc.Arbitrary<Sketch> = fc
  .record({
    limits,
    quota: sometimes(55, quota),
    sizes: fc.tuple(resources, resources, resources),
    replicas: sometimes(50, between(1, 2)),
    change: sometimes(55, change),
  })
  .map(({ limits, quota, sizes, replicas, change }) => {
    const [first = {}, second = {}, third = {}] = sizes.map((resources) => withApp({ resources }));
    return {
      manifests: [{ apiVersion: "v1", kind: "LimitRange", metadata: { name: "sizes" }, spec: { limits } }, quota],
      behaviors: [],
      // A refused ReplicaSet tries again about 5, 10 and 20 s after its first try.
      steps: [
        [2, { apply: [pod("first", first)] }],
        [5, { apply: [replicas ? workload("Deployment", "web", { replicas }, second) : pod("second", second)] }],
        change && [18, change],
        [21, { apply: [pod("third", third)] }],
      ],
      until: 34,
    };
  });
