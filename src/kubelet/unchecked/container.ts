import { getField } from "../../objects/plain";
import type { Container, PodSpec } from "../../objects/types";
import type { PodContext } from "../context";
import type { Doubt } from "./doubt";
import { profileDoubts } from "./pod";

/** With `hostNetwork`, `ClusterFirst` falls back to the node's resolver. */
function usesClusterDns(spec: PodSpec): boolean {
  const policy = getField(spec, "dnsPolicy");
  return policy === "ClusterFirstWithHostNet" || (policy === "ClusterFirst" && !spec.hostNetwork);
}

export function* containerDoubts({ sandbox }: PodContext, container: Container): Iterable<Doubt> {
  const { spec } = sandbox.pod;
  yield* profileDoubts(container.securityContext);

  for (const { name, valueFrom } of container.env ?? [])
    if (valueFrom?.fileKeyRef && !getField(valueFrom.fileKeyRef, "optional"))
      yield [`env/${name}`, `The file and key that ${name} is read from are assumed to exist.`];

  for (const hook of ["postStart", "preStop"] as const) {
    const host = container.lifecycle?.[hook]?.httpGet?.host;
    if (host && !spec.hostNetwork)
      yield [hook, `The ${hook} hook calls ${host} from the node's network, which is assumed to reach this container.`];
  }

  if (usesClusterDns(spec)) return;
  const needs = [sandbox.nextBehavior(container).needs ?? []].flat();
  if (needs.some((need) => getField(need, "service")))
    yield ["dnsPolicy", "The pod does not use the cluster's DNS, but is assumed to find the Services that it needs."];
}
