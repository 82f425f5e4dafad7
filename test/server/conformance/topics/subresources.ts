import type { Body } from "../client";
import {
  HOLD,
  podSpec,
  enter,
  idlePod,
  isObserved,
  object,
  pod,
  specOnly,
  statusOnly,
  withMetadata,
  workload,
} from "../objects";
import type { Session } from "../session";

export async function subresources(api: Session): Promise<void> {
  const at = await enter(api, "subresources");
  const pods = at("pods");

  const status = `${pods}/a/status`;
  const created = await api.prepare("POST", pods, idlePod("a"));
  const outline = {
    part: ({ kind, metadata, spec, status }: Body) => ({
      kind,
      metadata,
      deadline: spec.activeDeadlineSeconds,
      status,
    }),
  };
  await api.get("read a status", status, outline);
  const changed = {
    ...created,
    spec: { ...created.spec, activeDeadlineSeconds: 5 },
    status: { ...created.status, message: "hello" },
  };
  await api.put("replace a status, and not the spec", status, changed, outline);
  await api.put("a stale status", status, changed);
  await api.patch("merge into a status", "merge", status, { status: { reason: "Testing" } }, statusOnly);
  const gate = { status: { conditions: [{ type: "example.com/gate", status: "True" }] } };
  await api.patch("add a condition", "strategic", status, gate, statusOnly);
  await api.patch("a Pod's status takes labels too", "merge", status, { metadata: { labels: { app: "a" } } }, outline);
  await api.patch("a status, dry run", "merge", `${status}?dryRun=All`, { status: { reason: "Dry" } }, statusOnly);
  await api.get("the status of a missing Pod", `${pods}/z/status`);

  const deployments = at("deployments", "apps/v1");
  const scale = `${deployments}/a/scale`;
  const idle = {
    template: { metadata: { labels: { app: "a" } }, spec: podSpec({ schedulingGates: [{ name: HOLD }] }) },
  };
  const settled = (replicas?: number) =>
    api.waitFor(
      `${deployments}/a`,
      (body) => isObserved(body) && body.status.replicas === replicas && body.status.unavailableReplicas === replicas,
    );
  await api.prepare("POST", deployments, workload("Deployment", "a", idle));
  await settled();
  const first = await api.get("read a scale", scale);
  await api.put("replace a scale", scale, {
    ...withMetadata(first, { resourceVersion: undefined }),
    spec: { replicas: 2 },
  });
  await settled(2);
  await api.get("the scale afterwards", scale);
  await api.put("a stale scale", scale, { ...first, spec: { replicas: 3 } });
  await api.patch("a negative scale", "merge", scale, { spec: { replicas: -1 } });
  await api.put("a Deployment for a scale", scale, workload("Deployment", "a"));
  await api.patch("a scale, dry run", "merge", `${scale}?dryRun=All`, { spec: { replicas: 9 } }, specOnly);
  await api.patch("patch a scale", "merge", scale, { spec: { replicas: 1 } });
  await api.get("the Deployment afterwards", `${deployments}/a`, {
    part: ({ metadata, spec }) => [metadata.generation, spec.replicas],
  });
  await api.get("the scale of a missing Deployment", `${deployments}/z/scale`);
  await api.prepare("POST", at("statefulsets", "apps/v1"), workload("StatefulSet", "set"));
  await api.get("a StatefulSet's scale", `${at("statefulsets", "apps/v1")}/set/scale`);

  const binding = (name: string, target: object) => object("v1", "Binding", name, { target });
  const node = { kind: "Node", name: "node-1" };
  await api.prepare("POST", pods, pod("b", { nodeSelector: { disk: "none" } }));
  await api.waitFor(`${pods}/b`, ({ status }) => status.conditions);
  await api.post("bind to no node", `${pods}/b/binding`, binding("b", {}));
  await api.post("bind under another name", `${pods}/b/binding`, binding("c", node));
  await api.post("bind", `${pods}/b/binding`, binding("b", node));
  await api.get("the bound Pod", `${pods}/b`, { part: ({ spec }) => spec.nodeName });
  await api.post("bind twice", `${pods}/b/binding`, binding("b", node));
  await api.post("bind a gated Pod", `${pods}/a/binding`, binding("a", node));
  await api.post("bind a missing Pod", `${pods}/z/binding`, binding("z", node));
}
