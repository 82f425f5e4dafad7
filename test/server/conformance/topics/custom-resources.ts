import { enter, hasCondition, isDeleted, names, object, withMetadata } from "../objects";
import type { Session } from "../session";
import { entriesFor } from "./discovery";
import { TABLE } from "./representations";

export const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/** More than the simulation remembers. A real server's history of a kind begins with its definition. */
const MANY_WRITES = 1100;

const SCHEMA = {
  type: "object",
  properties: {
    spec: {
      type: "object",
      required: ["color"],
      properties: {
        color: { type: "string", enum: ["red", "blue"] },
        replicas: { type: "integer", minimum: 0, default: 1 },
      },
    },
    status: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  },
};

const VERSION = {
  name: "v1",
  served: true,
  storage: true,
  schema: { openAPIV3Schema: SCHEMA },
  subresources: { status: {}, scale: { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" } },
  additionalPrinterColumns: [{ name: "Color", type: "string", jsonPath: ".spec.color" }],
  selectableFields: [{ jsonPath: ".spec.color" }],
};

const definition = (name: string) =>
  object("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, {
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { plural: "widgets", kind: "Widget", shortNames: ["wd"] },
      versions: [VERSION],
    },
  });

const widget = (name: string, spec: object = { color: "red" }) => object("example.com/v1", "Widget", name, { spec });

export async function customResources(api: Session): Promise<void> {
  const widgets = (await enter(api, "custom"))("widgets", "example.com/v1");
  const defined = `${DEFINITIONS}/widgets.example.com`;
  const a = `${widgets}/a`;

  await api.get("before its definition", widgets);
  await api.post("a definition with a wrong name", DEFINITIONS, definition("gadgets.example.com"));
  await api.post("a definition", DEFINITIONS, definition("widgets.example.com"));
  await api.waitFor(defined, hasCondition("Established"));
  await api.waitFor("/apis/example.com/v1");
  await api.get("it is established", defined, { part: ({ status }) => status });
  await api.get("its group", "/apis/example.com");
  await api.get("its resources", "/apis/example.com/v1", entriesFor("widgets", "widgets/status", "widgets/scale"));

  const { metadata } = await api.get("an empty list", widgets);
  const watch = await api.watch("watch", `${widgets}?watch=true&resourceVersion=${metadata.resourceVersion}`);
  const created = await api.post("create, with a default", widgets, { ...widget("a"), status: { ignored: true } });
  await api.post("a name that is taken", widgets, widget("a"));
  await api.post("an unknown field is pruned", widgets, widget("b", { color: "blue", shape: "round" }));
  await api.post(
    "an unknown field, Strict",
    `${widgets}?fieldValidation=Strict`,
    widget("c", { color: "red", shape: "round" }),
  );
  await api.post("a required field", widgets, widget("c", {}));
  await api.post("outside an enum", widgets, widget("c", { color: "green" }));
  await api.post("below a minimum", widgets, widget("c", { color: "red", replicas: -1 }));
  await api.post("no kind", widgets, { metadata: { name: "c" } });
  await api.get("a missing one", `${widgets}/z`);
  await api.get("list", widgets);
  await api.get("a selectable field", `${widgets}?fieldSelector=spec.color%3Dblue`, names);
  await api.get("a field that is not selectable", `${widgets}?fieldSelector=spec.replicas%3D1`);
  await api.get("a Table", `${widgets}?includeObject=None`, TABLE);

  await api.put("replace with no version", a, withMetadata(created, { resourceVersion: undefined }));
  await api.put("replace", a, { ...created, spec: { color: "blue" } });
  await api.patch("labels leave the generation", "merge", a, { metadata: { labels: { app: "a" } } });
  await api.patch("a strategic patch", "strategic", a, { spec: { color: "red" } });
  await api.patch("status through the object", "merge", a, { status: { replicas: 5 } });
  await api.patch("status", "merge", `${a}/status`, { spec: { color: "red" }, status: { replicas: 1 } });
  await api.get("read its scale", `${a}/scale`);
  await api.patch("scale", "merge", `${a}/scale`, { spec: { replicas: 3 } });
  await api.patch("apply", "apply", `${widgets}/d?fieldManager=test`, widget("d"));
  await api.delete("delete", a);
  await watch.until(isDeleted);

  for (let count = 0; count < MANY_WRITES; count++)
    await api.prepare("PATCH", `${widgets}/b`, { spec: { replicas: count } });
  await (await api.watch("a version that is too old", `${widgets}?watch=true&resourceVersion=1`)).untilEnd();

  await api.delete("delete the definition", defined, undefined, { part: ({ metadata }) => metadata });
  await api.waitUntilGone(defined);
  await api.waitUntilGone(widgets);
  await api.get("after its definition", widgets);
}
