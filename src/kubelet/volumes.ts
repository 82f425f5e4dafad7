import { anyOf, Signal, type Coroutine } from "../clock/coroutine";
import { MINUTE, SECOND } from "../clock/duration";
import { mountedVolumes, volumeReferences } from "../objects/references";
import type { Volume } from "../objects/types";
import { doubled, type BackOff } from "./back-off";
import { referenceFault } from "./container-config";
import type { PodContext } from "./context";

const MOUNT_BACK_OFF = { initial: SECOND / 2, max: 2 * MINUTE + 2 * SECOND };
/** How long one sync waits for its pod's volumes (volume_manager.go). */
const MOUNT_TIMEOUT = 2 * MINUTE + 3 * SECOND;

/** Mounts one pod's volumes. It tries again by itself, whatever the pod's worker is doing. */
export class PodVolumes {
  /** A volume that has been mounted stays so, even if it can no longer be refreshed. */
  areMounted = false;
  /** By name, those whose mount fails, each with the signal of its success. */
  #failing: Map<string, Signal> | undefined;

  constructor(
    private readonly context: PodContext,
    private readonly stopRequested: Signal,
  ) {}

  /** Every sync has the volumes set up again. */
  refresh(): void {
    const { kubelet, sandbox } = this.context;
    for (const volume of mountedVolumes(sandbox.pod.spec)) {
      if (this.#failing?.get(volume.name)?.fired === false || !this.#faultOf(volume)) continue;
      this.#failing ??= new Map();
      this.#failing.set(volume.name, kubelet.scope.spawn(this.#retry(volume)));
    }
  }

  /** Ends when all are mounted, when the pod is told to stop, or at the timeout. */
  *waitUntilMounted(): Coroutine {
    const { clock, latencies } = this.context.kubelet;
    const { stopRequested } = this;
    const givesUpAt = clock.now + MOUNT_TIMEOUT;
    yield { signal: stopRequested, atMost: latencies.volumeMount };
    for (const mounted of this.#failing?.values() ?? []) {
      yield { signal: anyOf([mounted, stopRequested]), atMost: givesUpAt - clock.now };
      if (!mounted.fired) return;
    }
    this.areMounted = !stopRequested.fired;
  }

  /** Of the time that a mount takes, half comes before the try and half after (config-volume-missing). */
  *#retry(volume: Volume): Coroutine {
    const { kubelet, sandbox } = this.context;
    const { client, clock, latencies } = kubelet;
    const half = Math.round(latencies.volumeMount / 2);
    let backOff: BackOff | undefined;
    yield half;
    for (let fault = this.#faultOf(volume); fault; fault = this.#faultOf(volume)) {
      if (this.stopRequested.fired) return;
      const message = `MountVolume.SetUp failed for volume "${volume.name}" : ${fault}`;
      client.recordEvent(sandbox.pod, "Warning", "FailedMount", message);
      backOff = doubled(backOff, MOUNT_BACK_OFF, clock.now);
      yield { signal: this.stopRequested, atMost: backOff.delay };
    }
    yield half;
  }

  #faultOf(volume: Volume): string | undefined {
    const faults = volumeReferences(volume).flatMap((each) => referenceFault(this.context, each, "volume") ?? []);
    const different = [...new Set(faults)];
    return different.length > 1 ? `[${different.join(", ")}]` : different[0];
  }
}
