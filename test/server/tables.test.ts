import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Simulation } from "../../src";
import { decode } from "../../src/objects/decode";
import { Catalog } from "../../src/server/discovery/catalog";
import { printerFor } from "../../src/server/tables";
import { firstMatch } from "../../src/server/tables/json-path";
import { worldOf } from "../../src/simulation/simulation";

const recording = JSON.parse(readFileSync(new URL("tables/recording.json", import.meta.url), "utf8"));
const definitions = recording.tables.find(({ kind }) => kind === "CustomResourceDefinition").rows;

function tableOf(kind: string, { kubernetesVersion = recording.kubernetesVersion, startTime = undefined } = {}) {
  const sim = new Simulation({ kubernetesVersion, startTime });
  for (const { object } of definitions) sim.apply({ ...object, metadata: { name: object.metadata.name } });
  const { cluster } = worldOf(sim);
  const resource = new Catalog(cluster, kubernetesVersion).all.find((each) => each.kind === kind)!;
  const { columnDefinitions, cells } = printerFor(resource, cluster);
  return { columns: columnDefinitions, cellsOf: (object) => cells(decode(object, cluster.rules)) };
}

describe.each(recording.tables)("the table of $kind", ({ kind, at, columns, rows }) => {
  test("has the real server's columns", () => {
    expect(tableOf(kind).columns).toMatchObject(columns);
  });

  test("has the real server's cells for the same objects", () => {
    const { cellsOf } = tableOf(kind, { startTime: at });
    expect(rows).not.toHaveLength(0);
    expect(rows.map(({ object }) => cellsOf(object))).toEqual(rows.map(({ cells }) => cells));
  });
});

test.each([
  ["Job", "Status", "1.29.0", "1.30.0"],
  ["CronJob", "Timezone", "1.29.0", "1.30.0"],
  ["PersistentVolumeClaim", "VolumeAttributesClass", "1.28.0", "1.29.0"],
  ["PriorityClass", "PreemptionPolicy", "1.31.0", "1.32.0"],
])("a %s has no %s column in %s, and has one in %s", (kind, column, before, after) => {
  const names = (kubernetesVersion) => tableOf(kind, { kubernetesVersion }).columns.map(({ name }) => name);
  expect(names(before)).toEqual(names(after).filter((name) => name !== column));
  expect(names(after)).toContain(column);
});

test("an object whose unread fields have the wrong types still has a row", () => {
  const metadata = { name: "odd" };
  const spec = { rules: "none", tls: 1, ingressClassName: {} };
  const ingress = { apiVersion: "networking.k8s.io/v1", kind: "Ingress", metadata, spec, status: [] };
  expect(tableOf("Ingress").cellsOf(ingress)).toEqual(["odd", "<none>", "*", "", "80", "<unknown>"]);
});

test.each([".constructor", ".list.length", ".list[?(@.a==1 || true)]", ".list[0", "..a", "list"])(
  "the JSONPath %s finds nothing",
  (path) => {
    expect(firstMatch(path, { list: [{ a: 1 }] })).toBeUndefined();
  },
);
