// Each route of the server, asked about every object of a cluster, or once about the whole.
import { ok, strictEqual } from "node:assert";
import { Agent, request, type IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { Simulation } from "kubelet-sim";
import { serve, type Server } from "kubelet-sim/server";
import { barePods, deployment, emptyCluster, manyDeployments, names, nodesOf, object, pod, settle } from "./clusters";
import { tenfold, type Piece } from "./piece";

const SIZE = 40;
const CORE = "/api/v1/namespaces/default";
const APPS = "/apis/apps/v1/namespaces/default";
const TABLE = { accept: "application/json;as=Table;v=v1;g=meta.k8s.io" };
const MERGE = { "content-type": "application/merge-patch+json" };
const APPLY = { "content-type": "application/apply-patch+yaml" };

class Client {
  readonly agent = new Agent({ keepAlive: true });

  constructor(private readonly server: Server) {}

  open(method: string, path: string, body?: object, more?: object): Promise<IncomingMessage> {
    const headers = { authorization: `Bearer ${this.server.token}`, "content-type": "application/json", ...more };
    return new Promise((resolve, reject) =>
      request(this.server.url + path, { method, headers, agent: this.agent }, resolve)
        .on("error", reject)
        .end(body && JSON.stringify(body)),
    );
  }

  async send(method: string, path: string, body?: object, headers?: object): Promise<string> {
    const response = await this.open(method, path, body, headers);
    const answer = await text(response);
    ok(response.statusCode! < 300, answer);
    return answer;
  }

  async list(path: string): Promise<{ items: unknown[]; metadata: { continue?: string } }> {
    return JSON.parse(await this.send("GET", path));
  }

  /** Resolves, once the watch is open, to the function that waits for that many events. */
  async watch(path: string): Promise<(events: number) => Promise<void>> {
    const response = await this.open("GET", path);
    const reader = createInterface(response).on("error", () => undefined);
    const lines = reader[Symbol.asyncIterator]();
    return async (events) => {
      for (let heard = 0; heard < events; heard++) ok(JSON.parse((await lines.next()).value).type !== "ERROR");
    };
  }
}

type Ask = (client: Client, sim: Simulation, size: number) => Promise<unknown>;

function route(name: string, start: (size: number) => Simulation, ask: Ask): Piece {
  return tenfold(`route ${name}`, SIZE, async (count, afterwards) => {
    const sim = start(count);
    const server = await serve(sim, { speed: 0 });
    const client = new Client(server);
    afterwards(() => server.close());
    afterwards(() => client.agent.destroy());
    return () => ask(client, sim, count);
  });
}

function onEach(
  name: string,
  start: (size: number) => Simulation,
  ask: (client: Client, name: string) => Promise<unknown>,
): Piece {
  const askAll: Ask = async (client, _, count) => {
    for (const each of names(count)) await ask(client, each);
  };
  return route(name, start, askAll);
}

const definition = (name: string) =>
  object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `things.${name}.example.com`, {
    spec: {
      group: `${name}.example.com`,
      scope: "Namespaced",
      names: { kind: "Thing", plural: "things" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }],
    },
  });

const customKinds = (count: number) => settle(emptyCluster(1), ...names(count).map(definition));
const LABEL = { metadata: { labels: { tier: "front" } } };

export const ROUTES: Piece[] = [
  onEach("create", emptyCluster, (client, name) => client.send("POST", `${CORE}/pods`, pod(name))),
  onEach("get", barePods, (client, name) => client.send("GET", `${CORE}/pods/${name}`)),
  onEach("update", barePods, async (client, name) =>
    client.send("PUT", `${CORE}/pods/${name}`, JSON.parse(await client.send("GET", `${CORE}/pods/${name}`))),
  ),
  onEach("patch", barePods, (client, name) => client.send("PATCH", `${CORE}/pods/${name}`, LABEL, MERGE)),
  onEach("apply", emptyCluster, (client, name) =>
    client.send("PATCH", `${APPS}/deployments/${name}?fieldManager=bench`, deployment(name, 1), APPLY),
  ),
  onEach("scale", manyDeployments, (client, name) =>
    client.send("PATCH", `${APPS}/deployments/${name}/scale`, { spec: { replicas: 3 } }, MERGE),
  ),
  onEach("delete", barePods, (client, name) => client.send("DELETE", `${CORE}/pods/${name}`)),
  onEach("eviction", barePods, (client, name) =>
    client.send("POST", `${CORE}/pods/${name}/eviction`, object("policy/v1", "Eviction", name)),
  ),
  onEach("log", barePods, (client, name) => client.send("GET", `${CORE}/pods/${name}/log`)),
  onEach("list, by each label", barePods, async (client, name) =>
    strictEqual((await client.list(`${CORE}/pods?labelSelector=app=${name}`)).items.length, 1),
  ),
  onEach("list, by each name", barePods, async (client, name) =>
    strictEqual((await client.list(`${CORE}/pods?fieldSelector=metadata.name=${name}`)).items.length, 1),
  ),
  onEach("list, of each pod's Events", barePods, async (client, name) =>
    ok((await client.list(`${CORE}/events?fieldSelector=involvedObject.name=${name}`)).items.length),
  ),
  onEach("deletecollection, by each label", barePods, (client, name) =>
    client.send("DELETE", `${CORE}/pods?labelSelector=app=${name}`),
  ),
  onEach("discovery, of each group", customKinds, (client, name) => client.send("GET", `/apis/${name}.example.com/v1`)),
  onEach("list, of each custom kind", customKinds, (client, name) =>
    client.list(`/apis/${name}.example.com/v1/things`),
  ),

  route("get, of each Event", barePods, async (client, sim) => {
    for (const { metadata } of sim.list("event")) await client.send("GET", `${CORE}/events/${metadata.name}`);
  }),
  route("list, by each node", barePods, async (client, sim) => {
    for (const node of nodesOf(sim))
      ok((await client.list(`/api/v1/pods?fieldSelector=spec.nodeName=${node}`)).items.length);
  }),
  route("list", barePods, async (client, _, pods) =>
    strictEqual((await client.list(`${CORE}/pods`)).items.length, pods),
  ),
  route("list, in pages", barePods, async (client, _, pods) => {
    let [token, listed]: [string | undefined, number] = ["", 0];
    while (token !== undefined) {
      const { items, metadata } = await client.list(`${CORE}/pods?limit=10&continue=${token}`);
      [token, listed] = [metadata.continue, listed + items.length];
    }
    strictEqual(listed, pods);
  }),
  route("tables", manyDeployments, async (client) => {
    for (const path of [
      `${CORE}/pods`,
      `${CORE}/events`,
      `${CORE}/services`,
      `${CORE}/endpoints`,
      `${APPS}/deployments`,
      "/api/v1/nodes",
    ])
      ok(JSON.parse(await client.send("GET", path, undefined, TABLE)).rows.length);
  }),
  route("discovery", customKinds, async (client) => {
    for (const path of ["/api", "/apis", "/openapi/v3"]) await client.send("GET", path);
    await client.send("GET", "/apis", undefined, {
      accept: "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList",
    });
  }),
  route("deletecollection", barePods, async (client, sim) => {
    await client.send("DELETE", `${CORE}/pods`);
    strictEqual(settle(sim).list("pod").length, 0);
  }),
  route("watch", barePods, async (client, sim, pods) => {
    const hear = await client.watch(`${CORE}/pods?watch=1`);
    for (const name of names(pods)) sim.patch(`pod/${name}`, LABEL);
    await hear(2 * pods);
  }),
  route("watch, of each pod by name", barePods, async (client, _, pods) => {
    const watches = [];
    for (const name of names(pods))
      watches.push(await client.watch(`${CORE}/pods?watch=1&fieldSelector=metadata.name=${name}`));
    for (const name of names(pods)) await client.send("PATCH", `${CORE}/pods/${name}`, LABEL, MERGE);
    for (const hear of watches) await hear(2);
  }),
];
