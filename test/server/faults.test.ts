import { InputError } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { pod, thrownBy } from "../fixtures";
import { CONFIG_MAPS, configMap, PODS, served } from "./served";

const WAIT = { timeout: 60_000 };

describe("dropWatches", () => {
  it("breaks the connections of all watches, or ends those of one kind gracefully", async () => {
    const { server, watch } = await served();
    const [pods, configMaps] = [await watch(PODS), await watch(CONFIG_MAPS)];
    expect(server.dropWatches({ resource: "po", gracefully: true })).toBe(1);
    expect(await pods.ended).toBe("gracefully");
    expect(server.dropWatches()).toBe(1);
    expect(await configMaps.ended).toBe("cut");
    expect(server.dropWatches()).toBe(0);
  });

  it("loses nothing for a client that goes on from its last version", async () => {
    const { sim, server, request, watch } = await served();
    const { resourceVersion } = (await request("GET", CONFIG_MAPS)).body.metadata;
    server.dropWatches();
    sim.apply([configMap("a"), configMap("a", { key: "new" })]);
    sim.delete("cm/a");
    const { events } = await watch(CONFIG_MAPS, `resourceVersion=${resourceVersion}`);
    await expect.poll(() => events.map(({ type }) => type), WAIT).toEqual(["ADDED", "MODIFIED", "DELETED"]);
  });
});

describe("expireHistory", () => {
  it("gives a 410 to a watch or a page from any version so far, and none to a new list's", async () => {
    const { sim, server, request, watch } = await served();
    sim.apply([configMap("a"), configMap("b")]);
    const { resourceVersion, continue: token } = (await request("GET", `${CONFIG_MAPS}?limit=1`)).body.metadata;
    server.expireHistory();

    const old = await watch(CONFIG_MAPS, `resourceVersion=${resourceVersion}`);
    await old.ended;
    expect(old.events).toMatchObject([{ type: "ERROR", object: { kind: "Status", code: 410, reason: "Expired" } }]);
    expect((await request("GET", `${CONFIG_MAPS}?limit=1&continue=${token}`)).code).toBe(410);

    const { metadata } = (await request("GET", CONFIG_MAPS)).body;
    const fresh = await watch(CONFIG_MAPS, `resourceVersion=${metadata.resourceVersion}`);
    sim.apply(configMap("c"));
    await expect.poll(() => fresh.events, WAIT).toMatchObject([{ type: "ADDED" }]);
  });

  it("leaves an open watch alone", async () => {
    const { sim, server, watch } = await served();
    const { events } = await watch(PODS);
    sim.apply(pod({}, {}, "before"));
    server.expireHistory();
    sim.apply(pod({}, {}, "after"));
    await expect.poll(() => events.map(({ object }) => object.metadata.name), WAIT).toEqual(["before", "after"]);
  });
});

describe("failRequests", () => {
  it.each([
    [429, "TooManyRequests"],
    [500, "InternalError"],
    [503, "ServiceUnavailable"],
  ])("answers %i once, and changes nothing", async (code, reason) => {
    const { sim, server, request } = await served();
    server.failRequests({ code });
    const refused = await request("POST", PODS, pod());
    expect(refused).toMatchObject({ code, body: { kind: "Status", code, reason } });
    expect(refused.headers.get("retry-after")).toBe(code === 429 ? "1" : null);
    expect(sim.list("pod")).toEqual([]);
    expect((await request("POST", PODS, pod())).code).toBe(201);
  });

  it("keeps a 409 for a request that could conflict", async () => {
    const { server, request } = await served();
    server.failRequests({ code: 409 });
    expect((await request("POST", CONFIG_MAPS, configMap("a"))).code).toBe(201);
    expect((await request("GET", `${CONFIG_MAPS}/a`)).code).toBe(200);
    const { body } = await request("PUT", `${CONFIG_MAPS}/a`, configMap("a"));
    expect(body).toMatchObject({ code: 409, reason: "Conflict", details: { name: "a", kind: "configmaps" } });
  });

  it("strikes only its verb, resource and name, as often as asked", async () => {
    const { sim, server, request } = await served();
    sim.apply([pod(), pod({}, {}, "other"), configMap("web")]);
    server.failRequests({ code: 500, verb: "get", resource: "pods", name: "web", times: 2 });
    const paths = [PODS, `${PODS}/other`, `${CONFIG_MAPS}/web`, `${PODS}/web/status`, ...Array(3).fill(`${PODS}/web`)];
    const codes = [];
    for (const path of paths) codes.push((await request("GET", path)).code);
    expect(codes).toEqual([200, 200, 200, 200, 500, 500, 200]);
  });

  it("lasts until it is ended", async () => {
    const { server, request } = await served();
    const end = server.failRequests({ code: 503, times: Infinity });
    expect([(await request("GET", PODS)).code, (await request("GET", `${PODS}?watch=1`)).code]).toEqual([503, 503]);
    end();
    expect((await request("GET", PODS)).code).toBe(200);
  });

  it.each([
    [{ code: 404 }, "fault.code"],
    [{ code: 500, verb: "put" }, "fault.verb"],
    [{ code: 500, resource: "pdos" }, 'no resource "pdos"'],
    [{ code: 500, resource: "pods/statsu" }, '"statsu" is not one of'],
    [{ code: 500, resource: "pods/log/app" }, '"log/app" is not one of'],
    [{ code: 500, verb: "create", resource: "pods", name: "web" }, "the path of a create has no name"],
    [{ code: 500, verb: "watch", name: "web" }, "the path of a watch has no name"],
    [{ code: 409, resource: "pods/eviction" }, "must be create for pods/eviction"],
    [{ code: 429, verb: "delete", resource: "pods/eviction" }, "must be create for pods/eviction"],
    [{ code: 500, verb: "create", resource: "pods/status" }, "must be get or update or patch"],
    [{ code: 500, times: 0 }, "fault.times"],
    [{ code: 500, kind: "Pod" }, "fault.kind: unknown field"],
  ])("refuses %j, which would never strike", async (fault, message) => {
    const { server } = await served();
    const error = thrownBy(() => server.failRequests(fault));
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  });
});
