import { allContainers, priorityOf } from "../../objects/pod";
import { bytesOf, formatBytes, formatRoughBytes } from "../../objects/quantity";
import type { Rules } from "../../versions/rules";
import { exceedsRequest, type PodStats } from "./pod-stats";
import type { Observation } from "./pressure";
import { bytesIn, RESOURCE_NAMES, type Threshold } from "./thresholds";

/** The kubelet's own words, with the space that it leaves after each sentence. */
export function evictionMessage(
  { resource, amount }: Threshold,
  { capacity, available }: Observation,
  { sandbox, containers }: PodStats,
  rules: Rules,
): string {
  const name = RESOURCE_NAMES[resource];
  let message = `The node was low on resource: ${name}. `;
  const threshold = "text" in amount ? amount.text : String(bytesIn(amount, capacity));
  if (rules.evictionGivesThreshold)
    message += `Threshold quantity: ${threshold}, available: ${formatBytes(Math.max(0, available))}. `;

  for (const container of allContainers(sandbox.allocated)) {
    const used = containers.get(container.name) ?? 0;
    const request = container.resources.requests?.[name] ?? "0";
    if (used <= bytesOf(request)) continue;
    const comparison = rules.evictionGivesThreshold
      ? `request is ${request}, has larger consumption of ${name}`
      : `which exceeds its request of ${request}`;
    message += `Container ${container.name} was using ${formatBytes(used)}, ${comparison}. `;
  }
  return message;
}

/** Why this pod of all, as a clause. The real message does not say who took the room. */
export function whyChosen({ resource }: Threshold, victim: PodStats, all: readonly PodStats[]): string {
  const name = RESOURCE_NAMES[resource];
  const { pod } = victim.sandbox;
  const use = ({ used, requested }: PodStats): string =>
    `${formatRoughBytes(used)} against ${requested > 0 ? `a request of ${formatRoughBytes(requested)}` : "no request"}`;

  let rank = `it used ${use(victim)}`;
  if (!victim.sandbox.status.ready) rank = "it had not started yet";
  else if (!exceedsRequest(victim)) rank += ", and no pod that may be evicted was above its request";

  const excess = ({ used, requested }: PodStats): number => used - requested;
  const greediest = all.reduce((worst, each) => (excess(each) > excess(worst) ? each : worst), victim);
  const other = greediest.sandbox.pod;
  const outranks = priorityOf(other) > priorityOf(pod);
  const spared = `, but has ${outranks ? "a higher priority" : "started"}`;
  const culprit = greediest === victim ? "" : `; pod ${other.metadata.name} used ${use(greediest)}${spared}`;
  return `${pod.spec.nodeName} was low on ${name}, and this pod came first: ${rank}${culprit}`;
}
