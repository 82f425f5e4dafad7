import type { Hosts } from "../host/hosts";
import type { Sandbox } from "../host/sandbox";
import type { Endpoint, Pod } from "../objects/types";
import type { AssumptionKind, Wording } from "../trace/assumptions";

export interface Conditions {
  readonly ready: boolean;
  /** It is ready, or the proxy would fall back to it. */
  readonly usable: boolean;
}

/** An endpoint that a proxy could use, as the API has it. */
export interface ProxyEndpoint extends Conditions {
  readonly sandbox: Sandbox;
  readonly address: string;
  /** The one that serves the port. */
  readonly container: string;
}

/** Hears of each change to an endpoint. The id is its pod's UID, or that of a load balancer's target. */
export type OnEndpoint = (id: string, endpoint: ProxyEndpoint | undefined) => void;

/** Makes an assumption of the traffic's own. `part` narrows its subject. */
export type Assume = (kind: AssumptionKind, part: string, wording: Wording) => void;

/** Calls back for the present endpoints, and from then on for each change. Returns the function that ends that. */
export type Follow = (onEndpoint: OnEndpoint, assume: Assume) => () => void;

export function proxyEndpointOf(
  { cluster, byName }: Hosts,
  { addresses: [address], conditions, nodeName = "", targetRef }: Endpoint,
  containerOf: (pod: Pod) => string | undefined,
): ProxyEndpoint | undefined {
  const { ready = true, serving = ready, terminating = false } = conditions;
  const usable = ready || (serving && terminating && cluster.rules.proxyFallsBackToTerminating);
  const sandbox = byName.get(nodeName)?.sandboxes.get(targetRef?.uid ?? "");
  if (!usable || !sandbox || !address) return undefined;
  const container = containerOf(sandbox.pod);
  return container === undefined ? undefined : { ready, usable, sandbox, address, container };
}
