// The objects that the topics send, and the parts of answers that they often ask about.
import type { Body } from "./client";
import type { Session, WatchEvent } from "./session";

export const IMAGE = "localhost/app:1";
export const NEW_IMAGE = "localhost/app:2";
export const MISSING_IMAGE = "localhost:1/missing:1";
export const NAMESPACES = "/api/v1/namespaces";
export const HOLD = "example.com/hold";
export const NO_SUCH_UID = "00000000-0000-0000-0000-000000000000";

export const object = (apiVersion: string, kind: string, name: string, fields: object = {}, metadata: object = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});

export const namespace = (name: string) => object("v1", "Namespace", name);

export const configMap = (name: string, metadata?: object) =>
  object("v1", "ConfigMap", name, { data: { color: "red" } }, metadata);

export const secret = (name: string, metadata?: object) => object("v1", "Secret", name, {}, metadata);

export const container = (fields?: object) => ({ name: "app", image: IMAGE, ...fields });

/** The simulation gives pods no token, so these ask for none. */
export const podSpec = (fields?: object) => ({
  automountServiceAccountToken: false,
  containers: [container()],
  ...fields,
});

export const pod = (name: string, spec?: object, metadata?: object) =>
  object("v1", "Pod", name, { spec: podSpec(spec) }, metadata);

/** Nothing but a request changes it, for it is never scheduled. */
export const idlePod = (name: string, spec?: object, metadata?: object) =>
  pod(name, { schedulingGates: [{ name: HOLD }], ...spec }, metadata);

export const template = (app: string, spec?: object) => ({ metadata: { labels: { app } }, spec: podSpec(spec) });

export const workload = (kind: string, name: string, spec?: object) =>
  object("apps/v1", kind, name, {
    spec: { replicas: 0, selector: { matchLabels: { app: name } }, template: template(name), ...spec },
  });

export const withMetadata = (body: Body, metadata: object) => ({
  ...body,
  metadata: { ...body.metadata, ...metadata },
});

/** Makes a namespace that is ready for pods, and returns the path of a resource in it. */
export async function enter(api: Session, name: string): Promise<(plural: string, apiVersion?: string) => string> {
  await api.prepare("POST", NAMESPACES, namespace(name));
  await api.waitFor(`${NAMESPACES}/${name}/serviceaccounts/default`);
  return (plural, apiVersion) => `${apiVersion ? `/apis/${apiVersion}` : "/api/v1"}/namespaces/${name}/${plural}`;
}

export const query = (parameters: Record<string, string>) => `?${new URLSearchParams(parameters)}`;

export const hasCondition = (wanted: string) => (body: Body) =>
  body.status?.conditions?.some(({ type, status }) => type === wanted && status === "True");
export const isReady = hasCondition("Ready");
export const isObserved = ({ metadata, status }: Body) => status?.observedGeneration === metadata.generation;
export const isAbout = (name: string) => (event: WatchEvent) => event.object.metadata.name === name;
export const isDeleted = (event: WatchEvent) => event.type === "DELETED";

export const names = { part: (list: Body) => ({ ...list, items: list.items.map(({ metadata }) => metadata.name) }) };
export const metadataOnly = { part: ({ kind, metadata }: Body) => ({ kind, metadata }) };
export const specOnly = { part: ({ metadata, spec }: Body) => ({ generation: metadata.generation, spec }) };
export const statusOnly = { part: ({ status }: Body) => status };
export const accepting = (Accept: string) => ({ headers: { Accept } });
