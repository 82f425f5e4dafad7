import { Audience } from "../apiserver/audience";
import type { Cluster } from "../apiserver/cluster";
import type { Pod } from "../objects/types";
import { Behaviors } from "../process/behaviors";
import type { RuntimeAdapter } from "../runtime/adapter";
import { RuntimeClient } from "../runtime/client";
import type { FindDependency } from "./dependency";
import { Host } from "./host";
import { ImageNames } from "./image-names";
import type { HostServices, Sandbox } from "./sandbox";

function address(firstOctet: number, offset: number): string {
  return [firstOctet, (offset >>> 16) & 255, (offset >>> 8) & 255, offset & 255].join(".");
}

/** The cluster's machines. */
export class Hosts implements HostServices {
  readonly byName = new Map<string, Host>();
  readonly behaviors: Behaviors;
  readonly imageNames = new ImageNames();
  readonly watchers = new Audience<(sandbox: Sandbox) => void, Sandbox>();
  #podIps = 1;

  constructor(
    readonly cluster: Cluster,
    readonly kubernetesVersion: string,
    readonly findDependency: FindDependency,
  ) {
    this.behaviors = new Behaviors(cluster);
  }

  add(name: string, adapter: RuntimeAdapter): Host {
    const runtime = new RuntimeClient(adapter, this.kubernetesVersion, this.cluster.clock);
    const host = new Host(this.cluster, this, name, address(172, (16 << 16) + this.byName.size + 1), runtime);
    this.byName.set(name, host);
    return host;
  }

  sandboxOf({ spec, metadata }: Pod): Sandbox | undefined {
    return this.byName.get(spec.nodeName ?? "")?.sandboxes.get(metadata.uid);
  }

  allocatePodIp(): string {
    return address(10, ++this.#podIps);
  }
}
