import { getField } from "../../objects/plain";
import type { Pod } from "../../objects/types";
import type { PodContext } from "../context";
import type { Doubt } from "./doubt";

const MAX_HOSTNAME_LENGTH = 64;

/** For the `securityContext` of a pod or of a container. */
export function* profileDoubts(securityContext: unknown): Iterable<Doubt> {
  const typeOf = (profile: string): unknown => getField(getField(securityContext, profile), "type");
  for (const profile of ["seccompProfile", "appArmorProfile"])
    if (typeOf(profile) === "Localhost")
      yield [profile, `The Localhost ${profile} is assumed to be on the node. Without it, a container cannot start.`];
  if (typeOf("appArmorProfile") === "RuntimeDefault")
    yield ["appArmorProfile", "The node is assumed to have AppArmor. A node without it rejects the pod."];
}

function* hostnameDoubts({ metadata, spec }: Pod): Iterable<Doubt> {
  if (!getField(spec, "setHostnameAsFQDN") || !spec.subdomain) return;
  const { length } = `${spec.hostname ?? metadata.name}.${spec.subdomain}.${metadata.namespace}.svc.cluster.local`;
  if (length <= MAX_HOSTNAME_LENGTH) return;
  const problem = `In the domain cluster.local, the pod's FQDN has ${length} characters.`;
  yield ["setHostnameAsFQDN", `${problem} A real pod cannot start if it has more than ${MAX_HOSTNAME_LENGTH}.`];
}

export function* podDoubts({ kubelet: { client }, sandbox: { pod } }: PodContext): Iterable<Doubt> {
  const { spec } = pod;
  yield* profileDoubts(spec.securityContext);
  yield* hostnameDoubts(pod);

  if (getField(spec, "hostUsers") === false)
    yield ["hostUsers", "The node is assumed to support user namespaces. If it does not, the pod cannot start."];

  // A class that was not applied has an `absent` note already.
  if (spec.runtimeClassName && client.wasApplied("RuntimeClass", undefined, spec.runtimeClassName))
    yield [
      "runtimeClassName",
      `The node is assumed to have the handler of the RuntimeClass "${spec.runtimeClassName}".`,
    ];

  for (const { name } of spec.imagePullSecrets ?? [])
    if (name && !client.wasApplied("Secret", pod.metadata.namespace, name))
      yield [
        `imagePullSecrets/${name}`,
        `The pull secret "${name}" was not applied. Pulls are assumed to work anyway.`,
      ];

  for (const field of ["workloadRef", "schedulingGroup"])
    if (getField(spec, field))
      yield [field, `The pod is scheduled on its own. With ${field}, a real scheduler may wait for its whole group.`];

  if (getField(spec, "evictionResponders"))
    yield ["evictionResponders", "The pod's evictionResponders are never called, and delay no eviction."];
}
