import { formatDuration } from "../../clock/duration";
import type { Event, KubeObject } from "../../objects/types";
import { isAboutPod, type ObjectRecord } from "../../render/describe";
import { capitalized, counted } from "../../render/words";
import type { Simulation } from "../../simulation/simulation";
import type { AboutDependency, TraceRecord, TraceType } from "../../trace/records";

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

/** A simulation's trace, indexed for questions about single objects. */
export class Evidence {
  readonly #byId = new Map<number | undefined, TraceRecord>();
  readonly #byUid = new Map<string | undefined, TraceRecord[]>();

  constructor(readonly simulation: Simulation) {
    for (const record of simulation.trace) {
      if (record.id !== undefined) this.#byId.set(record.id, record);
      const uid = "object" in record ? uidConcerned(record.object) : isAboutPod(record) ? record.uid : undefined;
      const records = this.#byUid.get(uid) ?? [];
      records.push(record);
      this.#byUid.set(uid, records);
    }
  }

  /** An object's versions, its Events and, for a pod, what its kubelet did. */
  about({ metadata }: KubeObject): readonly TraceRecord[] {
    return this.#byUid.get(metadata.uid) ?? [];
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
    for (const record of this.simulation.trace)
      if ("object" in record && record.object.metadata.ownerReferences?.some(({ uid }) => family.has(uid)))
        family.set(record.object.metadata.uid, record.object);
    return [...family.values()];
  }

  /** A decision names its subject, so those of the time before it, or of a later object of its name, are left out. */
  decisionsOn(object: KubeObject): TraceRecord<"controller.decided">[] {
    const { kind, metadata } = object;
    const named = ofType(this.#byUid.get(undefined) ?? [], "controller.decided").filter(
      ({ subject, namespace }) =>
        subject === `${kind.toLowerCase()}/${metadata.name}` && namespace === metadata.namespace,
    );
    if (named.length === 0) return [];
    const creations = ofType(this.simulation.trace, "object.added").filter(
      ({ object: other }) =>
        other.kind === kind && other.metadata.name === metadata.name && other.metadata.namespace === metadata.namespace,
    );
    const own = creations.findIndex((creation) => creation.object.metadata.uid === metadata.uid);
    const from = creations[own]?.id ?? 0;
    const until = creations[own + 1]?.id ?? Infinity;
    return named.filter(({ id = 0 }) => id >= from && id < until);
  }

  /** Each time that a dependency went down or came up. */
  changesOf({ subject, namespace, atLeast }: AboutDependency): TraceRecord<"dependency.down" | "dependency.up">[] {
    return (this.#byUid.get(undefined) ?? [])
      .filter((record) => record.type === "dependency.down" || record.type === "dependency.up")
      .filter((each) => each.subject === subject && each.namespace === namespace && each.atLeast === atLeast);
  }

  byId(id: number): TraceRecord | undefined {
    return this.#byId.get(id);
  }

  /** What led to a record, nearest first. */
  *causesOf(record: TraceRecord): Generator<TraceRecord> {
    for (let cause = this.#byId.get(record.cause); cause; cause = this.#byId.get(cause.cause)) yield cause;
  }

  /** Why the trace cannot tell the object's whole life, if it cannot. */
  gapFor(object: KubeObject): string | undefined {
    const { settings, trace } = this.simulation;
    if (settings.trace === "off") return 'the trace is off (the option trace: "off")';
    const [first] = trace;
    if (first?.type !== "trace.truncated" || this.versionsOf(object)[0]?.type === "object.added") return undefined;
    return `the trace has dropped its oldest ${counted(first.dropped, "record")}, up to ${formatDuration(first.at)}`;
  }
}

function uidConcerned(object: KubeObject): string | undefined {
  return object.kind === "Event" ? (object as Event).involvedObject.uid : object.metadata.uid;
}
