import { regularThenSidecars } from "../../../objects/pod";
import type { Service, ServicePort } from "../../../objects/types";
import { distinct } from "../distinct";
import type { Entry } from "../inventory";
import type { Subject } from "../trial";

/** A way by which requests reach the pods. With no Service, they go to the workload's own pods. */
export interface Route {
  readonly service?: Entry;
  readonly port?: ServicePort;
}

/** A scraper that misses a pod tries again, and an exporter's quick exit would hide the figures of the app. */
const FOR_MONITORING = /metric|prom|exporter|telemetry|monitor|stats/i;

/** Those that pass the test, unless none does. */
function preferring<T>(items: readonly T[], test: (item: T) => boolean): readonly T[] {
  return items.some(test) ? items.filter(test) : items;
}

function specOf({ draft }: Entry): Service["spec"] {
  return (draft as Service).spec;
}

export function routesOf({ workload, services }: Subject): readonly Route[] {
  // Peers use such a Service to find each other before they are Ready.
  const isForPeers = (service: Entry): boolean =>
    specOf(service).clusterIP === "None" && specOf(service).publishNotReadyAddresses === true;
  const all = services
    .filter((service) => !isForPeers(service))
    .flatMap((service) => (specOf(service).ports ?? []).map((port) => ({ service, port })));
  if (all.length === 0) {
    const serves = regularThenSidecars(workload.podSpec).some(
      ({ ports, readinessProbe }) => ports?.length || readinessProbe,
    );
    return serves ? [{}] : [];
  }
  const forUsers = preferring(all, ({ port }) => !FOR_MONITORING.test(`${port.name} ${port.targetPort}`));
  const proxied = preferring(forUsers, ({ service }) => specOf(service).clusterIP !== "None");
  return distinct(proxied, ({ service, port }) => `${port.targetPort}/${specOf(service).publishNotReadyAddresses}`);
}
