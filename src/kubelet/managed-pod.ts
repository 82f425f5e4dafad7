import type { Random } from "../clock/random";
import type { RuntimeStatus, Sandbox } from "../host/sandbox";
import { roleOf } from "../objects/pod";
import { parseTime } from "../objects/time";
import type { ContainerState, Pod, PodSpec } from "../objects/types";
import type { BackOff } from "./back-off";
import type { KubeletContext } from "./context";
import { Prober } from "./prober/prober";
import { StatusManager } from "./status/manager";

/** What the kubelet remembers of its tries to start one container. */
export interface StartHistory {
  /** Why the last try failed. Status shows it one sync later. */
  failure?: ContainerState["waiting"];
  crashBackOff?: BackOff & { readonly image: string };
  pullBackOff?: BackOff & { readonly image: string; readonly error: string };
}

/** How the parts that watch a pod reach its worker. */
export interface SyncRequests {
  requestSync(): void;
  /** Something changed that only the next periodic sync will notice. */
  expectResync(): void;
  /** Whether the worker has yet to make sure that the pod's containers have stopped. */
  readonly couldHaveRunningContainers: boolean;
}

/** Events keep their field path, so those of like pods share the last one made. */
let last = { list: "", container: "", path: "" };

function fieldPathOf(spec: PodSpec, container: string): string {
  const list = roleOf(spec, container) === "regular" ? "containers" : "initContainers";
  if (list !== last.list || container !== last.container)
    last = { list, container, path: `spec.${list}{${container}}` };
  return last.path;
}

/** All that one kubelet process knows about one pod. None of it survives a restart. */
export class ManagedPod {
  readonly sandbox: Sandbox;
  /** As of the last relist. */
  runtimeStatus: RuntimeStatus;
  /** The one from which the status was last generated. */
  reportedRuntime: RuntimeStatus;
  readonly status: StatusManager;
  readonly prober: Prober;
  readonly random: Random;
  /** The virtual time that `status.startTime` stands for. */
  readonly startTime: number;
  volumesMounted = false;
  starts: Map<string, StartHistory> | undefined;

  /** @param pod As last heard from the API. */
  constructor(
    readonly kubelet: KubeletContext,
    public pod: Pod,
    readonly worker: SyncRequests,
  ) {
    const { clock, cluster, host, seconds } = kubelet;
    this.sandbox = host.sandboxFor(pod);
    this.runtimeStatus = this.reportedRuntime = this.sandbox.status;
    this.random = cluster.random.fork(`${pod.metadata.namespace}/${pod.metadata.name}@${clock.now}`);
    this.startTime = pod.status.startTime
      ? parseTime(pod.status.startTime) - clock.epoch
      : seconds.atOrBefore(clock.now);
    this.status = new StatusManager(this);
    this.prober = new Prober(this);
  }

  /** As the kubelet's messages name a pod. */
  get ref(): string {
    const { name, namespace, uid } = this.pod.metadata;
    return `${name}_${namespace}(${uid})`;
  }

  historyOf(container: string): StartHistory {
    const history = this.starts?.get(container) ?? {};
    (this.starts ??= new Map()).set(container, history);
    return history;
  }

  recordEvent(type: "Normal" | "Warning", reason: string, message: string, container?: string): void {
    const { link, eventSource: source } = this.kubelet;
    const fieldPath = container && fieldPathOf(this.pod.spec, container);
    link.recordEvent(this.pod, { source, type, reason, message, fieldPath });
  }
}
