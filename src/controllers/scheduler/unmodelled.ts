import { assumeAbout, type Cluster } from "../../apiserver/cluster";
import type { Pod, PodSpec } from "../../objects/types";

interface Feature {
  /** The last part of the assumption's id. */
  readonly part: string;
  readonly isUsed: (spec: PodSpec) => unknown;
  readonly message: string;
}

const FEATURES: readonly Feature[] = [
  {
    part: "schedulerName",
    isUsed: ({ schedulerName }) => schedulerName && schedulerName !== "default-scheduler",
    message: "The pod names another scheduler, which is assumed to place it as the default one would.",
  },
  {
    part: "resourceClaims",
    isUsed: ({ resourceClaims }) => resourceClaims?.length,
    message: "The pod's resource claims are assumed to be met on any node.",
  },
];

/** Makes an assumption for whatever the pod asks of a scheduler that this one leaves out. */
export function noteUnmodelled(cluster: Cluster, pod: Pod): void {
  for (const { part, isUsed, message } of FEATURES)
    if (isUsed(pod.spec)) assumeAbout(cluster, pod, "scheduling", part, () => ({ message }));
}
