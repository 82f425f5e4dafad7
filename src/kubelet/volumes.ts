import { anyOf, Signal, type Coroutine } from "../clock/coroutine";
import { MINUTE, SECOND } from "../clock/duration";
import { mountedVolumes, volumeReferences } from "../objects/references";
import type { Volume } from "../objects/types";
import { doubled, type BackOff } from "./back-off";
import { resolveClaims, type ClaimFault } from "./claims";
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
  /** Those that its claims stand for, once all of the claims have been found bound. */
  #disks: readonly string[] | undefined;

  /** @param context Its `terminated` fires when no container runs any more, and the volumes can be unmounted. */
  constructor(
    private readonly context: PodContext & { readonly terminated: Signal },
    private readonly stopRequested: Signal,
  ) {
    // A kubelet that restarts finds these mounted.
    if (context.sandbox.running.length > 0) this.#takeDisks();
  }

  /** Every sync has the volumes set up again. */
  refresh(): void {
    const { kubelet, sandbox } = this.context;
    for (const volume of mountedVolumes(sandbox.pod.spec)) {
      if (this.#failing?.get(volume.name)?.fired === false || !this.#faultOf(volume)) continue;
      this.#failing ??= new Map();
      this.#failing.set(volume.name, kubelet.scope.spawn(this.#retry(volume)));
    }
  }

  /** Ends when all are mounted, when the pod is told to stop, at the timeout, or if a claim has no volume. */
  *waitUntilMounted(): Coroutine {
    const { client, clock, latencies } = this.context.kubelet;
    const { stopRequested } = this;
    const givesUpAt = clock.now + MOUNT_TIMEOUT;
    this.#takeDisks();
    yield { signal: stopRequested, atMost: latencies.volumeMount };
    if (stopRequested.fired) return;

    const faults = this.#takeDisks();
    if (faults.length > 0) return this.#reportClaims(faults);
    for (const disk of this.#disks ?? []) {
      const attached = client.volumes.untilAttached(disk);
      if (!attached) continue;
      yield { signal: anyOf([attached, stopRequested]), atMost: givesUpAt - clock.now };
      if (!attached.fired) return;
      yield { signal: stopRequested, atMost: latencies.volumeMount };
    }
    for (const mounted of this.#failing?.values() ?? []) {
      yield { signal: anyOf([mounted, stopRequested]), atMost: givesUpAt - clock.now };
      if (!mounted.fired) return;
    }
    this.areMounted = !stopRequested.fired;
  }

  /** Marks the pod's disks as in use, from before they are attached until its containers have stopped. Returns what prevents that. */
  #takeDisks(): readonly ClaimFault[] {
    const { kubelet, sandbox, terminated } = this.context;
    const { pod } = sandbox;
    if (this.#disks || !pod.spec.volumes) return [];
    const { disks, faults } = resolveClaims(kubelet.client, pod);
    if (faults.length === 0) this.#disks = disks;
    if (faults.length > 0 || disks.length === 0) return faults;
    kubelet.client.volumes.use(pod.metadata.uid, disks);
    terminated.subscribe(() => kubelet.client.volumes.release(pod.metadata.uid));
    return [];
  }

  #reportClaims(faults: readonly ClaimFault[]): void {
    const { kubelet, sandbox } = this.context;
    const names = `[${faults.map(({ volume }) => volume).join(" ")}]`;
    const errors = faults.map(({ message }) => message).join("; ");
    const message = `unmounted volumes=${names}, unattached volumes=[], failed to process volumes=${names}: ${errors}`;
    kubelet.client.recordEvent(sandbox.pod, "Warning", "FailedMount", `Unable to attach or mount volumes: ${message}`);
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
