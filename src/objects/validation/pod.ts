import type { Rules } from "../../versions/rules";
import { checkDnsLabel, checkDnsSubdomain, checkQualifiedName } from "../names";
import type { Container, Pod, PodSpec, PodTemplateSpec, Toleration } from "../types";
import { isSame, RECREATE, type Causes } from "./causes";
import { RESTART_POLICIES, validateContainer } from "./container";
import { validateDownwardVolume } from "./downward-api";
import { validateAnnotations, validateLabels } from "./meta";
import { validatePodResources } from "./pod-resources";
import { checkContainerResourceName, validateResourceList } from "./resources";
import { validateScheduling } from "./scheduling";

const MUTABLE_FIELDS =
  "`spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)";
const USE_RESIZE = "To change a container's cpu or memory, use resize.";

function validateHostPorts(causes: Causes, path: string, spec: PodSpec): void {
  const taken = new Set<string>();
  spec.containers.forEach(({ ports }, i) =>
    ports?.forEach(({ hostPort, hostIP = "", containerPort, protocol }, j) => {
      if (!hostPort) return;
      const at = `${path}.containers[${i}].ports[${j}].hostPort`;
      causes.unique(at, `${protocol}/${hostIP}/${hostPort}`, taken);
      if (spec.hostNetwork && hostPort !== containerPort) {
        causes.invalid(at, hostPort, "must match `containerPort` when `hostNetwork` is true");
      }
    }),
  );
}

/** @param claims The names of the volumes that a StatefulSet adds. */
export function validatePodSpec(
  causes: Causes,
  path: string,
  spec: PodSpec,
  rules: Rules,
  claims: readonly string[] = [],
): void {
  const declared = new Set<string>();
  spec.volumes?.forEach(({ name, ...sources }, i) => {
    causes.requiredSyntax(`${path}.volumes[${i}].name`, name, checkDnsLabel);
    causes.unique(`${path}.volumes[${i}].name`, name, declared);
    for (const extra of Object.keys(sources).slice(1)) {
      causes.forbidden(`${path}.volumes[${i}].${extra}`, "may not specify more than 1 volume type");
    }
    const earlier = causes.list.length;
    validateDownwardVolume(causes, `${path}.volumes[${i}]`, { name, ...sources });
    // To the server an invalid volume is no volume, and so its mounts are at fault too.
    if (causes.list.length > earlier) declared.delete(name);
  });

  const pod = { spec, rules, volumes: new Set([...declared, ...claims]) };
  const names = new Set<string>();
  if (spec.containers.length === 0) causes.required(`${path}.containers`);
  for (const field of ["containers", "initContainers"] as const) {
    spec[field]?.forEach((container, i) => {
      validateContainer(causes, `${path}.${field}[${i}]`, container, field === "initContainers", pod);
      if (container.name) causes.unique(`${path}.${field}[${i}].name`, container.name, names);
    });
  }
  validateHostPorts(causes, path, spec);

  validatePodResources(causes, `${path}.resources`, spec);
  validateResourceList(causes, `${path}.overhead`, spec.overhead, checkContainerResourceName);
  causes.oneOf(`${path}.restartPolicy`, spec.restartPolicy, RESTART_POLICIES);
  causes.between(`${path}.activeDeadlineSeconds`, spec.activeDeadlineSeconds, 1, 2 ** 31 - 1);
  spec.readinessGates?.forEach(({ conditionType }, i) =>
    causes.syntax(`${path}.readinessGates[${i}].conditionType`, conditionType, checkQualifiedName),
  );
  validateScheduling(causes, path, spec);
  if (spec.shareProcessNamespace && spec.hostPID) {
    causes.invalid(`${path}.shareProcessNamespace`, true, "ShareProcessNamespace and HostPID cannot both be enabled");
  }
  for (const field of ["serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"] as const) {
    if (spec[field]) causes.syntax(`${path}.${field}`, spec[field], checkDnsSubdomain);
  }
  for (const field of ["hostname", "subdomain"] as const) causes.syntax(`${path}.${field}`, spec[field], checkDnsLabel);
  causes.oneOf(`${path}.os.name`, spec.os?.name, ["linux", "windows"]);
}

export function validateTemplate(
  causes: Causes,
  path: string,
  { metadata, spec }: PodTemplateSpec,
  rules: Rules,
  claims?: readonly string[],
): void {
  validateLabels(causes, `${path}.metadata.labels`, metadata.labels);
  validateAnnotations(causes, `${path}.metadata.annotations`, metadata.annotations);
  validatePodSpec(causes, `${path}.spec`, spec, rules, claims);
  if (spec.ephemeralContainers) {
    causes.forbidden(`${path}.spec.ephemeralContainers`, "ephemeral containers not allowed in pod template");
  }
}

/** The spec without what an update may change. */
function fixedPartOf(spec: PodSpec, previous: PodSpec): object {
  const withoutImage = (container: Container): object => ({ ...container, image: undefined });
  const grace = spec.terminationGracePeriodSeconds;
  return {
    ...spec,
    containers: spec.containers.map(withoutImage),
    initContainers: spec.initContainers?.map(withoutImage),
    activeDeadlineSeconds: undefined,
    tolerations: undefined,
    schedulingGates: undefined,
    terminationGracePeriodSeconds: grace < 0 ? 1 : grace,
    // Whoever gates a pod may still steer it.
    ...(previous.schedulingGates && {
      nodeSelector: undefined,
      affinity: { ...spec.affinity, nodeAffinity: undefined },
    }),
  };
}

function validatePodUpdate(causes: Causes, spec: PodSpec, previous: PodSpec, rules: Rules): void {
  for (const field of ["containers", "initContainers"] as const) {
    if ((spec[field]?.length ?? 0) === (previous[field]?.length ?? 0)) continue;
    return causes.forbidden(`spec.${field}`, "pod updates may not add or remove containers", RECREATE);
  }
  const [deadline, oldDeadline] = [spec.activeDeadlineSeconds, previous.activeDeadlineSeconds];
  if (oldDeadline !== undefined && deadline === undefined) {
    causes.invalid("spec.activeDeadlineSeconds", null, "must not update from a positive integer to nil value");
  } else if (oldDeadline !== undefined && deadline !== undefined && deadline > oldDeadline) {
    causes.invalid("spec.activeDeadlineSeconds", deadline, "must be less than or equal to previous value");
  }
  const isKept = (old: Toleration): boolean =>
    (spec.tolerations ?? []).some((each) =>
      isSame({ ...each, tolerationSeconds: 0 }, { ...old, tolerationSeconds: 0 }),
    );
  if (!(previous.tolerations ?? []).every(isKept)) {
    causes.forbidden("spec.tolerations", "existing toleration can not be modified except its tolerationSeconds");
  }
  spec.schedulingGates?.forEach(({ name }, i) => {
    if (previous.schedulingGates?.some((gate) => gate.name === name)) return;
    causes.forbidden(
      `spec.schedulingGates[${i}].name`,
      `only deletion is allowed, but found new scheduling gate '${name}'`,
    );
  });
  if (!isSame(fixedPartOf(spec, previous), fixedPartOf(previous, previous))) {
    const isResize = spec.containers.some(({ resources }, i) => !isSame(resources, previous.containers[i]?.resources));
    const fix = isResize && rules.inPlaceResize && rules.resizeSubresource ? USE_RESIZE : RECREATE;
    causes.forbidden("spec", `pod updates may not change fields other than ${MUTABLE_FIELDS}`, fix);
  }
}

export function validatePod(causes: Causes, { spec }: Pod, rules: Rules, previous?: Pod): void {
  validatePodSpec(causes, "spec", spec, rules);
  spec.containers.forEach(({ image }, i) => {
    if (image === image.trim()) return;
    causes.invalid(`spec.containers[${i}].image`, image, "must not have leading or trailing whitespace");
  });
  if (previous) return validatePodUpdate(causes, spec, previous.spec, rules);
  if (spec.ephemeralContainers) {
    const detail = "cannot be set on create; use the ephemeralcontainers updates instead";
    causes.forbidden("spec.ephemeralContainers", detail);
  }
  if (spec.nodeName && spec.schedulingGates) {
    causes.forbidden("spec.nodeName", "cannot be set until all schedulingGates have been cleared");
  }
}
