import type { Timer } from "../clock/clock";
import type { Coroutine } from "../clock/coroutine";
import { UsageError } from "../errors";
import type { Host } from "../host/host";
import { Kubelet, type KubeletSetup, type KubeletStart } from "./kubelet";

export type NodeFault = "shutdown" | "powerOff" | "boot" | "partition" | "heal" | "restartKubelet";

/** A host and whichever kubelet runs on it, through power cuts, partitions and restarts. */
export class Machine {
  readonly host: Host;
  /** Absent while the machine is off, and for a moment after a boot or a restart. */
  kubelet: Kubelet | undefined;
  #isShuttingDown = false;
  #nextKubelet: Timer | undefined;
  #reconnect: Timer | undefined;
  #powerCut: Timer | undefined;

  constructor(
    private readonly setup: KubeletSetup,
    start: KubeletStart,
  ) {
    this.host = setup.host;
    this.kubelet = new Kubelet(setup, start);
  }

  connect(listDelay?: number): void {
    if (!this.host.partitioned) this.kubelet?.connect(listDelay);
  }

  /** Throws if the fault cannot happen to the machine as it is. */
  check(fault: NodeFault): void {
    const { name, powered, partitioned } = this.host;
    const obstacles = {
      boot: powered && "it is running. Shut it down or power it off first, and let the shutdown finish",
      powerOff: !powered && "it is already off",
      shutdown: !powered ? "it is off" : this.#isShuttingDown && "it is already shutting down",
      restartKubelet: !powered ? "it is off" : this.#isShuttingDown && "it is shutting down",
      partition: partitioned && "it is already partitioned",
      heal: !partitioned && "it is not partitioned",
    };
    if (obstacles[fault]) throw new UsageError(`Cannot ${fault} node "${name}": ${obstacles[fault]}.`);
  }

  shutdown(): void {
    this.#isShuttingDown = true;
    this.#record("node.shuttingDown");
    if (this.kubelet) this.kubelet.context.scope.spawn(this.#shutDownGracefully(this.kubelet));
    else this.#cutPowerSoon();
  }

  powerOff(): void {
    this.#isShuttingDown = false;
    this.#powerCut?.cancel();
    this.#stopKubelet();
    this.host.powerOff();
  }

  boot(): void {
    const { bootToReady, bootToSync } = this.setup.latencies;
    this.host.powered = true;
    this.#record("node.booted");
    this.#startKubelet(bootToReady, Math.max(0, bootToSync - bootToReady));
  }

  restartKubelet(): void {
    this.#record("node.kubeletRestarted");
    this.#stopKubelet();
    this.#startKubelet(this.setup.latencies.kubeletRestart, 0);
  }

  partition(): void {
    this.host.partitioned = true;
    this.#record("node.partitioned");
    this.#reconnect?.cancel();
    this.kubelet?.disconnect();
  }

  heal(): void {
    this.host.partitioned = false;
    this.#record("node.healed");
    this.#reconnect = this.host.environment.clock.after(this.setup.latencies.reconnect, () => this.connect());
  }

  *#shutDownGracefully(kubelet: Kubelet): Coroutine {
    const { clock } = this.host.environment;
    const { cause } = clock;
    yield* kubelet.shutDown();
    clock.because(cause, () => this.#cutPowerSoon());
  }

  #cutPowerSoon(): void {
    this.#powerCut = this.host.environment.clock.after(this.setup.latencies.powerOff, () => this.powerOff());
  }

  #startKubelet(delay: number, listDelay: number): void {
    const { clock } = this.host.environment;
    this.#nextKubelet = clock.after(delay, () => {
      this.kubelet = new Kubelet(this.setup, { at: clock.now, timersBeganAt: clock.now });
      this.connect(listDelay);
    });
  }

  #stopKubelet(): void {
    this.#nextKubelet?.cancel();
    this.kubelet?.stop();
    this.kubelet = undefined;
  }

  #record(
    type: "node.shuttingDown" | "node.booted" | "node.kubeletRestarted" | "node.partitioned" | "node.healed",
  ): void {
    this.host.environment.trace.record({ type, node: this.host.name });
  }
}
