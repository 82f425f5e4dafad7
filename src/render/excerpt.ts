import * as z from "zod";
import { formatDuration, type Duration } from "../clock/duration";
import { InputError } from "../errors";
import { referenceTo } from "../kubectl/references";
import { isPod } from "../objects/pod";
import { matchesLabels } from "../objects/selector";
import { durationSchema, lazily, parseSettings } from "../objects/settings";
import type { Event, KubeObject, TemplateMeta } from "../objects/types";
import { ObjectView, type PodHandle, type WorkloadHandle } from "../simulation/handles";
import { Simulation, worldOf } from "../simulation/simulation";
import { isOpen, type Assumption } from "../trace/assumptions";
import type { TraceRecord } from "../trace/records";
import { ANY_QUOTA, nameKey, type TraceIndex } from "../trace/trace-index";
import type { FailureWindow } from "../traffic/outcomes";
import type { Rules } from "../versions/rules";
import { isAboutPod, whoOf, type Who } from "./describe";
import { counted } from "./words";

export type TimelineSubject = Simulation | PodHandle | WorkloadHandle;

export interface TimelineRange {
  /** Since the start of the simulation. Default 0. */
  readonly from?: Duration;
  /** Default now. */
  readonly to?: Duration;
}

export interface TrafficExcerpt {
  readonly ref: string;
  /** Whole, even where they reach beyond the range. */
  readonly windows: readonly FailureWindow[];
}

/** The part of a run that a timeline tells. */
export interface Excerpt {
  readonly simulation: Simulation;
  readonly name: string;
  readonly rules: Rules;
  readonly from: number;
  readonly to: number;
  /** Those that bear on the subject, up to `to`. The ones before `from` say how things stood. */
  readonly records: readonly TraceRecord[];
  readonly hasPod: (uid: string | undefined) => boolean;
  readonly traffics: readonly TrafficExcerpt[];
  readonly guesses: readonly Assumption[];
  /** What the trace lacks, if anything. */
  readonly gap: string | undefined;
}

const rangeSchema = lazily(() =>
  z.strictObject({ from: durationSchema("code").optional(), to: durationSchema("code").optional() }),
);

/** The handle's object, all that it has owned, and the nodes that its pods were on. */
function familyOf(handle: PodHandle | WorkloadHandle): { uids: Set<string>; refs: Set<string> } {
  const { api, trace } = worldOf(handle.simulation).cluster;
  const [uids, refs] = [new Set<string>(), new Set<string>()];
  const add = (object: KubeObject): void => {
    uids.add(object.metadata.uid);
    refs.add(referenceTo(object));
    if (isPod(object) && object.spec.nodeName) refs.add(`node/${object.spec.nodeName}`);
  };
  add(handle.object);
  if ("pods" in handle) for (const pod of handle.pods) add(pod.object);
  for (const version of trace.index.descendantsOf([...uids]))
    if (version.metadata.ownerReferences?.some(({ uid }) => uids.has(uid))) add(version);
  // A step on a pod's controller is the usual cause of what happens to the pod.
  for (const owner of api.lineage(handle.object)) refs.add(referenceTo(owner));
  return { uids, refs };
}

/** The dependencies for want of which one of the pods has waited, or failed a probe. */
function missedBy(index: TraceIndex, uids: readonly string[]): Who[] {
  const ids = new Set(index.select({ uids }).map((record) => ("dependency" in record ? record.dependency : undefined)));
  return [...ids].flatMap((id) => index.byId(id) ?? []).map(whoOf);
}

/** All that may bear on a family, so that the rest of the trace is not read. */
function recordsNear(
  index: TraceIndex,
  namespace: string,
  uids: readonly string[],
  others: readonly Who[],
): TraceRecord[] {
  const slices = new Set(uids.flatMap((uid) => index.slicesOf(uid)));
  const names = [...others, { ref: ANY_QUOTA }].flatMap((who) => [
    nameKey(who.namespace ?? namespace, who.ref),
    nameKey(undefined, who.ref),
  ]);
  // A refusal is about the step before it, whatever that was on.
  const hasRefusals = index.select({ types: ["request.refused"] }).length > 0;
  const types = hasRefusals ? (["request.made", "request.refused"] as const) : [];
  return index.select({ types, uids: [...uids, ...slices], names });
}

function narrowTo(handle: PodHandle | WorkloadHandle): Pick<Excerpt, "records" | "hasPod"> {
  const { uids, refs } = familyOf(handle);
  const hasPod = (uid: string | undefined): boolean => uid !== undefined && uids.has(uid);
  const names = [...refs].map((ref) => JSON.stringify(ref.slice(ref.indexOf("/") + 1)));
  const { index } = worldOf(handle.simulation).cluster.trace;
  const dependencies = missedBy(index, [...uids]);
  const missed = new Set(dependencies.map((who) => JSON.stringify(who)));
  let lastStep: TraceRecord<"request.made"> | undefined;
  const bears = (record: TraceRecord): boolean => {
    if (record.type === "request.made") lastStep = record;
    if (record.type === "request.refused")
      return (lastStep?.at === record.at && bears(lastStep)) || names.some((name) => record.message.includes(name));
    if (isAboutPod(record)) return hasPod(record.uid);
    if (record.type.startsWith("dependency.")) return missed.has(JSON.stringify(whoOf(record)));
    const { ref, namespace = handle.namespace } = whoOf(record);
    if (!("object" in record) || ref.startsWith("node/")) return refs.has(ref) && namespace === handle.namespace;
    const { kind, metadata } = record.object;
    if (kind === "EndpointSlice" || kind === "ResourceQuota") return namespace === handle.namespace;
    return hasPod(kind === "Event" ? (record.object as Event).involvedObject.uid : metadata.uid);
  };
  const others = [...Array.from(refs, (ref) => ({ ref })), ...dependencies];
  return { records: recordsNear(index, handle.namespace, [...uids], others).filter(bears), hasPod };
}

function selects(simulation: Simulation, ref: string, handle: PodHandle | WorkloadHandle): boolean {
  if (!ref.startsWith("service/")) return false;
  const services = worldOf(simulation).cluster.api.of("Service");
  const selector = services.get(handle.namespace, ref.replace("service/", ""))?.spec.selector;
  const { metadata, spec } = handle.object as KubeObject & { spec?: { template?: { metadata?: TemplateMeta } } };
  const { labels } = spec?.template?.metadata ?? metadata;
  return selector !== undefined && matchesLabels(selector, labels);
}

function gapIn(simulation: Simulation, from: number): string | undefined {
  const { trace } = worldOf(simulation).cluster;
  if (trace.level === "off") return 'The trace is off. For a timeline, leave out the option trace: "off".';
  const first = trace.index.truncation;
  if (!first || first.at < from) return undefined;
  return `The trace is truncated: ${counted(first.dropped, "record")} up to ${formatDuration(first.at)} are gone.`;
}

export function excerptOf(subject: TimelineSubject, range: TimelineRange): Excerpt {
  const isWhole = subject instanceof Simulation;
  if (!isWhole && !(subject instanceof ObjectView))
    throw new InputError("subject", "must be a Simulation, or a handle from sim.pod() or sim.workload()");
  const simulation = isWhole ? subject : subject.simulation;
  const { from = 0, to: asked = Infinity } = parseSettings(rangeSchema(), range, "options");
  const to = Math.min(asked, simulation.now);
  if (from > to) {
    const limit = `${asked < simulation.now ? "`to`" : "the present"}, ${formatDuration(to)}`;
    throw new InputError("options.from", `${formatDuration(from)} is after ${limit}`);
  }
  const { records, hasPod } = isWhole ? { records: simulation.trace, hasPod: () => true } : narrowTo(subject);
  const traffics = simulation.traffics.flatMap((traffic) => {
    const { ref, namespace, windows: all } = traffic;
    // A request that found no endpoint has no pod. It counts against the subject if the traffic was meant for it.
    const isMeant =
      isWhole || (namespace === subject.namespace && (ref === subject.ref || selects(simulation, ref, subject)));
    const windows = all.filter((each) => each.to >= from && each.from <= to && (each.uid ? hasPod(each.uid) : isMeant));
    return isMeant || windows.length > 0 ? { ref, windows, traffic } : [];
  });
  // Those of a stream of requests are those of all its pods, which are not worth gathering if no guess is open.
  const sources = simulation.assumptions.some(isOpen) ? [subject, ...traffics.map(({ traffic }) => traffic)] : [];
  const assumptions = sources.flatMap((each) => each.assumptions);
  return {
    simulation,
    name: isWhole ? "Pod lifecycles" : subject.ref,
    traffics,
    rules: worldOf(simulation).cluster.rules,
    from,
    to,
    records: records.filter(({ at, type }) => at <= to && type !== "trace.truncated"),
    hasPod,
    guesses: [...new Set(assumptions)].filter(isOpen),
    gap: gapIn(simulation, from),
  };
}
