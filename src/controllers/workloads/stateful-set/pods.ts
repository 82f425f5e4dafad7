import type { KubeObject, Labels, Pod, StatefulSet } from "../../../objects/types";
import type { Rules } from "../../../versions/rules";
import type { PodVariation } from "../pod-owner";
import { REVISION_HASH, type Revision } from "../revisions";

const POD_NAME = "statefulset.kubernetes.io/pod-name";

/** `undefined` if the name is not that of one of the set's pods. */
export function ordinalOf(set: KubeObject, { metadata: { name } }: KubeObject): number | undefined {
  const [, prefix, ordinal] = /^(.*)-(0|[1-9]\d{0,9})$/.exec(name) ?? [];
  return prefix === set.metadata.name ? Number(ordinal) : undefined;
}

export function podName(set: StatefulSet, ordinal: number): string {
  return `${set.metadata.name}-${ordinal}`;
}

export function startOf({ spec }: StatefulSet): number {
  return spec.ordinals?.start ?? 0;
}

/** A rolling update leaves the ordinals below this alone. */
export function partitionOf(set: StatefulSet): number {
  return startOf(set) + (set.spec.updateStrategy.rollingUpdate?.partition ?? 0);
}

export function identityLabels(set: StatefulSet, ordinal: number, rules: Rules): Labels {
  return {
    ...(rules.podIndexLabel && { "apps.kubernetes.io/pod-index": String(ordinal) }),
    [POD_NAME]: podName(set, ordinal),
  };
}

export function hasIdentity({ metadata }: Pod): boolean {
  return metadata.labels?.[POD_NAME] === metadata.name;
}

/** What stays the same each time that an ordinal is recreated: its name, host name and claims. */
export function identityOf(set: StatefulSet, ordinal: number, revision: Revision, rules: Rules): PodVariation {
  const { template } = revision.data.spec;
  const name = podName(set, ordinal);
  const labels = {
    ...template.metadata.labels,
    ...identityLabels(set, ordinal, rules),
    [REVISION_HASH]: revision.metadata.name,
  };
  const claims = (set.spec.volumeClaimTemplates ?? []).map(({ metadata: { name: claim = "" } = {} }) => ({
    name: claim,
    persistentVolumeClaim: { claimName: `${claim}-${name}` },
  }));
  const others = template.spec.volumes?.filter((volume) => !claims.some((claim) => claim.name === volume.name)) ?? [];
  const volumes = claims.length > 0 ? [...claims, ...others] : template.spec.volumes;
  return { metadata: { name, labels }, spec: { hostname: name, subdomain: set.spec.serviceName, volumes } };
}
