// What the cells of several kinds have in common.
import { fieldAt, isRecord } from "../../objects/plain";
import { formatSelector } from "../../objects/selector";
import type { Labels, LabelSelector } from "../../objects/types";
import { NONE } from "./columns";

/** Nothing has checked the fields that the simulator does not read, so any of them may be absent or of another type. */
export function textAt(object: unknown, path: string): string {
  const value = fieldAt(object, path);
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

export function listAt(object: unknown, path: string): readonly unknown[] {
  const value = fieldAt(object, path);
  return Array.isArray(value) ? value : [];
}

export function keysAt(object: unknown, path: string): string[] {
  const value = fieldAt(object, path);
  return isRecord(value) ? Object.keys(value) : [];
}

/** As in `a,b,c + 2 more...`. */
export function firstFew(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(",");
  return items.length > most ? `${shown} + ${items.length - most} more...` : shown;
}

export function selectorCell(selector: LabelSelector | undefined): string {
  return formatSelector(selector) || NONE;
}

export function formatLabels(labels: Labels | undefined): string {
  return selectorCell({ matchLabels: labels });
}

/** The addresses that a load balancer has given to a Service or an Ingress. */
export function loadBalancerAddresses(object: unknown): string[] {
  const entries = listAt(object, "status.loadBalancer.ingress");
  const addresses = entries.map((entry) => textAt(entry, "ip") || textAt(entry, "hostname")).filter(Boolean);
  return [...new Set(addresses)].sort();
}
