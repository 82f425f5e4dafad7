import { isPod, isTerminating } from "../../objects/pod";
import type { Container, LimitRange, Pod, ResourceList } from "../../objects/types";
import type { Cluster } from "../cluster";
import type { AdmissionPlugin } from ".";

type Containers = readonly Container[];

interface Defaulted {
  readonly containers: Containers;
  /** What was set, in the words of the annotation. */
  readonly notes: readonly string[];
}

function defaultsOf(range: LimitRange, side: "default" | "defaultRequest"): ResourceList {
  const items = range.spec.limits.filter(({ type }) => type === "Container");
  return Object.fromEntries(items.flatMap((item) => Object.entries(item[side] ?? {})));
}

function defaultContainers(range: LimitRange, containers: Containers, noun: string): Defaulted {
  const notes: string[] = [];
  const filled = containers.map((container) => {
    const fill = (own: ResourceList | undefined, defaults: ResourceList, side: string): ResourceList | undefined => {
      const missing = Object.keys(defaults).filter((name) => !Object.hasOwn(own ?? {}, name));
      if (missing.length === 0) return own;
      notes.push(`${missing.sort().join(", ")} ${side} for ${noun} ${container.name}`);
      return { ...defaults, ...own };
    };
    const requests = fill(container.resources.requests, defaultsOf(range, "defaultRequest"), "request");
    const limits = fill(container.resources.limits, defaultsOf(range, "default"), "limit");
    return { ...container, resources: { ...container.resources, requests, limits } };
  });
  return { containers: filled, notes };
}

function withDefaults(pod: Pod, range: LimitRange): Pod {
  const regular = defaultContainers(range, pod.spec.containers, "container");
  const init = pod.spec.initContainers && defaultContainers(range, pod.spec.initContainers, "init container");
  const notes = [...regular.notes, ...(init?.notes ?? [])];
  if (notes.length === 0) return pod;
  const annotation = { "kubernetes.io/limit-ranger": `LimitRanger plugin set: ${notes.join("; ")}` };
  return {
    ...pod,
    metadata: { ...pod.metadata, annotations: { ...pod.metadata.annotations, ...annotation } },
    spec: { ...pod.spec, containers: regular.containers, initContainers: init?.containers },
  };
}

/** The half of LimitRanger that fills in the requests and limits that a container leaves out. */
export function limitRangeDefaults({ api }: Cluster): AdmissionPlugin {
  const ranges = api.of("LimitRange");
  return (object) =>
    ranges.size > 0 && isPod(object) && !isTerminating(object)
      ? ranges.list(object.metadata.namespace).reduce(withDefaults, object)
      : object;
}
