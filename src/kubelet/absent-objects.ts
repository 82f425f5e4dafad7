import { claimsOf, configReferences } from "../objects/references";
import type { PodContext } from "./context";

/** A real pod would wait for these. A test seldom applies them, so they are taken to exist, with a note. */
export function noteAbsentObjects({ kubelet, sandbox }: PodContext): void {
  const { assumptions, client } = kubelet;
  const { pod } = sandbox;
  const { namespace = "" } = pod.metadata;
  const note = (kind: string, name: string, scope: string | undefined): void => {
    if (client.wasApplied(kind, scope, name)) return;
    const part = `${scope && scope !== kubelet.namespace ? `${scope}/` : ""}${kind.toLowerCase()}/${name}`;
    const message = `The ${kind} "${name}" was not applied, and is assumed to exist.`;
    assumptions.assume("absent", { part }, () => ({ message }), sandbox.assumptions);
  };

  if (![kubelet.namespace, "default", "kube-system"].includes(namespace)) note("Namespace", namespace, undefined);
  const { serviceAccountName = "default" } = pod.spec;
  if (serviceAccountName !== "default") note("ServiceAccount", serviceAccountName, namespace);
  for (const claim of claimsOf(pod)) note("PersistentVolumeClaim", claim, namespace);
  for (const { kind, name, optional } of configReferences(pod.spec))
    if (!optional && client.getConfig(kind, namespace, name) === "assumed") note(kind, name, namespace);
}
