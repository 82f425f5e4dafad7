// What the cells of several kinds have in common.
import { getField, isRecord } from "../../objects/plain";
import type { Labels, LabelSelector, SelectorRequirement } from "../../objects/types";
import { NONE } from "./columns";

/** Nothing has checked the fields that the simulator does not read, so any of them may be absent or of another type. */
export function valueAt(object: unknown, path: string): unknown {
  return path.split(".").reduce(getField, object);
}

export function textAt(object: unknown, path: string): string {
  const value = valueAt(object, path);
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

export function listAt(object: unknown, path: string): readonly unknown[] {
  const value = valueAt(object, path);
  return Array.isArray(value) ? value : [];
}

export function keysAt(object: unknown, path: string): string[] {
  const value = valueAt(object, path);
  return isRecord(value) ? Object.keys(value) : [];
}

/** As in `a,b,c + 2 more...`. */
export function firstFew(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(",");
  return items.length > most ? `${shown} + ${items.length - most} more...` : shown;
}

export function formatLabels(labels: Labels | undefined): string {
  return formatSelector({ matchLabels: labels });
}

function formatRequirement({ key, operator, values = [] }: SelectorRequirement): string {
  if (operator === "Exists") return key;
  if (operator === "DoesNotExist") return `!${key}`;
  return `${key} ${operator.toLowerCase()} (${values.toSorted().join(",")})`;
}

export function formatSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): string {
  const terms = [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, text: `${key}=${value}` })),
    ...matchExpressions.map((requirement) => ({ key: requirement.key, text: formatRequirement(requirement) })),
  ];
  terms.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  return terms.map(({ text }) => text).join(",") || NONE;
}

/** The addresses that a load balancer has given to a Service or an Ingress. */
export function loadBalancerAddresses(object: unknown): string[] {
  const entries = listAt(object, "status.loadBalancer.ingress");
  const addresses = entries.map((entry) => textAt(entry, "ip") || textAt(entry, "hostname")).filter(Boolean);
  return [...new Set(addresses)].sort();
}
