import { formatDuration, SECOND } from "../clock/duration";
import { findCondition } from "../objects/conditions";
import { getOrCreate } from "../objects/plain";
import { allContainers, isPod, isReady, isTerminal, isTerminating } from "../objects/pod";
import type { Node, Pod } from "../objects/types";
import type { AboutContainer, TraceRecord } from "../trace/records";
import { statusOf } from "./changes";
import { isAboutPod, phraseOf } from "./describe";
import type { Excerpt } from "./excerpt";
import type { MarkKind, SpanKind } from "./styles";

export interface Span {
  readonly kind: SpanKind;
  readonly from: number;
  to: number;
  readonly label: string;
}

export interface Mark {
  readonly kind: MarkKind;
  readonly at: number;
  readonly title: string;
}

/** One row of the picture: states that follow each other, and instants. */
export class Lane {
  readonly spans: Span[] = [];
  readonly marks: Mark[] = [];

  constructor(readonly label: string) {}

  get state(): Span | undefined {
    const last = this.spans.at(-1);
    return last?.to === Infinity ? last : undefined;
  }

  enter(kind: SpanKind, at: number, label: string): void {
    if (this.state?.kind === kind && this.state.label === label) return;
    this.leave(at);
    this.spans.push({ kind, from: at, to: Infinity, label });
  }

  /** Also takes back what was expected from then on, such as the end of a boot. */
  leave(at: number): void {
    while ((this.spans.at(-1)?.from ?? -1) >= at) this.spans.pop();
    const last = this.spans.at(-1);
    if (last && last.to > at) last.to = at;
  }
}

export interface ContainerLanes {
  readonly process: Lane;
  readonly probes: Map<string, Lane>;
  /** The latest run, to whose state the lane returns after a hook. */
  run?: { readonly listensAt: number; readonly label: string; readonly awaited?: string; isHung?: true };
}

export interface PodLanes {
  readonly uid: string;
  readonly namespace: string | undefined;
  /** The API's view. */
  readonly pod: Lane;
  readonly containers: Map<string, ContainerLanes>;
}

function podState(pod: Pod, status: string): [SpanKind, string] {
  if (isTerminal(pod)) return ["ended", status];
  if (isTerminating(pod)) return isReady(pod) ? ["leaving", "Terminating, Ready"] : ["terminating", status];
  if (isReady(pod)) return ["ready", "Ready"];
  return pod.status.phase === "Pending"
    ? ["pending", status]
    : ["notReady", status === "Running" ? "not Ready" : status];
}

function followProbe({ probes }: ContainerLanes, record: TraceRecord<"probe.finished">, title: string): void {
  const { at, probe, result, took } = record;
  const lane = getOrCreate(probes, probe, () => new Lane(`${probe} probe`));
  if (took > 0) lane.spans.push({ kind: "probing", from: at - took, to: at, label: `${probe} probe` });
  lane.marks.push({ kind: result === "success" ? "passed" : "failed", at, title });
}

function resume({ process, run }: ContainerLanes, at: number): void {
  if (run?.isHung) return process.enter("hung", at, "hung");
  if (run?.awaited) return process.enter("booting", at, `waits for ${run.awaited}`);
  process.enter("booting", at, "booting");
  process.enter("running", Math.max(run?.listensAt ?? at, at), run?.label ?? "running");
}

function followContainer(lanes: ContainerLanes, record: TraceRecord & AboutContainer): void {
  const { process: lane } = lanes;
  const { at } = record;
  const title = phraseOf(record) ?? "";
  const setDeadline = (due: number): void => {
    if (lane.marks.at(-1)?.kind === "deadline") lane.marks.pop();
    lane.marks.push({ kind: "deadline", at: due, title: "the grace period ends" });
  };
  const mark = (kind: MarkKind): void => {
    // The deadline lies ahead, and stays last.
    lane.marks.splice(lane.marks.at(-1)?.kind === "deadline" ? -1 : Infinity, 0, { kind, at, title });
  };
  switch (record.type) {
    case "container.started":
      // The last run's deadline must not seem to be this one's.
      while ((lane.marks.at(-1)?.at ?? 0) > at) lane.marks.pop();
      lanes.run = {
        listensAt: record.listensAt,
        label: record.restartCount ? `restart ${record.restartCount}` : "running",
      };
      return resume(lanes, at);
    case "container.blocked":
      if (lanes.run) lanes.run = { ...lanes.run, awaited: record.needs };
      return resume(lanes, at);
    case "container.unblocked":
      if (lanes.run) lanes.run = { label: lanes.run.label, listensAt: record.listensAt };
      return resume(lanes, at);
    case "container.hung":
      if (lanes.run) lanes.run.isHung = true;
      return lane.enter("hung", at, "hung");
    case "container.backOff":
      return lane.enter("backOff", at, `back-off ${formatDuration(record.delay)}`);
    case "container.killing":
      return setDeadline(at + record.gracePeriodSeconds * SECOND);
    case "hook.started":
    case "hook.sleeping":
      return lane.state && lane.enter("hook", at, record.hook);
    case "hook.finished":
      if (record.error) mark("hookFailed");
      if (lane.state?.label === record.hook) resume(lanes, at);
      return;
    case "container.startFailed":
      lane.leave(at);
      return mark("crashed");
    case "container.signaled":
      if (record.from) return mark("signal");
      lane.enter("stopping", at, record.ignored ? `ignores ${record.signal}` : "stopping");
      mark("signal");
      return setDeadline(record.killAt);
    case "container.exited": {
      const kind = record.endedBy === "SIGKILL" ? "killed" : record.exitCode === 0 ? "exited" : "crashed";
      const deadline = lane.marks.at(-1)?.kind === "deadline" ? lane.marks.pop() : undefined;
      lane.marks.push({ kind, at, title }, ...(deadline ? [deadline] : []));
      lane.leave(at);
      if (deadline && deadline.at > at)
        lane.spans.push({ kind: "spare", from: at, to: deadline.at, label: "unused grace" });
      return;
    }
    case "probe.finished":
      return followProbe(lanes, record, title);
  }
}

/** The lanes of every pod in the excerpt, oldest first. */
export function podLanesOf({ records, rules }: Excerpt): PodLanes[] {
  const pods = new Map<string, PodLanes>();
  const podOf = (uid: string, name: string, namespace?: string): PodLanes =>
    getOrCreate(pods, uid, () => ({ uid, namespace, pod: new Lane(name), containers: new Map() }));
  const containerOf = ({ containers }: PodLanes, name: string): ContainerLanes =>
    getOrCreate(containers, name, () => ({ process: new Lane(name), probes: new Map() }));

  for (const record of records) {
    if (isAboutPod(record) && "container" in record)
      followContainer(containerOf(podOf(record.uid, record.pod, record.namespace), record.container), record);
    if (!("object" in record) || !isPod(record.object)) continue;
    const { metadata, spec } = record.object;
    const lanes = podOf(metadata.uid, metadata.name, metadata.namespace);
    for (const { name } of allContainers(spec)) containerOf(lanes, name);
    const [kind, label] = podState(record.object, statusOf(record.object, rules));
    if (record.type === "object.deleted") lanes.pod.leave(record.at);
    else lanes.pod.enter(kind, record.at, label);
  }
  return [...pods.values()];
}

export interface NodeLanes {
  /** The API's view. */
  readonly node: Lane;
  readonly machine: Lane;
}

const MACHINE_STATES: Partial<Record<TraceRecord["type"], [SpanKind, string]>> = {
  "node.shuttingDown": ["stopping", "shutting down"],
  "node.poweredOff": ["down", "powered off"],
  "node.partitioned": ["down", "cut off from the API"],
  "node.booted": ["running", "up"],
  "node.healed": ["running", "up"],
};

/** The lanes of the nodes to which something happened. */
export function nodeLanesOf({ records }: Excerpt): NodeLanes[] {
  const nodes = new Map<string, NodeLanes>();
  const nodeOf = (name: string): NodeLanes =>
    getOrCreate(nodes, name, () => {
      const machine = new Lane("machine");
      machine.enter("running", 0, "up");
      return { node: new Lane(`node/${name}`), machine };
    });

  for (const record of records) {
    const state = MACHINE_STATES[record.type];
    if (state && "node" in record) nodeOf(record.node).machine.enter(state[0], record.at, state[1]);
    if (record.type === "node.kubeletRestarted")
      nodeOf(record.node).machine.marks.push({ kind: "restarted", at: record.at, title: "its kubelet restarts" });
    if (!("object" in record) || record.object.kind !== "Node") continue;
    const { metadata, spec, status } = record.object as Node;
    const ready = findCondition(status, "Ready")?.status === "True";
    const label = `${ready ? "Ready" : "NotReady"}${spec.unschedulable ? ", cordoned" : ""}`;
    const { node } = nodeOf(metadata.name);
    if (record.type === "object.deleted") node.leave(record.at);
    else node.enter(!ready ? "notReady" : spec.unschedulable ? "cordoned" : "ready", record.at, label);
  }
  return [...nodes.values()].filter(
    ({ node, machine }) => node.spans.length + machine.spans.length + machine.marks.length > 2 || !node.state,
  );
}
