import { ApiError, InputError, runScenario, UsageError } from "kubelet-sim";
import { expect, test } from "vitest";
import { pod, service } from "./web";

const scenario = (step: string) => `manifests: ${JSON.stringify([service(), pod("web")])}
until: 20s
steps:
  - { at: 10s, traffic: service/web, rate: 10, routingLag: { add: 0s, remove: 3s }, requestTakes: 0s }
  - ${step}
`;

test("traffic is a step", () => {
  const [traffic] = runScenario(scenario("{ at: 15s, delete: pod/web, force: true }")).traffics;
  expect(traffic).toMatchObject({ sent: 100, served: 50, refused: 30, unrouted: 20 });
});

test.each([
  ["traffic: service/wbe, rate: 1", ApiError, 'steps[1]: services "wbe" not found'],
  ["traffic: service/web, rate: 0", InputError, "steps[1].rate: "],
  ["traffic: service/web, rate: 1, port: 81", InputError, "steps[1].port: service/web has no port 81"],
  ["hang: pod/wbe", ApiError, 'steps[1]: pods "wbe" not found'],
  ["crash: pod/web, container: db", UsageError, 'steps[1]: The pod "web" has no container "db"'],
  ["boot: node-1", UsageError, 'steps[1]: Cannot boot node "node-1"'],
  ["delete: web", InputError, 'steps[1]: "web" is not of the form'],
  ["delete: pod, labels: { app: db }", UsageError, "steps[1]: No pod has the labels"],
])("the step { %s } cannot apply, and its error names its place", (step, type, message) => {
  const play = () => runScenario(scenario(`{ at: 15s, ${step} }`), { filename: "story.yaml" });
  expect(play).toThrow(type);
  expect(play).toThrow(`story.yaml:5: ${message}`);
});

test("a refusal by the API is part of the story", () => {
  const { trace } = runScenario(scenario("{ at: 15s, delete: pod/wbe }"));
  expect(trace.filter(({ type }) => type === "request.refused")).toMatchObject([{ code: 404 }]);
});

test.each([
  [{ sed: 2 }, /^options\.sed: unknown field/],
  [{ seed: "2" }, /^options\.seed: /],
  [{ filename: 7 }, /^options\.filename: /],
  [null, /^options: /],
  [2, /^options: /],
])("the options %j are refused, and the file is not blamed", (options, message) => {
  const play = () => runScenario(scenario("{ at: 15s, hang: pod/web }"), options as never);
  expect(play).toThrow(InputError);
  expect(play).toThrow(message);
});

test("a scenario's formatVersion is a number", () => {
  expect(() => runScenario('formatVersion: "1"\nuntil: 1s')).toThrow("must be the number 1, unquoted");
});
