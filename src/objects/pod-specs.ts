import type {
  CronJob,
  Draft,
  Job,
  JobSpec,
  KubeObject,
  Labels,
  Pod,
  PodSpec,
  PodTemplateSpec,
  ReplicaSet,
} from "./types";

/** The Job spec in a decoded object, with its path. `kind` is the one that it is stored under. */
export function jobSpecOf(kind: string, object: Draft): { spec: JobSpec; path: string } | undefined {
  if (kind === "Job") return { spec: (object as Job).spec, path: "spec" };
  if (kind === "CronJob") return { spec: (object as CronJob).spec.jobTemplate.spec, path: "spec.jobTemplate.spec" };
  return undefined;
}

/** The pod spec in a decoded pod or workload, with its path. */
export function podSpecOf(kind: string, object: Draft): { spec: PodSpec; path: string } | undefined {
  if (kind === "Pod") return { spec: (object as Pod).spec, path: "spec" };
  if (kind === "Deployment" || kind === "ReplicaSet" || kind === "StatefulSet" || kind === "DaemonSet") {
    return { spec: (object as ReplicaSet).spec.template.spec, path: "spec.template.spec" };
  }
  const job = jobSpecOf(kind, object);
  return job && { spec: job.spec.template.spec, path: `${job.path}.template.spec` };
}

export function isJob(object: KubeObject): object is Job {
  return object.kind === "Job" && object.apiVersion === "batch/v1";
}

export function withLabels(template: PodTemplateSpec, labels: Labels): PodTemplateSpec {
  return { ...template, metadata: { ...template.metadata, labels: { ...template.metadata.labels, ...labels } } };
}
