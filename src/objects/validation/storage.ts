import type { Rules } from "../../versions/rules";
import { checkDnsSubdomain } from "../names";
import { getField } from "../plain";
import { parseQuantity } from "../quantity";
import { sizeOf, VOLUME_SOURCES } from "../storage";
import type { PersistentVolume, PersistentVolumeClaim, PersistentVolumeClaimSpec, StorageClass } from "../types";
import { type Causes, isSame, RECREATE } from "./causes";
import { validateRequirement, validateSelector } from "./meta";

const VOLUME_MODES = ["Block", "Filesystem"];

function validateAccessModes(causes: Causes, path: string, modes: readonly string[], rules: Rules): void {
  const supported = ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce"];
  if (rules.readWriteOncePod) supported.push("ReadWriteOncePod");
  for (const mode of modes) causes.oneOf(path, mode, supported);
  if (modes.includes("ReadWriteOncePod") && modes.some((mode) => mode !== "ReadWriteOncePod"))
    causes.forbidden(path, "may not use ReadWriteOncePod with other access modes");
}

function validateSize(causes: Causes, path: string, size: string): void {
  if (parseQuantity(size).nanos <= 0n) causes.invalid(path, size, "must be greater than zero");
}

export function validateClaimSpec(causes: Causes, path: string, spec: PersistentVolumeClaimSpec, rules: Rules): void {
  if (spec.accessModes.length === 0) causes.required(`${path}.accessModes`, "at least 1 access mode is required");
  validateSelector(causes, `${path}.selector`, spec.selector);
  validateAccessModes(causes, `${path}.accessModes`, spec.accessModes, rules);
  const size = spec.resources.requests?.storage;
  if (size) validateSize(causes, `${path}.resources[storage]`, size);
  else causes.required(`${path}.resources[storage]`, undefined, "Set resources.requests.storage.");
  causes.syntax(`${path}.storageClassName`, spec.storageClassName || undefined, checkDnsSubdomain);
  causes.oneOf(`${path}.volumeMode`, spec.volumeMode, VOLUME_MODES);
}

export function validateClaim(
  causes: Causes,
  { spec }: PersistentVolumeClaim,
  rules: Rules,
  previous?: PersistentVolumeClaim,
): void {
  validateClaimSpec(causes, "spec", spec, rules);
  if (!previous) return;
  const old = previous.spec;
  const mayChange = {
    ...(old.volumeName === undefined && { volumeName: undefined }),
    ...(old.storageClassName === undefined && { storageClassName: undefined }),
    ...(previous.status.phase === "Bound" && { resources: undefined, volumeAttributesClassName: undefined }),
  };
  if (!isSame({ ...spec, ...mayChange }, { ...old, ...mayChange })) {
    const exceptions = "resources.requests and volumeAttributesClassName for bound claims";
    causes.forbidden("spec", `spec is immutable after creation except ${exceptions}`, RECREATE);
  }
  if (sizeOf(spec.resources.requests) < sizeOf(old.resources.requests)) {
    const floor = rules.claimsRecoverFromExpansion ? "status.capacity" : "previous value";
    const isRecovery =
      rules.claimsRecoverFromExpansion && sizeOf(spec.resources.requests) > sizeOf(previous.status.capacity);
    if (!isRecovery) causes.forbidden("spec.resources.requests.storage", `field can not be less than ${floor}`);
  }
}

function validateVolumeAffinity(causes: Causes, { nodeAffinity, local }: PersistentVolume["spec"]): void {
  if (!nodeAffinity) return local && causes.required("spec.nodeAffinity", "Local volume requires node affinity");
  if (!nodeAffinity.required)
    return causes.required("spec.nodeAffinity.required", "must specify required node constraints");
  const [terms, at] = [nodeAffinity.required.nodeSelectorTerms, "spec.nodeAffinity.required.nodeSelectorTerms"];
  if (terms.length === 0) causes.required(at, "must have at least one node selector term");
  terms.forEach(({ matchExpressions }, term) =>
    matchExpressions?.forEach((each, i) =>
      validateRequirement(causes, `${at}[${term}].matchExpressions[${i}]`, each, true),
    ),
  );
}

export function validateVolume(
  causes: Causes,
  { spec }: PersistentVolume,
  rules: Rules,
  previous?: PersistentVolume,
): void {
  if (spec.accessModes.length === 0) causes.required("spec.accessModes");
  validateAccessModes(causes, "spec.accessModes", spec.accessModes, rules);
  if (spec.capacity?.storage) validateSize(causes, "spec.capacity[storage]", spec.capacity.storage);
  else causes.required("spec.capacity", undefined, "Set capacity.storage.");
  const policy = spec.persistentVolumeReclaimPolicy;
  causes.oneOf("spec.persistentVolumeReclaimPolicy", policy, ["Delete", "Recycle", "Retain"]);

  const [source, ...others] = VOLUME_SOURCES.filter((name) => getField(spec, name));
  if (!source) causes.required("spec", "must specify a volume type");
  for (const other of others) causes.forbidden(`spec.${other}`, "may not specify more than 1 volume type");
  for (const field of ["driver", "volumeHandle"] as const)
    if (spec.csi?.[field] === "") causes.required(`spec.csi.${field}`);
  validateVolumeAffinity(causes, spec);
  causes.syntax("spec.storageClassName", spec.storageClassName, checkDnsSubdomain);
  causes.oneOf("spec.volumeMode", spec.volumeMode, VOLUME_MODES);

  if (!previous) return;
  if (!VOLUME_SOURCES.every((name) => isSame(getField(spec, name), getField(previous.spec, name)))) {
    const path = "spec.persistentvolumesource";
    causes.forbidden(path, `${path} is immutable after creation`, RECREATE);
  }
  if (previous.spec.nodeAffinity) causes.immutable("nodeAffinity", spec.nodeAffinity, previous.spec.nodeAffinity);
}

export function validateStorageClass(causes: Causes, current: StorageClass, _: Rules, previous?: StorageClass): void {
  if (!current.provisioner) causes.required("provisioner");
  causes.oneOf("reclaimPolicy", current.reclaimPolicy, ["Delete", "Retain"]);
  causes.oneOf("volumeBindingMode", current.volumeBindingMode, ["Immediate", "WaitForFirstConsumer"]);
  if (!previous) return;
  for (const field of ["parameters", "provisioner", "reclaimPolicy"] as const)
    if (!isSame(current[field], previous[field]))
      causes.forbidden(field, `updates to ${field} are forbidden.`, RECREATE);
  causes.immutable("volumeBindingMode", current.volumeBindingMode, previous.volumeBindingMode);
}
