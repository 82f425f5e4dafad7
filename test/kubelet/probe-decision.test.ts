import { expect, it } from "vitest";
import { decide } from "../../src/kubelet/prober/decide";
import { rulesFor } from "../../src/versions/rules";

const running = { containerID: "containerd://1", state: { running: {} }, started: true };
const booting = { ...running, started: false };
const exited = { ...running, state: { terminated: {} } };
const usual = { kind: "liveness", phase: "Running", container: running, onHold: false, mayRestart: true, delayLeft: 0 };

it.for([
  ["a running container", {}, { next: "probe" }],
  ["a pod that has ended", { phase: "Failed" }, { next: "stop" }],
  ["a container that has never run", { container: { state: { waiting: {} } } }, { next: "park" }],
  ["a container that is about to be replaced", { onHold: true, container: exited }, { next: "park" }],
  ["a container that will restart", { container: exited }, { next: "park", fails: true }],
  ["a container that will not", { container: exited, mayRestart: false }, { next: "stop", fails: true }],
  ["the initial delay", { delayLeft: 1 }, { next: "wait" }],
  ["liveness before the start", { container: booting }, { next: "park" }],
  ["startup before the start", { kind: "startup", container: booting }, { next: "probe" }],
  ["startup after the start", { kind: "startup" }, { next: "park" }],
])("a probe worker decides on %s", ([, facts, decision]) => {
  expect(decide({ ...usual, rules: rulesFor({ kubernetesVersion: "1.34" }), ...facts })).toEqual(decision);
});
