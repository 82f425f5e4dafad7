import { templateGenerationOf } from "../../../apiserver/admission/template-generation";
import { withLabels } from "../../../objects/pod-specs";
import { isTolerated, matchesNodeAffinity } from "../../../objects/selector";
import { snapshot } from "../../../objects/snapshot";
import { parseTime } from "../../../objects/time";
import type {
  Affinity,
  DaemonSet,
  Node,
  Pod,
  PodSpec,
  PodTemplateSpec,
  TaintEffect,
  Toleration,
} from "../../../objects/types";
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

const TEMPLATE_GENERATION = "pod-template-generation";

function isForSameTaint(a: Toleration, b: Toleration): boolean {
  return a.key === b.key && a.operator === b.operator && a.effect === b.effect;
}

/** The template as the pods get it. A toleration of the user's for the same taint loses its time limit. */
export function daemonTemplate(set: DaemonSet, hash: string): PodTemplateSpec {
  const { template } = set.spec;
  const usual = template.spec.hostNetwork ? HOST_NETWORK_TOLERATIONS : TOLERATIONS;
  const own = template.spec.tolerations?.map((one) => usual.find((each) => isForSameTaint(each, one)) ?? one) ?? [];
  const tolerations = [...own, ...usual.filter((each) => !own.includes(each))];
  const labels = { [REVISION_HASH]: hash, [TEMPLATE_GENERATION]: String(templateGenerationOf(set)) };
  return snapshot({ metadata: withLabels(template, labels).metadata, spec: { ...template.spec, tolerations } });
}

/** Either label will do, so a successor takes the first pods of its predecessor for new (daemonset_util.go). */
export function isUpToDate({ metadata }: Pod, template: PodTemplateSpec): boolean {
  return [REVISION_HASH, TEMPLATE_GENERATION].some((key) => metadata.labels?.[key] === template.metadata.labels?.[key]);
}

/** Among the pods of one node. One that is bound to it counts as older than one that is not. */
export function oldestFirst(a: Pod, b: Pod): number {
  const createdAt = ({ metadata }: Pod): number => parseTime(metadata.creationTimestamp);
  return Number(!a.spec.nodeName) - Number(!b.spec.nodeName) || createdAt(a) - createdAt(b);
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
