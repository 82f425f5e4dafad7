import fc from "fast-check";
import { between, flag, sometimes, type Plain } from "./choices";
import { pod, stopping, withApp, workload, type Sketch } from "./parts";

/** A claim that comes before its volume is Available waits for the binder's next round, by chance. */
const CLAIMED_AT = 2;

const accessMode = fc.constantFrom("ReadWriteOncePod", "ReadWriteOncePod", "ReadWriteOnce");

const volume = (name: string, mode: string): Plain => ({
  apiVersion: "v1",
  kind: "PersistentVolume",
  metadata: { name },
  spec: { capacity: { storage: "1Gi" }, accessModes: [mode], storageClassName: "disk", hostPath: { path: `/${name}` } },
});

export const claimOf = (mode: string, storageClassName?: string): Plain => ({
  metadata: { name: "data" },
  spec: { accessModes: [mode], storageClassName, resources: { requests: { storage: "1Gi" } } },
});

export const mountingData = withApp({ volumeMounts: [{ name: "data", mountPath: "/data" }] });
export const claimingData = {
  volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
  ...mountingData,
};

/** Two pods want one claim: a second bare pod, or the next of a rollout. */
export const sharedClaim: fc.Arbitrary<Sketch> = fc
  .record({
    accessMode,
    strategy: sometimes(50, fc.constantFrom("RollingUpdate", "Recreate")),
    at: between(10, 14),
    deletesClaim: flag(25),
    stopping,
  })
  .map(({ accessMode, strategy, at, deletesClaim, stopping }) => {
    const claim = { apiVersion: "v1", kind: "PersistentVolumeClaim", ...claimOf(accessMode, "disk") };
    const spec = { ...stopping.spec, ...claimingData };
    const fields = { replicas: 1, progressDeadlineSeconds: 15, strategy: { type: strategy } };
    return {
      manifests: [volume("disk-a", accessMode)],
      behaviors: [stopping.behavior],
      steps: [
        [CLAIMED_AT, { apply: [claim] }],
        [CLAIMED_AT + 2, { apply: [strategy ? workload("Deployment", "web", fields, spec) : pod("first", spec)] }],
        deletesClaim && [at - 1, { delete: "persistentvolumeclaim/data" }],
        [at, strategy ? { rolloutRestart: "deployment/web" } : { apply: [pod("second", spec)] }],
        !strategy && [at + 5, { delete: "pod/first" }],
      ],
      until: 40,
    };
  });

const changeOfSet = fc.constantFrom<Plain>(
  { delete: "pod/db-0" },
  { rolloutRestart: "statefulset/db" },
  { patch: "statefulset/db", with: { spec: { replicas: 1 } } },
  { delete: "statefulset/db" },
);

/** A StatefulSet whose replicas each make a claim, and perhaps give it up. */
export const claimTemplates: fc.Arbitrary<Sketch> = fc
  .record({
    accessMode,
    podManagementPolicy: sometimes(35, fc.constant("Parallel")),
    deletesClaims: flag(45),
    change: changeOfSet,
    at: between(16, 20),
    stopping,
  })
  .map(({ accessMode, podManagementPolicy, deletesClaims, change, at, stopping }) => {
    const fields = {
      replicas: 2,
      podManagementPolicy,
      persistentVolumeClaimRetentionPolicy: deletesClaims && { whenScaled: "Delete", whenDeleted: "Delete" },
      volumeClaimTemplates: [claimOf(accessMode, "disk")],
    };
    const set = workload("StatefulSet", "db", fields, { ...stopping.spec, ...mountingData });
    return {
      manifests: [volume("disk-a", accessMode), volume("disk-b", accessMode)],
      behaviors: [stopping.behavior],
      steps: [
        [CLAIMED_AT, { apply: [set] }],
        [at, change],
      ],
      until: 44,
    };
  });
