import { checkQualifiedName } from "../names";
import { compareQuantities, NANOS_PER_UNIT, parseQuantity } from "../quantity";
import type { ResourceList, ResourceRequirements } from "../types";
import type { Causes } from "./causes";

const STANDARD = ["cpu", "memory", "ephemeral-storage"];

function isExtended(name: string): boolean {
  return name.includes("/") && !name.includes("kubernetes.io/");
}

export function checkContainerResourceName(name: string): string[] {
  if (STANDARD.includes(name) || name.startsWith("hugepages-")) return [];
  if (name.includes("/")) return checkQualifiedName(name);
  return ["must be a standard resource type or fully qualified", "must be a standard resource for containers"];
}

/** Whether both are set, and the first is the larger. */
export function exceeds(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && compareQuantities(parseQuantity(a), parseQuantity(b)) > 0;
}

export function validateResourceList(
  causes: Causes,
  path: string,
  list: ResourceList | undefined,
  checkName: (name: string) => string[],
): void {
  for (const [name, amount] of Object.entries(list ?? {})) {
    const at = `${path}[${name}]`;
    causes.syntax(at, name, checkName);
    if (amount.startsWith("-")) causes.invalid(at, amount, "must be greater than or equal to 0");
    const isCount = name === "pods" || (isExtended(name) && !name.startsWith("requests."));
    if (isCount && parseQuantity(amount).nanos % NANOS_PER_UNIT) causes.invalid(at, amount, "must be an integer");
  }
}

export function validateResources(causes: Causes, path: string, { limits, requests }: ResourceRequirements): void {
  validateResourceList(causes, `${path}.limits`, limits, checkContainerResourceName);
  validateResourceList(causes, `${path}.requests`, requests, checkContainerResourceName);
  for (const [name, request] of Object.entries(requests ?? {})) {
    const limit = limits && Object.hasOwn(limits, name) ? limits[name] : undefined;
    if (!isExtended(name) && !name.startsWith("hugepages-")) {
      if (!exceeds(request, limit)) continue;
      causes.invalid(`${path}.requests`, request, `must be less than or equal to ${name} limit of ${limit}`);
    } else if (limit === undefined) {
      causes.required(`${path}.limits`, "Limit must be set for non overcommitable resources");
    } else if (exceeds(request, limit) || exceeds(limit, request)) {
      causes.invalid(`${path}.requests`, request, `must be equal to ${name} limit of ${limit}`);
    }
  }
}
