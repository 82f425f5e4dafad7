import { withLabels } from "../../../objects/pod-specs";
import { isTolerated, matchesNodeAffinity } from "../../../objects/selector";
import { snapshot } from "../../../objects/snapshot";
import type { Affinity, Node, Pod, PodSpec, PodTemplateSpec, TaintEffect, Toleration } from "../../../objects/types";
import { REVISION_HASH } from "../revisions";

function toleration(taint: string, effect: TaintEffect): Toleration {
  return { key: `node.kubernetes.io/${taint}`, operator: "Exists", effect };
}

const TOLERATIONS = [
  toleration("not-ready", "NoExecute"),
  toleration("unreachable", "NoExecute"),
  toleration("disk-pressure", "NoSchedule"),
  toleration("memory-pressure", "NoSchedule"),
  toleration("pid-pressure", "NoSchedule"),
  toleration("unschedulable", "NoSchedule"),
];
const HOST_NETWORK_TOLERATIONS = [...TOLERATIONS, toleration("network-unavailable", "NoSchedule")];

/** The template as the pods get it. A toleration of the user's for the same taint loses its time limit. */
export function daemonTemplate(template: PodTemplateSpec, hash: string, generation: number): PodTemplateSpec {
  const added = template.spec.hostNetwork ? HOST_NETWORK_TOLERATIONS : TOLERATIONS;
  const own = template.spec.tolerations?.filter(
    ({ key, operator, effect }) =>
      !added.some((each) => each.key === key && each.operator === operator && each.effect === effect),
  );
  const { metadata } = withLabels(template, { [REVISION_HASH]: hash, "pod-template-generation": String(generation) });
  return snapshot({ metadata, spec: { ...template.spec, tolerations: [...(own ?? []), ...added] } });
}

/** `keeps`: a pod that is there may stay, but no new one is made. */
export type Placement = "runs" | "keeps" | "none";

export function placementOn(node: Node | undefined, spec: PodSpec): Placement {
  if (!node || (spec.nodeName && spec.nodeName !== node.metadata.name) || !matchesNodeAffinity(spec, node))
    return "none";
  const untolerated = node.spec.taints?.filter((taint) => !isTolerated(spec, taint));
  if (untolerated?.some(({ effect }) => effect === "NoExecute")) return "none";
  return untolerated?.some(({ effect }) => effect === "NoSchedule") ? "keeps" : "runs";
}

/** The scheduler places a daemon pod like any other, so its required node affinity is replaced by one node's name. */
export function pinnedTo(node: string, { affinity }: PodSpec): Affinity {
  const nodeSelectorTerms = [{ matchFields: [{ key: "metadata.name", operator: "In", values: [node] }] }] as const;
  const required = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
  return { ...affinity, nodeAffinity: { ...affinity?.nodeAffinity, ...required } };
}

export function targetNode({ spec }: Pod): string | undefined {
  const required = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  return spec.nodeName ?? required?.nodeSelectorTerms[0]?.matchFields?.[0]?.values?.[0];
}
