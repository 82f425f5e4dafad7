// Restarts that take in a whole pod, and those that are due and do not come.
import { findRecord, type Sandbox } from "../../host/sandbox";
import { couldRestartAll, shouldRestart } from "../../kubelet/restart-policy";
import { allContainers, findContainerStatus, isSidecar, isTerminal, isTerminating } from "../../objects/pod";
import type { Pod } from "../../objects/types";
import { counted } from "../../render/words";
import { worldOf } from "../../simulation/simulation";
import { ofType, sentence, when, type Evidence } from "./evidence";

export function explainRestartOfAll(evidence: Evidence, pod: Pod): string[] {
  const restarts = ofType(evidence.about(pod), "container.restartsAll");
  const last = restarts.at(-1);
  if (!last) return [];
  return [
    sentence(
      `its kubelet has restarted all of its containers ${counted(restarts.length, "time")}, last ${when(last)}`,
      `, because container ${last.container} exited ${last.exitCode} and has a RestartAllContainers rule for that`,
    ),
    "Such a restart begins with the first init container, and never backs off.",
  ];
}

function deniedSandbox({ spec }: Pod, { status }: Sandbox): string[] {
  if (status.ready || spec.restartPolicy !== "Never" || couldRestartAll(spec)) return [];
  const due = spec.containers.find((container) => {
    const exit = findRecord(status, container.name)?.exit;
    return exit && shouldRestart(spec, container, exit.code);
  });
  if (!due) return [];
  return [
    `Container ${due.name} would restart, but its sandbox has stopped, and a pod whose restartPolicy is Never does not get a new sandbox.`,
  ];
}

function frozenStatus(pod: Pod, sandbox: Sandbox): string[] {
  if (couldRestartAll(pod.spec)) return [];
  const revived = allContainers(pod.spec).find((container) => {
    const exit = findContainerStatus(pod.status, container.name)?.state.terminated;
    const isRunning = sandbox.running.some(({ spec }) => spec.container.name === container.name);
    return exit && isRunning && !shouldRestart(pod.spec, container, exit.exitCode);
  });
  if (!revived) return [];
  return [
    `Container ${revived.name} had already finished, but runs again in a new sandbox. The API server refuses a status that says so, so the pod's status is stale until the container ends.`,
  ];
}

function lostSidecarStartup(evidence: Evidence, pod: Pod, sandbox: Sandbox): string[] {
  const last = pod.spec.initContainers?.at(-1);
  const run = last?.startupProbe && isSidecar(last) ? sandbox.run(last.name) : undefined;
  if (!run || run.exit || !worldOf(evidence.simulation).cluster.rules.kubeletRestartLosesSidecarStartup) return [];
  const restart = ofType(evidence.naming(`node/${pod.spec.nodeName}`), "request.made").findLast(
    ({ verb }) => verb === "restartKubelet",
  );
  const haveAllEnded = pod.spec.containers.every(({ name }) => sandbox.run(name)?.exit);
  if (!restart || restart.at < run.startedAt || !haveAllEnded) return [];
  return [
    `Since its restart ${when(restart)}, the kubelet has no result for the startup probe of sidecar ${run.spec.container.name}, and waits for one before it restarts any container (kubernetes#136910).`,
  ];
}

export function explainStuckRestarts(evidence: Evidence, pod: Pod): string[] {
  const sandbox = worldOf(evidence.simulation).hosts.sandboxOf(pod);
  if (!sandbox || isTerminal(pod) || isTerminating(pod)) return [];
  return [...deniedSandbox(pod, sandbox), ...frozenStatus(pod, sandbox), ...lostSidecarStartup(evidence, pod, sandbox)];
}
