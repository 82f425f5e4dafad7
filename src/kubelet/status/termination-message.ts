// A container's last words, as the kubelet reads and cuts them (kuberuntime_container.go, status_manager.go).
import type { EndedRun } from "../../host/sandbox";
import type { Container, PodSpec } from "../../objects/types";

const MOST_BYTES_OF_FILE = 4096;
const MOST_BYTES_OF_LOG = 2048;
const MOST_LINES_OF_LOG = 80;
/** It is shared equally among the pod's containers, whether or not they have a message. */
const MOST_BYTES_IN_POD = 12 * 1024;

function sliceBytes(text: string, start: number, end?: number): string {
  return new TextDecoder().decode(new TextEncoder().encode(text).slice(start, end));
}

function messageOf({ terminationMessagePolicy, terminationMessagePath }: Container, { exit, log }: EndedRun): string {
  const written = log.terminationMessage(terminationMessagePath);
  if (written) return sliceBytes(written, -MOST_BYTES_OF_FILE);
  const fallsBack = terminationMessagePolicy === "FallbackToLogsOnError" && exit.code !== 0;
  return fallsBack ? sliceBytes(log.tail(MOST_LINES_OF_LOG), -MOST_BYTES_OF_LOG) : "";
}

export function terminationMessage(spec: PodSpec, container: Container, run: EndedRun): string | undefined {
  const message = messageOf(container, run);
  if (!message) return undefined;
  const containers = spec.containers.length + (spec.initContainers?.length ?? 0);
  return sliceBytes(message, 0, Math.floor(MOST_BYTES_IN_POD / containers));
}
