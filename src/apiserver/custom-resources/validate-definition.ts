import { isConditionTrue } from "../../objects/conditions";
import { checkDnsSubdomain, checkServiceName as checkDns1035Label } from "../../objects/names";
import { isEqual } from "../../objects/plain";
import type { Draft } from "../../objects/types";
import type { Causes } from "../../objects/validation/causes";
import type { DefinedVersion, Definition, Names } from "./definition";
import { validateSchema } from "./validate-schema";

function checkKind(kind: string): string[] {
  const complaints = checkDns1035Label(kind.toLowerCase());
  return complaints.map((complaint) => `may have mixed case, but should otherwise match: ${complaint}`);
}

function validateGroup(causes: Causes, group: string): void {
  causes.requiredSyntax("spec.group", group, checkDnsSubdomain);
  if (group && !group.includes(".")) causes.invalid("spec.group", group, "should be a domain with at least one dot");
}

function validateNames(causes: Causes, names: Names): void {
  causes.requiredSyntax("spec.names.plural", names.plural, checkDns1035Label);
  causes.requiredSyntax("spec.names.singular", names.singular, checkDns1035Label);
  causes.requiredSyntax("spec.names.kind", names.kind, checkKind);
  causes.requiredSyntax("spec.names.listKind", names.listKind, checkKind);
  for (const list of ["shortNames", "categories"] as const)
    names[list]?.forEach((name, index) => causes.syntax(`spec.names.${list}[${index}]`, name, checkDns1035Label));
}

function validateSchemas(causes: Causes, versions: readonly DefinedVersion[]): void {
  // The server keeps a schema that all versions share in one place, and its messages name that place.
  const isShared = versions.every(({ schema }) => isEqual(schema, versions[0]?.schema));
  for (const [index, { schema }] of (isShared ? versions.slice(0, 1) : versions).entries()) {
    const path = isShared ? "spec.validation" : `spec.versions[${index}].schema`;
    if (schema?.openAPIV3Schema) validateSchema(causes, `${path}.openAPIV3Schema`, schema.openAPIV3Schema);
  }
}

function validateVersions(causes: Causes, { spec: { versions = [] }, status }: Draft<Definition>): void {
  const names = versions.map(({ name }) => name);
  names.forEach((name, index) => causes.syntax(`spec.versions[${index}].name`, name, checkDns1035Label));
  if (new Set(names).size < names.length) causes.invalid("spec.versions", names, "must contain unique version names");
  if (versions.filter(({ storage }) => storage).length !== 1)
    causes.invalid("spec.versions", names, "must have exactly one version marked as storage version");

  const { storedVersions = [] } = status;
  if (storedVersions.length === 0)
    causes.invalid("status.storedVersions", null, "must have at least one stored version");
  for (const [index, name] of storedVersions.entries()) {
    if (names.includes(name)) continue;
    const why = `missing from spec.versions; ${name} was previously a storage version, and must remain in spec.versions until a storage migration ensures no data remains persisted in ${name} and removes ${name} from status.storedVersions`;
    causes.invalid(`status.storedVersions[${index}]`, name, why);
  }
}

/** What a definition lacks if it was written only to give a kind its scope and names. */
export function validateCompleteness(causes: Causes, definition: Draft<Definition>): void {
  const { versions } = definition.spec;
  if (!versions) return validateVersions(causes, definition);
  for (const [index, { schema }] of versions.entries())
    if (!schema?.openAPIV3Schema) causes.required(`spec.versions[${index}].schema.openAPIV3Schema`);
}

export function validateDefinition(causes: Causes, definition: Draft<Definition>, previous?: Definition): void {
  const { group, names, scope, versions } = definition.spec;
  const { name } = definition.metadata;
  if (name !== `${names.plural}.${group}`)
    causes.invalid("metadata.name", name, 'must be spec.names.plural+"."+spec.group');
  validateGroup(causes, group);
  if (scope) causes.oneOf("spec.scope", scope, ["Cluster", "Namespaced"]);
  else causes.required("spec.scope");
  validateNames(causes, names);
  if (versions) {
    validateVersions(causes, definition);
    validateSchemas(causes, versions);
  }
  if (previous && isConditionTrue(previous.status, "Established")) {
    causes.immutable("spec.scope", scope, previous.spec.scope);
    causes.immutable("spec.names.kind", names.kind, previous.spec.names.kind);
  }
}
