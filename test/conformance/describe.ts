import type {
  KubernetesObject,
  V1ContainerStatus,
  V1Deployment,
  V1EndpointSlice,
  V1Job,
  V1Node,
  V1Pod,
  V1ResourceQuota,
} from "@kubernetes/client-node";

export type Value = string | number | true;

/** A key and its value. The numbers that several objects give for one key add up. */
export type Statement = [key: string, value: Value];

/** A statement that is dropped if its value is empty, zero or false. */
export type Draft = [key: string, value: Value | false | undefined];

interface Conditioned {
  status?: { conditions?: { type: string; status: string; reason?: string }[] };
}

export const condition = (object: Conditioned, type: string) =>
  object.status?.conditions?.find((one) => one.type === type);
export const isTrue = (object: Conditioned, type: string) => condition(object, type)?.status === "True";
export const reasonIfTrue = (object: Conditioned, type: string) =>
  isTrue(object, type) && condition(object, type)?.reason;

/** A pod keeps its random name when its owner lets it go. A StatefulSet's pods end in an ordinal. */
export const hasRandomName = ({ metadata }: V1Pod) =>
  metadata?.ownerReferences?.some((owner) => owner.kind !== "StatefulSet") ||
  (metadata?.generateName !== undefined && !/-\d{1,4}$/.test(metadata.name ?? ""));

/** What facts call a pod. Those with random names are counted together, by their `app` label. */
export const subjectOf = (pod: V1Pod): string =>
  hasRandomName(pod) ? `app/${pod.metadata?.labels?.app}` : `pod/${pod.metadata?.name}`;

export const containersOf = ({ status }: V1Pod) => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

function stateOf({ state }: V1ContainerStatus): string {
  if (state?.terminated) return `terminated ${state.terminated.exitCode} ${state.terminated.reason}`;
  return state?.running ? "running" : `waiting ${state?.waiting?.reason}`;
}

function* describeReplica(pod: V1Pod): Iterable<Draft> {
  const phase = pod.status?.phase;
  const alive = pod.metadata?.deletionTimestamp ? "terminating" : "active";
  yield [`${subjectOf(pod)} ${phase === "Failed" || phase === "Succeeded" ? phase : alive}`, 1];
  yield [`${subjectOf(pod)} ready`, isTrue(pod, "Ready") && 1];
}

function* describeNamedPod(pod: V1Pod): Iterable<Draft> {
  const { metadata, status } = pod;
  const subject = subjectOf(pod);
  yield [`${subject} phase`, status?.phase];
  // The rest of an eviction's message holds measurements.
  const message = status?.reason === "Evicted" ? status.message?.split(".")[0] : status?.message;
  yield [`${subject} reason`, status?.reason && `${status.reason}: ${message}`];
  yield [`${subject} deletionGrace`, metadata?.deletionGracePeriodSeconds?.toString()];
  for (const type of ["Initialized", "ContainersReady", "Ready"]) yield [`${subject} ${type}`, isTrue(pod, type)];
  for (const type of ["DisruptionTarget", "PodResizePending"]) yield [`${subject} ${type}`, reasonIfTrue(pod, type)];
  for (const container of containersOf(pod)) {
    yield [`${subject}/${container.name} state`, stateOf(container)];
    for (const field of ["ready", "started", "restartCount"] as const)
      yield [`${subject}/${container.name} ${field}`, container[field]];
  }
}

function* describeNode(node: V1Node): Iterable<Draft> {
  // The lab's other nodes have no kubelet.
  if (node.metadata?.name !== "node-1") return;
  yield ["node/node-1 notReady", !isTrue(node, "Ready") && condition(node, "Ready")?.status];
  for (const { key, effect } of node.spec?.taints ?? [])
    yield [`node/node-1 ${key}`, effect === "NoExecute" || key.endsWith("-pressure")];
}

function* describeQuota({ metadata, status }: V1ResourceQuota): Iterable<Draft> {
  for (const [resource, used] of Object.entries(status?.used ?? {}))
    yield [`quota/${metadata?.name} ${resource}`, used !== "0" && used];
}

function* describeSlice({ metadata, endpoints }: V1EndpointSlice): Iterable<Draft> {
  const service = metadata?.labels?.["kubernetes.io/service-name"];
  for (const { conditions } of endpoints ?? [])
    for (const field of ["ready", "serving", "terminating"] as const)
      yield [`service/${service} ${field}`, conditions?.[field] && 1];
}

function* describeDeployment(deployment: V1Deployment): Iterable<Draft> {
  const subject = `deployment/${deployment.metadata?.name}`;
  yield [`${subject} Available`, isTrue(deployment, "Available")];
  yield [`${subject} stalled`, condition(deployment, "Progressing")?.reason === "ProgressDeadlineExceeded"];
}

function* describeJob(job: V1Job): Iterable<Draft> {
  yield [`job/${job.metadata?.name} Complete`, isTrue(job, "Complete")];
  yield [`job/${job.metadata?.name} Failed`, reasonIfTrue(job, "Failed")];
}

const BY_KIND: Record<string, (object: never) => Iterable<Draft>> = {
  Pod: (pod: V1Pod) => (hasRandomName(pod) ? describeReplica(pod) : describeNamedPod(pod)),
  Node: describeNode,
  ResourceQuota: describeQuota,
  EndpointSlice: describeSlice,
  Deployment: describeDeployment,
  Job: describeJob,
};

export const stated = (drafts: Iterable<Draft>) => [...drafts].filter((draft): draft is Statement => Boolean(draft[1]));

/** What is so while the API holds this version of the object. */
export const describeObject = (object: KubernetesObject): Statement[] =>
  stated(BY_KIND[object.kind ?? ""]?.(object as never) ?? []);

/** The last that the API said of a pod, which stays so after the object has gone. */
export function describeRemoval(pod: V1Pod): Statement[] {
  if (hasRandomName(pod)) return [];
  const subject = subjectOf(pod);
  return stated([
    [`${subject} removedAs`, pod.status?.phase],
    ...containersOf(pod).map((container): Draft => [`${subject}/${container.name} removedAs`, stateOf(container)]),
  ]);
}
