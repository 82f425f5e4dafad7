import {
  configMap,
  container,
  enter,
  HOLD,
  idlePod,
  isObserved,
  metadataOnly,
  NEW_IMAGE,
  NO_SUCH_UID,
  object,
  specOnly,
  template,
  withMetadata,
  workload,
} from "../objects";
import type { Session } from "../session";

export async function replacing(api: Session): Promise<void> {
  const at = await enter(api, "replacing");
  const maps = at("configmaps");
  const map = `${maps}/a`;

  const created = await api.prepare("POST", maps, configMap("a", { labels: { app: "a" } }));
  const blue = await api.put("the newest version", map, { ...created, data: { color: "blue" } });
  await api.put("no change", map, blue);
  await api.put("a stale version", map, { ...created, data: { color: "green" } });
  await api.put("no version", map, configMap("a"));
  await api.put("a version that is no number", map, configMap("a", { resourceVersion: "new" }));
  await api.put("another uid", map, configMap("a", { uid: NO_SUCH_UID }));
  await api.put("another name", map, configMap("b"));
  await api.put("no name", map, configMap(""));
  await api.put("another namespace", map, configMap("a", { namespace: "default" }));
  await api.put("a missing object", `${maps}/z`, configMap("z"));
  await api.put("a bad label", map, configMap("a", { labels: { "a b": "c" } }));
  await api.put("a deletionTimestamp", map, configMap("a", { deletionTimestamp: "2030-01-01T00:00:00Z" }));
  await api.put("dry run", `${map}?dryRun=All`, { ...configMap("a"), data: { color: "dry" } });
  await api.get("a dry run changes nothing", map);
  await api.prepare("PUT", map, { ...configMap("a"), immutable: true });
  await api.put("an immutable ConfigMap", map, { ...configMap("a"), immutable: true, data: { color: "blue" } });

  const lease = object("coordination.k8s.io/v1", "Lease", "a", { spec: { holderIdentity: "me" } });
  const leases = at("leases", "coordination.k8s.io/v1");
  await api.put("a missing Lease is created", `${leases}/a`, lease);
  await api.put("a Lease with no version", `${leases}/a`, lease);

  const podPath = `${at("pods")}/a`;
  let pod = await api.prepare("POST", at("pods"), idlePod("a"));
  pod = await api.put(
    "a Pod's labels",
    podPath,
    withMetadata(pod, { labels: { app: "a" }, finalizers: [HOLD] }),
    metadataOnly,
  );
  const withSpec = (spec: object) => ({ ...pod, spec: { ...pod.spec, ...spec } });
  pod = await api.put("a Pod's image", podPath, withSpec({ containers: [container({ image: NEW_IMAGE })] }), specOnly);
  await api.put("a Pod's restartPolicy", podPath, withSpec({ restartPolicy: "Never" }));
  await api.put("a Pod's containers", podPath, withSpec({ containers: [container(), container({ name: "more" })] }));
  await api.put(
    "a Pod's status is ignored",
    podPath,
    { ...pod, status: { phase: "Failed" } },
    { part: ({ status }) => status.phase },
  );

  const deployments = at("deployments", "apps/v1");
  await api.prepare("POST", deployments, workload("Deployment", "a"));
  await api.waitFor(`${deployments}/a`, isObserved);
  const reselected = workload("Deployment", "a", { selector: { matchLabels: { app: "b" } }, template: template("b") });
  await api.put("a Deployment's selector", `${deployments}/a`, reselected);
  await api.put(
    "a Deployment's spec",
    `${deployments}/a`,
    workload("Deployment", "a", { minReadySeconds: 5 }),
    specOnly,
  );
}
