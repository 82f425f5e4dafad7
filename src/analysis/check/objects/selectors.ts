import { isBuiltInNamespaced } from "../../../objects/kinds";
import { fieldAt, isRecord } from "../../../objects/plain";
import { regularThenSidecars } from "../../../objects/pod";
import { matchesSelector } from "../../../objects/selector";
import type { Labels, LabelSelector, Service } from "../../../objects/types";
import { isAddedLabel } from "../added-labels";
import { about, isWorkload, type Entry, type Inventory, type Workload } from "../inventory";
import { podSelectorOf } from "../links";
import type { Finding } from "../report";

function withoutAddedLabels({ matchLabels = {}, matchExpressions }: LabelSelector): LabelSelector {
  return {
    matchLabels: Object.fromEntries(Object.entries(matchLabels).filter(([key]) => !isAddedLabel(key))),
    matchExpressions: matchExpressions?.filter(({ key }) => !isAddedLabel(key)),
  };
}

function* labelsIn(data: unknown): Iterable<Labels> {
  if (Array.isArray(data)) for (const item of data) yield* labelsIn(item);
  if (!isRecord(data)) return;
  for (const [key, value] of Object.entries(data)) {
    if ((key === "labels" || key === "podLabels") && isRecord(value)) yield value as Labels;
    else yield* labelsIn(value);
  }
}

/** Which workloads of the input a budget or a Service may be meant for. */
export class PodOwners {
  /** Objects that are not simulated, and may make pods: an operator usually gives them labels that its object has. */
  readonly #unsimulated: { readonly namespace: string | undefined; readonly labels: readonly Labels[] }[];

  constructor(private readonly inventory: Inventory) {
    const mayMakePods = (entry: Entry): boolean =>
      entry.kind === "ReplicationController" || (isBuiltInNamespaced(entry.kind) === undefined && hasPodFields(entry));
    this.#unsimulated = inventory.entries
      .filter((entry) => !isWorkload(entry) && mayMakePods(entry))
      .map(({ namespace, draft }) => ({ namespace, labels: [...labelsIn(draft)] }));
  }

  /** `undefined` if that cannot be told. */
  selectedBy(entry: Entry): Workload[] | undefined {
    const stated = podSelectorOf(entry);
    if (!stated) return undefined;
    const selector = withoutAddedLabels(stated);
    const fits = (labels: Labels | undefined): boolean => matchesSelector(selector, labels);
    if (this.#unsimulated.some(({ namespace, labels }) => namespace === entry.namespace && labels.some(fits)))
      return undefined;
    // An object that names no namespace goes wherever it is applied, which may be that of the other.
    const mayShareNamespace = (workload: Workload): boolean =>
      workload.namespace === entry.namespace || workload.namesNoNamespace || entry.namesNoNamespace;
    return this.inventory.links.matching(selector, mayShareNamespace);
  }
}

/** A ServiceMonitor or a Certificate has its chart's labels too, and makes no pod. */
function hasPodFields({ draft }: Entry): boolean {
  const spec = fieldAt(draft, "spec");
  return isRecord(spec) && /"(replicas|instances|image|template|podTemplate|count|size)":/.test(JSON.stringify(spec));
}

export function checkBudget(budget: Entry, owners: PodOwners): Finding[] {
  if (owners.selectedBy(budget)?.length !== 0) return [];
  return [
    {
      id: "budget-selects-nothing",
      level: "warning",
      ...about(budget, "spec.selector"),
      evidence:
        "Its selector does not match the pods of any workload in the input, so it does not protect them in a drain.",
      fix: "Give it the labels of the pod template, and the namespace of the workload.",
      guesses: [],
    },
  ];
}

/** A named port that a pod lacks is left out of its endpoints, without a word. */
export function checkService(service: Entry, owners: PodOwners): Finding[] {
  const workloads = owners.selectedBy(service);
  if (!workloads) return [];
  if (workloads.length === 0)
    return [
      {
        id: "service-selects-nothing",
        level: "note",
        ...about(service, "spec.selector"),
        evidence: "Its selector does not match the pods of any workload in the input.",
        fix: "Give it the labels of the pod template, unless its pods or their labels come from elsewhere.",
        guesses: [],
      },
    ];

  const declared = workloads.flatMap(({ podSpec }) => regularThenSidecars(podSpec)).flatMap(({ ports = [] }) => ports);
  const names = [...new Set(declared.flatMap(({ name, protocol }) => (name ? describeName(name, protocol) : [])))];
  const { ports = [], clusterIP } = (service.draft as Service).spec;
  // The clients of a headless Service go straight to a pod's address, on a port that they choose.
  const isHeadless = clusterIP === "None";
  return ports.flatMap(({ port, targetPort, protocol }, index): Finding[] => {
    if (typeof targetPort !== "string" || names.includes(describeName(targetPort, protocol))) return [];
    const pods = [...new Set(workloads.map(({ ref }) => ref))].join(", ");
    const has = names.length > 0 ? `They have ${names.join(", ")}.` : "They have no named port.";
    return [
      {
        id: "service-port-missing",
        level: isHeadless ? "note" : "finding",
        ...about(service, `spec.ports[${index}].targetPort`),
        evidence: `Its port ${port} has no ${isHeadless ? "SRV records" : "endpoints"}: the pods of ${pods} have no port named ${describeName(targetPort, protocol)}. ${has}`,
        fix: "Use the name or the number of one of the pods' ports, or remove this port.",
        guesses: [],
      },
    ];
  });
}

function describeName(name: string, protocol: string | undefined): string {
  return JSON.stringify(name) + (protocol === "TCP" ? "" : ` (${protocol})`);
}
