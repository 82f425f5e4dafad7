import type { Sandbox } from "../host/sandbox";
import { allContainers } from "../objects/pod";
import type { NamedReference, PodSpec } from "../objects/types";
import type { KubeletContext } from "./context";

type Need = readonly [kind: string, name: string];

function needsOf(spec: PodSpec): Need[] {
  const needs: Need[] = [];
  const need = (kind: string, reference: NamedReference | undefined): void => {
    if (reference?.name && !reference.optional) needs.push([kind, reference.name]);
  };
  if (spec.serviceAccountName !== "default") need("ServiceAccount", { name: spec.serviceAccountName });
  for (const { configMap, secret, persistentVolumeClaim, projected } of spec.volumes ?? []) {
    need("ConfigMap", configMap);
    need("Secret", secret && { name: secret.secretName, optional: secret.optional });
    need("PersistentVolumeClaim", { name: persistentVolumeClaim?.claimName });
    for (const source of projected?.sources ?? []) {
      need("ConfigMap", source.configMap);
      need("Secret", source.secret);
    }
  }
  for (const { env = [], envFrom = [] } of allContainers(spec)) {
    for (const { valueFrom } of env) {
      need("ConfigMap", valueFrom?.configMapKeyRef);
      need("Secret", valueFrom?.secretKeyRef);
    }
    for (const { configMapRef, secretRef } of envFrom) {
      need("ConfigMap", configMapRef);
      need("Secret", secretRef);
    }
  }
  return needs;
}

/** A real pod would wait for these. A test seldom applies them, so they are taken to exist, with a note. */
export function noteAbsentObjects(kubelet: KubeletContext, sandbox: Sandbox): void {
  const { pod } = sandbox;
  const { namespace = "" } = pod.metadata;
  const note = (kind: string, name: string, scope: string | undefined): void => {
    if (kubelet.client.get(kind, scope, name)) return;
    const part = `${scope && scope !== kubelet.namespace ? `${scope}/` : ""}${kind.toLowerCase()}/${name}`;
    const message = `The ${kind} "${name}" was not applied, and is taken to exist.`;
    kubelet.assumptions.assume("absent", { part }, () => ({ message }), sandbox.assumptions);
  };
  if (namespace !== kubelet.namespace && !/^(default|kube-system)$/.test(namespace))
    note("Namespace", namespace, undefined);
  for (const [kind, name] of needsOf(pod.spec)) note(kind, name, namespace);
}
