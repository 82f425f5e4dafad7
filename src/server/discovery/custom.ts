import { schemaOf, type DefinedVersion, type Names } from "../../apiserver/custom-resources/definition";
import type { KnownKind } from "../../apiserver/kind-registry";
import { isTerminating } from "../../objects/pod";
import { apiVersionOf, versionOf, type Resource } from "./resource";

/** In the order in which a real server lists them. */
const VERBS = ["delete", "deletecollection", "get", "list", "patch", "create", "update", "watch"];
const VERBS_WHILE_DELETED = ["delete", "deletecollection", "get", "list", "watch"];

function resourceAt(
  known: KnownKind,
  names: Partial<Names>,
  version: Omit<DefinedVersion, "served" | "storage">,
): Resource {
  const { group, kind, plural, namespaced, groupKind } = known;
  const { status, scale } = version.subresources ?? {};
  return {
    group,
    version: version.name,
    apiVersion: apiVersionOf(group, version.name),
    kind,
    plural,
    singular: names.singular ?? kind.toLowerCase(),
    shortNames: names.shortNames ?? [],
    categories: names.categories ?? [],
    namespaced,
    groupKind,
    verbs: VERBS,
    subresources: [...(status ? ["status"] : []), ...(scale ? ["scale"] : [])],
    custom: {
      listKind: names.listKind ?? `${kind}List`,
      printerColumns: version.additionalPrinterColumns ?? [],
      selectableFields: version.selectableFields?.map(({ jsonPath }) => jsonPath.replace(/^\./, "")) ?? [],
      scale,
      conversionSchema: known.definition?.spec.conversion.strategy === "None" ? schemaOf(version) : undefined,
    },
  };
}

/** A kind that was applied with no definition is served as it was written, with a `status` subresource as most have. */
export function customResources(known: KnownKind): Resource[] {
  const { definition, usedAs } = known;
  if (!definition)
    return usedAs.map((used) => resourceAt(known, {}, { name: versionOf(used), subresources: { status: {} } }));
  const { names, versions = [] } = definition.spec;
  const resources = versions.filter(({ served }) => served).map((version) => resourceAt(known, names, version));
  return isTerminating(definition)
    ? resources.map((each) => ({ ...each, listedVerbs: VERBS_WHILE_DELETED }))
    : resources;
}
