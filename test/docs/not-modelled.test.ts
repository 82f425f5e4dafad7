import { readFileSync } from "node:fs";
import { expect, it, onTestFinished, vi } from "vitest";
import type * as Structs from "../../src/objects/schemas/struct";

const STRUCTS = "../../src/objects/schemas/struct";

/** A schema does not list its fields, so they are collected while it is built. A status is no strict struct. */
async function fieldsOfPodSpec() {
  const fields = new Set<string>();
  const original = await vi.importActual<typeof Structs>(STRUCTS);
  const struct = (shape: Structs.Shape) => {
    for (const field of Object.keys(shape)) fields.add(field);
    return original.struct(shape);
  };
  vi.resetModules();
  vi.doMock(STRUCTS, () => ({ ...original, struct }));
  onTestFinished(() => {
    vi.doUnmock(STRUCTS);
    vi.resetModules();
  });

  await import("../../src/objects/schemas/meta");
  fields.clear();
  await import("../../src/objects/schemas/pod");
  const ofEveryObject = ["kind", "metadata", "spec", "status"];
  return [...fields].filter((field) => !ofEveryObject.includes(field));
}

it("names every field of a pod's spec", async () => {
  const page = readFileSync(new URL("../../docs/not-modelled.md", import.meta.url), "utf8");
  const fields = await fieldsOfPodSpec();
  expect(fields).toEqual(expect.arrayContaining(["hostAliases", "stdinOnce", "httpHeaders", "nfs"]));
  expect(fields.filter((field) => !page.includes(`\`${field}\``))).toEqual([]);
});
