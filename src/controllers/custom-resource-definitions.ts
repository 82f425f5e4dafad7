import type { Index } from "../apiserver/collection";
import { DEFINITION_KIND, groupKindDefinedBy, isDefinition } from "../apiserver/custom-resources/definition";
import type { Definition, Names } from "../apiserver/custom-resources/definition";
import { CLEANUP_FINALIZER, isRejected, terminating } from "../apiserver/custom-resources/definition-status";
import { isConditionTrue, withCondition } from "../objects/conditions";
import { groupKindOf } from "../objects/kinds";
import { isTerminating } from "../objects/pod";
import type { Condition, KubeObject } from "../objects/types";
import type { ControlPlane } from "./control-plane";
import { WorkQueue } from "./work-queue";

const NO_CONFLICTS = {
  type: "NamesAccepted",
  status: "True",
  reason: "NoConflicts",
  message: "no conflicts found",
} as const;
const ESTABLISHED = {
  type: "Established",
  status: "True",
  reason: "InitialNamesAccepted",
  message: "the initial names have been accepted",
} as const;
const NOT_ESTABLISHED = {
  type: "Established",
  status: "False",
  reason: "NotAccepted",
  message: "not all names are accepted",
} as const;

/** The names that must be unique in a group, with the reason for a conflict. The last conflict is the one reported. */
const CONFLICTS = [
  ["plural", "PluralConflict"],
  ["singular", "SingularConflict"],
  ["shortNames", "ShortNamesConflict"],
  ["kind", "KindConflict"],
  ["listKind", "ListKindConflict"],
] as const;

function wordsOf(names: Names | undefined, field: (typeof CONFLICTS)[number][0]): string[] {
  return [names?.[field] ?? []].flat();
}

/** A definition gets the names that no other of its group has, and for the rest keeps those that it had. */
function acceptNames({ spec, status }: Definition, others: readonly Definition[]): [Names, Condition] {
  const taken = new Set(
    others.flatMap((other) => CONFLICTS.flatMap(([field]) => wordsOf(other.status.acceptedNames, field))),
  );
  let names = spec.names;
  let condition: Condition = NO_CONFLICTS;
  for (const [field, reason] of CONFLICTS) {
    const clash = wordsOf(spec.names, field).find((word) => taken.has(word));
    if (clash === undefined) continue;
    names = { ...names, [field]: status.acceptedNames?.[field] };
    condition = { type: "NamesAccepted", status: "False", reason, message: `"${clash}" is already in use` };
  }
  return [names, condition];
}

/** Establishes CustomResourceDefinitions, and deletes the objects of one that is deleted before it lets it go. */
export class DefinitionController {
  /** Of API groups, since their definitions compete for names. */
  readonly #queue: WorkQueue;
  /** The kinds whose definitions wait for their objects to go. */
  readonly #awaited = new Map<string, Definition>();
  readonly #byGroup: Index<KubeObject>;

  constructor(private readonly cluster: ControlPlane) {
    const { api, clock } = cluster;
    this.#queue = new WorkQueue(clock, (group) => this.#sync(group));
    this.#byGroup = api.of(DEFINITION_KIND).index(
      (each) => isDefinition(each) && each.spec.group,
      (each) => (isDefinition(each) ? [each.spec.group] : []),
    );
    api.of(DEFINITION_KIND).watch((previous, current) => {
      const definition = current ?? previous;
      if (definition && isDefinition(definition)) this.#queue.add(definition.spec.group);
    });
    api.watch((previous, current) => {
      if (this.#awaited.size > 0 && previous && !current) this.#onRemoval(previous);
    });
  }

  #onRemoval(object: KubeObject): void {
    const groupKind = groupKindOf(object);
    const definition = this.#awaited.get(groupKind);
    if (!definition || this.cluster.api.of(groupKind).size > 0) return;
    this.#awaited.delete(groupKind);
    this.#queue.add(definition.spec.group);
  }

  #definitionsOf(group: string): Definition[] {
    return this.#byGroup.get(group).filter(isDefinition);
  }

  #sync(group: string): void {
    for (const definition of this.#definitionsOf(group)) {
      if (isTerminating(definition)) this.#finalize(definition);
      else this.#establish(definition);
    }
  }

  #establish(definition: Definition): void {
    const { api, clock } = this.cluster;
    const others = this.#definitionsOf(definition.spec.group).filter((other) => other !== definition);
    const [acceptedNames, accepted] = acceptNames(definition, others);
    const isEstablished = accepted.status === "True" || isConditionTrue(definition.status, "Established");
    const status = withCondition({ ...definition.status, acceptedNames }, accepted, clock.wallTime);
    api.updateStatus(definition, withCondition(status, isEstablished ? ESTABLISHED : NOT_ESTABLISHED, clock.wallTime));
  }

  #finalize(definition: Definition): void {
    const { api, clock } = this.cluster;
    if (!definition.metadata.finalizers?.includes(CLEANUP_FINALIZER)) return;
    const message = "CustomResource deletion is in progress";
    const updated = api.updateStatus(
      definition,
      terminating(definition, "InstanceDeletionInProgress", message, clock.wallTime),
    );

    if (!isRejected(definition)) {
      const groupKind = groupKindDefinedBy(definition);
      const objects = api.of(groupKind);
      for (const object of objects.list()) api.delete(object);
      if (objects.size > 0) return void this.#awaited.set(groupKind, definition);
    }
    const others = updated.metadata.finalizers?.filter((name) => name !== CLEANUP_FINALIZER);
    api.update({ ...updated, metadata: { ...updated.metadata, finalizers: others?.length ? others : undefined } });
  }
}
