import type { Namespace, PriorityClass, ResourceQuota } from "../../objects/types";
import { keysAt, listAt, textAt } from "./cells";
import { AGE, boolean, type Column, integer, NAME, onlyIf, text } from "./columns";

export const NAMESPACE: readonly Column<Namespace>[] = [NAME, text("Status", ({ status }) => status.phase ?? ""), AGE];

export const CONFIG_MAP: readonly Column[] = [
  NAME,
  text("Data", (configMap) => keysAt(configMap, "data").length + keysAt(configMap, "binaryData").length),
  AGE,
];

export const SECRET: readonly Column[] = [
  NAME,
  text("Type", (secret) => textAt(secret, "type") || "Opaque"),
  text("Data", (secret) => keysAt(secret, "data").length),
  AGE,
];

export const SERVICE_ACCOUNT: readonly Column[] = [
  NAME,
  text("Secrets", (account) => listAt(account, "secrets").length),
  AGE,
];

export const LEASE: readonly Column[] = [NAME, text("Holder", (lease) => textAt(lease, "spec.holderIdentity")), AGE];

export const PRIORITY_CLASS: readonly Column<PriorityClass>[] = [
  NAME,
  integer("Value", ({ value }) => value),
  boolean("Global-Default", ({ globalDefault }) => globalDefault ?? false),
  AGE,
  onlyIf(
    "priorityTableShowsPreemption",
    text("PreemptionPolicy", ({ preemptionPolicy }) => preemptionPolicy ?? "PreemptLowerPriority"),
  ),
];

const isLimit = (resource: string): boolean => resource.startsWith("limits.");

function usage({ status: { hard = {}, used = {} } }: ResourceQuota, isShown: (resource: string) => boolean): string {
  const resources = Object.keys(hard).filter(isShown).sort();
  return resources.map((resource) => `${resource}: ${used[resource] ?? 0}/${hard[resource]}`).join(", ");
}

export const RESOURCE_QUOTA: readonly Column<ResourceQuota>[] = [
  NAME,
  text("Request", (quota) => usage(quota, (resource) => !isLimit(resource))),
  text("Limit", (quota) => usage(quota, isLimit)),
  AGE,
];
