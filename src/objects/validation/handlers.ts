import type { Rules } from "../../versions/rules";
import { checkPortName } from "../names";
import type { IntOrString, Lifecycle, LifecycleHandler, PodSpec, Probe } from "../types";
import type { Causes } from "./causes";

type Handler = LifecycleHandler & Pick<Probe, "grpc">;

const ACTIONS = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"] as const;
const PROBE_NUMBERS = [
  "initialDelaySeconds",
  "timeoutSeconds",
  "periodSeconds",
  "successThreshold",
  "failureThreshold",
] as const;

export function validatePort(causes: Causes, path: string, port: IntOrString | undefined): void {
  if (typeof port !== "string") return causes.between(path, port, 1, 65535);
  const fix = /^\d+$/.test(port) ? "Remove the quotes: a string is the name of a port." : undefined;
  for (const complaint of checkPortName(port)) causes.invalid(path, port, complaint, fix);
}

function validateHandler(causes: Causes, path: string, handler: Handler, fixIfEmpty?: string): void {
  const [action, ...others] = ACTIONS.filter((name) => handler[name]);
  if (!action) return causes.required(path, "must specify a handler type", fixIfEmpty);
  if (handler.exec?.command.length === 0) causes.required(`${path}.exec.command`);
  if (action !== "exec" && action !== "sleep") validatePort(causes, `${path}.${action}.port`, handler[action]?.port);
  causes.oneOf(`${path}.httpGet.scheme`, handler.httpGet?.scheme, ["HTTP", "HTTPS"]);
  for (const other of others) causes.forbidden(`${path}.${other}`, "may not specify more than 1 handler type");
}

export function validateProbe(causes: Causes, path: string, probe: Probe, isReadiness: boolean, rules: Rules): void {
  validateHandler(causes, path, probe, rules.grpcProbe ? undefined : "This version of Kubernetes has no gRPC probes.");
  for (const field of PROBE_NUMBERS) causes.nonNegative(`${path}.${field}`, probe[field]);
  const grace = probe.terminationGracePeriodSeconds;
  if (grace !== undefined) {
    if (grace <= 0) causes.invalid(`${path}.terminationGracePeriodSeconds`, grace, "must be greater than 0");
    if (isReadiness)
      causes.invalid(`${path}.terminationGracePeriodSeconds`, grace, "must not be set for readinessProbes");
  }
  if (!isReadiness && probe.successThreshold !== 1) {
    const fix = "Remove it: only a readiness probe can ask for several successes.";
    causes.invalid(`${path}.successThreshold`, probe.successThreshold, "must be 1", fix);
  }
}

export function validateLifecycle(
  causes: Causes,
  path: string,
  lifecycle: Lifecycle,
  pod: PodSpec,
  rules: Rules,
): void {
  for (const hook of ["postStart", "preStop"] as const) {
    const handler = lifecycle[hook];
    const fixIfEmpty = rules.sleepAction ? undefined : "This version of Kubernetes has no sleep action.";
    if (handler) validateHandler(causes, `${path}.${hook}`, handler, fixIfEmpty);
    const seconds = handler?.sleep?.seconds;
    const grace = pod.terminationGracePeriodSeconds;
    if (seconds === undefined || (seconds >= (rules.sleepActionAllowsZero ? 0 : 1) && seconds <= grace)) continue;
    const floor = rules.sleepActionAllowsZero ? "non-negative" : "greater than 0";
    const fix = seconds > grace ? "Raise terminationGracePeriodSeconds, or shorten the sleep." : undefined;
    const namesGate = rules.sleepRefusalNamesGate && !rules.sleepActionAllowsZero;
    const advice = namesGate ? ". Enable AllowPodLifecycleSleepActionZeroValue feature gate for zero sleep." : "";
    const detail = `must be ${floor} and less than terminationGracePeriodSeconds (${grace})${advice}`;
    causes.invalid(`${path}.${hook}.sleep`, seconds, detail, fix);
  }
  if (lifecycle.stopSignal && !pod.os) {
    const detail = "may not be set for containers with empty `spec.os.name`";
    causes.forbidden(`${path}.stopSignal`, detail, "Add os: { name: linux } to the pod's spec.");
  }
}
