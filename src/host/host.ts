import { snapshot } from "../objects/snapshot";
import type { Pod, PodStatus } from "../objects/types";
import type { RuntimeClient } from "../runtime/client";
import type { Environment } from "../trace/environment";
import { MachineUsage } from "./machine-usage";
import { Sandbox, type HostServices, type SandboxHost } from "./sandbox";

/** A machine: its power, its network, and what runs on it. */
export class Host implements SandboxHost {
  powered = true;
  partitioned = false;
  /** By pod UID. */
  readonly sandboxes = new Map<string, Sandbox>();
  /** Those that had to be pulled. Any other image is on the machine from the start. */
  readonly pulledImages = new Set<string>();
  readonly usage: MachineUsage;
  /** As a pod's status lists them. Its pods share the list. */
  readonly ips: PodStatus["hostIPs"];

  constructor(
    readonly environment: Environment,
    readonly services: HostServices,
    readonly name: string,
    readonly ip: string,
    readonly runtime: RuntimeClient,
  ) {
    this.ips = snapshot([{ ip }]);
    this.usage = new MachineUsage(environment.clock, this.sandboxes);
  }

  sandboxFor(pod: Pod): Sandbox {
    const sandbox = this.sandboxes.get(pod.metadata.uid) ?? new Sandbox(this, pod);
    this.sandboxes.set(pod.metadata.uid, sandbox);
    return sandbox;
  }

  powerOff(): void {
    const { clock, trace } = this.environment;
    this.powered = false;
    const record = trace.record({ type: "node.poweredOff", node: this.name });
    for (const sandbox of this.sandboxes.values()) clock.because(record, () => sandbox.losePower());
  }
}
