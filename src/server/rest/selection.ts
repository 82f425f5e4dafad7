// Which objects a list, a watch or a delete-collection is about.
import { InputError } from "../../errors";
import { fieldAt } from "../../objects/plain";
import { matchesSelector, parseSelector } from "../../objects/selector";
import type { KubeObject, LabelSelector } from "../../objects/types";
import type { Resource } from "../discovery/catalog";
import { badRequest } from "../http/status";
import { lookUp, type Call } from "./call";
import { inKeyOrder } from "./snapshots";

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

interface FieldTerm {
  readonly field: string;
  readonly value: string;
  readonly isNegated: boolean;
  readonly read: (object: KubeObject) => string;
}

function fieldTermsOf({ query, resource }: Call): FieldTerm[] {
  const selector = query.get("fieldSelector") ?? "";
  const terms = selector.match(/(?:\\.|[^,])+/g) ?? [];
  return terms.map((term) => {
    const [, field, operator, escaped] = /^(.*?)(!=|==|=)(.*)$/s.exec(term) ?? [];
    if (field === undefined || escaped === undefined)
      throw badRequest(`invalid selector: '${selector}'; can't understand '${term}'`);
    const value = escaped.replace(/\\([\\,=])/g, "$1");
    return { field, value, isNegated: operator === "!=", read: readerOf(field, resource) };
  });
}

function labelSelectorOf({ query }: Call): LabelSelector {
  try {
    return parseSelector(query.get("labelSelector") ?? "");
  } catch (error) {
    throw error instanceof InputError ? badRequest(`unable to parse requirement: ${error.problem}`) : error;
  }
}

export function selectionOf(call: Call): Selection {
  const { namespace, name } = call;
  const labels = labelSelectorOf(call);
  const fields = fieldTermsOf(call);
  return (object) => {
    const { metadata } = object;
    if (namespace !== undefined && metadata.namespace !== namespace) return false;
    if (name !== undefined && metadata.name !== name) return false;
    if (!matchesSelector(labels, metadata.labels)) return false;
    return fields.every(({ read, value, isNegated }) => (read(object) === value) !== isNegated);
  };
}

function requiredValue(call: Call, field: string): string | undefined {
  return fieldTermsOf(call).find((term) => term.field === field && !term.isNegated)?.value;
}

/** The name that every selected object has, if the path or the field selector gives one. */
export function selectedName(call: Call): string | undefined {
  return call.name ?? requiredValue(call, "metadata.name");
}

/** All that can be selected, by an index where one fits the selectors. */
function candidatesFor(call: Call): KubeObject[] {
  const { server, resource, namespace } = call;
  const { api } = server.cluster;
  const valueOf = (field: string): string | undefined => requiredValue(call, field);

  const name = selectedName(call);
  if (name && (namespace !== undefined || !resource.namespaced)) {
    const object = lookUp({ ...call, name });
    return object ? [object] : [];
  }
  if (resource.groupKind === "Pod") {
    const node = valueOf("spec.nodeName");
    if (node) return api.podsByNode.get(node);
    if (call.query.get("labelSelector")) return api.podsByLabel.search(namespace, labelSelectorOf(call));
  }
  const stored = api.of(resource.groupKind).list(namespace);
  if (resource.groupKind !== "Event") return stored;
  const subject = valueOf("involvedObject.name");
  return [...stored, ...(subject ? api.events.listAbout(subject) : api.events.list(valueOf("involvedObject.uid")))];
}

/** The objects that are selected now, in the order of their keys. */
export function selectedBy(call: Call): KubeObject[] {
  const isSelected = selectionOf(call);
  return inKeyOrder(candidatesFor(call).filter(isSelected));
}

export function hasSelector({ query }: Call): boolean {
  return Boolean(query.get("labelSelector") || query.get("fieldSelector"));
}
