// The resources that a pod states for itself, which must cover its containers'.
import { formatResourceList } from "../quantity";
import type { PodSpec, ResourceList } from "../types";
import { podLimits, podRequests } from "../usage";
import type { Causes } from "./causes";
import { exceeds, validateResources } from "./resources";

const HUGE_PAGES = "hugepages-";

function amountOf(list: ResourceList | undefined, name: string): string | undefined {
  return list && Object.hasOwn(list, name) ? list[name] : undefined;
}

function validateTotals(causes: Causes, path: string, spec: PodSpec, side: "requests" | "limits"): void {
  const totalOf = side === "requests" ? podRequests : podLimits;
  const totals = formatResourceList(totalOf({ ...spec, resources: undefined, overhead: undefined }));
  for (const [name, total] of Object.entries(totals)) {
    // The containers' limits may add up to more than the pod's, unless the resource cannot be overcommitted.
    if (side === "limits" && !name.startsWith(HUGE_PAGES)) continue;
    const own = amountOf(spec.resources?.[side], name);
    const detail = `must be greater than or equal to aggregate container ${side} of ${total}`;
    if (exceeds(total, own)) causes.invalid(`${path}.${side}[${name}]`, own, detail);
  }
}

export function validatePodResources(causes: Causes, path: string, spec: PodSpec): void {
  const { resources } = spec;
  if (!resources) return;
  if (spec.os?.name === "windows") return causes.forbidden(path, "may not be set for a windows pod");
  if (resources.claims) causes.forbidden(`${path}.claims`, "claims may not be set for Resources at pod-level");
  for (const side of ["limits", "requests"] as const) {
    const others = Object.keys(resources[side] ?? {}).filter((name) => !name.startsWith(HUGE_PAGES));
    for (const name of others) causes.oneOf(`${path}.${side}[${name}]`, name, ["cpu", HUGE_PAGES, "memory"]);
  }
  validateResources(causes, path, resources);
  validateTotals(causes, path, spec, "requests");
  validateTotals(causes, path, spec, "limits");
  spec.containers.forEach((container, i) => {
    for (const [name, limit] of Object.entries(container.resources.limits ?? {})) {
      const own = amountOf(resources.limits, name);
      const detail = `must be less than or equal to pod limits of ${own}`;
      if (exceeds(limit, own)) causes.invalid(`${path}.containers[${i}][${name}].limits`, limit, detail);
    }
  });
}
