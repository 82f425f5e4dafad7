import type { Body } from "../client";
import { configMap, container, enter, idlePod, object, secret, withMetadata } from "../objects";
import type { Session } from "../session";

const RBAC = "rbac.authorization.k8s.io/v1";

async function services(api: Session, path: string): Promise<void> {
  const service = (name: string, spec: object) =>
    object("v1", "Service", name, { spec: { ports: [{ port: 80 }], ...spec } });
  const onPort = (nodePort: number) => ({ type: "NodePort", ports: [{ port: 80, nodePort }] });
  await api.post("a headless Service", path, service("headless", { clusterIP: "None" }));
  await api.post(
    "an ExternalName",
    path,
    service("outside", { type: "ExternalName", externalName: "example.com", ports: undefined }),
  );
  await api.post("a node port", path, service("open", onPort(30080)));
  await api.post("a node port that is taken", path, service("bad", onPort(30080)));
  await api.post("a node port out of range", path, service("bad", onPort(80)));
  await api.post("two ports with no names", path, service("bad", { ports: [{ port: 80 }, { port: 81 }] }));
  await api.post("a Service's name that begins with a digit", path, service("1st", {}));
  await api.put("a replace keeps the address", `${path}/open`, service("open", { type: "NodePort" }));
  await api.patch("another address", "merge", `${path}/open`, { spec: { clusterIP: "None" } });
  await api.patch("an address for a load balancer", "merge", `${path}/open/status`, {
    status: { loadBalancer: { ingress: [{ hostname: "example.com" }] } },
  });
  await api.delete("delete a Service", `${path}/outside`);
  await api.put("a missing Service is created", `${path}/late`, service("late", {}));
}

export async function otherKinds(api: Session): Promise<void> {
  const at = await enter(api, "kinds");
  await services(api, at("services"));

  await api.post("binary data", at("configmaps"), { ...configMap("binary"), binaryData: { blob: "AAEC" } });
  await api.post("a key in both kinds of data", at("configmaps"), {
    ...configMap("bad"),
    binaryData: { color: "AAEC" },
  });
  await api.post(
    "an owner with no uid",
    at("configmaps"),
    configMap("bad", { ownerReferences: [{ apiVersion: "v1", kind: "Pod", name: "a" }] }),
  );
  await api.post("a finalizer with no domain", at("configmaps"), configMap("bad", { finalizers: ["hold"] }));
  await api.post("a name of 254 characters", at("configmaps"), configMap("a".repeat(254)));
  await api.post("a TLS Secret with no keys", at("secrets"), { ...secret("bad"), type: "kubernetes.io/tls" });
  await api.prepare("POST", at("secrets"), secret("a"));
  await api.patch("a Secret's type", "merge", `${at("secrets")}/a`, { type: "example.com/other" });
  await api.patch("stringData in a patch", "merge", `${at("secrets")}/a`, { stringData: { password: "hello" } });
  await api.post("a ServiceAccount", at("serviceaccounts"), object("v1", "ServiceAccount", "robot"));
  await api.delete("delete a ServiceAccount", `${at("serviceaccounts")}/robot`);

  const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }];
  await api.post("a Role with a colon in its name", at("roles", RBAC), object(RBAC, "Role", "app:reader", { rules }));
  await api.put("a missing Role is created", `${at("roles", RBAC)}/late`, object(RBAC, "Role", "late", { rules }));
  const binding = { roleRef: { kind: "Role", name: "late" }, subjects: [{ kind: "User", name: "ada" }] };
  await api.post("a RoleBinding", at("rolebindings", RBAC), object(RBAC, "RoleBinding", "ada", binding));

  const claim = (name: string, spec: object) => object("v1", "PersistentVolumeClaim", name, { spec });
  await api.post(
    "a claim",
    at("persistentvolumeclaims"),
    claim("data", { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } }),
  );
  await api.post("a claim of nothing", at("persistentvolumeclaims"), claim("bad", {}));

  const limits = [{ type: "Container", max: { cpu: "1" }, defaultRequest: { cpu: "100m" } }];
  await api.post("a LimitRange", at("limitranges"), object("v1", "LimitRange", "modest", { spec: { limits } }));
  await api.post("a Pod gets its defaults", at("pods"), idlePod("a"), {
    part: ({ metadata, spec }) => [metadata.annotations, spec.containers],
  });
  await api.post(
    "a Pod above it",
    at("pods"),
    idlePod("b", { containers: [container({ resources: { limits: { cpu: "2" } } })] }),
  );

  const budgets = at("poddisruptionbudgets", "policy/v1");
  const budget = (spec: object) => object("policy/v1", "PodDisruptionBudget", "a", { spec });
  await api.post("a budget with both bounds", budgets, budget({ minAvailable: 1, maxUnavailable: 1 }));
  const created = await api.post("a budget", budgets, budget({ maxUnavailable: "10%" }));
  await api.put("a budget with no version", `${budgets}/a`, withMetadata(created, { resourceVersion: undefined }));

  const node = "/api/v1/nodes/node-1";
  const unschedulable = { part: ({ spec }: Body) => [spec.unschedulable] };
  await api.patch(
    "cordon, dry run",
    "strategic",
    `${node}?dryRun=All`,
    { spec: { unschedulable: true } },
    unschedulable,
  );
  await api.patch("a taint with no effect", "merge", node, { spec: { taints: [{ key: "spot" }] } });

  const classes = "/apis/scheduling.k8s.io/v1/priorityclasses";
  await api.post("a PriorityClass", classes, object("scheduling.k8s.io/v1", "PriorityClass", "high", { value: 1000 }));
  await api.patch("its value", "merge", `${classes}/high`, { value: 2000 });
  await api.get("a built-in PriorityClass", `${classes}/system-node-critical`);
  await api.delete("delete a PriorityClass", `${classes}/high`);
}
