import type { Body } from "../client";
import {
  container,
  enter,
  HOLD,
  idlePod,
  isDeleted,
  isReady,
  metadataOnly,
  MISSING_IMAGE,
  names,
  object,
  pod,
  query,
  specOnly,
} from "../objects";
import type { Session } from "../session";

export async function podUpdates(api: Session): Promise<void> {
  const at = await enter(api, "updates");
  const pods = at("pods");
  const idle = `${pods}/idle`;
  const field = (name: string) => ({ part: ({ metadata, spec }: Body) => [metadata.generation, spec[name]] });

  const probed = container({
    ports: [{ containerPort: 80 }],
    env: [{ name: "NAME", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }],
    readinessProbe: { httpGet: { port: 80 } },
    resources: { limits: { cpu: "0.5", memory: "1024Mi" } },
    volumeMounts: [{ name: "settings", mountPath: "/settings" }],
  });
  const volumes = [{ name: "settings", configMap: { name: "settings" } }];
  await api.post(
    "defaults of probes, ports and volumes",
    pods,
    idlePod("idle", { containers: [probed], volumes }),
    specOnly,
  );
  await api.post("a probe with no handler", pods, idlePod("bad", { containers: [container({ livenessProbe: {} })] }));
  await api.post(
    "a variable with two sources",
    pods,
    idlePod("bad", {
      containers: [
        container({ env: [{ name: "A", value: "a", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }] }),
      ],
    }),
  );
  await api.post("a missing ServiceAccount", pods, idlePod("bad", { serviceAccountName: "missing" }));
  await api.patch(
    "set a deadline",
    "merge",
    idle,
    { spec: { activeDeadlineSeconds: 100 } },
    field("activeDeadlineSeconds"),
  );
  await api.patch("put a deadline off", "merge", idle, { spec: { activeDeadlineSeconds: 200 } });
  await api.patch(
    "add a toleration",
    "json",
    idle,
    [{ op: "add", path: "/spec/tolerations/-", value: { key: "spot", operator: "Exists" } }],
    field("tolerations"),
  );
  await api.patch("remove the tolerations", "merge", idle, { spec: { tolerations: null } });
  await api.patch("add a gate", "strategic", idle, { spec: { schedulingGates: [{ name: "example.com/more" }] } });
  await api.patch(
    "narrow a gated Pod's nodes",
    "merge",
    idle,
    { spec: { nodeSelector: { disk: "none" } } },
    field("nodeSelector"),
  );
  await api.patch("remove the gates", "merge", idle, { spec: { schedulingGates: null } }, field("schedulingGates"));
  await api.waitFor(idle, ({ status }) => JSON.stringify(status).includes("Unschedulable"));
  await api.get("an unschedulable Pod", idle, { part: ({ status }) => status });

  const stubborn = `${pods}/stubborn`;
  await api.prepare(
    "POST",
    pods,
    pod("stubborn", { containers: [container({ command: ["sleep", "1000"] })] }, { finalizers: [HOLD] }),
  );
  await api.waitFor(stubborn, isReady);
  await api.get("pods on a node", pods + query({ fieldSelector: "spec.nodeName=node-1,status.phase=Running" }), names);
  await api.delete("delete, dry run", `${stubborn}?dryRun=All`, undefined, metadataOnly);
  await api.delete("a long grace period", `${stubborn}?gracePeriodSeconds=100`, undefined, metadataOnly);
  await api.delete("a longer one is ignored", stubborn, { gracePeriodSeconds: 200 }, metadataOnly);
  await api.delete("a shorter one counts", stubborn, { gracePeriodSeconds: 50 }, metadataOnly);
  await api.post("evict a terminating Pod", `${stubborn}/eviction`, object("policy/v1", "Eviction", "stubborn"));
  await api.delete("by force, but held", stubborn, { gracePeriodSeconds: 0 }, metadataOnly);
  await api.prepare("PATCH", stubborn, { metadata: { finalizers: null } });
  await api.get("once it is let go", stubborn);

  await api.prepare("POST", pods, pod("unpulled", { containers: [container({ image: MISSING_IMAGE })] }));
  await api.waitFor(`${pods}/unpulled`, ({ status }) => JSON.stringify(status).includes("ErrImagePull"));
  await api.get("the log of a Pod that cannot pull", `${pods}/unpulled/log`);

  const watch = await api.watch(
    "one object by its old path",
    "/api/v1/watch/namespaces/updates/pods/idle",
    metadataOnly,
  );
  await api.delete("the pending Pods", pods + query({ fieldSelector: "spec.nodeName=" }), undefined, names);
  await watch.until(isDeleted);
}
