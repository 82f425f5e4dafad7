import type { CoreV1Event, KubernetesObject, V1Pod } from "@kubernetes/client-node";
import { DECISION_EVENTS, describeDecisions } from "./decisions";
import { containersOf, describeObject, describeRemoval, subjectOf, type Statement, type Value } from "./describe";
import { Placement } from "./placement";
import { describeStatus } from "./status";
import type { Observation, TraceLine } from "./trace";

/** A value over time, `null` before the first step. A key that ends in "probes" has one step for each run instead. */
export type Fact = [second: number, value: Value | null][];
export type Facts = Record<string, Fact>;

/** Further facts, which a simulation is held to only by a recording that names them. */
export type Topic = "decisions" | "placement" | "status";

const EVENT_REASONS = "Killing FailedPreStopHook FailedPostStartHook FailedCreate FailedMount Preempted Evicted".split(
  " ",
);
const COUNTED_AS = { "container.started": "starts", "container.signaled": "sigterms", "container.exited": "exits" };

/** Follows a trace. Each line costs only as much as the object that it changes. */
class Observer {
  readonly facts = new Map<string, Fact>();
  private readonly statementsByObject = new Map<string, Statement[]>();
  private readonly subjectsByPod = new Map<string, string>();
  private readonly firstLimits = new Map<string, string>();
  private readonly placement = new Placement();
  private second = 0;

  constructor(private readonly topics: Topic[]) {}

  observe(line: TraceLine & Observation): void {
    this.second = Math.round(line.at / 100) / 10;
    switch (line.type) {
      case "object.added":
      case "object.modified":
      case "object.deleted":
        if (line.object.kind === "Event") return this.observeEvent(line.object as CoreV1Event);
        return this.observeObject(line.object, line.type === "object.deleted");
      case "container.started":
      case "container.signaled":
      case "container.exited":
        return this.add(`${this.processOf(line)} ${COUNTED_AS[line.type]}`, 1);
      case "hook.started":
        return this.add(`${this.processOf(line)} ${line.hook} hooks`, 1);
      case "probe.started":
        if (line.reached !== false) this.fact(`${this.processOf(line)} ${line.probe} probes`).push([this.second, true]);
        return;
      case "node.poweredOff":
        return this.add(`node/${line.node} powerOffs`, 1);
      case "request.refused":
        this.add("refusals", 1);
        return this.set(`refusal ${this.current("refusals")}`, `${line.code} ${line.message}`);
    }
  }

  private observeEvent({ involvedObject: { kind, name = "" }, reason = "" }: CoreV1Event): void {
    const subject = kind === "Pod" ? this.subjectsByPod.get(name) : "controller";
    const reasons = this.topics.includes("decisions") ? [...EVENT_REASONS, ...DECISION_EVENTS] : EVENT_REASONS;
    if (subject && reasons.includes(reason)) this.set(`${subject} event ${reason}`, true);
  }

  private observeObject(object: KubernetesObject, deleted: boolean): void {
    const name = object.metadata?.name ?? "";
    const id = `${object.kind}/${name}`;
    const statements = deleted ? [] : this.describe(object);
    for (const [key, value] of this.statementsByObject.get(id) ?? []) {
      if (typeof value === "number") this.add(key, -value);
      else this.set(key, null);
    }
    for (const [key, value] of statements) {
      if (typeof value === "number") this.add(key, value);
      else this.set(key, value);
    }
    this.statementsByObject.set(id, statements);

    if (this.topics.includes("placement"))
      for (const [key, value] of this.placement.after(object, deleted)) this.set(key, value);

    if (object.kind !== "Pod") return;
    this.observeResize(object as V1Pod);
    this.subjectsByPod.set(name, subjectOf(object));
    if (deleted) for (const [key, value] of describeRemoval(object)) this.set(key, value);
  }

  private describe(object: KubernetesObject): Statement[] {
    return [
      ...describeObject(object),
      ...(this.topics.includes("decisions") ? describeDecisions(object) : []),
      ...(this.topics.includes("status") ? describeStatus(object) : []),
    ];
  }

  private observeResize(pod: V1Pod): void {
    for (const { name, resources } of containersOf(pod)) {
      const key = `${subjectOf(pod)}/${name} resizedTo`;
      const limit = resources?.limits?.memory;
      if (!limit) continue;
      if (!this.firstLimits.has(key)) this.firstLimits.set(key, limit);
      if (limit !== this.firstLimits.get(key)) this.set(key, limit);
    }
  }

  private processOf({ pod, container }: { pod: string; container: string }): string {
    return `${this.subjectsByPod.get(pod)}/${container}`;
  }

  private fact(key: string): Fact {
    const fact = this.facts.get(key) ?? [];
    this.facts.set(key, fact);
    return fact;
  }

  private current(key: string): Value | null {
    return this.fact(key).at(-1)?.[1] ?? null;
  }

  private add(key: string, amount: number): void {
    this.set(key, Number(this.current(key)) + amount || null);
  }

  /** Of several values within one tenth of a second, the last stands. */
  private set(key: string, value: Value | null): void {
    const fact = this.fact(key);
    if (fact.at(-1)?.[0] === this.second) fact.pop();
    if (this.current(key) !== value) fact.push([this.second, value]);
  }
}

/** The story that a trace tells, real or simulated, in a form that can be compared. */
export function factsOf(trace: Iterable<TraceLine>, topics: Topic[] = []): Facts {
  const observer = new Observer(topics);
  for (const line of trace) observer.observe(line as TraceLine & Observation);
  return Object.fromEntries([...observer.facts].filter(([, fact]) => fact.length > 0));
}
