import { decode, validate } from "../../src/objects/decode";
import { ManifestError } from "../../src/objects/manifest-error";
import { readManifests } from "../../src/objects/read";
import type { KubeObject, ManifestInput, Pod } from "../../src/objects/types";
import { rulesFor } from "../../src/versions/rules";

export const on = (kubernetesVersion: string) => rulesFor({ kubernetesVersion });

/** Reads, decodes and validates one object, as a create or, given `previous`, as an update. */
export function admit<T = Pod>(input: ManifestInput, version = "1.34", previous?: KubeObject): T {
  const { object, source } = readManifests(input, "app.yaml")[0]!;
  const draft = decode(object, on(version), { source });
  validate(draft, on(version), { source, previous });
  return draft as T;
}

export function refusal(...args: Parameters<typeof admit>): ManifestError {
  try {
    admit(...args);
  } catch (error) {
    if (error instanceof ManifestError) return error;
    throw error;
  }
  throw new Error("the manifest was accepted");
}

export const pod = (container: object = {}, spec: object = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web" },
  spec: { containers: [{ name: "app", image: "nginx:1.27", ...container }], ...spec },
});

export const object = (apiVersion: string, kind: string, spec: object) => ({
  apiVersion,
  kind,
  metadata: { name: "web" },
  spec,
});

export const workload = (kind: string, spec: object = {}, podSpec: object = {}) =>
  object("apps/v1", kind, {
    selector: { matchLabels: { app: "web" } },
    template: { metadata: { labels: { app: "web" } }, spec: pod({}, podSpec).spec },
    ...spec,
  });

export const job = (spec: object = {}, container: object = {}) =>
  object("batch/v1", "Job", { template: { spec: pod(container, { restartPolicy: "Never" }).spec }, ...spec });

export const cronJob = (spec: object = {}) =>
  object("batch/v1", "CronJob", { schedule: "@hourly", jobTemplate: { spec: job().spec }, ...spec });

export function frozen<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}
