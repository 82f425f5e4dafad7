import type { Rules } from "../../versions/rules";
import type { Container, Lifecycle } from "../types";
import type { Drop } from "./drop";

function dropFromLifecycle(lifecycle: Lifecycle, path: string, rules: Rules, drop: Drop): void {
  if (!rules.containerStopSignals) drop(lifecycle, path, "stopSignal");
  for (const hook of ["postStart", "preStop"] as const) {
    const handler = lifecycle[hook];
    if (!handler?.sleep || rules.sleepAction) continue;
    drop(handler, `${path}.${hook}`, "sleep");
    if (Object.keys(handler).length === 0 && rules.droppedSleepTakesItsHook) Reflect.deleteProperty(lifecycle, hook);
  }
}

export function dropFromContainer(container: Container, isInit: boolean, path: string, rules: Rules, drop: Drop): void {
  if (!rules.startupProbe) drop(container, path, "startupProbe");
  for (const name of ["startupProbe", "livenessProbe", "readinessProbe"] as const) {
    if (!rules.grpcProbe) drop(container[name], `${path}.${name}`, "grpc");
    if (!rules.probeTerminationGracePeriod) drop(container[name], `${path}.${name}`, "terminationGracePeriodSeconds");
  }
  // Nothing can be resized without the rule, so the loss of the policy decides nothing, and needs no guess.
  if (!rules.inPlaceResize) Reflect.deleteProperty(container, "resizePolicy");
  if (container.lifecycle) {
    dropFromLifecycle(container.lifecycle, `${path}.lifecycle`, rules, drop);
    if (Object.keys(container.lifecycle).length === 0) Reflect.deleteProperty(container, "lifecycle");
  }
  const isSidecar = isInit && container.restartPolicy === "Always";
  const isRefused = !isInit && rules.containerRestartPolicyIsRefused;
  if (!isRefused && !(isSidecar ? rules.sidecarContainers : rules.containerRestartRules))
    drop(container, path, "restartPolicy");
  if (!rules.containerRestartRules) drop(container, path, "restartPolicyRules");
}
