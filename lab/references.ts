import type { V1PodSpec } from "@kubernetes/client-node";
import { containersOf } from "./kinds";

type Named = [kind: string, name: string | undefined];

function* namedBy(spec: Partial<V1PodSpec>): Iterable<Named> {
  for (const { configMap, secret, projected, persistentVolumeClaim } of spec.volumes ?? []) {
    yield ["configmap", configMap?.name];
    yield ["secret", secret?.secretName];
    yield ["persistentvolumeclaim", persistentVolumeClaim?.claimName];
    for (const source of projected?.sources ?? []) {
      yield ["configmap", source.configMap?.name];
      yield ["secret", source.secret?.name];
    }
  }
  for (const { env = [], envFrom = [] } of containersOf(spec)) {
    for (const { valueFrom } of env) {
      yield ["configmap", valueFrom?.configMapKeyRef?.name];
      yield ["secret", valueFrom?.secretKeyRef?.name];
    }
    for (const { configMapRef, secretRef } of envFrom) {
      yield ["configmap", configMapRef?.name];
      yield ["secret", secretRef?.name];
    }
  }
}

/** The ConfigMaps, Secrets and claims that a pod uses, as `kind/name`. */
export const referencesOf = (spec: Partial<V1PodSpec>): string[] =>
  [...namedBy(spec)].flatMap(([kind, name]) => (name ? [`${kind}/${name}`] : []));
