import {
  asksPort,
  isJob,
  isPlainServer,
  isServer,
  limit,
  listenOnKnownPorts,
  OPEN_PORT,
  runsDirectly,
  type Hazard,
} from "./hazard";
import type { Subject } from "./subject";

const hasLiveness = (subject: Subject): boolean => isServer(subject) && asksPort(subject.app.livenessProbe);
const hasReadiness = (subject: Subject): boolean => isServer(subject) && asksPort(subject.app.readinessProbe);
const isPlainJob = (subject: Subject): boolean => isJob(subject) && runsDirectly(subject);

export const RUNNING: Hazard[] = [
  {
    name: "a crash every five minutes",
    rules: ["fails-while-running"],
    fits: isPlainServer,
    plant: (subject, harmful) => subject.declare({ exit: harmful ? { after: "5m", code: 1 } : "never" }),
  },
  {
    name: "a leak that reaches the limit in two days",
    rules: ["fails-while-running"],
    fits: isServer,
    plant(subject, harmful) {
      limit(subject, "memory", "1Gi");
      subject.declare({
        memory: [
          { at: "0s", uses: "100Mi" },
          { at: "48h", uses: harmful ? "1100Mi" : "900Mi" },
        ],
      });
    },
  },
  {
    name: "files that outgrow the disk limit",
    rules: ["fails-while-running"],
    fits: isServer,
    plant(subject, harmful) {
      limit(subject, "ephemeral-storage", "1Gi");
      subject.declare({
        disk: [
          { at: "0s", uses: "0" },
          { at: "6h", uses: harmful ? "2Gi" : "500Mi" },
        ],
      });
    },
  },
  {
    name: "a pause longer than liveness allows",
    rules: ["fails-while-running"],
    fits: (subject) => hasLiveness(subject) && (subject.app.livenessProbe!.failureThreshold ?? 3) > 1,
    plant(subject, harmful) {
      const { periodSeconds, failureThreshold } = subject.app.livenessProbe!;
      const period = periodSeconds ?? 10;
      const pause = harmful ? period * ((failureThreshold ?? 3) + 1) : period / 2;
      subject.declare({ probes: { liveness: { failing: [{ from: "1h", to: `${3600 + pause}s` }] } } });
    },
  },
  {
    name: "liveness answers after its timeout",
    rules: ["killed-while-starting", "fails-while-running"],
    fits: (subject) => isServer(subject) && subject.app.livenessProbe?.httpGet !== undefined,
    plant(subject, harmful) {
      const timeout = subject.app.livenessProbe!.timeoutSeconds ?? 1;
      subject.declare({ probes: { liveness: { takes: `${harmful ? timeout + 1 : timeout / 2}s` } } });
    },
  },
  {
    name: "readiness fails for good after an hour",
    rules: ["fails-while-running"],
    fits: hasReadiness,
    plant(subject, harmful) {
      const failing = [{ from: "1h", to: harmful ? undefined : "3601s" }];
      subject.declare({ probes: { readiness: { failing } } });
    },
  },
  {
    name: "liveness asks the database",
    rules: ["outage-restarts-pods"],
    fits: hasLiveness,
    plant: (subject, harmful) => subject.declare({ needs: { external: "db", for: harmful ? "liveness" : "requests" } }),
  },
  {
    name: "the image lacks a probe's program",
    rules: ["probe-never-runs"],
    fits: isServer,
    plant(subject, harmful) {
      subject.app.livenessProbe = { exec: { command: ["grpc_health_probe", "-addr=:9000"] } };
      subject.declare({ missingPrograms: [harmful ? "grpc_health_probe" : "perl"] });
    },
  },
  {
    name: "a probe names a port that is not there",
    rules: ["probe-never-runs"],
    fits: isPlainServer,
    plant(subject, harmful) {
      listenOnKnownPorts(subject);
      subject.app.livenessProbe = { httpGet: { port: harmful ? "plantde" : "planted" } };
    },
  },
  {
    name: "a probe pipes curl with no time limit",
    rules: ["probe-timeout-not-held"],
    fits: isPlainServer,
    plant(subject, harmful) {
      listenOnKnownPorts(subject);
      const script = `curl -s ${harmful ? "" : "--max-time 2"} http://localhost:${OPEN_PORT}/health | grep -q ok`;
      subject.app.livenessProbe = { exec: { command: ["sh", "-c", script] }, timeoutSeconds: 3 };
    },
  },
  {
    name: "a Job's process never exits",
    rules: ["job-never-ends", "job-deadline-exceeded"],
    fits: isPlainJob,
    plant: (subject, harmful) => subject.declare({ exit: harmful ? "never" : { after: "10s" } }),
  },
  {
    name: "a Job's proxy is no sidecar",
    rules: ["job-never-ends", "job-deadline-exceeded"],
    fits: isJob,
    plant(subject, harmful) {
      const proxy = { name: "planted", image: "example/proxy:1" };
      if (harmful) subject.pod.containers.push(proxy);
      else (subject.pod.initContainers ??= []).push({ ...proxy, restartPolicy: "Always" });
      subject.declare({ exit: "never", onSigterm: "drain" }, "planted");
    },
  },
  {
    name: "a Job slower than its deadline",
    rules: ["job-deadline-exceeded"],
    fits: isPlainJob,
    plant(subject, harmful) {
      subject.spec.activeDeadlineSeconds = harmful ? 100 : 200;
      subject.declare({ exit: { after: "2m" } });
    },
  },
  {
    name: "a Job's completions add up to over its deadline",
    rules: ["job-deadline-exceeded"],
    fits: isPlainJob,
    plant(subject, harmful) {
      Object.assign(subject.spec, { activeDeadlineSeconds: 200, completions: 4, parallelism: harmful ? 1 : 4 });
      subject.declare({ exit: { after: "1m" } });
    },
  },
];
