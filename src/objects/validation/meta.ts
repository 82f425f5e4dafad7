import { checkDnsLabel, checkLabelValue, checkQualifiedName } from "../names";
import type { Labels, LabelSelector, ObjectMeta, SelectorRequirement } from "../types";
import type { Causes } from "./causes";

const MOST_ANNOTATION_BYTES = 256 * 1024;

export function validateLabels(causes: Causes, path: string, labels: Labels = {}): void {
  for (const [key, value] of Object.entries(labels)) {
    causes.syntax(path, key, checkQualifiedName);
    causes.syntax(path, value, checkLabelValue);
  }
}

export function validateAnnotations(causes: Causes, path: string, annotations: Labels = {}): void {
  let size = 0;
  for (const [key, value] of Object.entries(annotations)) {
    causes.syntax(path, key, (text) => checkQualifiedName(text.toLowerCase()));
    size += key.length + value.length;
  }
  if (size > MOST_ANNOTATION_BYTES) causes.tooLong(path, MOST_ANNOTATION_BYTES);
}

export function validateRequirement(
  causes: Causes,
  path: string,
  requirement: SelectorRequirement,
  ofNodes = false,
): void {
  const { key, operator, values } = requirement;
  if (operator === "In" || operator === "NotIn") {
    if (!values) causes.required(`${path}.values`, "must be specified when `operator` is 'In' or 'NotIn'");
  } else if (operator === "Exists" || operator === "DoesNotExist") {
    if (values)
      causes.forbidden(`${path}.values`, "may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
  } else if (ofNodes && (operator === "Gt" || operator === "Lt")) {
    if (values?.length !== 1) {
      causes.required(`${path}.values`, "must be specified single value when `operator` is 'Lt' or 'Gt'");
    }
  } else {
    causes.invalid(
      `${path}.operator`,
      operator,
      "not a valid selector operator",
      "Use In, NotIn, Exists or DoesNotExist.",
    );
  }
  causes.syntax(`${path}.key`, key, checkQualifiedName);
}

export function validateSelector(causes: Causes, path: string, selector: LabelSelector = {}): void {
  validateLabels(causes, `${path}.matchLabels`, selector.matchLabels);
  selector.matchExpressions?.forEach((each, i) => validateRequirement(causes, `${path}.matchExpressions[${i}]`, each));
}

export function validateMeta(causes: Causes, meta: Partial<ObjectMeta>, checkName: (name: string) => string[]): void {
  // A prefix may end in a dash.
  causes.syntax("metadata.generateName", meta.generateName, (prefix) => checkName(prefix.replace(/-$/, "a")));
  if (!meta.name && !meta.generateName) causes.required("metadata.name", "name or generateName is required");
  causes.syntax("metadata.name", meta.name, checkName);
  causes.syntax("metadata.namespace", meta.namespace, checkDnsLabel);
  validateLabels(causes, "metadata.labels", meta.labels);
  validateAnnotations(causes, "metadata.annotations", meta.annotations);
  for (const finalizer of meta.finalizers ?? []) causes.syntax("metadata.finalizers", finalizer, checkQualifiedName);
  if (meta.finalizers?.includes("orphan") && meta.finalizers.includes("foregroundDeletion"))
    causes.invalid(
      "metadata.finalizers",
      meta.finalizers,
      "finalizer orphan and foregroundDeletion cannot be both set",
    );

  const owners = meta.ownerReferences ?? [];
  for (const owner of owners) {
    for (const field of ["apiVersion", "kind", "name", "uid"] as const) {
      const detail = field === "apiVersion" ? "version must not be empty" : "must not be empty";
      if (!owner[field]) causes.invalid(`metadata.ownerReferences.${field}`, "", detail);
    }
  }
  if (owners.filter((owner) => owner.controller).length > 1) {
    causes.invalid("metadata.ownerReferences", owners, "Only one reference can have Controller set to true");
  }
}

/** What a client leaves out, the server fills in from the stored object. */
export function validateMetaUpdate(causes: Causes, meta: Partial<ObjectMeta>, previous: Partial<ObjectMeta>): void {
  for (const field of ["name", "namespace", "uid"] as const) {
    if (meta[field] !== undefined) causes.immutable(`metadata.${field}`, meta[field], previous[field]);
  }
  const added = meta.finalizers?.filter((finalizer) => !previous.finalizers?.includes(finalizer)) ?? [];
  if (previous.deletionTimestamp && added.length > 0) {
    const found = `[]string{${added.map((finalizer) => JSON.stringify(finalizer)).join(", ")}}`;
    const detail = `no new finalizers can be added if the object is being deleted, found new finalizers ${found}`;
    causes.forbidden("metadata.finalizers", detail);
  }
}
