import { groupKindOf } from "../../objects/kinds";
import { allContainers, isPod, isTerminal } from "../../objects/pod";
import {
  addResources,
  formatQuantity,
  formatResourceList,
  parseResourceList,
  subtractResources,
  ZERO,
  type Resources,
} from "../../objects/quantity";
import type { KubeObject, PodSpec, ResourceQuota } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { Cluster } from "../cluster";
import { forbidden } from "../refusals";
import type { AdmissionPlugin } from ".";
import { computeResource, costOf, scopeExcluding } from "./quota-usage";

/** A quota on cpu or memory, and on nothing else, obliges every container to state its amount. */
function unspecified(quota: ResourceQuota, spec: PodSpec, rules: Rules): string | undefined {
  if (Object.keys({ ...spec.resources?.requests, ...spec.resources?.limits }).length > 0) return undefined;
  const complaints = Object.keys(quota.spec.hard ?? {})
    .sort()
    .flatMap((name) => {
      const compute = computeResource(name);
      if (compute?.resource !== "cpu" && compute?.resource !== "memory") return [];
      const silent = allContainers(spec).filter(({ resources }) => !resources[compute.side]?.[compute.resource]);
      if (silent.length === 0) return [];
      const names = silent.map((container) => container.name).sort();
      return rules.quotaNamesContainers ? `${name} for: ${names.join(",")}` : name;
    });
  return complaints.length > 0 ? complaints.join(rules.quotaNamesContainers ? "; " : ",") : undefined;
}

/** `status.used` with the cost added. It trusts the stored figure, however stale: only the controller recounts. */
function charge(quota: ResourceQuota, cost: Resources, refuse: (why: string) => never): Resources {
  const [used, hard] = [parseResourceList(quota.status.used), parseResourceList(quota.status.hard)];
  const total = addResources(used, cost);
  const exceeded = [...hard]
    .filter(([name, limit]) => cost.get(name)?.nanos && (total.get(name) ?? ZERO).nanos > limit.nanos)
    .map(([name]) => name)
    .sort();
  if (exceeded.length === 0) return total;
  const list = (amounts: Resources): string =>
    exceeded.map((name) => `${name}=${formatQuantity(amounts.get(name) ?? ZERO)}`).join(",");
  return refuse(
    `exceeded quota: ${quota.metadata.name}, requested: ${list(cost)}, used: ${list(used)}, limited: ${list(hard)}`,
  );
}

/** What an update adds. What it frees is given back only by a recount. */
function increase(quota: ResourceQuota, object: KubeObject, previous: KubeObject | undefined): Resources {
  const cost = costOf(quota, object);
  if (!previous || scopeExcluding(quota, previous)) return cost;
  return new Map([...subtractResources(cost, costOf(quota, previous))].filter(([, { nanos }]) => nanos > 0n));
}

function admit({ api, rules }: Cluster, object: KubeObject, previous: KubeObject | undefined): void {
  const refuse = (why: string): never => {
    throw forbidden(groupKindOf(object), object.metadata.name, why);
  };
  const matching = api
    .of("ResourceQuota")
    .list(object.metadata.namespace)
    .filter((quota) => costOf(quota, object).size > 0 && !scopeExcluding(quota, object));
  for (const quota of matching) {
    const missing = isPod(object) && unspecified(quota, object.spec, rules);
    if (missing) refuse(`failed quota: ${quota.metadata.name}: must specify ${missing}`);
  }
  if (previous && isPod(previous) && isTerminal(previous)) return;
  // No quota is charged unless all of them have room.
  const charged = matching.map((quota) => ({ quota, used: charge(quota, increase(quota, object, previous), refuse) }));
  for (const { quota, used } of charged) api.updateStatus(quota, { ...quota.status, used: formatResourceList(used) });
}

export function resourceQuota(cluster: Cluster): AdmissionPlugin {
  const quotas = cluster.api.of("ResourceQuota");
  return (object, previous) => {
    const { namespace } = object.metadata;
    if (namespace && quotas.count(namespace) > 0) admit(cluster, object, previous);
    return object;
  };
}
