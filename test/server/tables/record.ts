// Asks a real API server for the Table of each kind in objects.yaml, with the object behind each row:
//   npm run -s lab:run -- test/server/tables/record.ts > test/server/tables/recording.json
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { isBuiltInNamespaced, pluralOf } from "../../../src/objects/kinds";

const MADE_BY_THE_CLUSTER = [
  { apiVersion: "v1", kind: "Namespace" },
  { apiVersion: "apps/v1", kind: "ReplicaSet" },
  { apiVersion: "apps/v1", kind: "ControllerRevision" },
];
const MOST_ROWS = 6;
const LEFT_OUT = ["description", "managedFields", "machineID", "systemUUID", "bootID"];

function pathOf({ apiVersion, kind }) {
  const root = apiVersion === "v1" ? "/api" : "/apis";
  const scope = isBuiltInNamespaced(kind) === false ? "" : "/namespaces/default";
  return `${root}/${apiVersion}${scope}/${pluralOf(kind)}`;
}

export default async function record({ url, token }) {
  process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0"; // The lab's server signs its own certificate.

  async function send(method, path, headers, body?) {
    headers = { ...headers, Authorization: `Bearer ${token}` };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return JSON.parse(await response.text(), (key, value) => (LEFT_OUT.includes(key) ? undefined : value));
  }

  async function tableOf({ apiVersion, kind }) {
    const accept = { Accept: "application/json;as=Table;v=v1;g=meta.k8s.io" };
    // Ages are in whole seconds, so ask well inside one.
    if (Date.now() % 1000 > 700) await sleep(350);
    const at = new Date();
    const table = await send("GET", `${pathOf({ apiVersion, kind })}?includeObject=Object&limit=${MOST_ROWS}`, accept);
    const rows = table.rows.map(({ cells, object }) => ({ cells, object }));
    return { kind, at, columns: table.columnDefinitions, rows };
  }

  const objects = parse(readFileSync(new URL("objects.yaml", import.meta.url), "utf8"));
  for (const { status, ...object } of objects) {
    await send("POST", pathOf(object), { "Content-Type": "application/json" }, object);
    const statusPath = `${pathOf(object)}/${object.metadata.name}/status`;
    if (status) await send("PATCH", statusPath, { "Content-Type": "application/merge-patch+json" }, { status });
    if (object.kind === "CustomResourceDefinition") await sleep(1000);
  }
  await sleep(8000);

  const kinds = new Map([...objects, ...MADE_BY_THE_CLUSTER].map((object) => [object.kind, object]));
  const tables = [];
  for (const object of kinds.values()) tables.push(await tableOf(object));
  const { gitVersion } = await send("GET", "/version", {});
  return { kubernetesVersion: gitVersion, tables };
}
