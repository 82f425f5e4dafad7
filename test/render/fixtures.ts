import { readFileSync } from "node:fs";
import { runScenario, Simulation } from "kubelet-sim";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

export const rollout = read("../../examples/rollout.yaml");
export const play = (name) => runScenario(read(`../conformance/scenarios/${name}.yaml`));

export function podNamed(name, container = {}) {
  const containers = [{ name: "app", image: "web:1", ...container }];
  return { apiVersion: "v1", kind: "Pod", metadata: { name }, spec: { containers } };
}

/** A run whose failed hook quotes the user's words. */
export function quoting(words) {
  const sim = new Simulation();
  sim.behave({ hooks: { postStart: { code: 1 } } });
  sim.apply(podNamed("web", { lifecycle: { postStart: { exec: { command: [words] } } } }));
  sim.advance("5s");
  return sim;
}
