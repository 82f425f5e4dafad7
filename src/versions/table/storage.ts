import type { RuleTable } from "../rule";

export const STORAGE_RULES = {
  readWriteOncePod: {
    means: "A claim or a volume can have the access mode `ReadWriteOncePod`.",
    since: "1.27",
    gate: { name: "ReadWriteOncePod", from: "1.22", locked: "1.29" },
    evidence: "source",
  },
  forcedDetachSparesHealthyNodes: {
    means: "A volume that is still mounted after 6 minutes is detached by force only if its node is not Ready.",
    since: "1.25",
    evidence: "source",
  },
  statefulSetDeletesClaims: {
    means: "A StatefulSet follows its `persistentVolumeClaimRetentionPolicy`.",
    since: "1.27",
    gate: { name: "StatefulSetAutoDeletePVC", from: "1.23", locked: "1.32" },
    evidence: "recording",
  },
  statefulSetRestoresClaims: {
    means: "A StatefulSet recreates a missing claim for a pod that is Pending. Before, the pod has to be deleted.",
    since: "1.27",
    evidence: "source",
  },
  claimTemplatesAreValidated: {
    means: "A StatefulSet with an invalid claim template is refused. Before, only its claims are refused.",
    since: "1.34",
    evidence: "source",
  },
  claimsRecoverFromExpansion: {
    means: "A claim's request can be lowered again, for as long as it stays above its capacity.",
    since: "1.32",
    evidence: "source",
  },
  schedulerNamesVolumeAffinity: {
    means:
      '`FailedScheduling` says that a node "didn\'t match PersistentVolume\'s node affinity", instead of "had volume node affinity conflict".',
    since: "1.33",
    evidence: "recording",
  },
} as const satisfies RuleTable;
