// A selector that an index can answer gives what a scan would.
import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { pod } from "../cluster/manifests";
import { PODS, served } from "./served";

const EVENTS = "/api/v1/namespaces/default/events";

async function withPods() {
  const sim = new Simulation({ nodes: 2 });
  const on = (node) => ({ nodeName: `node-${node}` });
  sim.apply([pod("c", on(1), { app: "web" }), pod("a.b", on(1), { app: "web" }), pod("b", on(2), { app: "db" })]);
  sim.apply(pod("c", on(2), { app: "web" }), { namespace: "team" });
  sim.advance("5s");
  const { request } = await served({ speed: 0 }, sim);
  const listed = async (path) =>
    (await request("GET", path)).body.items.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
  return { sim, request, listed };
}

it.each([
  [`${PODS}?labelSelector=app=web`, ["default/a.b", "default/c"]],
  [`${PODS}?labelSelector=app=web,app=db`, []],
  [`${PODS}?labelSelector=app!=web`, ["default/b"]],
  [`${PODS}?labelSelector=app in (web,db)`, ["default/a.b", "default/b", "default/c"]],
  [`${PODS}?fieldSelector=spec.nodeName=node-2`, ["default/b"]],
  [`${PODS}?fieldSelector=metadata.name!=c`, ["default/a.b", "default/b"]],
  [`${PODS}?fieldSelector=metadata.name=c&labelSelector=app=db`, []],
  ["/api/v1/pods?labelSelector=app=web", ["default/a.b", "default/c", "team/c"]],
  ["/api/v1/pods?fieldSelector=metadata.name=c", ["default/c", "team/c"]],
])("lists %s", async (path, names) => {
  const { listed } = await withPods();
  expect(await listed(path)).toEqual(names);
});

it("pages through what a selector matches", async () => {
  const { request, listed } = await withPods();
  const path = `${PODS}?labelSelector=app=web&limit=1`;
  const { items, metadata } = (await request("GET", path)).body;
  expect(items).toMatchObject([{ metadata: { name: "a.b" } }]);
  expect(await listed(`${path}&continue=${metadata.continue}`)).toEqual(["default/c"]);
});

it("finds each Event by its name and by its object's, from when it is made until it expires", async () => {
  const { sim, request, listed } = await withPods();
  const about = (name) => listed(`${EVENTS}?fieldSelector=involvedObject.name=${name}`);
  expect(await about("d.e")).toEqual([]);
  sim.apply(pod("d.e"));
  sim.advance("5s");
  const { events } = sim.pod("d.e");
  expect(await about("d.e")).toEqual(events.map(({ metadata }) => `default/${metadata.name}`));
  const { name, uid } = events[0].metadata;
  expect((await request("GET", `${EVENTS}/${name}`)).body.metadata.uid).toBe(uid);
  expect(sim.get(`event/${name}`, { namespace: "team" })).toBeUndefined();
  sim.advance("2h");
  expect((await request("GET", `${EVENTS}/${name}`)).code).toBe(404);
});
