import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { logOf } from "../../src/server/logs";
import { container, pod, started, thrownBy } from "../fixtures";
import { PODS, served } from "./served";

const read = (sim: Simulation, options = {}) =>
  logOf(sim, sim.pod("web").object, { previous: false, ...options })
    ?.lines()
    .map(({ text }) => text);

const several = pod({}, { initContainers: [container("i")], containers: [container("a"), container("b")] });
const waiting = 'container "app" in pod "web" is waiting to start';

it.each([
  [several, {}, {}, "a container name must be specified for pod web, choose one of: [i a b]"],
  [several, {}, { container: "zz" }, "container zz is not valid for pod web"],
  [pod(), {}, { previous: true }, 'previous terminated container "app" in pod "web" not found'],
  [pod(), { imagePull: { takes: "1m" } }, {}, `${waiting}: ContainerCreating`],
  [pod({}, { initContainers: [container("i")] }), { exit: "never" }, {}, `${waiting}: PodInitializing`],
])("refuses a log that is not there: %#", (manifest, behavior, options, message) => {
  const { sim } = started(manifest, { behavior });
  expect(thrownBy(() => read(sim, options))).toMatchObject({ code: 400, reason: "BadRequest", message });
});

it("says that an image cannot be pulled, in the words of each state", () => {
  const { sim, web } = started(pod(), { behavior: { imagePull: { fails: true } }, after: 0 });
  for (const [reason, words] of [
    ["ErrImagePull", "image can't be pulled"],
    ["ImagePullBackOff", "trying and failing to pull image"],
  ]) {
    sim.runUntil(() => web.object.status.containerStatuses?.[0].state.waiting.reason === reason);
    expect(() => read(sim)).toThrow(`${waiting}: ${words}`);
  }
});

it("has none for a pod with no node, and cannot reach a node that is cut off", () => {
  expect(read(started(pod({}, { nodeSelector: { disk: "ssd" } })).sim)).toBeUndefined();
  const { sim } = started(pod());
  sim.partition("node-1");
  expect(thrownBy(() => read(sim))).toMatchObject({ code: 500, message: expect.stringContaining("dial tcp") });
});

it("gives the run before with `previous`, which in a back-off is the last one", () => {
  const behavior = ({ run }) => ({ logs: [`run ${run}`], exit: { after: "5s", code: 1 } });
  const { sim, web } = started(pod(), { behavior, after: 0 });
  sim.runUntil(() => web.restarts === 1);
  expect([read(sim), read(sim, { previous: true })]).toEqual([["run 1"], ["run 0"]]);
  sim.runUntil(() => web.object.status.containerStatuses[0].state.waiting);
  const last = [`run ${web.restarts}`];
  expect([read(sim), read(sim, { previous: true })]).toEqual([last, last]);
});

it("lets a client follow a log from its tail to its end, with each line once", async () => {
  const command = ["sh", "-c", "echo a; echo b; for i in 1 2 3; do sleep 20; echo $i; echo $i; done"];
  const { sim } = started(pod({ command }, { restartPolicy: "Never" }));
  const { server } = await served({ speed: 0 }, sim);
  const headers = { authorization: `Bearer ${server.token}` };
  const response = await fetch(`${server.url}${PODS}/web/log?follow=true&tailLines=1`, { headers });
  for (let round = 0; round < 4; round++) {
    sim.advance("20s");
    await fetch(`${server.url}/version`, { headers }).then((answer) => answer.text());
  }
  expect(await response.text()).toBe("b\n1\n1\n2\n2\n3\n3\n");
});
