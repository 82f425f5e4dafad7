import type * as k8s from "@kubernetes/client-node";
import {
  any,
  asksPort,
  CLOSED_PORT,
  isPlainServer,
  isServer,
  limit,
  listenOnKnownPorts,
  mount,
  OPEN_PORT,
  type Hazard,
} from "./hazard";
import type { Subject } from "./subject";

/** The probe that can kill a container in its boot. */
function guardOf({ app }: Subject): k8s.V1Probe | undefined {
  return app.startupProbe ?? app.livenessProbe;
}

/** The seconds until the last allowed failure, if the first probe comes as early as it may. */
function earliestKill(subject: Subject): number {
  const { initialDelaySeconds, periodSeconds, failureThreshold } = guardOf(subject)!;
  return (initialDelaySeconds ?? 0) + ((failureThreshold ?? 3) - 1) * (periodSeconds ?? 10);
}

/** The twin's boot must harm nothing else: readiness hides it, and it is well within the progress deadline. */
function canBootSlowly(subject: Subject): boolean {
  if (!isPlainServer(subject) || !asksPort(guardOf(subject)) || !asksPort(subject.app.readinessProbe)) return false;
  const getsUnreadyTraffic = subject.services.some(
    ({ spec }) => spec?.publishNotReadyAddresses && spec.clusterIP !== "None",
  );
  return !getsUnreadyTraffic && earliestKill(subject) > 3 && earliestKill(subject) < 400;
}

export const STARTING: Hazard[] = [
  {
    name: "a Secret lacks the key",
    rules: ["start-fails"],
    fits: any,
    plant(subject, harmful) {
      subject.add("v1", "Secret", "planted", { stringData: { password: "x" } });
      const secretKeyRef = { name: "planted", key: harmful ? "passwd" : "password" };
      (subject.app.env ??= []).push({ name: "PLANTED", valueFrom: { secretKeyRef } });
    },
  },
  {
    name: "a mounted ConfigMap lacks the item",
    rules: ["start-fails"],
    fits: any,
    plant(subject, harmful) {
      subject.add("v1", "ConfigMap", "planted", { data: { "app.yaml": "x" } });
      mount(subject, {
        configMap: { name: "planted", items: [{ key: harmful ? "app.yml" : "app.yaml", path: "app" }] },
      });
    },
  },
  {
    name: "an image tag was not filled in",
    rules: ["start-fails"],
    fits: any,
    plant({ app }, harmful) {
      const repository = app.image!.replace(/@.*/, "").replace(/:[^/]*$/, "");
      app.image = harmful ? `${repository}:\${TAG}` : `${repository}:1.2.3`;
    },
  },
  {
    name: "a memory limit in m, not Mi",
    rules: ["start-fails"],
    fits: any,
    plant: (subject, harmful) => limit(subject, "memory", harmful ? "512m" : "512Mi"),
  },
  {
    name: "runAsNonRoot with a root image",
    rules: ["start-fails"],
    fits: any,
    plant(subject, harmful) {
      delete subject.pod.securityContext?.runAsUser;
      subject.app.securityContext = { runAsNonRoot: true };
      subject.declare({ imageUser: 1000 }, "*");
      subject.declare({ imageUser: harmful ? "root" : 1000 });
    },
  },
  {
    name: "an unsafe sysctl",
    rules: ["start-fails"],
    fits: ({ pod }) => !pod.hostNetwork,
    plant({ pod }, harmful) {
      const name = harmful ? "net.core.somaxconn" : "net.ipv4.ip_unprivileged_port_start";
      pod.securityContext = { ...pod.securityContext, sysctls: [{ name, value: "1024" }] };
    },
  },
  {
    name: "a quota with no room for the last replica",
    rules: ["start-fails", "rollout-stalls"],
    fits: ({ kind }) => kind === "Deployment" || kind === "StatefulSet",
    plant(subject, harmful) {
      subject.spec.replicas = 3;
      subject.add("v1", "ResourceQuota", "planted", { spec: { hard: { pods: harmful ? "2" : "20" } } });
    },
  },
  {
    name: "the image lacks the command",
    rules: ["start-fails"],
    fits: ({ app }) => app.command !== undefined,
    plant(subject, harmful) {
      subject.app.command!.unshift("tini", "--");
      subject.declare({ missingPrograms: [harmful ? "tini" : "perl"] });
    },
  },
  {
    name: "an init container fails",
    rules: ["start-fails"],
    fits: any,
    plant(subject, harmful) {
      (subject.pod.initContainers ??= []).push({ name: "planted", image: "example/migrate:1" });
      subject.declare({ exit: { after: "2s", code: harmful ? 1 : 0 } }, "planted");
    },
  },
  {
    name: "readiness asks a closed port",
    rules: ["start-fails"],
    fits: isPlainServer,
    plant(subject, harmful) {
      listenOnKnownPorts(subject);
      subject.app.readinessProbe = { tcpSocket: { port: harmful ? CLOSED_PORT : OPEN_PORT } };
    },
  },
  {
    name: "readiness waits for the pod's own Service",
    rules: ["start-fails"],
    fits: (subject) => isServer(subject) && asksPort(subject.app.readinessProbe),
    plant(subject, harmful) {
      const spec = { clusterIP: "None", selector: subject.labels, ports: [{ port: OPEN_PORT }] };
      subject.add("v1", "Service", "planted", { spec: { ...spec, publishNotReadyAddresses: !harmful } });
      subject.declare({ needs: { service: "planted", for: "readiness" } });
    },
  },
  {
    name: "a boot that the probes always kill",
    rules: ["killed-while-starting"],
    fits: canBootSlowly,
    plant(subject, harmful) {
      const latestKill = earliestKill(subject) + (guardOf(subject)!.periodSeconds ?? 10);
      const seconds = harmful ? latestKill + 10 : Math.floor(earliestKill(subject) / 2);
      subject.declare({ listensAfter: `${seconds}s` });
    },
  },
  {
    name: "a boot 1 s over what the probes allow",
    rules: ["killed-while-starting"],
    fits: canBootSlowly,
    plant: (subject, harmful) => subject.declare({ listensAfter: `${earliestKill(subject) + (harmful ? 1 : -2)}s` }),
  },
  {
    name: "liveness asks a closed port",
    rules: ["killed-while-starting", "fails-while-running"],
    fits: isPlainServer,
    plant(subject, harmful) {
      listenOnKnownPorts(subject);
      const tcpSocket = { port: harmful ? CLOSED_PORT : OPEN_PORT };
      subject.app.livenessProbe = { tcpSocket, initialDelaySeconds: subject.app.livenessProbe?.initialDelaySeconds };
    },
  },
  {
    name: "a postStart hook fails",
    rules: ["hook-fails"],
    fits: any,
    plant(subject, harmful) {
      subject.app.lifecycle = { ...subject.app.lifecycle, postStart: { exec: { command: ["/app/warm-up"] } } };
      subject.declare({ hooks: { postStart: { takes: "0s", code: harmful ? 1 : 0 } } });
    },
  },
];
