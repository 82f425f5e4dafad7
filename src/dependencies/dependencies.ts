import type { Dependency } from "../host/dependency";
import type { Hosts } from "../host/hosts";
import { outsideNeeds } from "../host/needs";
import { getOrCreate } from "../objects/plain";
import type { Behavior, ExternalNeed, ServiceNeed } from "../process/behavior";
import { ExternalSystem } from "./external-system";
import { NeededService } from "./needed-service";

/** The Services and external systems that behaviours name. Each is followed once, however many processes need it. */
export class Dependencies {
  /** Set where one workload runs without the rest of the cluster: it gathers the absent Services, which are taken to be up. */
  takenAsUp: Set<string> | undefined;

  readonly #services = new Map<string, NeededService>();
  readonly #externals = new Map<string, ExternalSystem>();
  readonly #neededExternals = new Set<string>();

  constructor(private readonly hosts: Hosts) {}

  /** @param namespace That of the pod with the need. */
  find(need: ServiceNeed | ExternalNeed, namespace: string): Dependency {
    if (isExternal(need)) {
      this.#noteNeeded(need.external);
      return this.#external(need.external);
    }
    const { service, atLeast = 1 } = need;
    const [name = "", scope = namespace] = service.split(".");
    const { cluster } = this.hosts;
    if (this.takenAsUp && !cluster.api.of("Service").get(scope, name)) {
      this.takenAsUp.add(`service/${service}`);
      return new ExternalSystem(cluster, `service/${service}`);
    }
    const follow = (): NeededService => new NeededService(this.hosts, scope, name, atLeast);
    return getOrCreate(this.#services, `${scope}/${name}/${atLeast}`, follow);
  }

  /** An outage may begin before the processes that it will strike. */
  declare(behavior: Behavior<number>): void {
    for (const need of [behavior, ...(behavior.runs ?? [])].flatMap(outsideNeeds))
      if (isExternal(need)) this.#noteNeeded(need.external);
  }

  beginOutage(name: string, duration: number): void {
    // A misspelt name would otherwise be an outage that every pod survives.
    if (!this.#neededExternals.has(name))
      this.hosts.cluster.assumptions.assume("unmatched", { part: `outage/${name}` }, () => ({
        message: `The external system ${JSON.stringify(name)} has had an outage, but no behaviour lists it in \`needs\`.`,
      }));
    this.#external(name).beginOutage(duration);
  }

  #external(name: string): ExternalSystem {
    return getOrCreate(this.#externals, name, () => new ExternalSystem(this.hosts.cluster, `external/${name}`));
  }

  #noteNeeded(name: string): void {
    if (this.#neededExternals.has(name)) return;
    this.#neededExternals.add(name);
    this.hosts.cluster.assumptions.retract("unmatched", { part: `outage/${name}` });
  }
}

function isExternal(need: ServiceNeed | ExternalNeed): need is ExternalNeed {
  return "external" in need && need.external !== undefined;
}
