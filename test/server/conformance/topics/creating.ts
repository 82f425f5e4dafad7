import {
  configMap,
  container,
  enter,
  idlePod,
  metadataOnly,
  NAMESPACES,
  object,
  secret,
  template,
  workload,
} from "../objects";
import type { Session } from "../session";

export async function creating(api: Session): Promise<void> {
  const at = await enter(api, "creating");
  const maps = at("configmaps");

  await api.post("a ConfigMap", maps, configMap("a"));
  await api.get("read it back", `${maps}/a`);
  await api.post("a name that is taken", maps, configMap("a"));
  await api.post("generateName", maps, configMap("", { generateName: "generated-" }));
  await api.post("both name and generateName", maps, configMap("named", { generateName: "generated-" }));
  await api.post("no name", maps, configMap(""));
  await api.post("no metadata", maps, { apiVersion: "v1", kind: "ConfigMap" });
  await api.post("a name in capitals", maps, configMap("Loud"));
  await api.post("a name with a slash", maps, configMap("a/b"));
  await api.post("a bad label", maps, configMap("b", { labels: { app: "no spaces" } }));
  await api.post("no apiVersion or kind", maps, { metadata: { name: "untyped" } });
  await api.post("another kind", maps, secret("b"));
  await api.post("an unknown kind", maps, object("v1", "Gadget", "b"));
  await api.post("another apiVersion", maps, object("apps/v1", "ConfigMap", "b"));
  await api.post("another namespace in the body", maps, configMap("b", { namespace: "default" }));
  await api.post("a resourceVersion", maps, configMap("b", { resourceVersion: "5" }));
  const serverFields = { uid: "mine", creationTimestamp: "2020-01-01T00:00:00Z", deletionGracePeriodSeconds: 5 };
  await api.post("fields that the server sets", maps, configMap("exported", serverFields));
  await api.post("empty maps and lists", maps, { ...configMap("empty", { labels: {}, finalizers: [] }), data: {} });
  await api.post("a number among the data", maps, { ...configMap("b"), data: { port: 80 } });
  await api.post("a bad key of data", maps, { ...configMap("b"), data: { "a b": "c" } });
  await api.post(
    "a namespace on a cluster's object",
    NAMESPACES,
    object("v1", "Namespace", "creating-2", {}, { namespace: "x" }),
  );

  await api.post("dry run", `${maps}?dryRun=All`, configMap("dry"));
  await api.get("a dry run stores nothing", `${maps}/dry`);
  await api.post("dry run of a name that is taken", `${maps}?dryRun=All`, configMap("a"));
  await api.post("a bad dryRun", `${maps}?dryRun=true`, configMap("dry"));

  await api.post("a Secret with stringData", at("secrets"), {
    ...secret("a"),
    data: { a: "YQ==" },
    stringData: { b: "b" },
  });
  await api.post("a Secret that is not base64", at("secrets"), { ...secret("b"), data: { a: "!" } });

  const pods = at("pods");
  await api.post("a Pod", pods, idlePod("a"));
  await api.post(
    "a Pod with a status",
    pods,
    { ...idlePod("b"), status: { phase: "Running" } },
    { part: ({ status }) => status },
  );
  await api.post("dry run of a Pod", `${pods}?dryRun=All`, idlePod("dry"), metadataOnly);
  await api.post("no containers", pods, idlePod("c", { containers: [] }));
  await api.post("no image", pods, idlePod("c", { containers: [{ name: "app" }] }));
  await api.post("two containers of one name", pods, idlePod("c", { containers: [container(), container()] }));
  await api.post("a bad restartPolicy", pods, idlePod("c", { restartPolicy: "Sometimes" }));
  const faulty = container({ name: "App", ports: [{ containerPort: 70000 }] });
  await api.post("several faults", pods, idlePod("c", { containers: [faulty] }));
  const mounting = container({ volumeMounts: [{ name: "data", mountPath: "/data" }] });
  await api.post("a mount with no volume", pods, idlePod("c", { containers: [mounting] }));
  const greedy = container({ resources: { requests: { cpu: "2" }, limits: { cpu: "1" } } });
  await api.post("a request above its limit", pods, idlePod("c", { containers: [greedy] }));
  const vague = container({ resources: { requests: { cpu: "lots" } } });
  await api.post("a bad quantity", pods, idlePod("c", { containers: [vague] }));
  await api.post("a missing PriorityClass", pods, idlePod("c", { priorityClassName: "missing" }));

  const deployments = at("deployments", "apps/v1");
  await api.post("a Deployment", deployments, workload("Deployment", "a"));
  await api.post("a Deployment's name that is taken", deployments, workload("Deployment", "a"));
  await api.post("negative replicas", deployments, workload("Deployment", "b", { replicas: -1 }));
  await api.post("replicas as text", deployments, workload("Deployment", "b", { replicas: "2" }));
  await api.post(
    "a selector that misses the template",
    deployments,
    workload("Deployment", "b", { template: template("c") }),
  );
  await api.post("a StatefulSet", at("statefulsets", "apps/v1"), workload("StatefulSet", "set"));
  const job = (restartPolicy: string) =>
    object("batch/v1", "Job", "job", { spec: { suspend: true, template: template("job", { restartPolicy }) } });
  await api.post("a Job that always restarts", at("jobs", "batch/v1"), job("Always"));
  await api.post("a Job", at("jobs", "batch/v1"), job("Never"));
  await api.post("a Service", at("services"), object("v1", "Service", "a", { spec: { ports: [{ port: 80 }] } }));
  await api.post("a Service with no ports", at("services"), object("v1", "Service", "b", { spec: {} }));
  const lease = object("coordination.k8s.io/v1", "Lease", "a", { spec: { holderIdentity: "me" } });
  await api.post("a Lease", at("leases", "coordination.k8s.io/v1"), lease);
}
