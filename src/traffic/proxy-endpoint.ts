import type { Hosts } from "../host/hosts";
import type { Sandbox } from "../host/sandbox";
import type { Endpoint, Pod } from "../objects/types";
import type { Rules } from "../versions/rules";
import type { Assume } from "./assume";
import type { Server } from "./ports";

export interface Conditions {
  readonly ready: boolean;
  /** It is ready, or the proxy would fall back to it. */
  readonly usable: boolean;
}

/** An endpoint that a proxy could use, as the API has it. */
export interface ProxyEndpoint extends Conditions, Server {
  readonly sandbox: Sandbox;
  readonly address: string;
}

/** Hears of each change to an endpoint. The id is its pod's UID, or that of a load balancer's target. */
export type OnEndpoint = (id: string, endpoint: ProxyEndpoint | undefined) => void;

/** Calls back for the present endpoints, and from then on for each change. Returns the function that ends that. */
export type Follow = (onEndpoint: OnEndpoint, assume: Assume) => () => void;

export function conditionsOf({ conditions }: Endpoint, rules: Rules): Conditions {
  const { ready = true, serving = ready, terminating = false } = conditions;
  return { ready, usable: ready || (serving && terminating && rules.proxyFallsBackToTerminating) };
}

export function proxyEndpointOf(
  { cluster, byName }: Hosts,
  endpoint: Endpoint,
  serverIn: (pod: Pod) => Server | undefined,
): ProxyEndpoint | undefined {
  const {
    addresses: [address],
    nodeName = "",
    targetRef,
  } = endpoint;
  const conditions = conditionsOf(endpoint, cluster.rules);
  const sandbox = byName.get(nodeName)?.sandboxes.get(targetRef?.uid ?? "");
  if (!conditions.usable || !sandbox || !address) return undefined;
  const server = serverIn(sandbox.pod);
  return server && { sandbox, address, ...conditions, ...server };
}
