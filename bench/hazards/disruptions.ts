import type * as k8s from "@kubernetes/client-node";
import { isPlainServer, isServer, listenOnKnownPorts, mount, OPEN_PORT, type Hazard } from "./hazard";
import type { Subject } from "./subject";

const HOSTNAME = "kubernetes.io/hostname";

const hasReplicas = ({ kind }: Subject): boolean => kind === "Deployment" || kind === "StatefulSet";

const hasClaim = ({ pod }: Subject): boolean => pod.volumes?.some((volume) => volume.persistentVolumeClaim) ?? false;

/** Nothing that one of its pods holds keeps another from running. */
function isStateless(subject: Subject): boolean {
  return subject.kind === "Deployment" && isPlainServer(subject) && !hasClaim(subject) && !subject.pod.hostNetwork;
}

function roll({ spec }: Subject, replicas: number, maxUnavailable: number | string = 0): void {
  spec.replicas = replicas;
  spec.strategy = { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable } };
}

/** Three sound replicas, behind a Service of their own and no other. */
function serve(subject: Subject, service: k8s.V1ServiceSpec = {}): void {
  roll(subject, 3);
  subject.remove(subject.services);
  listenOnKnownPorts(subject);
  const ports = [{ name: "http", port: 80, targetPort: "planted" }];
  subject.add("v1", "Service", "planted", { spec: { selector: subject.labels, ports, ...service } });
  delete subject.app.startupProbe;
  delete subject.app.livenessProbe;
  delete subject.app.lifecycle;
  subject.pod.terminationGracePeriodSeconds = 30;
  subject.app.readinessProbe = { httpGet: { port: OPEN_PORT } };
  subject.declare({ listensAfter: "20s", onSigterm: "drain", requestTakes: "2s" });
}

function ownPodsOnNode({ labels }: Subject): k8s.V1PodAffinity {
  const term = { topologyKey: HOSTNAME, labelSelector: { matchLabels: labels } };
  return { requiredDuringSchedulingIgnoredDuringExecution: [term] };
}

function setBudgets(subject: Subject, ...budgets: k8s.V1PodDisruptionBudgetSpec[]): void {
  subject.spec.replicas = 3;
  subject.remove(subject.budgets);
  budgets.forEach((budget, index) => {
    const spec = { selector: { matchLabels: subject.labels }, ...budget };
    subject.add("policy/v1", "PodDisruptionBudget", `planted-${index}`, { spec });
  });
}

/** The pods of a StatefulSet would share a claim that its template names. */
function canHaveThree(subject: Subject): boolean {
  return (subject.kind === "StatefulSet" && !hasClaim(subject)) || isStateless(subject);
}

export const DISRUPTIONS: Hazard[] = [
  {
    name: "no readiness probe, and a slow boot",
    rules: ["requests-fail"],
    fits: isStateless,
    plant(subject, harmful) {
      serve(subject);
      if (harmful) for (const container of subject.pod.containers) delete container.readinessProbe;
    },
  },
  {
    name: "a Service publishes unready pods",
    rules: ["requests-fail"],
    fits: isStateless,
    plant: (subject, harmful) => serve(subject, { publishNotReadyAddresses: harmful }),
  },
  {
    name: "the app exits with requests in flight",
    rules: ["requests-fail"],
    fits: isStateless,
    plant(subject, harmful) {
      serve(subject);
      subject.declare({ onSigterm: { exitAfter: harmful ? "0s" : "5s" } });
    },
  },
  {
    name: "a rollout takes all pods at once",
    rules: ["requests-fail"],
    fits: isStateless,
    plant(subject, harmful) {
      serve(subject);
      roll(subject, 3, harmful ? "100%" : "34%");
    },
  },
  {
    name: "all pods share the drained node",
    rules: ["requests-fail"],
    fits: isStateless,
    plant(subject, harmful) {
      serve(subject);
      subject.remove(subject.budgets);
      delete subject.pod.topologySpreadConstraints;
      subject.pod.affinity = { [harmful ? "podAffinity" : "podAntiAffinity"]: ownPodsOnNode(subject) };
    },
  },
  {
    name: "the surge pod needs the old pod's claim",
    rules: ["rollout-stalls"],
    fits: isStateless,
    plant(subject, harmful) {
      roll(subject, 1);
      if (!harmful) subject.spec.strategy = { type: "Recreate" };
      subject.remove(subject.budgets);
      const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
      subject.add("v1", "PersistentVolumeClaim", "planted", { spec });
      mount(subject, { persistentVolumeClaim: { claimName: "planted" } });
    },
  },
  {
    name: "a DaemonSet's surge pod needs the host port",
    rules: ["rollout-stalls"],
    fits: ({ kind }) => kind === "DaemonSet",
    plant({ app, spec }, harmful) {
      (app.ports ??= []).push({ containerPort: OPEN_PORT, hostPort: OPEN_PORT });
      const rollingUpdate = harmful ? { maxSurge: 1, maxUnavailable: 0 } : { maxSurge: 0, maxUnavailable: 1 };
      spec.updateStrategy = { type: "RollingUpdate", rollingUpdate };
    },
  },
  {
    name: "anti-affinity leaves the surge pod no node",
    rules: ["rollout-stalls"],
    fits: isStateless,
    plant(subject, harmful) {
      roll(subject, 3);
      subject.pod.affinity = { podAntiAffinity: ownPodsOnNode(subject) };
      subject.nodes = harmful ? 3 : 4;
    },
  },
  {
    name: "a quota leaves the surge pod no room",
    rules: ["rollout-stalls"],
    fits: isStateless,
    plant(subject, harmful) {
      roll(subject, 3);
      subject.add("v1", "ResourceQuota", "planted", { spec: { hard: { pods: harmful ? "3" : "6" } } });
    },
  },
  {
    name: "a pod is Ready after the progress deadline",
    rules: ["progress-deadline-exceeded"],
    fits: (subject) => subject.kind === "Deployment" && subject.app.readinessProbe !== undefined,
    plant({ app, spec }, harmful) {
      app.readinessProbe!.initialDelaySeconds = 150;
      spec.progressDeadlineSeconds = harmful ? 120 : 300;
    },
  },
  {
    name: "a budget wants every replica",
    rules: ["drain-blocked"],
    fits: canHaveThree,
    plant: (subject, harmful) => setBudgets(subject, { minAvailable: harmful ? 3 : 2 }),
  },
  {
    name: "a budget's percentage rounds up to all",
    rules: ["drain-blocked"],
    fits: canHaveThree,
    plant: (subject, harmful) => setBudgets(subject, { minAvailable: harmful ? "70%" : "60%" }),
  },
  {
    name: "two budgets select one pod",
    rules: ["drain-blocked"],
    fits: canHaveThree,
    plant(subject, harmful) {
      const budget = { maxUnavailable: 1 };
      setBudgets(subject, ...(harmful ? [budget, budget] : [budget]));
    },
  },
  {
    name: "the pods name another scheduler",
    rules: ["scheduling-guessed"],
    fits: isServer,
    plant({ pod }, harmful) {
      pod.schedulerName = harmful ? "volcano" : "default-scheduler";
    },
  },
  {
    name: "the pods must be near pods that are not there",
    rules: ["scheduling-guessed"],
    fits: hasReplicas,
    plant({ pod }, harmful) {
      const term = { topologyKey: HOSTNAME, labelSelector: { matchLabels: { app: "planted-cache" } } };
      const podAffinity = harmful
        ? { requiredDuringSchedulingIgnoredDuringExecution: [term] }
        : { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm: term }] };
      pod.affinity = { ...pod.affinity, podAffinity };
    },
  },
];
