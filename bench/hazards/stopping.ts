import type * as k8s from "@kubernetes/client-node";
import { CLOSED_PORT, isPlainServer, listenOnKnownPorts, OPEN_PORT, type Hazard } from "./hazard";
import type { Subject } from "./subject";

/** Its stop is all ours to set up: no hook of the chart's takes part in it. */
function stopsPlainly(subject: Subject): boolean {
  return isPlainServer(subject) && subject.pod.containers.every(({ lifecycle }) => !lifecycle?.preStop);
}

function setStop({ pod, app }: Subject, graceSeconds: number, preStop?: k8s.V1LifecycleHandler): void {
  pod.terminationGracePeriodSeconds = graceSeconds;
  app.lifecycle = { ...app.lifecycle, preStop };
}

/** Has a shell start the app, where the script says `APP`. */
function wrap({ app }: Subject, script: string): void {
  const program = app.command?.[0] ?? "/app/server";
  app.command = ["/bin/sh", "-c", script.replace("APP", program)];
  delete app.args;
}

function shortGrace(seconds: number): Hazard {
  return {
    name: `a grace period of ${seconds} s for a 20 s shutdown`,
    rules: ["killed-while-stopping"],
    fits: stopsPlainly,
    plant(subject, harmful) {
      setStop(subject, harmful ? seconds : 25);
      subject.declare({ onSigterm: { exitAfter: "20s" } });
    },
  };
}

export const STOPPING: Hazard[] = [
  {
    name: "the image lacks preStop's sleep",
    rules: ["hook-fails"],
    fits: stopsPlainly,
    plant(subject, harmful) {
      setStop(subject, 30, harmful ? { exec: { command: ["sleep", "5"] } } : { sleep: { seconds: 5 } });
      subject.declare({ missingPrograms: ["sleep"] });
    },
  },
  {
    name: "preStop asks a closed port",
    rules: ["hook-fails"],
    fits: stopsPlainly,
    plant(subject, harmful) {
      listenOnKnownPorts(subject);
      setStop(subject, 30, { httpGet: { path: "/drain", port: harmful ? CLOSED_PORT : OPEN_PORT } });
    },
  },
  {
    name: "preStop sleeps past the grace period",
    rules: ["prestop-outlasts-grace"],
    fits: stopsPlainly,
    plant: (subject, harmful) =>
      setStop(subject, 30, { exec: { command: ["sh", "-c", `sleep ${harmful ? 45 : 15}`] } }),
  },
  {
    name: "the app ignores SIGTERM",
    rules: ["sigterm-ignored"],
    fits: stopsPlainly,
    plant: (subject, harmful) => subject.declare({ onSigterm: harmful ? "ignore" : "drain" }),
  },
  {
    name: "the app ignores its image's stop signal",
    rules: ["sigterm-ignored"],
    fits: stopsPlainly,
    plant(subject, harmful) {
      subject.declare({
        stopSignal: "SIGQUIT",
        onSigterm: "drain",
        onSignal: { SIGQUIT: harmful ? "ignore" : "drain" },
      });
    },
  },
  {
    name: "a shell stays PID 1",
    rules: ["sigterm-ignored"],
    // With a shared process namespace, the shell is not PID 1.
    fits: (subject) => stopsPlainly(subject) && !subject.pod.shareProcessNamespace && !subject.pod.hostPID,
    plant: (subject, harmful) =>
      wrap(subject, harmful ? "echo starting; APP | tee /tmp/log" : "echo starting; exec APP"),
  },
  {
    name: "a shell's trap does not wait for the app",
    rules: ["killed-while-stopping"],
    fits: stopsPlainly,
    plant(subject, harmful) {
      setStop(subject, 30);
      wrap(subject, `APP & pid=$!; trap 'kill -TERM $pid; ${harmful ? "exit 0" : "wait $pid"}' TERM; wait $pid`);
      subject.declare({ onSigterm: { exitAfter: "10s" } });
    },
  },
  shortGrace(0),
  shortGrace(1),
  shortGrace(15),
  {
    name: "preStop and shutdown add up to over the grace period",
    rules: ["killed-while-stopping"],
    fits: stopsPlainly,
    plant(subject, harmful) {
      setStop(subject, harmful ? 30 : 40, { sleep: { seconds: 15 } });
      subject.declare({ onSigterm: "drain", requestTakes: "20s" });
    },
  },
];
