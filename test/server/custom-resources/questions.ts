// Requests about custom resources. answers.json has what a real API server said to each:
//   npm run -s lab:run -- test/server/custom-resources/questions.ts > test/server/custom-resources/answers.json
import { setTimeout } from "node:timers/promises";

export const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const at = (plural, version = "v1") => `/apis/example.com/${version}/namespaces/default/${plural}`;
const WIDGETS = at("widgets");
const NOTES = at("notes");
const MERGE = "application/merge-patch+json";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const [string, integer] = [{ type: "string" }, { type: "integer" }];
export const ANYTHING = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

export const version = (name, openAPIV3Schema, more = {}) => ({
  name,
  served: true,
  storage: true,
  schema: { openAPIV3Schema },
  ...more,
});

export function definition(kind, versions = [version("v1", ANYTHING)], spec = {}) {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.example.com` },
    spec: { group: "example.com", scope: "Namespaced", names: { kind, plural }, versions, ...spec },
  };
}

const widgetSpec = object(
  {
    size: { type: "integer", minimum: 1, maximum: 10 },
    replicas: { type: "integer", default: 1 },
    color: { type: "string", enum: ["red", "green"], default: "red" },
    level: { type: "integer", enum: [1, 2] },
    ratio: { type: "number", minimum: 0, maximum: 1.5, exclusiveMinimum: true, exclusiveMaximum: true },
    even: { type: "integer", multipleOf: 2 },
    big: { type: "integer", maximum: 10000000 },
    code: { type: "string", minLength: 2, maxLength: 4, pattern: "^[a-zé]+$" },
    shout: { type: "string", pattern: "(?i)^yes$" },
    on: { type: "boolean" },
    comment: { type: "string", nullable: true, default: "none" },
    port: { "x-kubernetes-int-or-string": true },
    amount: { "x-kubernetes-int-or-string": true, anyOf: [integer, string], pattern: "^[0-9]+m?$" },
    tags: { type: "array", items: string, minItems: 1, maxItems: 2, "x-kubernetes-list-type": "set" },
    parts: {
      type: "array",
      items: object({ name: string, count: { ...integer, default: 3 } }, { required: ["name"] }),
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["name"],
    },
    limits: { type: "object", additionalProperties: integer, minProperties: 1, maxProperties: 2 },
    open: { type: "object", additionalProperties: true },
    free: { ...ANYTHING, properties: { known: object({ a: string }) } },
    template: { ...object({ data: string }), "x-kubernetes-embedded-resource": true },
    source: object({ git: string, url: string }, { oneOf: [{ required: ["git"] }, { required: ["url"] }] }),
    either: { type: "string", anyOf: [{ pattern: "^a" }, { pattern: "^b" }] },
    both: { type: "string", allOf: [{ pattern: "^a" }, { pattern: "z$" }] },
    never: { type: "string", not: { enum: ["x"] } },
    retry: object({ times: { ...integer, default: 2 } }, { default: {} }),
  },
  { required: ["size"] },
);
const widgetSchema = object({
  metadata: object({ name: { type: "string", maxLength: 20 } }),
  spec: widgetSpec,
  status: object({ ready: integer, phase: { type: "string", enum: ["Up", "Down"] } }),
});
const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.ready" };
export const widgets = definition("Widget", [version("v1", widgetSchema, { subresources: { status: {}, scale } })], {
  names: { kind: "Widget", plural: "widgets", shortNames: ["wd"], categories: ["all"] },
});
const notes = definition("Note", [
  version("v1beta1", ANYTHING, { storage: false }),
  version("v1", ANYTHING),
  version("v2", ANYTHING, { storage: false, served: false }),
]);
const geese = {
  ...definition("Goose", undefined, {
    scope: "Cluster",
    names: { kind: "Goose", plural: "geese", listKind: "Gaggle" },
  }),
  metadata: { name: "geese.example.com" },
};
const dials = (turn) =>
  definition("Dial", [version("v1", object({ spec: object({ turn: { ...integer, ...turn }, label: string }) }))]);

export const custom = (kind, name, fields = {}) => ({
  apiVersion: "example.com/v1",
  kind,
  metadata: { name },
  ...fields,
});
const widget = (name, spec = {}, fields = {}) => custom("Widget", name, { spec: { size: 1, ...spec }, ...fields });
const held = { metadata: { name: "held", finalizers: ["example.com/hold"] } };

const trySpec = (spec) => ["POST", `${WIDGETS}?dryRun=All`, widget("a", spec)];
const tryDefinition = (spec, fields = {}) => [
  "POST",
  `${CRDS}?dryRun=All`,
  { ...definition("Thing", undefined, spec), ...fields },
];
const trySchema = (schema) => tryDefinition({ versions: [version("v1", schema)] });
const pod = { apiVersion: "v1", kind: "Pod" };

/** Each is a method, a path, and perhaps a body and its type. */
export const QUESTIONS = {
  "define a kind": ["POST", CRDS, notes],
  "read its definition": ["GET", `${CRDS}/notes.example.com`],
  "define a kind with a schema": ["POST", CRDS, widgets],
  "discover the group": ["GET", "/apis/example.com"],
  "discover a version": ["GET", "/apis/example.com/v1"],

  "a definition with the wrong name": tryDefinition({}, { metadata: { name: "thing.example.com" } }),
  "a group with no dot": tryDefinition({ group: "example" }, { metadata: { name: "things.example" } }),
  "no scope": tryDefinition({ scope: undefined }),
  "an unknown scope": tryDefinition({ scope: "Global" }),
  "no kind": tryDefinition({ names: { plural: "things" } }),
  "bad names": tryDefinition({ names: { plural: "things", kind: "A_b", singular: "Thing", shortNames: ["T"] } }),
  "no versions": tryDefinition({ versions: [] }),
  "no storage version": tryDefinition({ versions: [version("v1", ANYTHING, { storage: false })] }),
  "one version twice": tryDefinition({
    versions: [version("v1", ANYTHING), version("v1", ANYTHING, { storage: false })],
  }),
  "no schema": trySchema(undefined),
  "a schema with no type": trySchema({ properties: { spec: { properties: { a: string } } } }),
  "an array with no items": trySchema(object({ list: { type: "array" } })),
  "an unknown type": trySchema(object({ a: { type: "int" } })),
  "a default that breaks its schema": trySchema(object({ a: { ...integer, default: "one" } })),
  "an unknown field of a definition": [
    "POST",
    `${CRDS}?dryRun=All&fieldValidation=Strict`,
    definition("Thing", undefined, { color: 1 }),
  ],
  "a change of scope": ["PATCH", `${CRDS}/notes.example.com`, { spec: { scope: "Cluster" } }, MERGE],
  "a change of kind": ["PATCH", `${CRDS}/notes.example.com`, { spec: { names: { kind: "Memo" } } }, MERGE],
  "drop a stored version": [
    "PATCH",
    `${CRDS}/notes.example.com`,
    { spec: { versions: [version("v2", ANYTHING)] } },
    MERGE,
  ],
  "define a kind that is taken": [
    "POST",
    CRDS,
    definition("Memo", undefined, { names: { kind: "Note", plural: "memos", singular: "memo", listKind: "MemoList" } }),
  ],
  "read the definition in conflict": ["GET", `${CRDS}/memos.example.com`],
  "list the kind in conflict": ["GET", at("memos")],
  "delete the definition in conflict": ["DELETE", `${CRDS}/memos.example.com`],

  defaults: trySpec({ parts: [{ name: "a" }] }),
  nulls: trySpec({ color: null, comment: null, on: null, free: { a: null }, limits: { a: 1, b: null } }),
  "a null item": trySpec({ tags: [null] }),
  "unknown fields": [
    "POST",
    `${WIDGETS}?dryRun=All`,
    widget("a", { sise: 1, parts: [{ name: "a", x: 1 }] }, { extra: 1 }),
  ],
  "unknown fields, strictly": ["POST", `${WIDGETS}?fieldValidation=Strict`, widget("a", { sise: 1, b: 2 })],
  "unknown fields, ignored": ["POST", `${WIDGETS}?dryRun=All&fieldValidation=Ignore`, widget("a", { sise: 1 })],
  "an unknown field of metadata": ["POST", `${WIDGETS}?dryRun=All`, widget("a", {}, { metadata: { name: "a", x: 1 } })],
  "preserved fields": trySpec({
    free: { any: { thing: [1] }, known: { a: "a", b: "b" } },
    open: { a: 1, b: { c: 1 } },
  }),
  "an embedded object": trySpec({ template: { ...pod, metadata: { name: "a" }, data: "a", other: 1 } }),
  "an embedded object with no kind": trySpec({ template: { data: "a" } }),
  "values that fit": trySpec({ port: "http", amount: 5, ratio: 0.5, code: "éééé", shout: "YES", source: { git: "a" } }),
  "a missing field": trySpec({ size: undefined }),
  "a string for an integer": trySpec({ size: "1" }),
  "a fraction for an integer": trySpec({ size: 1.5 }),
  "an integer for a string": trySpec({ code: 1 }),
  "an object for an array": trySpec({ tags: {} }),
  "an array for an object": trySpec({ limits: [] }),
  "a string for a boolean": trySpec({ on: "true" }),
  "a string outside an enum": trySpec({ color: "blue" }),
  "a number outside an enum": trySpec({ level: 3 }),
  "a wrong type for an enum": trySpec({ color: true }),
  "below a minimum": trySpec({ size: 0 }),
  "above a maximum": trySpec({ size: 11 }),
  "above a large maximum": trySpec({ big: 10000001 }),
  "at an exclusive minimum": trySpec({ ratio: 0 }),
  "at an exclusive maximum": trySpec({ ratio: 1.5 }),
  "an integer under a fractional maximum": trySpec({ ratio: 1 }),
  "no multiple": trySpec({ even: 3 }),
  "too short": trySpec({ code: "a" }),
  "too long, and against the pattern": trySpec({ code: "ABCDE" }),
  "against the pattern": trySpec({ code: "AB" }),
  "against a pattern with a flag": trySpec({ shout: "no" }),
  "neither integer nor string": trySpec({ port: true }),
  "a string against the pattern of an int-or-string": trySpec({ amount: "x" }),
  "too few items": trySpec({ tags: [] }),
  "too many items": trySpec({ tags: ["a", "b", "c"] }),
  "a bad item": trySpec({ parts: [{ name: "a" }, { name: 1 }] }),
  "an item that lacks a field": trySpec({ parts: [{}] }),
  "a set with a duplicate": trySpec({ tags: ["a", "a"] }),
  "a map list with a duplicate": trySpec({ parts: [{ name: "a" }, { name: "a" }] }),
  "too few properties": trySpec({ limits: {} }),
  "too many properties": trySpec({ limits: { a: 1, b: 1, c: 1 } }),
  "a bad value in a map": trySpec({ limits: { "a.b/c": "1" } }),
  "none of oneOf": trySpec({ source: {} }),
  "two of oneOf": trySpec({ source: { git: "a", url: "b" } }),
  "none of anyOf": trySpec({ either: "c" }),
  "half of allOf": trySpec({ both: "a" }),
  "what not forbids": trySpec({ never: "x" }),
  "a name against the schema": ["POST", WIDGETS, widget("a".repeat(21))],
  "a name that is no subdomain": ["POST", WIDGETS, widget("A")],

  "create drops status": ["POST", WIDGETS, widget("a", {}, { status: { phase: "Sideways" } })],
  "write status": [
    "PATCH",
    `${WIDGETS}/a/status`,
    { spec: { size: 99 }, metadata: { labels: { a: "b" } }, status: { ready: 1, x: 1 } },
    MERGE,
  ],
  "write a bad status": ["PATCH", `${WIDGETS}/a/status`, { status: { phase: "Sideways" } }, MERGE],
  "write a status of the wrong type": ["PATCH", `${WIDGETS}/a/status`, { status: { phase: 1 } }, MERGE],
  "a write ignores status": ["PATCH", `${WIDGETS}/a`, { spec: { size: 2 }, status: { phase: "Sideways" } }, MERGE],
  "a label keeps the generation": ["PATCH", `${WIDGETS}/a`, { metadata: { labels: { a: "b" } } }, MERGE],
  "a bad patch": ["PATCH", `${WIDGETS}/a`, { spec: { size: 0 } }, MERGE],
  "a strict patch": ["PATCH", `${WIDGETS}/a?fieldValidation=Strict`, { spec: { sise: 0 } }, MERGE],
  "a strategic patch": ["PATCH", `${WIDGETS}/a`, { spec: { size: 3 } }, "application/strategic-merge-patch+json"],
  "replace with no resource version": ["PUT", `${WIDGETS}/a`, widget("a")],
  "read the scale": ["GET", `${WIDGETS}/a/scale`],
  "write the scale": ["PATCH", `${WIDGETS}/a/scale`, { spec: { replicas: 4 } }, MERGE],
  "read what was scaled": ["GET", `${WIDGETS}/a`],
  "replicas below zero": trySpec({ replicas: -1 }),
  "delete an object": ["DELETE", `${WIDGETS}/a`],

  "status as an ordinary field": ["POST", NOTES, custom("Note", "a", { text: "a", status: { seen: 1 } })],
  "status changes the generation": ["PATCH", `${NOTES}/a`, { status: { seen: 2 } }, MERGE],
  "any field changes the generation": ["PATCH", `${NOTES}/a`, { text: "b" }, MERGE],
  "no status subresource": ["GET", `${NOTES}/a/status`],
  "another version": ["GET", `${at("notes", "v1beta1")}/a`],
  "a write at another version": ["PATCH", `${at("notes", "v1beta1")}/a`, { metadata: { labels: { a: "b" } } }, MERGE],
  "a version that is not served": ["GET", `${at("notes", "v2")}/a`],

  "define a kind with an odd plural": ["POST", CRDS, geese],
  "a missing object of that kind": ["GET", "/apis/example.com/v1/geese/a"],
  "create outside namespaces": ["POST", "/apis/example.com/v1/geese", custom("Goose", "a")],
  "create it again": ["POST", "/apis/example.com/v1/geese", custom("Goose", "a")],
  "a list kind of its own": ["GET", "/apis/example.com/v1/geese"],
  "delete outside namespaces": ["DELETE", "/apis/example.com/v1/geese/a"],

  "define a loose kind": ["POST", CRDS, dials({})],
  "create under the loose schema": ["POST", at("dials"), custom("Dial", "a", { spec: { turn: 9 } })],
  "tighten the schema": ["PATCH", `${CRDS}/dials.example.com`, { spec: dials({ maximum: 5 }).spec }, MERGE],
  "an unchanged bad field may stay": ["PATCH", `${at("dials")}/a`, { spec: { label: "a" } }, MERGE],
  "a changed bad field may not": ["PATCH", `${at("dials")}/a`, { spec: { turn: 8 } }, MERGE],

  "create an object with a finalizer": ["POST", NOTES, custom("Note", "held", held)],
  "delete the definition": ["DELETE", `${CRDS}/notes.example.com`],
  "the definition waits": ["GET", `${CRDS}/notes.example.com`],
  "only the held object is left": ["GET", NOTES],
  "create while the definition is deleted": ["POST", NOTES, custom("Note", "late")],
  "discover a kind that is deleted": ["GET", "/apis/example.com/v1beta1"],
  "remove the finalizer": ["PATCH", `${NOTES}/held`, { metadata: { finalizers: null } }, MERGE],
  "the definition has gone": ["GET", `${CRDS}/notes.example.com`],
  "the kind has gone": ["GET", NOTES],
};

/** What differs from one cluster to the next is left out, and so is the schema that a definition echoes. */
const LEFT_OUT = ["uid", "resourceVersion", "managedFields", "storageVersionHash", "continue", "openAPIV3Schema"];

function steady(key, value) {
  if (LEFT_OUT.includes(key)) return undefined;
  return /Time(stamp)?$/.test(key) && value ? "TIME" : value;
}

export async function ask({ url, token }, [method, path, body, type = "application/json"]) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": type };
  const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const warning = response.headers.get("Warning");
  const text = await response.text();
  return { code: response.status, ...(warning && { warning }), ...(isJson && { body: JSON.parse(text, steady) }) };
}

export default async function record(server) {
  process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0";
  const answers = {};
  for (const [name, question] of Object.entries(QUESTIONS)) {
    answers[name] = await ask(server, question);
    // A real server acts on a definition a moment later, and looks for a deleted one's objects every 5 s.
    if (question[0] !== "GET" && question[1].startsWith(CRDS) && answers[name].code < 300) await setTimeout(2500);
    if (name === "remove the finalizer") await setTimeout(6000);
  }
  return answers;
}
