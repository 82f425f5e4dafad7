import { mkdirSync } from "node:fs";
import type { V1PersistentVolumeSpec } from "@kubernetes/client-node";
import { isClusterScoped } from "../kinds";
import type { Manifest } from "../scenario";
import type { Namespaces } from "./namespaces";
import { WORK } from "./system";

const CLUSTER_SCOPED_REFERENCES = ["priorityClassName", "storageClassName", "volumeName"];

/** The cluster's name for an object that the scenario names. */
export function realName(namespaces: Namespaces, kind: string, name: string): string {
  if (kind.toLowerCase() === "namespace") return namespaces.real(name);
  return isClusterScoped(kind) && kind.toLowerCase() !== "node" ? namespaces.realClusterScoped(name) : name;
}

/** A copy of a manifest or patch that refers to the play's own classes and volumes. */
export function withRealReferences<Data extends object>(namespaces: Namespaces, data: Data): Data {
  return JSON.parse(JSON.stringify(data), (key, value) => {
    if (key === "claimRef" && value) return { ...value, namespace: namespaces.real(value.namespace) };
    return CLUSTER_SCOPED_REFERENCES.includes(key) && value ? namespaces.realClusterScoped(value) : value;
  });
}

/** The manifest as the cluster gets it. A volume's path is never the scenario's, which could be any on the machine. */
export function placed(namespaces: Namespaces, original: Manifest): Manifest {
  const manifest = withRealReferences(namespaces, original);
  const name = realName(namespaces, manifest.kind, manifest.metadata.name);
  const { hostPath, local }: V1PersistentVolumeSpec = manifest.spec ?? {};
  const source = hostPath ?? local;
  if (source) {
    source.path = `${WORK}/volumes/${encodeURIComponent(name)}`;
    mkdirSync(source.path, { recursive: true });
  }
  return { ...manifest, metadata: { ...manifest.metadata, name, namespace: undefined } };
}
