import type { KubeObject, StatefulSet } from "../../../objects/types";
import type { PodVariation } from "../pod-owner";
import { REVISION_HASH, type Revision } from "../revisions";

/** `undefined` if the name is not that of one of the set's pods. */
export function ordinalOf(set: KubeObject, { metadata: { name } }: KubeObject): number | undefined {
  const [, prefix, ordinal] = /^(.*)-(0|[1-9]\d{0,9})$/.exec(name) ?? [];
  return prefix === set.metadata.name ? Number(ordinal) : undefined;
}

export function podName(set: StatefulSet, ordinal: number): string {
  return `${set.metadata.name}-${ordinal}`;
}

/** What stays the same each time that an ordinal is recreated: its name, host name and claims. */
export function identityOf(
  set: StatefulSet,
  ordinal: number,
  revision: Revision,
  hasIndexLabel: boolean,
): PodVariation {
  const { template } = revision.data.spec;
  const name = podName(set, ordinal);
  const labels = {
    ...template.metadata.labels,
    ...(hasIndexLabel && { "apps.kubernetes.io/pod-index": String(ordinal) }),
    [REVISION_HASH]: revision.metadata.name,
    "statefulset.kubernetes.io/pod-name": name,
  };
  const claims = (set.spec.volumeClaimTemplates ?? []).map(({ metadata: { name: claim = "" } = {} }) => ({
    name: claim,
    persistentVolumeClaim: { claimName: `${claim}-${name}` },
  }));
  const others = template.spec.volumes?.filter((volume) => !claims.some((claim) => claim.name === volume.name)) ?? [];
  const volumes = claims.length > 0 ? [...claims, ...others] : template.spec.volumes;
  return { metadata: { name, labels }, spec: { hostname: name, subdomain: set.spec.serviceName, volumes } };
}
