// The ConfigMaps, Secrets and claims that a pod refers to.
import { getField } from "./plain";
import { allContainers } from "./pod";
import type { Container, NamedReference, Pod, PodSpec, Volume } from "./types";

export type ConfigKind = "ConfigMap" | "Secret";

export interface ConfigReference {
  readonly kind: ConfigKind;
  readonly name: string;
  /** Neither the object nor its keys have to be there. */
  readonly optional: boolean;
  /** Those that it asks for by name. */
  readonly keys: readonly string[];
}

type Source = NamedReference & { readonly key?: string; readonly items?: readonly { readonly key?: string }[] };

function referencesTo(configMap: Source | undefined, secret: Source | undefined): ConfigReference[] {
  const source = configMap ?? secret;
  if (!source?.name) return [];
  const keys = (source.items ?? [source]).flatMap(({ key }) => key || []);
  return [{ kind: configMap ? "ConfigMap" : "Secret", name: source.name, optional: source.optional ?? false, keys }];
}

/** In the order in which the kubelet reads them. */
export function envReferences({ envFrom = [], env = [] }: Container): ConfigReference[] {
  const references: ConfigReference[] = [];
  for (const { configMapRef, secretRef } of envFrom) references.push(...referencesTo(configMapRef, secretRef));
  for (const { valueFrom } of env)
    if (valueFrom) references.push(...referencesTo(valueFrom.configMapKeyRef, valueFrom.secretKeyRef));
  return references;
}

export function volumeReferences({ configMap, secret, projected }: Volume): ConfigReference[] {
  if (projected) return projected.sources?.flatMap((source) => referencesTo(source.configMap, source.secret)) ?? [];
  return referencesTo(configMap, secret && { ...secret, name: secret.secretName });
}

function uses(container: Container, volume: string): boolean {
  const devices = getField(container, "volumeDevices") as Container["volumeMounts"];
  return [container.volumeMounts, devices].some((list) => list?.some(({ name }) => name === volume));
}

/** The kubelet mounts no volume that no container uses. */
export function mountedVolumes(spec: PodSpec): Volume[] {
  const isMounted = ({ name }: Volume): boolean => allContainers(spec).some((container) => uses(container, name));
  return spec.volumes?.filter(isMounted) ?? [];
}

export function configReferences(spec: PodSpec): ConfigReference[] {
  const references: ConfigReference[] = [];
  for (const volume of mountedVolumes(spec)) references.push(...volumeReferences(volume));
  for (const container of allContainers(spec)) references.push(...envReferences(container));
  return references;
}

/** The claims that the pod names, which those of its ephemeral volumes are not among. */
export function claimsOf({ spec }: Pick<Pod, "spec">): string[] {
  return spec.volumes?.flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName || []) ?? [];
}
