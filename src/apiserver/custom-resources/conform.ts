// The second half of a custom resource's write. It waits until then since one `apply` can bring the definition too.
import { badRequest, locateCauses, ManifestError } from "../../objects/manifest-error";
import { checkDnsSubdomain } from "../../objects/names";
import { getField } from "../../objects/plain";
import type { Source } from "../../objects/source";
import type { Draft, KubeObject } from "../../objects/types";
import { refuseIfInvalid } from "../../objects/validate";
import { Causes } from "../../objects/validation/causes";
import type { Subresource } from "../api-server";
import { coerce } from "./coerce";
import { schemaOf, type DefinedVersion, type Definition, type ScalePaths } from "./definition";
import { unknownFieldNote, type CustomOptions, type Note } from "./review";
import { schemaOfField } from "./schema";
import { ValueValidator, type Unchecked } from "./validate-value";

export interface CustomWrite extends CustomOptions {
  readonly draft: Draft;
  readonly stored: KubeObject | undefined;
  readonly subresource: Subresource | undefined;
}

/** What to store, status included. */
export interface Conformed {
  readonly draft: Draft;
  readonly notes: readonly Note[];
}

const NOT_APPLIED: Readonly<Record<Unchecked | "conversion", string>> = {
  validationRules: "has CEL rules, which are not run. A real cluster refuses the objects that break them",
  formats: "has formats, such as date-time, which are not checked. A real cluster refuses the objects that break them",
  conversion: "has a conversion webhook, which is not called. Each object stays at the version that it was written in",
};

export function versionFor({ spec }: Definition, { apiVersion }: Draft): DefinedVersion | undefined {
  return spec.versions?.find(({ name }) => apiVersion === `${spec.group}/${name}`);
}

function notServed({ spec }: Definition, { kind, apiVersion }: Draft, source?: Source): ManifestError {
  const served = spec.versions?.find((version) => version.served);
  const fix = served && `Its CustomResourceDefinition serves it as "${spec.group}/${served.name}".`;
  return badRequest(
    { path: "apiVersion", message: `no matches for kind "${kind}" in version "${apiVersion}"`, fix },
    source,
  );
}

function strictRefusal({ kind }: Draft, version: DefinedVersion, unknown: readonly string[]): ManifestError {
  const causes = locateCauses(
    unknown.map((path) => ({ path, message: `unknown field "${path}"` })),
    undefined,
  );
  const problem = `strict decoding error: ${causes.map(({ message }) => message).join(", ")}`;
  return new ManifestError(
    400,
    `${kind} in version "${version.name}" cannot be handled as a ${kind}: ${problem}`,
    causes,
  );
}

function validateReplicas(causes: Causes, object: Draft, { specReplicasPath, statusReplicasPath }: ScalePaths): void {
  for (const path of [specReplicasPath, statusReplicasPath]) {
    const replicas = path.split(".").slice(1).reduce<unknown>(getField, object);
    if (typeof replicas === "number" && replicas < 0)
      causes.invalid(path, replicas, "should be a non-negative integer");
  }
}

/** Returns the parts of the schema that bear on the object, and that were not applied. */
function validate(
  object: Draft,
  version: DefinedVersion,
  { stored, subresource, source }: CustomWrite,
): Set<Unchecked> {
  const schema = schemaOf(version);
  const causes = new Causes();
  const unchecked = new Set<Unchecked>();
  if (subresource === "status") {
    const [status, before] = [getField(object, "status"), getField(stored, "status")];
    const validator = new ValueValidator(causes, unchecked, "status");
    if (status !== undefined) validator.validate(status, schemaOfField(schema, "status") ?? {}, before);
  } else {
    if (!stored) causes.syntax("metadata.name", object.metadata.name, checkDnsSubdomain);
    new ValueValidator(causes, unchecked).validate(object, schema, stored);
  }
  if (version.subresources?.scale) validateReplicas(causes, object, version.subresources.scale);
  refuseIfInvalid(object, causes, source);
  return unchecked;
}

/** Prunes, defaults and validates an object by its definition. */
export function conform(definition: Definition, write: CustomWrite): Conformed {
  const { draft, stored, subresource, onUnknown, isFromClient } = write;
  const version = versionFor(definition, draft);
  if (!version?.served) throw notServed(definition, draft, write.source);

  const unknown: string[] = [];
  const coerced = coerce(draft, schemaOf(version), (path) => unknown.push(path));
  unknown.sort();
  if (onUnknown) for (const path of unknown) onUnknown(path);
  else if (isFromClient && unknown.length > 0) throw strictRefusal(draft, version, unknown);

  const ignoresStatus = version.subresources?.status && !subresource;
  const object = ignoresStatus ? { ...coerced, status: getField(stored, "status") } : coerced;
  const notApplied: (keyof typeof NOT_APPLIED)[] = [...validate(object, version, write)];
  const { conversion, versions = [] } = definition.spec;
  if (conversion.strategy === "Webhook" && versions.length > 1) notApplied.push("conversion");

  const noteOn = (part: keyof typeof NOT_APPLIED): Note => {
    const message = `The CustomResourceDefinition "${definition.metadata.name}" ${NOT_APPLIED[part]}.`;
    return { about: definition, part, message };
  };
  return { draft: object, notes: [...(isFromClient ? [] : unknown.map(unknownFieldNote)), ...notApplied.map(noteOn)] };
}
