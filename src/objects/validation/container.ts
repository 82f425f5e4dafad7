import type { Rules } from "../../versions/rules";
import { didYouMean } from "../hints";
import { checkDnsLabel, checkPortName } from "../names";
import type { Container, PodSpec } from "../types";
import type { Causes } from "./causes";
import { validateEnvFieldPath, validateEnvResource } from "./downward-api";
import { validateLifecycle, validateProbe } from "./handlers";
import { validateResources } from "./resources";

export const PROTOCOLS = ["SCTP", "TCP", "UDP"];
export const RESTART_POLICIES = ["Always", "OnFailure", "Never"];

/** What the containers of one pod are checked against. */
export interface PodContext {
  readonly spec: PodSpec;
  readonly volumes: ReadonlySet<string>;
  readonly rules: Rules;
}

function validatePorts(causes: Causes, path: string, { ports }: Container): void {
  const names = new Set<string>();
  ports?.forEach((port, i) => {
    const at = `${path}.ports[${i}]`;
    causes.syntax(`${at}.name`, port.name, checkPortName);
    if (port.name) causes.unique(`${at}.name`, port.name, names);
    if (port.containerPort === 0) causes.required(`${at}.containerPort`);
    else causes.between(`${at}.containerPort`, port.containerPort, 1, 65535);
    causes.between(`${at}.hostPort`, port.hostPort, 1, 65535);
    causes.oneOf(`${at}.protocol`, port.protocol, PROTOCOLS);
  });
}

function validateEnv(causes: Causes, path: string, { env }: Container): void {
  env?.forEach(({ name, value, valueFrom }, i) => {
    if (!name) causes.required(`${path}.env[${i}].name`);
    if (!valueFrom) return;
    const [at, sources] = [`${path}.env[${i}].valueFrom`, Object.keys(valueFrom).length];
    const choices = "`fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`";
    if (sources === 0) causes.invalid(at, "", `must specify one of: ${choices}`);
    else if (value) causes.invalid(at, "", "may not be specified when `value` is not empty");
    else if (sources > 1) causes.invalid(at, "", "may not have more than one field specified at a time");
    const { fieldRef, resourceFieldRef } = valueFrom;
    if (fieldRef) validateEnvFieldPath(causes, `${at}.fieldRef.fieldPath`, fieldRef.fieldPath);
    if (resourceFieldRef) validateEnvResource(causes, `${at}.resourceFieldRef.resource`, resourceFieldRef.resource);
  });
}

function validateMounts(causes: Causes, path: string, { volumeMounts }: Container, volumes: ReadonlySet<string>): void {
  const mountPaths = new Set<string>();
  volumeMounts?.forEach(({ name, mountPath }, i) => {
    const at = `${path}.volumeMounts[${i}]`;
    if (!name) causes.required(`${at}.name`);
    if (!volumes.has(name)) {
      causes.notFound(
        `${at}.name`,
        name,
        didYouMean(name, volumes) ?? "Add a volume of that name to the pod's volumes.",
      );
    }
    if (!mountPath) causes.required(`${at}.mountPath`);
    if (mountPaths.has(mountPath)) causes.invalid(`${at}.mountPath`, mountPath, "must be unique");
    mountPaths.add(mountPath);
  });
}

function validateRestartRules(
  causes: Causes,
  path: string,
  container: Container,
  isSidecar: boolean,
  rules: Rules,
): void {
  const { restartPolicy, restartPolicyRules: restartRules } = container;
  causes.oneOf(`${path}.restartPolicy`, restartPolicy, RESTART_POLICIES);
  if (!restartRules) return;
  const at = `${path}.restartPolicyRules`;
  if (!restartPolicy)
    causes.required(`${path}.restartPolicy`, "must specify restartPolicy when restart rules are used");
  const fix = "This needs the feature gate RestartAllContainersOnContainerExits, which is on from 1.36.";
  if (isSidecar && restartRules.length > 0 && !rules.restartAllContainers)
    return causes.forbidden(
      at,
      "restartPolicyRules are not allowed for init containers with restart policy Always",
      fix,
    );
  const actions = rules.restartAllContainers ? ["Restart", "RestartAllContainers"] : ["Restart"];
  if (restartRules.length > 20) causes.tooLong(at, 20);
  restartRules.forEach(({ action, exitCodes }, i) => {
    causes.oneOf(`${at}[${i}].action`, action, actions, action === "RestartAllContainers" ? fix : undefined);
    if (!exitCodes) return causes.required(`${at}[${i}].exitCodes`, "must be specified");
    causes.oneOf(`${at}[${i}].exitCodes.operator`, exitCodes.operator, ["In", "NotIn"]);
    if ((exitCodes.values?.length ?? 0) > 255) causes.tooLong(`${at}[${i}].exitCodes.values`, 255);
  });
}

function validateResizePolicy(
  causes: Causes,
  path: string,
  { resizePolicy }: Container,
  isPlainInit: boolean,
  { spec, rules }: PodContext,
): void {
  const seen = new Set<string>();
  const requireOneOf = (value: string, supported: readonly string[]): void =>
    value ? causes.oneOf(path, value, supported) : causes.required(path);
  resizePolicy?.forEach(({ resourceName, restartPolicy }, i) => {
    causes.unique(`${path}[${i}]`, resourceName, seen);
    requireOneOf(resourceName, ["cpu", "memory"]);
    requireOneOf(restartPolicy, ["NotRequired", "RestartContainer"]);
    if (spec.restartPolicy === "Never" && restartPolicy !== "NotRequired") {
      const whose = rules.resizePolicyKnowsInitContainers ? "pod " : "";
      causes.invalid(path, restartPolicy, `must be 'NotRequired' when ${whose}\`restartPolicy\` is 'Never'`);
    }
    if (isPlainInit && restartPolicy === "RestartContainer" && rules.resizePolicyKnowsInitContainers) {
      const detail = "must not be set to 'RestartContainer' for non-sidecar initContainers";
      causes.invalid(`${path}[${i}].restartPolicy`, restartPolicy, detail);
    }
  });
}

export function validateContainer(
  causes: Causes,
  path: string,
  container: Container,
  isInit: boolean,
  pod: PodContext,
): void {
  causes.requiredSyntax(`${path}.name`, container.name, checkDnsLabel);
  if (!container.image) causes.required(`${path}.image`);
  validatePorts(causes, path, container);
  validateEnv(causes, path, container);
  validateMounts(causes, path, container, pod.volumes);
  causes.oneOf(`${path}.imagePullPolicy`, container.imagePullPolicy, ["Always", "IfNotPresent", "Never"]);
  validateResources(causes, `${path}.resources`, container.resources);
  const isSidecar = isInit && container.restartPolicy === "Always";
  validateResizePolicy(causes, `${path}.resizePolicy`, container, isInit && !isSidecar, pod);
  if (!isInit && container.restartPolicy && pod.rules.containerRestartPolicyIsRefused) {
    const fix = "Set restartPolicy on the pod, or move a sidecar to initContainers.";
    causes.forbidden(`${path}.restartPolicy`, "may not be set for non-init containers", fix);
  } else validateRestartRules(causes, path, container, isSidecar, pod.rules);

  for (const field of ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"] as const) {
    if (!container[field]) continue;
    const at = `${path}.${field}`;
    if (isInit && !isSidecar) {
      const fix = pod.rules.sidecarContainers
        ? "Remove it, or make the container a sidecar with restartPolicy: Always."
        : "This version of Kubernetes has no sidecar containers.";
      causes.forbidden(at, "may not be set for init containers without restartPolicy=Always", fix);
    } else if (field === "lifecycle") validateLifecycle(causes, at, container[field], pod.spec, pod.rules);
    else validateProbe(causes, at, container[field], field === "readinessProbe", pod.rules);
  }
}
