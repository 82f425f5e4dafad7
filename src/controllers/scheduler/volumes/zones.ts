import type { Node, PersistentVolume } from "../../../objects/types";

/** Each label, and the one that has succeeded it. */
const ZONE_LABELS = Object.entries({
  "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
  "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
  "topology.kubernetes.io/zone": "topology.kubernetes.io/zone",
  "topology.kubernetes.io/region": "topology.kubernetes.io/region",
});

/** A node with no zone at all takes any volume, and a volume's label can list several zones (volume_zone.go). */
export function isInZoneOf({ metadata: { labels = {} } }: Node, volume: PersistentVolume): boolean {
  if (!ZONE_LABELS.some(([label]) => label in labels)) return true;
  return ZONE_LABELS.every(([label, successor]) => {
    const zones = volume.metadata.labels?.[label]?.split("__");
    return zones?.includes(labels[label] ?? labels[successor] ?? "") ?? true;
  });
}
