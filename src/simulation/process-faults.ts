import { UsageError } from "../errors";
import type { ContainerRun } from "../host/container-run";
import type { Hosts } from "../host/hosts";
import type { Pod } from "../objects/types";
import type { Behavior } from "../process/behavior";
import { fits } from "../process/behaviors";
import { checkContainer } from "./handles";

/** The process that `hang` or `crash` means. */
export function runningProcess(hosts: Hosts, pod: Pod, container: string | undefined): ContainerRun {
  const names = pod.spec.containers.map(({ name }) => name);
  if (container === undefined && names.length > 1)
    throw new UsageError(
      `The pod "${pod.metadata.name}" has several containers. Name one as { container }: ${names.join(", ")}.`,
    );
  const name = container ?? names[0] ?? "";
  checkContainer(pod, name);
  const run = hosts.sandboxOf(pod)?.run(name);
  if (run && !run.exit) return run;
  throw new UsageError(
    `The container "${name}" of the pod "${pod.metadata.name}" ${run ? "has exited" : "has not started yet"}.`,
  );
}

/** A user who declares a behaviour late may well think that it holds for what already runs. */
export function noteRunningMatches(hosts: Hosts, name: string, { match }: Behavior<number>): void {
  const { assumptions } = hosts.cluster;
  for (const host of hosts.byName.values()) {
    for (const sandbox of host.sandboxes.values()) {
      const run = sandbox.running.find(({ spec }) => fits(match, sandbox.placementOf(spec.container)));
      if (!run) continue;
      const { pod, container } = run.spec.about;
      const message = `The behaviour matches ${pod}/${container}, which is already running. It applies only to containers that start from now on. To make running processes fail for a while, declare their \`needs\`, and call outage().`;
      assumptions.assume("running", { part: name }, () => ({ message }), sandbox.assumptions);
    }
  }
}
