// One replica with a ReadWriteOnce disk. The new pod waits for the disk, and the old pod waits for the new one.
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, test } from "vitest";

const manifests = (strategy: string) => `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 10Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: wiki }
spec:
  replicas: 1
  strategy: { type: ${strategy} }
  selector: { matchLabels: { app: wiki } }
  template:
    metadata: { labels: { app: wiki } }
    spec:
      containers:
        - { name: app, image: "example/wiki:1", volumeMounts: [{ name: data, mountPath: /data }] }
      volumes:
        - { name: data, persistentVolumeClaim: { claimName: data } }
`;

function restarted(strategy: string, nodes: number) {
  const sim = new Simulation({ nodes, strict: true });
  sim.behave({ listensAfter: "2s", onSigterm: { exitAfter: "5s" } });
  sim.apply(manifests(strategy));
  const wiki = sim.workload("deployment/wiki");
  expect(wiki).toRollOutWithin("1m");
  sim.rolloutRestart(wiki);
  return wiki;
}

test("a rolling update never ends once the new pod lands on another node", () => {
  const wiki = restarted("RollingUpdate", 2);
  expect(wiki).not.toRollOutWithin("1h");
  expect(wiki).toHaveEvent("FailedAttachVolume");
  expect(explain(wiki)).toMatch(/is attached to one node at a time, and wiki-\S+ keeps it on node-1/);
});

test("a cluster of one node hides that, since its pods share the disk", () => {
  const wiki = restarted("RollingUpdate", 1);
  expect(wiki).toRollOutWithin("1m");
});

test("Recreate stops the old pod first", () => {
  const wiki = restarted("Recreate", 2);
  expect(wiki).toRollOutWithin("1m");
  expect(wiki).not.toHaveEvent("FailedAttachVolume");
});
