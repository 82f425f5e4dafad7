import type * as k8s from "@kubernetes/client-node";
import {
  CLOSED_PORT,
  isJob,
  isPlainServer,
  isServer,
  listenOnKnownPorts,
  mount,
  OPEN_PORT,
  type Hazard,
} from "./hazard";
import type { Manifest, Subject } from "./subject";

function routedService({ services }: Subject): Manifest<k8s.V1ServiceSpec> | undefined {
  return services.find(({ spec }) => spec?.clusterIP !== "None" && spec?.ports?.length);
}

/** With another workload behind the Service, that one's ports would count too. */
function isAlone({ others }: Subject): boolean {
  return !others.some(({ spec }) => spec && "template" in spec);
}

function wrongTarget(name: string, wrong: string | number, right: string | number): Hazard {
  return {
    name,
    rules: ["service-port-missing"],
    fits: (subject) => isPlainServer(subject) && isAlone(subject) && routedService(subject) !== undefined,
    plant(subject, harmful) {
      listenOnKnownPorts(subject);
      const others = subject.pod.containers.filter((container) => container !== subject.app);
      for (const { name } of others) subject.declare({ ports: subject.behaviors[0]!.ports }, name);
      const service = routedService(subject)!;
      service.spec!.ports![0]!.targetPort = harmful ? wrong : right;
      service.spec!.ports![0]!.protocol = "TCP";
      return `service/${service.metadata.name}`;
    },
  };
}

function makePreInstallHook({ metadata }: Manifest, weight: number): void {
  metadata.annotations = { "helm.sh/hook": "pre-install", "helm.sh/hook-weight": String(weight) };
}

/** Makes the Job a pre-install hook that needs nothing of its chart. */
function makeBareHook(subject: Subject): void {
  makePreInstallHook(subject.workload, 0);
  const { restartPolicy, containers } = subject.pod;
  const bare = containers.map(({ name, image, command, args }) => ({ name, image, command, args }));
  subject.spec.template!.spec = { restartPolicy, containers: bare };
}

function earlyHook(name: string, need: (subject: Subject) => Manifest, lateWeight?: number): Hazard {
  return {
    name,
    rules: ["helm-hook-too-early"],
    fits: (subject) => isJob(subject) && subject.kind === "Job",
    plant(subject, harmful) {
      makeBareHook(subject);
      const needed = need(subject);
      const weight = harmful ? lateWeight : -5;
      if (weight !== undefined) makePreInstallHook(needed, weight);
    },
  };
}

function needSecret(subject: Subject): Manifest {
  subject.app.envFrom = [{ secretRef: { name: "planted" } }];
  return subject.add("v1", "Secret", "planted", { stringData: { PASSWORD: "x" } });
}

export const BETWEEN_OBJECTS: Hazard[] = [
  wrongTarget("a Service names a port that no pod has", "plantde", "planted"),
  wrongTarget("a Service targets a closed port", CLOSED_PORT, OPEN_PORT),
  {
    name: "a budget's selector has a slip",
    rules: ["budget-selects-nothing"],
    fits: isServer,
    plant(subject, harmful) {
      const [key, value] = Object.entries(subject.labels)[0]!;
      const matchLabels = { ...subject.labels, [key]: harmful ? `${value}x` : value };
      subject.remove(subject.budgets);
      subject.add("policy/v1", "PodDisruptionBudget", "planted", {
        spec: { selector: { matchLabels }, maxUnavailable: 1 },
      });
      return "poddisruptionbudget/planted";
    },
  },
  {
    name: "replicas beside an autoscaler",
    rules: ["replicas-beside-autoscaler"],
    fits: ({ kind, pod }) =>
      kind === "StatefulSet" || (kind === "Deployment" && !pod.volumes?.some((each) => each.persistentVolumeClaim)),
    plant(subject, harmful) {
      const scaleTargetRef = { apiVersion: "apps/v1", kind: subject.kind, name: subject.name };
      const spec = { scaleTargetRef, minReplicas: Math.max(subject.replicas, 1), maxReplicas: 10 };
      subject.add("autoscaling/v2", "HorizontalPodAutoscaler", "planted", { spec });
      subject.spec.replicas = harmful ? spec.minReplicas : undefined;
    },
  },
  earlyHook("a pre-install hook needs an ordinary Secret", needSecret),
  earlyHook("a pre-install hook needs a hook of a higher weight", needSecret, 5),
  earlyHook("a pre-install hook mounts an ordinary ConfigMap", (subject) => {
    mount(subject, { configMap: { name: "planted" } });
    return subject.add("v1", "ConfigMap", "planted", { data: { "app.yaml": "x" } });
  }),
  earlyHook("a pre-install hook needs an ordinary ServiceAccount", (subject) => {
    subject.pod.serviceAccountName = "planted";
    return subject.add("v1", "ServiceAccount", "planted");
  }),
  {
    name: "the only workload is of a custom kind",
    rules: ["nothing-checked"],
    fits: (subject) => subject.kind === "Deployment" && isAlone(subject),
    plant({ workload }, harmful) {
      if (harmful) Object.assign(workload, { apiVersion: "argoproj.io/v1alpha1", kind: "Rollout" });
    },
  },
];
