// Which run of which container a request for a pod's log means, and the refusals on the way there.
import { notFound } from "../apiserver/refusals";
import { ApiError } from "../errors";
import type { RunLog } from "../host/run-log";
import { findRecord, type Sandbox } from "../host/sandbox";
import { allContainers, findContainerStatus } from "../objects/pod";
import type { Pod } from "../objects/types";
import { worldOf, type Simulation } from "../simulation/simulation";
import { badRequest } from "./http/status";

export interface LogLine {
  /** Virtual milliseconds since the start. */
  readonly at: number;
  readonly text: string;
}

export interface ContainerLog {
  /** The lines written up to now, from `since` on. */
  lines(since?: number): readonly LogLine[];
  /** When the next line is due, as far as is known now; `Infinity` if none is. */
  nextAt(): number;
  /** The run has ended, so there will be no more. */
  readonly isComplete: boolean;
}

const WHY_WAITING = new Map([
  ["ErrImagePull", "image can't be pulled"],
  ["ImagePullBackOff", "trying and failing to pull image"],
]);

function containerMeant({ metadata, spec }: Pod, asked: string | undefined): string {
  const names = allContainers(spec).map(({ name }) => name);
  if (asked && names.includes(asked)) return asked;
  if (asked) throw badRequest(`container ${asked} is not valid for pod ${metadata.name}`);
  const [only, ...others] = spec.containers;
  if (only && others.length === 0) return only.name;
  throw badRequest(`a container name must be specified for pod ${metadata.name}, choose one of: [${names.join(" ")}]`);
}

/** The ID of the run. A container that waits to restart shows the log of its last one (kubelet_pods.go). */
function runMeant({ metadata, status }: Pod, container: string, previous: boolean): string {
  const subject = `container "${container}" in pod "${metadata.name}"`;
  const { state, lastState, containerID } = findContainerStatus(status, container) ?? {};
  if (!state) throw badRequest(`${subject} is not available`);
  const last = lastState?.terminated?.containerID;
  if (previous && !last) throw badRequest(`previous terminated ${subject} not found`);
  const id = previous ? last : ((state.running ? containerID : state.terminated?.containerID) ?? last);
  if (id) return id;
  if (!state.waiting) throw badRequest(`${subject} is terminated`);
  const { reason = "" } = state.waiting;
  throw badRequest(`${subject} is waiting to start: ${WHY_WAITING.get(reason) ?? reason}`);
}

/** The runtime keeps a container's newest run, and the one before. */
function findLog(sandbox: Sandbox | undefined, container: string, id: string): RunLog | undefined {
  const record = sandbox && findRecord(sandbox.status, container);
  if (record?.run.spec.id === id) return record.run.log;
  return record?.previous?.id === id ? record.previous.log : undefined;
}

/** The kubelet has sent its 200 by the time that it finds the run gone. */
function removedLog(id: string, at: number): ContainerLog {
  const lines = [{ at, text: `unable to retrieve container logs for ${id}` }];
  return { lines: () => lines, nextAt: () => Infinity, isComplete: true };
}

/** Throws what a real server would answer, if there is no log to read. `undefined` for a pod that has no node. */
export function logOf(
  sim: Simulation,
  pod: Pod,
  options: { container?: string; previous: boolean },
): ContainerLog | undefined {
  const { cluster, hosts } = worldOf(sim);
  const container = containerMeant(pod, options.container);
  const { nodeName } = pod.spec;
  if (!nodeName) return undefined;
  const host = hosts.byName.get(nodeName);
  if (!host || !cluster.api.nodes.get("", nodeName)) throw notFound("Pod", nodeName);
  if (!host.powered || host.partitioned) {
    const address = `${host.ip}:10250`;
    const url = `https://${address}/containerLogs/${pod.metadata.namespace}/${pod.metadata.name}/${container}`;
    throw new ApiError(500, "", `Get "${url}": dial tcp ${address}: connect: no route to host`);
  }

  const id = runMeant(pod, container, options.previous);
  return findLog(hosts.sandboxOf(pod), container, id) ?? removedLog(id, cluster.clock.now);
}
