import type { Body } from "../client";
import {
  container,
  enter,
  hasCondition,
  isObserved,
  metadataOnly,
  names,
  NEW_IMAGE,
  object,
  query,
  statusOnly,
  template,
  workload,
} from "../objects";
import type { Session } from "../session";
import { TABLE } from "./representations";

export async function workloads(api: Session): Promise<void> {
  const at = await enter(api, "workloads");

  const web = `${at("deployments", "apps/v1")}/web`;
  await api.prepare("POST", at("deployments", "apps/v1"), workload("Deployment", "web", { replicas: 1 }));
  await api.waitFor(web, hasCondition("Available"));
  const counts = {
    part: ({ metadata, status }: Body) => [
      metadata,
      { ...status, conditions: status.conditions?.map(({ type, status }) => [type, status]) },
    ],
  };
  await api.get("an available Deployment", web, counts);
  await api.get("its ReplicaSet's owner", at("replicasets", "apps/v1"), {
    part: ({ items }) => items.map(({ metadata, status }) => [metadata.annotations, metadata.ownerReferences, status]),
  });
  await api.get("ReplicaSets by size", `${at("replicasets", "apps/v1")}?fieldSelector=status.replicas%3D1`, {
    part: ({ items }) => items.length,
  });
  await api.get("Deployments by size", `${at("deployments", "apps/v1")}?fieldSelector=status.replicas%3D1`);
  await api.patch("no surge and none unavailable", "merge", web, {
    spec: { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 0 } } },
  });
  await api.patch("a deadline below minReadySeconds", "merge", web, { spec: { minReadySeconds: 700 } });
  await api.patch(
    "a Deployment's annotation",
    "merge",
    web,
    { metadata: { annotations: { note: "hello" } } },
    metadataOnly,
  );
  await api.waitFor(web, isObserved);
  await api.patch("negative replicas in a status", "merge", `${web}/status`, { status: { replicas: -1 } });

  const sets = at("statefulsets", "apps/v1");
  await api.prepare("POST", sets, workload("StatefulSet", "db", { serviceName: "db" }));
  await api.waitFor(`${sets}/db`, isObserved);
  await api.patch("a StatefulSet's serviceName", "merge", `${sets}/db`, { spec: { serviceName: "other" } });
  await api.get("a StatefulSet's row", `${sets}/db?includeObject=None`, TABLE);
  await api.post("a ReplicaSet", at("replicasets", "apps/v1"), workload("ReplicaSet", "plain"));
  await api.post(
    "a ReplicaSet with no selector",
    at("replicasets", "apps/v1"),
    workload("ReplicaSet", "bare", { selector: undefined }),
  );
  const agent = workload("DaemonSet", "agent", {
    replicas: undefined,
    template: template("agent", { nodeSelector: { disk: "none" } }),
  });
  await api.post("a DaemonSet", at("daemonsets", "apps/v1"), agent);
  await api.get("a DaemonSet has no scale", `${at("daemonsets", "apps/v1")}/agent/scale`);

  const jobs = at("jobs", "batch/v1");
  const once = (command: string) => ({
    backoffLimit: 0,
    template: template("once", { restartPolicy: "Never", containers: [container({ command: ["sh", "-c", command] })] }),
  });
  await api.prepare("POST", jobs, object("batch/v1", "Job", "good", { spec: once("exit 0") }));
  await api.prepare("POST", jobs, object("batch/v1", "Job", "bad", { spec: once("exit 1") }));
  await api.waitFor(`${jobs}/good`, hasCondition("Complete"));
  await api.waitFor(`${jobs}/bad`, hasCondition("Failed"));
  await api.get("a Job that completed", `${jobs}/good`, statusOnly);
  await api.get("a Job that failed", `${jobs}/bad`, statusOnly);
  await api.get("Jobs by success", jobs + query({ fieldSelector: "status.successful=1" }), names);
  await api.patch("a Job's completions", "merge", `${jobs}/good`, { spec: { completions: 2 } });
  await api.patch("a Job's image", "json", `${jobs}/good`, [
    { op: "replace", path: "/spec/template/spec/containers/0/image", value: NEW_IMAGE },
  ]);
  await api.delete("a Job leaves its pods by default", `${jobs}/good`, undefined, metadataOnly);
  await api.delete("a Job and its pods", `${jobs}/bad`, { propagationPolicy: "Background" });

  const cronJob = (name: string, fields: object) =>
    object("batch/v1", "CronJob", name, {
      spec: { schedule: "0 0 1 1 *", suspend: true, jobTemplate: { spec: once("true") }, ...fields },
    });
  await api.post("a CronJob", at("cronjobs", "batch/v1"), cronJob("yearly", {}));
  await api.post("a schedule of four fields", at("cronjobs", "batch/v1"), cronJob("bad", { schedule: "* * * *" }));
  await api.post("an unknown time zone", at("cronjobs", "batch/v1"), cronJob("bad", { timeZone: "Mars/Olympus" }));

  const autoscaler = (spec: object) =>
    object("autoscaling/v2", "HorizontalPodAutoscaler", "db", {
      spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "StatefulSet", name: "db" }, ...spec },
    });
  await api.post(
    "an autoscaler whose most is below its least",
    at("horizontalpodautoscalers", "autoscaling/v2"),
    autoscaler({ minReplicas: 3, maxReplicas: 2 }),
  );
  await api.post("an autoscaler", at("horizontalpodautoscalers", "autoscaling/v2"), autoscaler({ maxReplicas: 2 }));
}
