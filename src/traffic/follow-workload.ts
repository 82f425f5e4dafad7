import { endpointOf } from "../controllers/endpoints/endpoint";
import { InputError } from "../errors";
import type { Hosts } from "../host/hosts";
import { groupKindOf } from "../objects/kinds";
import { show } from "../objects/manifest-error";
import { controllerOf, regularThenSidecars } from "../objects/pod";
import { podSpecOf } from "../objects/pod-specs";
import type { IntOrString, KubeObject, Pod, PodSpec, Service } from "../objects/types";
import { describePorts, ownerOf, serverAt } from "./ports";
import { proxyEndpointOf, type Follow } from "./proxy-endpoint";

const SELECTS_ALL: Service = {
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "" } as Service["metadata"],
  spec: { type: "ClusterIP", sessionAffinity: "None", selector: {} },
};

/** Pods that declare no port at all may listen on any number. */
function checkPort(ref: string, specs: readonly PodSpec[], port: IntOrString): void {
  const declared = specs.flatMap(regularThenSidecars).flatMap(({ ports = [] }) => ports);
  if (specs.some((spec) => ownerOf(spec, port)) || (declared.length === 0 && typeof port === "number")) return;
  const known = describePorts(declared.map(({ name, containerPort }) => ({ name, port: containerPort })));
  throw new InputError("options.port", `${ref} has no port ${show(port)}. ${known}`);
}

/** By name, so that a workload that is made anew is still followed. */
function belongsTo({ cluster: { api } }: Hosts, pod: Pod, workload: KubeObject): boolean {
  const uid = api.named(workload)?.metadata.uid;
  const isNear = pod.metadata.namespace === workload.metadata.namespace;
  return isNear && api.lineage(pod).some(({ metadata }) => metadata.uid === uid);
}

export function podsOf({ cluster: { api } }: Hosts, workload: KubeObject): Pod[] {
  const latest = api.named(workload);
  const pods = latest ? api.podsUnder(latest) : [];
  return pods.filter(({ metadata }) => metadata.namespace === workload.metadata.namespace);
}

/** Follows a pod, or the pods of a workload, as a Service that selected just those would. */
export function followWorkload(hosts: Hosts, workload: KubeObject, port: IntOrString | undefined): Follow {
  const { cluster } = hosts;
  const ref = `${workload.kind.toLowerCase()}/${workload.metadata.name}`;
  const pods = podsOf(hosts, workload);
  const specs = [workload, ...pods].flatMap((object) => podSpecOf(groupKindOf(object), object)?.spec ?? []);
  if (specs.length === 0) throw new InputError("reference", `${ref} is not a Service, and has no pods`);
  if (port !== undefined) checkPort(ref, specs, port);

  return (onEndpoint, assume) => {
    /** Each pod's controller. A pod still belongs while it outlives a deleted workload. */
    const members = new Map<string, string | undefined>();
    const onPod = (previous: Pod | undefined, current: Pod | undefined): void => {
      const { uid } = ((current ?? previous) as Pod).metadata;
      const controller = current && controllerOf(current)?.uid;
      if (current && ((members.has(uid) && members.get(uid) === controller) || belongsTo(hosts, current, workload))) {
        members.set(uid, controller);
        watch.add(uid);
        const endpoint = endpointOf(cluster, SELECTS_ALL, current);
        onEndpoint(uid, endpoint && proxyEndpointOf(hosts, endpoint, ({ spec }) => serverAt(spec, port, assume)));
      } else if (members.delete(uid)) {
        watch.delete(uid);
        onEndpoint(uid, undefined);
      }
    };
    const watch = cluster.api.subscriptions.toPodsOf(workload, onPod);
    for (const pod of pods) onPod(undefined, pod);
    return watch.clear;
  };
}
