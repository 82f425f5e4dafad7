import { isConditionTrue } from "./conditions";
import type {
  Container,
  ContainerStatus,
  IntOrString,
  KubeObject,
  OwnerReference,
  Pod,
  PodPhase,
  PodSpec,
  PodStatus,
} from "./types";

export function isPod(object: KubeObject): object is Pod {
  return object.kind === "Pod" && object.apiVersion === "v1";
}

export function isTerminalPhase(phase: PodPhase): boolean {
  return phase === "Succeeded" || phase === "Failed";
}

export function isTerminal(pod: Pod): boolean {
  return isTerminalPhase(pod.status.phase);
}

export function isTerminating(object: KubeObject): boolean {
  return object.metadata.deletionTimestamp !== undefined;
}

/** Neither ended nor on its way out: what a controller counts as a replica. */
export function isActive(pod: Pod): boolean {
  return !isTerminal(pod) && !isTerminating(pod);
}

export function priorityOf({ spec }: Pod): number {
  return spec.priority ?? 0;
}

/** The lowest priority of the system's own classes. */
export const CRITICAL_PRIORITY = 2_000_000_000;

/** A kubelet never evicts such a pod, and stops others to make room for it. */
export function isCritical(pod: Pod): boolean {
  return priorityOf(pod) >= CRITICAL_PRIORITY;
}

export function isReady(pod: Pod): boolean {
  return isConditionTrue(pod.status, "Ready");
}

export function controllerOf(object: {
  readonly metadata: Partial<KubeObject["metadata"]>;
}): OwnerReference | undefined {
  const { ownerReferences } = object.metadata;
  const first = ownerReferences?.[0];
  return first?.controller ? first : ownerReferences?.find((owner) => owner.controller);
}

export function controllerReference({ apiVersion, kind, metadata: { name, uid } }: KubeObject): OwnerReference {
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

/** Whether an init container is a sidecar. */
export function isSidecar(initContainer: Container): boolean {
  return initContainer.restartPolicy === "Always";
}

export type ContainerRole = "init" | "sidecar" | "regular";

/** On a frozen list, such as those of a stored object, `find` takes several times as long as a loop. */
function findNamed<T extends { readonly name: string }>(list: readonly T[] | undefined, name: string): T | undefined {
  if (list) for (let index = 0; index < list.length; index++) if (list[index]?.name === name) return list[index];
  return undefined;
}

export function roleOf(spec: PodSpec, name: string): ContainerRole {
  const init = findNamed(spec.initContainers, name);
  return !init ? "regular" : isSidecar(init) ? "sidecar" : "init";
}

/** Init containers first. */
export function allContainers({ initContainers, containers }: PodSpec): readonly Container[] {
  return initContainers ? [...initContainers, ...containers] : containers;
}

/** The containers that run for as long as the pod does, in the order of their start. */
export function lastingContainers({ initContainers, containers }: PodSpec): readonly Container[] {
  return initContainers ? [...initContainers.filter(isSidecar), ...containers] : containers;
}

/** The same, in the order in which a port is looked for. */
export function regularThenSidecars({ initContainers = [], containers }: PodSpec): Container[] {
  return [...containers, ...initContainers.filter(isSidecar)];
}

/** Init containers first. */
export function allContainerStatuses({
  initContainerStatuses,
  containerStatuses = [],
}: PodStatus): readonly ContainerStatus[] {
  return initContainerStatuses ? [...initContainerStatuses, ...containerStatuses] : containerStatuses;
}

export function findContainerStatus(status: PodStatus, name: string): ContainerStatus | undefined {
  return findNamed(status.containerStatuses, name) ?? findNamed(status.initContainerStatuses, name);
}

const PROBE_FIELDS = { startup: "startupProbe", liveness: "livenessProbe", readiness: "readinessProbe" } as const;

export function probeOf(container: Container, kind: keyof typeof PROBE_FIELDS): Container["startupProbe"] {
  return container[PROBE_FIELDS[kind]];
}

/** A number stands for itself, declared or not. A name must be among the container's ports. */
export function resolvePort(container: Container, port: IntOrString): number | undefined {
  return typeof port === "number" ? port : container.ports?.find(({ name }) => name === port)?.containerPort;
}
