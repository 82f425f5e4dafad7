import { Simulation, type SimulationOptions } from "kubelet-sim";

export const ZONE = "topology.kubernetes.io/zone";
export const DISK = { csi: { driver: "disk.example.com", volumeHandle: "a" } };
export const ZONED = ["a", "a", "b"].map((zone) => ({ labels: { [ZONE]: zone } }));

export const claimSpec = (spec = {}) => ({
  accessModes: ["ReadWriteOnce"],
  resources: { requests: { storage: "1Gi" } },
  ...spec,
});

export const claim = (spec = {}, name = "data") => ({
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: { name },
  spec: claimSpec(spec),
});

export const volume = (name: string, spec = {}, source: object = DISK, labels = {}) => ({
  apiVersion: "v1",
  kind: "PersistentVolume",
  metadata: { name, labels },
  spec: { capacity: { storage: "1Gi" }, accessModes: ["ReadWriteOnce"], ...source, ...spec },
});

export const storageClass = (fields = {}) => ({
  apiVersion: "storage.k8s.io/v1",
  kind: "StorageClass",
  metadata: { name: "fast" },
  provisioner: "disk.example.com",
  ...fields,
});

export const inZone = (zone: string) => ({
  nodeAffinity: {
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE, operator: "In", values: [zone] }] }] },
  },
});

const containers = [{ name: "app", image: "example/app:1", volumeMounts: [{ name: "data", mountPath: "/data" }] }];
const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "data" } }];
const labels = { app: "web" };

export const pod = (name: string, spec = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name },
  spec: { containers, volumes, ...spec },
});

export const deployment = (spec = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers, volumes } },
    ...spec,
  },
});

export const statefulSet = (spec = {}, ofClaims = {}) => ({
  apiVersion: "apps/v1",
  kind: "StatefulSet",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers } },
    volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claimSpec(ofClaims) }],
    ...spec,
  },
});

export function started(manifests: object[], options: SimulationOptions = {}): Simulation {
  const sim = new Simulation(options);
  sim.behave({ listensAfter: 0, onSigterm: { exitAfter: "5s" } });
  sim.apply(manifests);
  sim.advance("20s");
  return sim;
}

export function messages(sim: Simulation, reason: string): string[] {
  return sim.list("event").flatMap((event) => (event.reason === reason ? event.message : []));
}

export function whyUnscheduled(sim: Simulation, name: string): string | undefined {
  return sim.pod(name).object.status.conditions?.find(({ type }) => type === "PodScheduled")?.message;
}
