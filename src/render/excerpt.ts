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
import type { FailureWindow } from "../traffic/outcomes";
import type { Rules } from "../versions/rules";
import { isAboutPod, whoOf } from "./describe";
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
  const { api } = worldOf(handle.simulation).cluster;
  const [uids, refs] = [new Set<string>(), new Set<string>()];
  const add = (object: KubeObject): void => {
    uids.add(object.metadata.uid);
    refs.add(referenceTo(object));
    if (isPod(object) && object.spec.nodeName) refs.add(`node/${object.spec.nodeName}`);
  };
  add(handle.object);
  if ("pods" in handle) for (const pod of handle.pods) add(pod.object);
  for (const record of handle.simulation.trace) {
    if (!("object" in record)) continue;
    if (record.object.metadata.ownerReferences?.some(({ uid }) => uids.has(uid))) add(record.object);
  }
  // A step on a pod's controller is the usual cause of what happens to the pod.
  for (const owner of api.lineage(handle.object)) refs.add(referenceTo(owner));
  return { uids, refs };
}

/** The dependencies for want of which one of the pods has waited, or failed a probe. */
function missedBy({ trace }: Simulation, hasPod: (uid: string) => boolean): Set<string> {
  const ids = new Set(trace.map((record) => "dependency" in record && hasPod(record.uid) && record.dependency));
  const downs = trace.filter((record) => record.type === "dependency.down" && ids.has(record.id));
  return new Set(downs.map((record) => JSON.stringify(whoOf(record))));
}

function narrowTo(handle: PodHandle | WorkloadHandle): Pick<Excerpt, "records" | "hasPod"> {
  const { uids, refs } = familyOf(handle);
  const hasPod = (uid: string | undefined): boolean => uid !== undefined && uids.has(uid);
  const names = [...refs].map((ref) => JSON.stringify(ref.slice(ref.indexOf("/") + 1)));
  const missed = missedBy(handle.simulation, hasPod);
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
  return { records: handle.simulation.trace.filter(bears), hasPod };
}

function selects(simulation: Simulation, ref: string, handle: PodHandle | WorkloadHandle): boolean {
  const services = simulation.list("service", { namespace: handle.namespace });
  const selector = services.find((service) => referenceTo(service) === ref)?.spec.selector;
  const { metadata, spec } = handle.object as KubeObject & { spec?: { template?: { metadata?: TemplateMeta } } };
  const { labels } = spec?.template?.metadata ?? metadata;
  return selector !== undefined && matchesLabels(selector, labels);
}

function gapIn({ settings, trace: [first] }: Simulation, from: number): string | undefined {
  if (settings.trace === "off") return 'The trace is off. For a timeline, leave out the option trace: "off".';
  if (first?.type !== "trace.truncated" || first.at < from) return undefined;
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
  const traffics = simulation.traffics.flatMap(({ ref, namespace, windows: all, assumptions }) => {
    // A request that found no endpoint has no pod. It counts against the subject if the traffic was meant for it.
    const isMeant =
      isWhole || (namespace === subject.namespace && (ref === subject.ref || selects(simulation, ref, subject)));
    const windows = all.filter((each) => each.to >= from && each.from <= to && (each.uid ? hasPod(each.uid) : isMeant));
    return isMeant || windows.length > 0 ? { ref, windows, assumptions } : [];
  });
  const assumptions = [subject, ...traffics].flatMap((each) => each.assumptions);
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
