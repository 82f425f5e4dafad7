import type { V1Container, V1LifecycleHandler, V1PodSpec, V1Probe } from "@kubernetes/client-node";

/** The kinds that a scenario may apply or name, in lower case, with their API groups. */
export const API_VERSIONS: Record<string, string> = {
  pod: "v1",
  node: "v1",
  namespace: "v1",
  service: "v1",
  resourcequota: "v1",
  limitrange: "v1",
  configmap: "v1",
  secret: "v1",
  persistentvolume: "v1",
  persistentvolumeclaim: "v1",
  storageclass: "storage.k8s.io/v1",
  deployment: "apps/v1",
  replicaset: "apps/v1",
  statefulset: "apps/v1",
  daemonset: "apps/v1",
  job: "batch/v1",
  cronjob: "batch/v1",
  poddisruptionbudget: "policy/v1",
  priorityclass: "scheduling.k8s.io/v1",
};

export const isClusterScoped = (kind: string): boolean =>
  ["node", "namespace", "priorityclass", "persistentvolume", "storageclass"].includes(kind.toLowerCase());

interface Nesting {
  spec?: Nesting;
  template?: Nesting;
  jobTemplate?: Nesting;
}

/** The pod spec in a pod, a workload or a patch, if it lists containers. */
export function podSpecOf(object: object): Partial<V1PodSpec> | undefined {
  const { spec } = object as Nesting;
  const inner = spec?.jobTemplate ?? spec?.template;
  if (inner) return podSpecOf(inner);
  return spec && ("containers" in spec || "initContainers" in spec) ? (spec as V1PodSpec) : undefined;
}

export const containersOf = (spec?: Partial<V1PodSpec>): V1Container[] => [
  ...(spec?.initContainers ?? []),
  ...(spec?.containers ?? []),
];

export const PROBES = ["startup", "liveness", "readiness"] as const;
export const HOOKS = ["postStart", "preStop"] as const;

interface NamedHandler {
  role: string;
  name: string;
  handler: V1Probe | V1LifecycleHandler;
}

/** A container's probes and hooks. */
export const handlersOf = (container: V1Container): NamedHandler[] =>
  [
    ...PROBES.map((name) => ({ role: "probe", name, handler: container[`${name}Probe`] })),
    ...HOOKS.map((name) => ({ role: "hook", name, handler: container.lifecycle?.[name] })),
  ].flatMap(({ handler, ...rest }) => (handler ? [{ ...rest, handler }] : []));

/** Nothing listens at this registry, so the pull really fails. */
export const UNREACHABLE_REGISTRY = "localhost:1/";
