import type { Cluster } from "../apiserver/cluster";
import type { Pod } from "../objects/types";
import { Behaviors } from "../process/behaviors";
import type { RuntimeAdapter } from "../runtime/adapter";
import { Host } from "./host";
import type { Latencies } from "./latencies";
import type { Sandbox } from "./sandbox";

function address(firstOctet: number, offset: number): string {
  return [firstOctet, (offset >>> 16) & 255, (offset >>> 8) & 255, offset & 255].join(".");
}

/** The cluster's machines, and what they have in common. */
export class Site {
  readonly hosts = new Map<string, Host>();
  readonly behaviors: Behaviors;
  /** Each hears of every change to a pod's processes that their behaviour did not foretell. */
  readonly watchers = new Set<(sandbox: Sandbox) => void>();
  #podIps = 1;

  constructor(
    readonly cluster: Cluster,
    readonly kubernetesVersion: string,
    readonly latencies: Latencies,
  ) {
    this.behaviors = new Behaviors(cluster);
  }

  addHost(name: string, runtime: RuntimeAdapter): Host {
    const host = new Host(this, name, address(172, (16 << 16) + this.hosts.size + 1), runtime);
    this.hosts.set(name, host);
    return host;
  }

  sandboxOf({ spec, metadata }: Pod): Sandbox | undefined {
    return this.hosts.get(spec.nodeName ?? "")?.sandboxes.get(metadata.uid);
  }

  allocatePodIp(): string {
    return address(10, ++this.#podIps);
  }
}
