/** How long the machine takes over each thing. The defaults were measured on a real kubelet with containerd. */
export interface Latencies<Time = number> {
  /** From a pod's first sync to its volumes being mounted, when its probe workers start. */
  readonly volumeMount: Time;
  /** Attaching a claim's disk to a node, and detaching it. They depend on the storage system, and are 0 by default. */
  readonly volumeAttach: Time;
  readonly volumeDetach: Time;
  readonly sandboxStart: Time;
  /** Creating and starting one container. */
  readonly containerStart: Time;
  /** Starting the command of an exec hook. */
  readonly execHook: Time;
  readonly sandboxStop: Time;
  /** Releasing a stopped pod's volumes and cgroups. */
  readonly podCleanup: Time;
  /** From `heal` until the kubelet reaches the API again. */
  readonly reconnect: Time;
  /** From `restartKubelet` until pods sync again. */
  readonly kubeletRestart: Time;
  /** From `boot` until the node reports Ready. */
  readonly bootToReady: Time;
  /** From `boot` until pods sync again. */
  readonly bootToSync: Time;
  /** From the kubelet letting a shutdown go on until the power goes. */
  readonly powerOff: Time;
}

export const DEFAULT_LATENCIES: Latencies = {
  volumeMount: 400,
  volumeAttach: 0,
  volumeDetach: 0,
  sandboxStart: 50,
  containerStart: 150,
  execHook: 50,
  sandboxStop: 200,
  podCleanup: 20,
  reconnect: 400,
  kubeletRestart: 1200,
  bootToReady: 1000,
  bootToSync: 1800,
  powerOff: 1000,
};
