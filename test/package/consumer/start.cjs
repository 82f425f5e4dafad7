/* eslint-disable @typescript-eslint/no-require-imports -- this is the CommonJS consumer */
const { readFileSync } = require("node:fs");
const { Simulation } = require("kubelet-sim");

exports.start = () => {
  const sim = new Simulation();
  sim.behave({ listensAfter: "20s", onSigterm: "ignore" });
  sim.apply(readFileSync("k8s/pod.yaml", "utf8"));
  return sim;
};
