// Which objects a list, a watch or a delete-collection is about.
import { InputError } from "../../errors";
import { fieldAt } from "../../objects/plain";
import { matchesSelector, parseSelector } from "../../objects/selector";
import type { KubeObject, LabelSelector } from "../../objects/types";
import type { Resource } from "../discovery/catalog";
import { badRequest } from "../http/status";
import type { Call } from "./call";

export type Selection = (object: KubeObject) => boolean;

/** The fields that a selector may name, besides the name and the namespace. */
const SELECTABLE: Readonly<Record<string, readonly string[]>> = {
  Pod: [
    "spec.nodeName",
    "spec.restartPolicy",
    "spec.schedulerName",
    "spec.serviceAccountName",
    "spec.hostNetwork",
    "status.phase",
    "status.podIP",
    "status.nominatedNodeName",
  ],
  Event: [
    ...["kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath"].map(
      (field) => `involvedObject.${field}`,
    ),
    "reason",
    "reportingComponent",
    "source",
    "type",
  ],
  Node: ["spec.unschedulable"],
  Namespace: ["status.phase"],
  Secret: ["type"],
  Service: ["spec.clusterIP", "spec.type"],
  ReplicationController: ["status.replicas"],
  Job: ["status.successful"],
};

/** Where a selector's name for a field is not its path. */
const PATHS = new Map([
  ["source", "source.component"],
  ["status.successful", "status.succeeded"],
]);

/** What an absent field compares as, where that is not the empty text. */
const ZERO_VALUES = new Map([
  ["spec.hostNetwork", "false"],
  ["spec.unschedulable", "false"],
  ["status.replicas", "0"],
  ["status.successful", "0"],
]);

function readerOf(field: string, { groupKind, custom }: Resource): (object: KubeObject) => string {
  const others = custom ? custom.selectableFields.map((path) => path.replace(/^\./, "")) : SELECTABLE[groupKind];
  if (field !== "metadata.name" && field !== "metadata.namespace" && !others?.includes(field)) {
    if (others) throw badRequest(`field label not supported: ${field}`);
    throw badRequest(`"${field}" is not a known field selector: only "metadata.name", "metadata.namespace"`);
  }
  const path = (!custom && PATHS.get(field)) || field;
  const zero = (!custom && ZERO_VALUES.get(field)) || "";
  return (object) => String(fieldAt(object, path) ?? zero);
}

function byFields(selector: string, resource: Resource): Selection[] {
  const terms = selector.match(/(?:\\.|[^,])+/g) ?? [];
  return terms.map((term) => {
    const [, field, operator, escaped] = /^(.*?)(!=|==|=)(.*)$/s.exec(term) ?? [];
    if (field === undefined || escaped === undefined)
      throw badRequest(`invalid selector: '${selector}'; can't understand '${term}'`);
    const read = readerOf(field, resource);
    const value = escaped.replace(/\\([\\,=])/g, "$1");
    return (object) => (read(object) === value) !== (operator === "!=");
  });
}

function labelSelectorOf(text: string): LabelSelector {
  try {
    return parseSelector(text);
  } catch (error) {
    throw error instanceof InputError ? badRequest(`unable to parse requirement: ${error.problem}`) : error;
  }
}

export function selectionOf({ resource, namespace, name, query }: Call): Selection {
  const labels = labelSelectorOf(query.get("labelSelector") ?? "");
  const fields = byFields(query.get("fieldSelector") ?? "", resource);
  return (object) => {
    const { metadata } = object;
    if (namespace !== undefined && metadata.namespace !== namespace) return false;
    if (name !== undefined && metadata.name !== name) return false;
    return matchesSelector(labels, metadata.labels) && fields.every((matches) => matches(object));
  };
}

export function hasSelector({ query }: Call): boolean {
  return Boolean(query.get("labelSelector") || query.get("fieldSelector"));
}
