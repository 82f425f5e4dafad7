import type { Clock } from "../clock/clock";
import { HOUR, MINUTE } from "../clock/duration";
import { TokenBucket } from "../clock/token-bucket";
import { getOrCreate } from "../objects/plain";
import { snapshot } from "../objects/snapshot";
import { formatTime } from "../objects/time";
import type { Event, KubeObject } from "../objects/types";
import type { Trace } from "../trace/trace";
import type { Rules } from "../versions/rules";
import { Audience } from "./audience";
import type { RevisionWatcher } from "./collection";
import { makeUid } from "./identity";
import type { Namespaces } from "./namespaces";
import type { Store } from "./store";

const TIME_TO_LIVE = HOUR;
// Each client limits and combines its own Events (client-go's events_cache.go).
const BURST = 25;
const REFILL_INTERVAL = 5 * MINUTE;
const SIMILAR_MESSAGES = 10;
const SIMILAR_WITHIN = 10 * MINUTE;
const COMBINED = "(combined from similar events): ";

export interface EventSource {
  readonly component: string;
  readonly host?: string;
}

export interface EventReport {
  readonly source: EventSource;
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
  /** The container, as in `spec.containers{app}`. */
  readonly fieldPath?: string;
}

/** One version of an Event. Most are never read, so the API object is built on demand. */
interface Series extends EventReport {
  readonly serial: number;
  readonly firstAt: number;
  /** Reports that the rate limit dropped count too. */
  reported: number;
  readonly count: number;
  readonly lastAt: number;
  readonly revision: number;
  /** Of the object, when this was first reported. */
  readonly objectVersion: string;
}

class Limit extends TokenBucket {
  constructor(
    readonly component: string,
    readonly type: string,
  ) {
    super(BURST, REFILL_INTERVAL);
  }
}

/** There is one for each pod, so its lists grow by `concat`, which unlike `push` leaves no spare room. */
interface Subject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
  readonly uid: string;
  series: Series[];
  limits: Limit[];
}

/** The Events of the cluster. They expire when read, and take no place in the queue. */
export class EventLog {
  readonly #subjects = new Map<string, Subject>();
  /** The same by name. It is kept from the first lookup on, since most runs have none. */
  #byName: Map<string, Set<Subject>> | undefined;
  /** Replicas report in the same words. Taking an equal text from here leaves one copy of it in memory. */
  readonly #latestByReason = new Map<string, EventReport>();
  readonly #watchers = new Audience<RevisionWatcher>();
  #nextSweep = TIME_TO_LIVE;

  constructor(
    private readonly clock: Clock,
    private readonly trace: Trace,
    private readonly store: Store,
    private readonly rules: Rules,
    private readonly namespaces: Namespaces,
  ) {}

  record(object: KubeObject, report: EventReport): void {
    if (this.clock.now >= this.#nextSweep) this.#sweep();
    const subject = this.#subjects.get(object.metadata.uid) ?? this.#addSubject(object);
    report = this.#combine(subject, report);
    const known = subject.series.find((series) => isRepeat(series, report));
    // A terminating Namespace takes no new Event, though an old one can still be counted up.
    if (!known && !this.namespaces.accepts(subject.namespace)) return;
    if (known) known.reported++;
    const limit = limitOf(subject, report.source.component, this.rules.eventLimitIsPerType ? report.type : "");
    if (!limit.tryTake(this.clock.now)) return;

    const series = this.#nextVersion(known, report, object);
    if (known) subject.series[subject.series.indexOf(known)] = series;
    else subject.series = subject.series.concat(series);
    this.#addToTrace(known ? "object.modified" : "object.added", subject, series);
    this.#announce(subject, known, series);
  }

  /** It hears of an Event's expiry only at the next sweep. Returns the function that ends the watch. */
  watch(watcher: RevisionWatcher): () => void {
    return this.#watchers.add(watcher);
  }

  /** The Events about one object, or all of them, oldest first. */
  list(uid?: string): Event[] {
    const subjects = uid === undefined ? [...this.#subjects.values()] : [this.#subjects.get(uid) ?? []].flat();
    return this.#eventsOf(subjects);
  }

  /** The Events about the objects of that name, in any namespace and of any kind, oldest first. */
  listAbout(name: string): Event[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const subject of this.#subjects.values()) this.#fileByName(subject);
    }
    return this.#eventsOf([...(this.#byName.get(name) ?? [])]);
  }

  /** With no namespace, it looks in all. */
  get(namespace: string | undefined, name: string): Event | undefined {
    const events = this.listAbout(name.slice(0, name.lastIndexOf(".")));
    return events.find(({ metadata }) => metadata.name === name && (!namespace || metadata.namespace === namespace));
  }

  delete({ involvedObject, metadata }: Event): void {
    const subject = this.#subjects.get(involvedObject.uid ?? "");
    if (subject) this.#keepOnly(subject, (series) => nameOf(subject, series) !== metadata.name);
  }

  deleteIn(namespace: string): void {
    for (const subject of this.#subjects.values())
      if (subject.namespace === namespace) this.#keepOnly(subject, () => false);
  }

  #eventsOf(subjects: readonly Subject[]): Event[] {
    return subjects
      .flatMap((subject) => subject.series.filter(this.#isLive).map((series) => ({ subject, series })))
      .sort((a, b) => a.series.serial - b.series.serial)
      .map(({ subject, series }) => this.#toObject(subject, series));
  }

  #nextVersion(known: Series | undefined, report: EventReport, { metadata }: KubeObject): Series {
    const { source, type, reason, message, fieldPath } = report;
    const { now } = this.clock;
    const revision = this.store.nextRevision();
    const latest = this.#latestByReason.get(reason);
    const series = {
      source,
      type,
      reason,
      message: message === latest?.message ? latest.message : message,
      fieldPath: fieldPath === latest?.fieldPath ? latest?.fieldPath : fieldPath,
      serial: known?.serial ?? revision,
      firstAt: known?.firstAt ?? now,
      reported: known?.reported ?? 1,
      count: known?.reported ?? 1,
      lastAt: now,
      revision,
      objectVersion: known?.objectVersion ?? metadata.resourceVersion,
    };
    this.#latestByReason.set(reason, series);
    return series;
  }

  #keepOnly(subject: Subject, stays: (series: Series) => boolean): void {
    const before = subject.series;
    subject.series = before.filter(stays);
    if (subject.series.length === 0) this.#removeSubject(subject);
    for (const series of before) if (!stays(series)) this.#announce(subject, series, undefined);
  }

  /** The trace keeps the function, and with it all that is in its scope. */
  #addToTrace(type: "object.added" | "object.modified", subject: Subject, series: Series): void {
    this.trace.recordAside(type, () => ({ type, object: this.#toObject(subject, series) }));
  }

  #announce(subject: Subject, before: Series | undefined, after: Series | undefined): void {
    if (this.#watchers.general.length === 0) return;
    const revision = after?.revision ?? this.store.nextRevision();
    const previous = before && this.#toObject(subject, before);
    const current = after && this.#toObject(subject, after);
    for (const { member: watcher } of this.#watchers.general) watcher(previous, current, revision);
  }

  #addSubject({ apiVersion, kind, metadata: { namespace, name, uid } }: KubeObject): Subject {
    const subject = { apiVersion, kind, namespace, name, uid, series: [], limits: [] };
    this.#subjects.set(uid, subject);
    this.#fileByName(subject);
    return subject;
  }

  #fileByName(subject: Subject): void {
    if (this.#byName) getOrCreate(this.#byName, subject.name, () => new Set()).add(subject);
  }

  #removeSubject(subject: Subject): void {
    this.#subjects.delete(subject.uid);
    const namesakes = this.#byName?.get(subject.name);
    if (namesakes?.delete(subject) && namesakes.size === 0) this.#byName?.delete(subject.name);
  }

  readonly #isLive = (series: Series): boolean => this.clock.now - series.lastAt < TIME_TO_LIVE;

  #sweep(): void {
    this.#nextSweep = this.clock.now + TIME_TO_LIVE;
    for (const subject of this.#subjects.values()) this.#keepOnly(subject, this.#isLive);
  }

  /** From the tenth different message for one reason, they all go into one Event. */
  #combine({ series }: Subject, report: EventReport): EventReport {
    if (series.length < SIMILAR_MESSAGES - 1) return report;
    const similar = series.filter(
      (each) => each.reason === report.reason && this.clock.now - each.lastAt < SIMILAR_WITHIN,
    );
    if (similar.length < SIMILAR_MESSAGES - 1 || similar.some((each) => isRepeat(each, report))) return report;
    return { ...report, message: COMBINED + report.message };
  }

  #toObject(subject: Subject, series: Series): Event {
    const { apiVersion, kind, namespace, name, uid } = subject;
    const { serial, source, type, reason, message, fieldPath } = series;
    const firstTimestamp = formatTime(this.clock.epoch + series.firstAt);
    return snapshot({
      apiVersion: "v1",
      kind: "Event",
      metadata: {
        name: nameOf(subject, series),
        namespace: namespace ?? "default",
        uid: makeUid(uid, serial, 0),
        resourceVersion: String(series.revision),
        creationTimestamp: firstTimestamp,
      },
      involvedObject: { apiVersion, kind, namespace, name, uid, resourceVersion: series.objectVersion, fieldPath },
      type,
      reason,
      message,
      source,
      count: series.count,
      firstTimestamp,
      lastTimestamp: formatTime(this.clock.epoch + series.lastAt),
    });
  }
}

function nameOf({ name }: Subject, { serial }: Series): string {
  return `${name}.${serial.toString(16).padStart(16, "0")}`;
}

function isRepeat(a: EventReport, b: EventReport): boolean {
  if (a.reason !== b.reason || a.type !== b.type) return false;
  return (
    (a.message === b.message && a.fieldPath === b.fieldPath) ||
    (a.message.startsWith(COMBINED) && b.message.startsWith(COMBINED))
  );
}

function limitOf(subject: Subject, component: string, type: string): Limit {
  let limit = subject.limits.find((each) => each.component === component && each.type === type);
  if (!limit) subject.limits = subject.limits.concat((limit = new Limit(component, type)));
  return limit;
}
