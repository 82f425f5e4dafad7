// A CustomResourceDefinition, as apiextensions.k8s.io/v1 has it.
import { choice, flag, int32, opaque, text, textOrEmpty, texts } from "../../objects/schemas/fields";
import { conditions, kubeObject, spec, status } from "../../objects/schemas/meta";
import { each, ifZero, listOf, omitZero, orEmpty, struct, type TypeOf } from "../../objects/schemas/struct";
import type { Draft } from "../../objects/types";
import type { Schema } from "./schema";

export const DEFINITION_KIND = "CustomResourceDefinition";

const names = struct({
  plural: textOrEmpty,
  singular: text,
  shortNames: texts,
  kind: textOrEmpty,
  listKind: text,
  categories: texts,
});
export type Names = TypeOf<typeof names>;

const printerColumn = struct({
  ...each("name type", textOrEmpty),
  ...each("format description", text),
  priority: omitZero(int32),
  jsonPath: textOrEmpty,
});
export type PrinterColumn = TypeOf<typeof printerColumn>;

const scale = struct({ ...each("specReplicasPath statusReplicasPath", textOrEmpty), labelSelectorPath: text });
export type ScalePaths = TypeOf<typeof scale>;

const version = struct({
  name: textOrEmpty,
  ...each("served storage", ifZero(flag, false)),
  deprecated: omitZero(flag),
  deprecationWarning: text,
  schema: struct({ openAPIV3Schema: opaque }),
  subresources: struct({ status: opaque, scale }),
  additionalPrinterColumns: listOf(printerColumn),
  selectableFields: listOf(struct({ jsonPath: textOrEmpty })),
});
export type DefinedVersion = TypeOf<typeof version>;

export const definition = kubeObject({
  spec: spec({
    group: textOrEmpty,
    names: orEmpty(names),
    scope: choice<"Namespaced" | "Cluster">(""),
    versions: listOf(version),
    conversion: orEmpty(struct({ strategy: choice<"None" | "Webhook">("None"), webhook: opaque })),
    preserveUnknownFields: omitZero(flag),
  }),
  status: status({ conditions, acceptedNames: names, storedVersions: texts }),
});
export type Definition = TypeOf<typeof definition>;

/** One of `v1beta1` has another shape. It gives its kind a scope and names, and is otherwise only stored. */
export function isDefinition(object: Pick<Draft, "apiVersion" | "kind">): object is Definition {
  return object.kind === DEFINITION_KIND && object.apiVersion === "apiextensions.k8s.io/v1";
}

/** The key of `api.of` for its objects. */
export function groupKindDefinedBy({ spec }: Draft<Definition>): string {
  return `${spec.names.kind}.${spec.group}`;
}

/** A version with no schema takes any object. */
export function schemaOf({ schema }: Pick<DefinedVersion, "schema">): Schema {
  return schema?.openAPIV3Schema ?? { "x-kubernetes-preserve-unknown-fields": true };
}
