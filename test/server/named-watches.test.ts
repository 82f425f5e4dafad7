import { expect, it, vi } from "vitest";
import { SERVER_LIMITS } from "../../src/server/limits";
import { CONFIG_MAPS, configMap, served } from "./served";

const story = (events) => events.map(({ type, object }) => `${type} ${object.data?.step}`);

it("a watch of one name hears that name's past and future, even of an object that is made anew", async () => {
  const { sim, watch } = await served();
  const [{ metadata }] = sim.apply(configMap("a", { step: "0" }));
  sim.apply([configMap("b", { step: "other" }), configMap("a", { step: "1" })]);
  const { events } = await watch(
    CONFIG_MAPS,
    `fieldSelector=metadata.name=a&resourceVersion=${metadata.resourceVersion}`,
  );
  await vi.waitFor(() => expect(story(events)).toEqual(["MODIFIED 1"]));
  sim.delete("configmap/a");
  sim.apply(configMap("a", { step: "2" }));
  await vi.waitFor(() => expect(story(events)).toEqual(["MODIFIED 1", "DELETED 1", "ADDED 2"]));
});

it("a watch of one name is not left behind by changes to other objects", async () => {
  const { sim, watch } = await served();
  const { events } = await watch(CONFIG_MAPS, "fieldSelector=metadata.name=a");
  for (let step = 0; step < 1.1 * SERVER_LIMITS.changesOfOneKind; step++)
    sim.apply(configMap("b", { step: `${step}` }));
  sim.apply(configMap("a", { step: "0" }));
  await vi.waitFor(() => expect(story(events)).toEqual(["ADDED 0"]));
});

it("a watch of all but one name hears of the others", async () => {
  const { sim, watch } = await served();
  const { events } = await watch(CONFIG_MAPS, "fieldSelector=metadata.name!=a,metadata.name!=kube-root-ca.crt");
  sim.apply([configMap("a", { step: "0" }), configMap("b", { step: "1" })]);
  await vi.waitFor(() => expect(story(events)).toEqual(["ADDED 1"]));
});
