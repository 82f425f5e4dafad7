import type { Body } from "../client";
import type { Session } from "../session";

/** `storageVersionHash` is of how etcd holds the objects. */
export const entriesFor = (...wanted: string[]) => ({
  part: ({ resources, ...list }: Body) => ({
    ...list,
    resources: (resources as Body[])
      .filter(({ name }) => wanted.includes(name as string))
      .map((resource) => ({ ...resource, storageVersionHash: undefined })),
  }),
});

export async function discovery(api: Session): Promise<void> {
  await api.get("the version", "/version", { part: ({ major, minor, gitVersion }) => ({ major, minor, gitVersion }) });
  await api.get("the core group", "/api", { part: ({ kind, versions }) => ({ kind, versions }) });
  await api.get("the groups", "/apis", {
    part: (list) => ({
      ...list,
      groups: (list.groups as Body[]).filter(({ name }) => name === "apps" || name === "batch"),
    }),
  });
  await api.get("one group", "/apis/apps");
  await api.get(
    "pods",
    "/api/v1",
    entriesFor("pods", "pods/binding", "pods/eviction", "pods/log", "pods/resize", "pods/status"),
  );
  await api.get(
    "other core resources",
    "/api/v1",
    entriesFor("configmaps", "events", "namespaces", "namespaces/finalize", "nodes", "services"),
  );
  await api.get(
    "apps",
    "/apis/apps/v1",
    entriesFor("deployments", "deployments/scale", "deployments/status", "statefulsets"),
  );
  await api.get("batch", "/apis/batch/v1", entriesFor("cronjobs", "jobs", "jobs/status"));
  await api.get("policy", "/apis/policy/v1", entriesFor("poddisruptionbudgets"));
  await api.get("a slash at the end", "/apis/apps/v1/", entriesFor("replicasets"));
  await api.get("an unknown group", "/apis/nothing.example.com");
  await api.get("an unknown version", "/apis/apps/v9");
  await api.get("an unknown core version", "/api/v2");
  await api.post("a write", "/apis/apps/v1", {});
  for (const path of ["/healthz", "/livez", "/readyz"]) await api.get(path, path);
}
