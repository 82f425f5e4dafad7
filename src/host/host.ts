import type { Cluster } from "../apiserver/cluster";
import type { Pod } from "../objects/types";
import type { RuntimeAdapter } from "../runtime/adapter";
import { RuntimeClient } from "../runtime/client";
import { Sandbox } from "./sandbox";
import type { Site } from "./site";

/** A machine: its power, its link to the API, and what runs on it. */
export class Host {
  readonly cluster: Cluster;
  readonly runtime: RuntimeClient;
  powered = true;
  partitioned = false;
  /** By pod UID. */
  readonly sandboxes = new Map<string, Sandbox>();
  /** Those that had to be pulled. Any other image is on the machine from the start. */
  readonly pulledImages = new Set<string>();

  constructor(
    readonly site: Site,
    readonly name: string,
    readonly ip: string,
    adapter: RuntimeAdapter,
  ) {
    this.cluster = site.cluster;
    this.runtime = new RuntimeClient(adapter, site.kubernetesVersion, site.cluster.clock);
  }

  sandboxFor(pod: Pod): Sandbox {
    const sandbox = this.sandboxes.get(pod.metadata.uid) ?? new Sandbox(this, pod);
    this.sandboxes.set(pod.metadata.uid, sandbox);
    return sandbox;
  }

  powerOff(): void {
    this.powered = false;
    const cause = this.cluster.trace.record({ type: "node.poweredOff", node: this.name });
    for (const sandbox of this.sandboxes.values()) {
      this.cluster.clock.cause = cause;
      sandbox.losePower();
    }
    this.cluster.clock.cause = cause;
  }
}
