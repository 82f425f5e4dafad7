// A Deployment's ReplicaSets are its history, which is kept in their annotations.
import { extend, isEqual } from "../../../objects/plain";
import { controllerReference } from "../../../objects/pod";
import { withLabels } from "../../../objects/pod-specs";
import { snapshot } from "../../../objects/snapshot";
import type { Deployment, Draft, Labels, PodTemplateSpec, ReplicaSet } from "../../../objects/types";
import { templateHash } from "../templates";
import { DESIRED_REPLICAS, MAX_REPLICAS, maxSurge } from "./sizes";

export const REVISION = "deployment.kubernetes.io/revision";
const REVISION_HISTORY = "deployment.kubernetes.io/revision-history";
const LONGEST_HISTORY = 2000;
const TEMPLATE_HASH = "pod-template-hash";
const NOT_COPIED = [
  "kubectl.kubernetes.io/last-applied-configuration",
  REVISION,
  REVISION_HISTORY,
  DESIRED_REPLICAS,
  MAX_REPLICAS,
];

function without(keys: readonly string[], labels: Labels = {}): Labels {
  return Object.fromEntries(Object.entries(labels).filter(([key]) => !keys.includes(key)));
}

export function revisionOf({ metadata }: ReplicaSet): number {
  return Number(metadata.annotations?.[REVISION]) || 0;
}

export function isSameTemplate(a: PodTemplateSpec, b: PodTemplateSpec): boolean {
  const unhashed = ({ metadata }: PodTemplateSpec): object =>
    snapshot({ ...metadata, labels: without([TEMPLATE_HASH], metadata.labels) });
  return isEqual(unhashed(a), unhashed(b)) && isEqual(a.spec, b.spec);
}

/** The size of the Deployment when a set was last scaled, by which a later change of `replicas` is noticed. */
export function sizeAnnotations(deployment: Deployment): Labels {
  const { replicas } = deployment.spec;
  return { [DESIRED_REPLICAS]: String(replicas), [MAX_REPLICAS]: String(replicas + maxSurge(deployment)) };
}

/** The annotations of the new set. One that a rollback brings back takes the next revision, and lists its earlier ones. */
export function newSetAnnotations(deployment: Deployment, oldSets: readonly ReplicaSet[], set?: ReplicaSet): Labels {
  const annotations = { ...set?.metadata.annotations, ...without(NOT_COPIED, deployment.metadata.annotations) };
  const next = Math.max(0, ...oldSets.map(revisionOf)) + 1;
  const revision = set ? revisionOf(set) : 0;
  if (revision >= next) return annotations;
  if (revision === 0) return { ...annotations, [REVISION]: String(next) };
  let history = [annotations[REVISION_HISTORY] ?? [], revision].flat().join(",");
  while (history.length > LONGEST_HISTORY) history = history.replace(/^[^,]*,?/, "");
  return { ...annotations, [REVISION]: String(next), [REVISION_HISTORY]: history };
}

export function newReplicaSet(
  deployment: Deployment,
  oldSets: readonly ReplicaSet[],
  replicas: number,
): Draft<ReplicaSet> {
  const { metadata, spec, status } = deployment;
  const hash = templateHash(spec.template, status.collisionCount);
  const template = withLabels(spec.template, { [TEMPLATE_HASH]: hash });
  const selector = { ...spec.selector, matchLabels: { ...spec.selector.matchLabels, [TEMPLATE_HASH]: hash } };
  return {
    apiVersion: "apps/v1",
    kind: "ReplicaSet",
    metadata: {
      name: `${metadata.name}-${hash}`,
      namespace: metadata.namespace,
      labels: template.metadata.labels,
      annotations: extend(newSetAnnotations(deployment, oldSets), sizeAnnotations(deployment)),
      ownerReferences: [controllerReference(deployment)],
    },
    spec: { replicas, minReadySeconds: spec.minReadySeconds, selector, template },
    status: { replicas: 0 },
  };
}
