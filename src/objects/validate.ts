import { LimitError } from "../errors";
import { LIMITS } from "../limits";
import type { Rules } from "../versions/rules";
import { groupKindOf, groupOf } from "./kinds";
import { locateCauses, ManifestError, show } from "./manifest-error";
import { checkDnsLabel, checkDnsSubdomain, checkPathSegment, checkServiceName } from "./names";
import { getField } from "./plain";
import { jobSpecOf } from "./pod-specs";
import { formatLocation, locate, type Source } from "./source";
import type { Draft, Kinds, Pod } from "./types";
import { Causes } from "./validation/causes";
import * as cluster from "./validation/cluster";
import { validateFinalizerNames, VALIDATORS_FOR_CLIENTS } from "./validation/for-clients";
import { validateCronJob, validateJob } from "./validation/jobs";
import { validateMeta, validateMetaUpdate } from "./validation/meta";
import { validatePod, validatePodSpec } from "./validation/pod";
import { validatePodResize } from "./validation/resize";
import * as workloads from "./validation/workloads";

type Validator<T> = (causes: Causes, object: T, rules: Rules, previous?: T) => void;

const VALIDATORS: { readonly [Kind in keyof Kinds]?: Validator<Kinds[Kind]> } = {
  Pod: validatePod,
  Node: cluster.validateNode,
  Service: cluster.validateService,
  ResourceQuota: cluster.validateQuota,
  LimitRange: cluster.validateLimitRange,
  PriorityClass: cluster.validatePriorityClass,
  PodDisruptionBudget: cluster.validateDisruptionBudget,
  ReplicaSet: workloads.validateReplicaSet,
  Deployment: workloads.validateDeployment,
  StatefulSet: workloads.validateStatefulSet,
  DaemonSet: workloads.validateDaemonSet,
  HorizontalPodAutoscaler: workloads.validateAutoscaler,
  Job: validateJob,
  CronJob: validateCronJob,
};

/** The name of any other kind is a DNS subdomain, or narrower. */
const FREELY_NAMED = new Set([
  "Event",
  "PodDisruptionBudget",
  "Role",
  "RoleBinding",
  "ClusterRole",
  "ClusterRoleBinding",
  "CertificateSigningRequest",
  "APIService",
]);

function nameCheckFor(kind: string, rules: Rules, isFromClient: boolean): (name: string) => string[] {
  if (kind === "Service") return rules.serviceNamesStartWithDigits ? checkDnsLabel : checkServiceName;
  if (kind === "Namespace" || kind === "StatefulSet") return checkDnsLabel;
  const isChecked = isFromClient || Object.hasOwn(VALIDATORS, kind);
  return isChecked && !FREELY_NAMED.has(kind) ? checkDnsSubdomain : checkPathSegment;
}

/** The field that says how many pods an object asks for. */
function podCountOf(kind: string, object: Draft): { path: string; count: unknown } | undefined {
  const job = jobSpecOf(kind, object);
  if (job) return { path: `${job.path}.parallelism`, count: job.spec.parallelism };
  const field = kind === "HorizontalPodAutoscaler" ? "minReplicas" : "replicas";
  if (!Object.hasOwn(VALIDATORS, kind)) return undefined;
  return { path: `spec.${field}`, count: getField(getField(object, "spec"), field) };
}

function subjectOf({ apiVersion, kind, metadata }: Draft): string {
  const group = groupOf(apiVersion);
  return `${kind}${group && `.${group}`} ${show(metadata.name ?? "")}`;
}

export function refuseIfInvalid(object: Draft, causes: Causes, source?: Source): void {
  if (causes.list.length === 0) return;
  const located = locateCauses(causes.list, source);
  const problems = [...new Set(located.map((cause) => cause.message))];
  const summary = problems.length > 1 ? `[${problems.join(", ")}]` : problems[0];
  throw new ManifestError(422, `${subjectOf(object)} is invalid: ${summary}`, located);
}

/** Throws what the server would answer to a write of the `resize` subresource. */
export function validateResize(pod: Pod, previous: Pod, rules: Rules): void {
  const causes = new Causes();
  validatePodSpec(causes, "spec", pod.spec, rules);
  validatePodResize(causes, pod, previous, rules);
  refuseIfInvalid(pod, causes);
}

interface ValidateOptions {
  readonly previous?: Draft;
  readonly source?: Source;
  readonly isFromClient?: boolean;
}

/** Throws what the server would answer to creating a decoded object or, given `previous`, to updating it. */
export function validate(
  object: Draft,
  rules: Rules,
  { previous, source, isFromClient = false }: ValidateOptions = {},
): void {
  const kind = groupKindOf(object);
  const causes = new Causes();
  validateMeta(causes, object.metadata, nameCheckFor(kind, rules, isFromClient));
  if (isFromClient && kind === object.kind) validateFinalizerNames(causes, object.metadata);
  if (previous) {
    causes.immutable("kind", kind, groupKindOf(previous));
    validateMetaUpdate(causes, object.metadata, previous.metadata);
  }
  const validators = isFromClient && Object.hasOwn(VALIDATORS_FOR_CLIENTS, kind) ? VALIDATORS_FOR_CLIENTS : VALIDATORS;
  const validator = getField(validators, kind) as Validator<Draft> | undefined;
  validator?.(causes, object, rules, previous?.kind === object.kind ? previous : undefined);
  refuseIfInvalid(object, causes, source);

  const { path = "", count } = podCountOf(kind, object) ?? {};
  if (typeof count === "number" && count > LIMITS.replicas) {
    const problem = `${path} is ${count}, and the simulator's limit is ${LIMITS.replicas}`;
    throw new LimitError([formatLocation(locate(source, path)), subjectOf(object), problem].filter(Boolean).join(": "));
  }
}
