import { roleOf } from "../../../objects/pod";
import { locate } from "../../../objects/read";
import type { RawObject } from "../../../objects/types";
import type { Rules } from "../../../versions/rules";
import { exportedContainers } from "../../exported/containers";
import { describeRestart, restartsByCause, type Cause, type Restart } from "../../exported/restart";
import type { Inventory } from "../inventory";
import type { Finding } from "../report";

const FIXES: Readonly<Record<Cause, string>> = {
  oom: "Raise its memory limit, or find what uses the memory.",
  exit: "See what it printed, with `kubectl logs --previous`.",
  start: "Fix its command, or the image.",
  startup: "Give the startup probe more time than the app needs to start, or fix its port or path.",
  liveness: "If the app was still starting, add a startupProbe. If not, see why the probe failed.",
  postStart: "Fix the hook, which may have run before the app was up.",
  node: "Look at the node. The pod is not at fault.",
  changed: "Nothing is wrong, if that change was intended.",
  unknown: "Add the Events, with `kubectl get pods,events -o json`, and see `kubectl logs --previous`.",
};

function placeOf({ of: { pod, source, status } }: Restart): Pick<Finding, "file" | "line"> {
  const list = roleOf(pod.spec, status.name) === "regular" ? "containerStatuses" : "initContainerStatuses";
  return locate(source, `status.${list}[${pod.status[list]?.indexOf(status)}].restartCount`);
}

/** No trial shows these, so they are at most warnings. One restart from which the container has recovered is a note. */
export function checkRestarts(inventory: Inventory, rules: Rules): Finding[] {
  const manifests = inventory.entries.map(({ written, source }) => ({ object: written as RawObject, source }));
  return exportedContainers(manifests, rules)
    .flatMap(restartsByCause)
    .map((restart) => {
      const { pod, workload, status } = restart.of;
      const { name, namespace } = pod.metadata;
      const [owner] = inventory.named(workload.kind, namespace, workload.name);
      const hasRecovered = status.restartCount === 1 && (status.ready || status.state.running);
      return {
        id: "container-restarted",
        level: hasRecovered ? "note" : "warning",
        ...placeOf(restart),
        workload: owner?.ref ?? `pod/${name}`,
        namespace,
        container: status.name,
        evidence: describeRestart(restart),
        fix: FIXES[restart.cause],
        guesses: [],
      };
    });
}
