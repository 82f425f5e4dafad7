import type { V1Pod } from "@kubernetes/client-node";
import { describe, expect, it } from "vitest";
import { InputError, LimitError } from "../../src/errors";
import { LIMITS } from "../../src/limits";
import { locate, readManifests, readYaml } from "../../src/objects/read";
import { pod, refusal } from "./fixtures";

const POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: nginx:1.27
`;
const objects = (input: Parameters<typeof readManifests>[0]) => readManifests(input).map(({ object }) => object);
const data = (text: string) => readYaml(text)[0]!.data;

describe("reading manifests", () => {
  it.each([
    ["empty and comment-only documents", `---\n# nothing\n---\n${POD}---\n`],
    ["a byte-order mark and CRLF", `\ufeff${POD.replaceAll("\n", "\r\n")}`],
    ["a byte-order mark where files were joined", `---\n\ufeff${POD}`],
    ["JSON indented with tabs", JSON.stringify(pod(), null, "\t")],
    ["a List", JSON.stringify({ apiVersion: "v1", kind: "List", items: [pod()] })],
    ["a PodList", { apiVersion: "v1", kind: "PodList", items: [{ metadata: pod().metadata, spec: pod().spec }] }],
    ["a repeated key, of which the last wins", POD.replace("name: web", "name: old\n  name: web")],
  ])("gives the clean file's result for %s", (_, input) => {
    expect(objects(input)).toEqual([pod()]);
  });

  it("reads scalars as kubectl does", () => {
    expect(data("[0644, 0o17, 08, 0x1f, 1_000, 1e3, -.5, yes, off, N]")).toEqual([
      420,
      15,
      8,
      31,
      1000,
      1000,
      -0.5,
      true,
      false,
      false,
    ]);
    expect(data("[., e1, 12:30, 2024-01-01, 1.2.3]")).toEqual([".", "e1", "12:30", "2024-01-01", "1.2.3"]);
  });

  it("lets a merge key override the keys above it but not those below, as kubectl does", () => {
    expect(data("[&base {a: 1, b: 1}, &more {a: 2, <<: *base, b: 2}, {<<: *more}]")).toEqual([
      { a: 1, b: 1 },
      { a: 1, b: 2 },
      { a: 1, b: 2 },
    ]);
  });

  it("copies a V1Pod, turning its Dates into strings and keeping its nulls", () => {
    const given: V1Pod = { ...pod({ args: null }), metadata: { creationTimestamp: new Date(0), name: undefined } };
    const [copy] = objects(given);
    expect(copy).toStrictEqual({ ...pod({ args: null }), metadata: { creationTimestamp: "1970-01-01T00:00:00Z" } });
    expect(copy!.spec).not.toBe(given.spec);
  });

  it("finds a field's line in a later document and inside a List", () => {
    const list =
      "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Pod\n  metadata:\n    labels:\n      a.b/c: d\n";
    const [first, second] = readManifests(`${POD}---\n${list}`, "app.yaml");
    expect(locate(first!.source, "spec.containers[0].image")).toEqual({ file: "app.yaml", line: 8 });
    expect(locate(first!.source, "spec.containers[0].absent").line).toBe(7);
    expect(locate(second!.source, "metadata.labels[a.b/c]").line).toBe(17);
  });

  it.each([
    [POD.replace("web", "{{ .Release.Name }}"), /app.yaml:4: .*Helm template/],
    [POD.replace("web", "web-{{ .Release.Name }}"), /app.yaml:4: [^]*Helm template/],
    [POD.replace("web", "${NAME}"), /envsubst/],
    [POD.replace("  name: web", "\tname: web"), /app.yaml:4: .*Tabs/],
    [POD.replace("  name: web", "\u00a0\u00a0name: web"), /no-break/],
    [POD + POD, /app.yaml:10: .*"---" line missing/],
    [POD.replace("web", "*web"), /no anchor is named "web"/],
    [Buffer.from(POD, "utf16le").toString(), /UTF-16/],
    ["k8s/pod.yaml", /file's name/],
    ["# nothing\n---\n", /app.yaml: no objects passed/],
    [`// web\n${JSON.stringify(pod(), null, 2)}`, /comment/],
    [{ metadata: { name: "web" } }, /"web": apiVersion not set, kind not set/],
  ])("names the cause when it cannot read the input (%#)", (input, message) => {
    expect(refusal(input).message).toMatch(message);
  });

  it("refuses a repeated key in a scenario or behaviour file", () => {
    expect(() => readYaml("a: 1\na: 2", "s.yaml")).toThrow(InputError);
    expect(() => readYaml("a: 1\na: 2", "s.yaml")).toThrow('s.yaml:2: the key "a" comes twice');
  });

  const levels = (wrap: (aliases: string) => string) =>
    Array.from({ length: 20 }, (_, i) => `a${i + 1}: &a${i + 1} ${wrap(`[*a${i}, *a${i}, *a${i}]`)}`).join("\n");
  const cyclic: Record<string, unknown> = pod();
  cyclic.spec = cyclic;

  it.each([
    ["size", " ".repeat(LIMITS.inputCharacters + 1)],
    ["nesting", "[".repeat(100_000)],
    ["nesting, in an object that contains itself", cyclic],
    ["the number of aliases", `[&a 1, ${"*a, ".repeat(LIMITS.aliasExpansion)}]`],
    ["what aliases expand to", `a0: &a0 []\n${levels((list) => list)}`],
    ["what merge keys expand to", `a0: &a0 {}\n${levels((list) => `{<<: ${list}}`)}`],
    ["an alias inside its own anchor", "&a {<<: *a}"],
  ])("limits %s", (_, input) => {
    expect(() => readManifests(input)).toThrow(LimitError);
  });
});
