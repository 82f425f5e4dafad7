import { findCondition } from "./conditions";
import { isEqual } from "./plain";
import { allContainers, findContainerStatus, isSidecar, lastingContainers } from "./pod";
import { addResources, formatResourceList, maxResources, parseResourceList, type Resources } from "./quantity";
import type { Container, Pod, PodSpec, QosClass, ResourceList, ResourceRequirements } from "./types";

interface Usage {
  readonly requests: Resources;
  readonly limits: Resources;
  readonly qosClass: QosClass;
}

const QOS_RESOURCES = ["cpu", "memory"];
const NOTHING: Usage = { requests: new Map(), limits: new Map(), qosClass: "BestEffort" };

/** The most that the containers hold at any one time (component-helpers' resource/helpers.go). */
function effective(spec: PodSpec, side: "requests" | "limits"): Resources {
  const amountsOf = (container: Container): Resources => parseResourceList(container.resources[side]);
  let sidecars: Resources = new Map();
  let initPeak: Resources = new Map();
  for (const container of spec.initContainers ?? []) {
    const together = addResources(amountsOf(container), sidecars);
    if (container.restartPolicy === "Always") sidecars = together;
    initPeak = maxResources(initPeak, together);
  }
  const running = addResources(spec.containers.map(amountsOf).reduce(addResources, new Map()), sidecars);
  return new Map([...maxResources(running, initPeak), ...parseResourceList(spec.resources?.[side])]);
}

function classify(spec: PodSpec): QosClass {
  const amounts = ({ requests, limits }: ResourceRequirements): { request: bigint; limit: bigint }[] => {
    const [requested, limited] = [parseResourceList(requests), parseResourceList(limits)];
    return QOS_RESOURCES.map((name) => ({
      request: requested.get(name)?.nanos ?? 0n,
      limit: limited.get(name)?.nanos ?? 0n,
    }));
  };
  const isSet = ({ request, limit }: { request: bigint; limit: bigint }): boolean => request > 0n || limit > 0n;
  const ofPod = amounts(spec.resources ?? {});
  const containers = [...(spec.initContainers ?? []), ...spec.containers];
  const all = ofPod.some(isSet) ? ofPod : containers.flatMap(({ resources }) => amounts(resources));
  if (!all.some(isSet)) return "BestEffort";
  return all.every(({ request, limit }) => limit > 0n && request === limit) ? "Guaranteed" : "Burstable";
}

function statesResources(spec: PodSpec): boolean {
  for (const { resources } of allContainers(spec)) if (resources.requests ?? resources.limits) return true;
  return !!(spec.resources ?? spec.overhead);
}

function measure(spec: PodSpec): Usage {
  const overhead = parseResourceList(spec.overhead);
  const limits = effective(spec, "limits");
  // Overhead must not put a limit on what had none.
  const limitedOverhead = new Map([...overhead].filter(([name]) => limits.get(name)?.nanos));
  return {
    requests: addResources(effective(spec, "requests"), overhead),
    limits: addResources(limits, limitedOverhead),
    qosClass: classify(spec),
  };
}

/**
 * By one simulation's own list of containers, which the pods of a template share. The scheduler asks once for each
 * node, so without this a rollout of pods that state resources takes a quarter longer.
 */
const measured = new WeakMap<PodSpec["containers"], { readonly spec: PodSpec; readonly usage: Usage }>();

function usageOf(spec: PodSpec): Usage {
  if (!statesResources(spec)) return NOTHING;
  const known = measured.get(spec.containers);
  if (
    known &&
    known.spec.initContainers === spec.initContainers &&
    known.spec.resources === spec.resources &&
    known.spec.overhead === spec.overhead
  ) {
    return known.usage;
  }
  const usage = measure(spec);
  measured.set(spec.containers, { spec, usage });
  return usage;
}

/** Whether the kubelet shows the container at another size than its spec asks for. */
function isResizing({ name, resources: { requests = {}, limits = {} } }: Container, pod: Pod): boolean {
  const { resources, allocatedResources = requests } = findContainerStatus(pod.status, name) ?? {};
  if (!resources) return false;
  return !isEqual([allocatedResources, resources.requests ?? {}, resources.limits ?? {}], [requests, requests, limits]);
}

function largest(...lists: readonly (ResourceList | undefined)[]): ResourceList {
  return formatResourceList(lists.map((list) => parseResourceList(list)).reduce(maxResources));
}

/** The container at the largest size that it has or may get. An infeasible size is one that it will never get. */
function atChargedSize(container: Container, pod: Pod): Container {
  const { resources: actual, allocatedResources } = findContainerStatus(pod.status, container.name) ?? {};
  if (!actual) return container;
  const isInfeasible = findCondition(pod.status, "PodResizePending")?.reason === "Infeasible";
  const wanted = isInfeasible ? {} : container.resources;
  const requests = largest(wanted.requests, actual.requests, allocatedResources);
  return { ...container, resources: { requests, limits: largest(wanted.limits, actual.limits) } };
}

function chargedUsage(pod: Pod): Usage {
  const { metadata, spec } = pod;
  // A resize raises the generation.
  if (metadata.generation === 1 || !lastingContainers(spec).some((each) => isResizing(each, pod))) return usageOf(spec);
  return measure({
    ...spec,
    containers: spec.containers.map((each) => atChargedSize(each, pod)),
    initContainers: spec.initContainers?.map((each) => (isSidecar(each) ? atChargedSize(each, pod) : each)),
  });
}

/** What the scheduler and quota count: during a resize, each container at the larger of its spec and its status. */
export function chargedRequests(pod: Pod): Resources {
  return chargedUsage(pod).requests;
}

export function chargedLimits(pod: Pod): Resources {
  return chargedUsage(pod).limits;
}

/** What the spec asks for, with init containers, sidecars and overhead. */
export function podRequests(spec: PodSpec): Resources {
  return usageOf(spec).requests;
}

export function podLimits(spec: PodSpec): Resources {
  return usageOf(spec).limits;
}

export function qosClass(spec: PodSpec): QosClass {
  return usageOf(spec).qosClass;
}
