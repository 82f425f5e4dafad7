import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { connect } from "node:net";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import fc from "fast-check";
import { InputError, Simulation, UsageError } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { describe, expect, it } from "vitest";
import { SERVER_LIMITS } from "../../src/server/limits";
import { worldOf } from "../../src/simulation/simulation";
import { pod } from "../fixtures";
import { CONFIG_MAPS, configMap, PODS, served } from "./served";

const WAIT = { timeout: 60_000 };

function sendRaw(url, bytes) {
  const { hostname, port } = new URL(url);
  return text(connect(Number(port), hostname).end(bytes));
}

describe("the way in", () => {
  it("is on loopback, with a token of its own in a file that only its owner can read", async () => {
    const [{ server }, { server: other }] = [await served(), await served()];
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(server.token).not.toBe(other.token);
    expect(statSync(server.kubeconfig).mode & 0o777).toBe(0o600);
    expect(statSync(dirname(server.kubeconfig)).mode & 0o777).toBe(0o700);
  });

  it.each([{}, { authorization: "Bearer wrong" }, { authorization: "Bearer " }, { "impersonate-user": "admin" }])(
    "is shut to %j",
    async (headers) => {
      const { sim, server } = await served();
      for (const [method, path, body] of [
        ["GET", "/version"],
        ["POST", PODS, JSON.stringify(pod())],
      ]) {
        const response = await fetch(server.url + path, { method, headers, body });
        expect([response.status, await response.json()]).toMatchObject([
          401,
          { kind: "Status", reason: "Unauthorized" },
        ]);
      }
      expect(sim.list("pod")).toEqual([]);
    },
  );
});

describe("a malformed request gets a Status and changes nothing", () => {
  it("if it is not HTTP", async () => {
    const { server } = await served();
    const [head, body] = (await sendRaw(server.url, "hello\r\n\r\n")).split("\r\n\r\n");
    expect(head).toMatch(/^HTTP\/1.1 400/);
    expect(JSON.parse(body)).toMatchObject({ kind: "Status", code: 400 });
  });

  it("if its body is too large", async () => {
    const { sim, request } = await served();
    const { body } = await request("POST", CONFIG_MAPS, configMap("a", { text: "x".repeat(SERVER_LIMITS.bodyBytes) }));
    expect(body).toMatchObject({ kind: "Status", code: 413 });
    expect(sim.get("cm/a")).toBeUndefined();
  });

  it("if its body is nested without end", async () => {
    const { request } = await served();
    const deep = `{"metadata":{"name":"a"},"data":${"[".repeat(100_000)}${"]".repeat(100_000)}}`;
    for (const type of ["application/json", "application/yaml"])
      expect((await request("POST", CONFIG_MAPS, deep, type)).body).toMatchObject({ kind: "Status", code: 400 });
  });

  it("if the client goes in the middle of it", async () => {
    const { sim, server, request } = await served();
    const head = `POST ${PODS} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${server.token}\r\nContent-Length: 9999\r\n\r\n`;
    await sendRaw(server.url, head + JSON.stringify(pod()));
    expect((await request("GET", PODS)).code).toBe(200);
    expect(sim.list("pod")).toEqual([]);
    await expect(server.close()).resolves.toBeUndefined();
  });

  it("whatever its path, query and body", async () => {
    const { sim, server, request } = await served();
    sim.apply([pod(), configMap("web")]);
    const { api } = worldOf(sim).cluster;
    const word = fc.constantFrom("", "web", "status", "scale", "log", "eviction", "resize", "%", "..", "__proto__");
    const keys = ["limit", "continue", "labelSelector", "fieldSelector", "dryRun", "resourceVersion", "fieldManager"];
    const field = fc.constantFrom("metadata", "spec", "status", "kind", "apiVersion", "name", "labels", "__proto__");
    const types = [
      "json",
      "yaml",
      "merge-patch+json",
      "json-patch+json",
      "strategic-merge-patch+json",
      "apply-patch+yaml",
    ];
    const requests = fc.record({
      method: fc.constantFrom("GET", "POST", "PUT", "PATCH"),
      path: fc.tuple(
        fc.constantFrom(PODS, `${PODS}/web`, `${CONFIG_MAPS}/web`, "/apis"),
        fc.array(word, { maxLength: 1 }),
      ),
      query: fc.dictionary(fc.constantFrom(...keys), fc.string({ maxLength: 4 }), { maxKeys: 1 }),
      body: fc.oneof(
        fc.string(),
        fc.json(),
        fc.anything({ key: field, maxDepth: 3 }).map((data) => JSON.stringify(data)),
      ),
      type: fc.constantFrom(...types),
    });
    const property = fc.asyncProperty(requests, async ({ method, path, query, body, type }) => {
      const before = api.revision;
      const target = `${path.flat().join("/")}?${new URLSearchParams(query)}`;
      fc.pre(!(method === "GET" && target.includes("/log")));
      const answer = await request(method, target, method === "GET" ? undefined : body, `application/${type}`);
      if (answer.code < 300) return;
      // A real server has no Status for a group that it does not know.
      if (answer.code === 404 && typeof answer.body === "string") expect(target).toMatch(/^\/apis\//);
      else expect(answer.body).toMatchObject({ kind: "Status", status: "Failure", code: answer.code });
      expect(api.revision).toBe(before);
    });
    await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 1000), seed: 1 });
    await expect(server.close()).resolves.toBeUndefined();
  });
});

describe("a watcher that does not read", () => {
  const text = "x".repeat(10_000);
  const change = (sim, count) => {
    for (let i = 0; i < count; i++) sim.patch("cm/a", { data: { count: `${i}` } });
  };

  it("misses nothing if it catches up in time", async () => {
    const { sim, watch } = await served();
    sim.apply(configMap("a", { text }));
    const { events, read } = await watch(CONFIG_MAPS, "fieldSelector=metadata.name=a", { paused: true });
    change(sim, 2000);
    read();
    await expect.poll(() => events.length, WAIT).toBe(2001);
    expect(events.slice(1).map(({ object }) => Number(object.data.count))).toEqual([...Array(2000).keys()]);
  });

  it("holds nothing back, and gets a 410 once the history has moved on", async () => {
    const { sim, watch, request } = await served(undefined, new Simulation({ trace: "off" }));
    sim.apply(configMap("a", { text }));
    const { events, read, ended } = await watch(CONFIG_MAPS, "fieldSelector=metadata.name=a", { paused: true });
    for (let round = 0; round < 30; round++) {
      change(sim, SERVER_LIMITS.changesOfOneKind / 20);
      await request("GET", "/version");
    }
    read();
    await ended;
    expect(events.at(-1)).toMatchObject({ type: "ERROR", object: { code: 410 } });
    expect(events.length).toBeLessThan(SERVER_LIMITS.changesOfOneKind / 4);
  });
});

describe("close", () => {
  it("ends watches, removes the kubeconfig, and lets the simulation be served again", async () => {
    const { sim, server, watch } = await served({ speed: 100 });
    const { ended } = await watch(PODS);
    await Promise.all([server.close(), server.close()]);
    expect(await ended).toBe("cut");
    expect(existsSync(dirname(server.kubeconfig))).toBe(false);
    const { request } = await served({ speed: 0, port: Number(new URL(server.url).port) }, sim);
    expect((await request("GET", PODS)).code).toBe(200);
  });

  it("leaves nothing that keeps a process alive", async () => {
    const script = `
      import { Simulation } from "./src/index.ts";
      import { serve } from "./src/server/index.ts";
      const server = await serve(new Simulation(), { speed: 20 });
      const headers = { authorization: "Bearer " + server.token };
      const watch = await fetch(server.url + "/api/v1/pods?watch=1&allowWatchBookmarks=1", { headers });
      await server.close();
      await watch.text().catch(() => console.log("cut"));`;
    const args = ["--import=tsx", "--input-type=module", "--eval", script];
    expect((await promisify(execFile)(process.execPath, args, { timeout: 100_000 })).stdout).toBe("cut\n");
  });
});

describe("serve refuses", () => {
  it("a port that is taken, and a simulation that is being served", async () => {
    const { sim, server } = await served();
    const port = Number(new URL(server.url).port);
    await expect(serve(new Simulation(), { port })).rejects.toThrow(
      `Cannot listen on 127.0.0.1:${port}: address already`,
    );
    await expect(serve(sim)).rejects.toThrow(UsageError);
  });

  it.each([{ speed: -1 }, { speed: "20" }, { speed: Infinity }, { port: 70_000 }, { host: "0.0.0.0" }, { timers: {} }])(
    "the options %j",
    (options) => expect(serve(new Simulation(), options)).rejects.toThrow(InputError),
  );
});
