import { formatDuration } from "../../clock/duration";
import { referenceTo } from "../../kubectl/references";
import type { Event, KubeObject } from "../../objects/types";
import type { ObjectRecord } from "../../render/describe";
import { capitalized, counted } from "../../render/words";
import { worldOf, type Simulation } from "../../simulation/simulation";
import type { AboutDependency, TraceRecord, TraceType } from "../../trace/records";
import { ANY_NODE, nameKey, type TraceIndex } from "../../trace/trace-index";

export type EventRecord = ObjectRecord & { readonly object: Event };

export function ofType<Type extends TraceType>(records: readonly TraceRecord[], type: Type): TraceRecord<Type>[] {
  return records.filter((record) => record.type === type) as unknown as TraceRecord<Type>[];
}

export function lastOf<Type extends TraceType>(
  records: readonly TraceRecord[],
  type: Type,
): TraceRecord<Type> | undefined {
  return records.findLast((record) => record.type === type) as TraceRecord<Type> | undefined;
}

/** As a sentence gives an instant: `at 1m4.2s`. */
export function when({ at }: { readonly at: number }): string {
  return `at ${formatDuration(at)}`;
}

/** Joins the parts that are there, with a capital and a full stop. */
export function sentence(...parts: readonly (string | false | undefined)[]): string {
  const text = parts.filter(Boolean).join("").trimEnd();
  return capitalized(text) + (/[.:]$/.test(text) ? "" : ".");
}

const MOST_NAMED = 3;

export function listed(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function namesOf(pods: readonly KubeObject[]): string {
  return `pod${pods.length > 1 ? "s" : ""} ${listed(pods.map(({ metadata }) => metadata.name))}`;
}

/** A simulation's trace, for questions about single objects. */
export class Evidence {
  constructor(readonly simulation: Simulation) {}

  get index(): TraceIndex {
    return worldOf(this.simulation).cluster.trace.index;
  }

  /** An object's versions, its Events and, for a pod, what its kubelet did. */
  about({ metadata }: KubeObject): readonly TraceRecord[] {
    return this.index.select({ uids: [metadata.uid] });
  }

  /** The steps on what has that name, the decisions on it and, for a node, all that has happened to it. */
  naming(ref: string, namespace?: string): readonly TraceRecord[] {
    return this.index.select({ names: [nameKey(namespace, ref)] });
  }

  /** When the last step on any node was taken; `-Infinity` if there was none. */
  get lastStepOnNodes(): number {
    return this.naming(ANY_NODE).at(-1)?.at ?? -Infinity;
  }

  /** Whether the trace is off, or has dropped records. */
  get hasGap(): boolean {
    return worldOf(this.simulation).cluster.trace.level === "off" || this.index.truncation !== undefined;
  }

  versionsOf<T extends KubeObject>(object: T): (ObjectRecord & { readonly object: T })[] {
    const isVersion = (record: TraceRecord): boolean => "object" in record && record.object.kind !== "Event";
    return this.about(object).filter(isVersion) as (ObjectRecord & { readonly object: T })[];
  }

  eventsOf(object: KubeObject): EventRecord[] {
    return this.about(object).filter((record) => "object" in record && record.object.kind === "Event") as EventRecord[];
  }

  /** The object and all that it has ever owned, each in its last version. */
  familyOf(object: KubeObject): KubeObject[] {
    const family = new Map([[object.metadata.uid, object]]);
    for (const version of this.index.descendantsOf([object.metadata.uid]))
      if (version.metadata.ownerReferences?.some(({ uid }) => family.has(uid)))
        family.set(version.metadata.uid, version);
    return [...family.values()];
  }

  /** A decision names its subject, so those of the time before it, or of a later object of its name, are left out. */
  decisionsOn(object: KubeObject): TraceRecord<"controller.decided">[] {
    const { kind, metadata } = object;
    const records = this.naming(referenceTo(object), metadata.namespace);
    const named = ofType(records, "controller.decided");
    const creations = ofType(records, "object.added").filter((creation) => creation.object.kind === kind);
    const own = creations.findIndex((creation) => creation.object.metadata.uid === metadata.uid);
    const from = creations[own]?.id ?? 0;
    const until = creations[own + 1]?.id ?? Infinity;
    return named.filter(({ id = 0 }) => id >= from && id < until);
  }

  /** Each time that a dependency went down or came up. */
  changesOf({ subject, namespace, atLeast }: AboutDependency): TraceRecord<"dependency.down" | "dependency.up">[] {
    return this.naming(subject, namespace)
      .filter((record) => record.type === "dependency.down" || record.type === "dependency.up")
      .filter((each) => each.atLeast === atLeast);
  }

  byId(id: number): TraceRecord | undefined {
    return this.index.byId(id);
  }

  /** What led to a record, nearest first. */
  *causesOf(record: TraceRecord): Generator<TraceRecord> {
    const { index } = this;
    for (let cause = index.byId(record.cause); cause; cause = index.byId(cause.cause)) yield cause;
  }

  /** Why the trace cannot tell the object's whole life, if it cannot. */
  gapFor(object: KubeObject): string | undefined {
    if (worldOf(this.simulation).cluster.trace.level === "off") return 'the trace is off (the option trace: "off")';
    const first = this.index.truncation;
    if (!first || this.versionsOf(object)[0]?.type === "object.added") return undefined;
    return `the trace has dropped its oldest ${counted(first.dropped, "record")}, up to ${formatDuration(first.at)}`;
  }
}
