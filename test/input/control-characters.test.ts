import { join } from "node:path";
import { check, runScenario, Simulation, SimulationError, timeline } from "kubelet-sim";
import { expect, it } from "vitest";
import { folder, kubeletSim, workload } from "../cli/command";
import { pod, started, thrownBy } from "../fixtures";

/** ESC, a bell, the one-byte CSI, a right-to-left override and a carriage return. */
const ODD = "a\x1b[2J\x07\x9b\u202e\rz";
const ESCAPED = /a\\u\{?0*1b\}?\[2J/;
// eslint-disable-next-line no-control-regex -- these are what must not get through
const CONTROL = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/;

const sim = () => started(pod()).sim;

function admitting(hook) {
  const simulation = new Simulation();
  simulation.admit(hook);
  simulation.apply(pod());
}

it.each([
  ["a name", () => sim().apply(pod({}, {}, ODD))],
  ["a container's name", () => sim().apply(pod({ name: ODD }))],
  ["an unknown field", () => sim().apply(pod({ [ODD]: 1 }))],
  ["a kind", () => sim().apply({ ...pod(), apiVersion: ODD, kind: "", metadata: { name: ODD } })],
  ["a file's name", () => sim().apply("kind: Pod", { filename: ODD })],
  ["a reference", () => sim().delete(`pod/${ODD}`)],
  ["an option", () => new Simulation({ [ODD]: 1 })],
  ["a behaviour", () => sim().behave({ listensAfter: ODD })],
  ["a step", () => runScenario({ steps: [{ at: "0s", crash: `pod/${ODD}` }], until: "1s" }, { filename: ODD })],
  ["a behaviour file", () => check(workload(), { behaviors: JSON.stringify([{ [ODD]: 1 }]) })],
  [
    "what a hook throws",
    () =>
      admitting(() => {
        throw new Error(ODD);
      }),
  ],
  ["a file of check", () => check({ name: ODD, text: "kind: Pod" })],
])("writes control characters in %s as escapes in the error", (_, act) => {
  const error = thrownBy(act);
  expect(error).toBeInstanceOf(SimulationError);
  expect(error.message).toMatch(ESCAPED);
  expect(error.message + error.stack).not.toMatch(CONTROL);
});

/** Valid, since a server takes any text in these fields. */
const odd = { image: `web${ODD}`, command: [ODD], livenessProbe: { exec: { command: [ODD] } } };
const scenario = JSON.stringify({ manifests: [pod(odd)], behaviors: [{ match: { container: ODD } }], until: "1m" });

it("keeps them in the objects, and out of the timeline", () => {
  const played = runScenario(scenario);
  expect(played.get("pod/web").spec.containers[0].command).toEqual([ODD]);
  expect(timeline(played)).not.toMatch(CONTROL);
});

it.each(["text", "json", "sarif", "junit", "github"])("keeps them out of check --output %s", async (output) => {
  const root = folder({
    [`${ODD}.json`]: JSON.stringify(workload({ app: odd })),
    "bad.json": JSON.stringify(workload({ name: ODD })),
  });
  const { code, stdout, stderr } = await kubeletSim(["check", root, join(root, `no${ODD}`), "--output", output]);
  expect(code).toBe(2);
  expect(stdout + stderr).toMatch(ESCAPED);
  expect(stdout + stderr).not.toMatch(CONTROL);
  if (output === "json") expect(JSON.parse(stdout).workloads[0].file).toContain(ODD);
});

it.each(["text", "json", "svg"])("keeps them out of run --output %s", async (output) => {
  const { code, stdout } = await kubeletSim(["run", "-", "--output", output], { input: scenario });
  expect(code).toBe(0);
  expect(stdout).not.toMatch(CONTROL);
  if (output === "text") expect(stdout).toMatch(ESCAPED);
  if (output === "json") expect(JSON.stringify(JSON.parse(stdout))).toContain(JSON.stringify([ODD]));
});

it.each([[["run", ODD]], [["serve", ODD]], [["check", `--${ODD}`]], [["check", "-", "--runtime", ODD]]])(
  "keeps them out of the command's own errors (%#)",
  async (args) => {
    const { code, stderr } = await kubeletSim(args);
    expect(code).toBe(2);
    expect(stderr).toMatch(ESCAPED);
    expect(stderr).not.toMatch(CONTROL);
  },
);
