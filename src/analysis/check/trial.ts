import { DAY, HOUR, MINUTE, SECOND } from "../../clock/duration";
import type { ContainerRun } from "../../host/container-run";
import { isTerminal } from "../../objects/pod";
import { locate, type Location } from "../../objects/source";
import type { Container, Draft, Pod, Probe } from "../../objects/types";
import type { Behavior } from "../../process/behavior";
import type { BehaviorFile } from "../../simulation/behavior-file";
import type { PodHandle } from "../../simulation/handles";
import type { SimulationOptions } from "../../simulation/options";
import { Simulation, worldOf } from "../../simulation/simulation";
import { isOpen, type AssumptionKind, type Subject as GuessSubject } from "../../trace/assumptions";
import type { TraceRecord, TraceType } from "../../trace/records";
import type { DeclaredBehavior } from "./behaviors";
import type { Entry, Workload } from "./inventory";
import type { Notebook } from "./notebook";
import type { Figure, FigureName, Finding, FindingId } from "./report";
import type { Surroundings } from "./surroundings";
import { isPlain, nodesFor } from "./trials/nodes";
import { classesIn, supplyVolumes } from "./trials/storage";

export interface CheckOptions extends Pick<SimulationOptions, "kubernetesVersion" | "runtime" | "namespace" | "rules"> {
  /** For rollouts and drains. By default there is room to spare. */
  readonly nodes?: number;
  readonly behaviors?: BehaviorFile;
}

/** A workload under test. */
export interface Subject extends Surroundings {
  readonly workload: Workload;
  /** The form in which most trials apply it. */
  readonly onePod: Draft;
  readonly options: CheckOptions;
  readonly seed: number;
  readonly declared: readonly DeclaredBehavior[];
  /** What is supposed for the sake of a trial, over what the user has declared. */
  readonly supposed: readonly Behavior[];
  readonly notebook: Notebook;
}

export type Findings = readonly Omit<Finding, "level">[];

export interface TrialResult {
  readonly figures: readonly Figure[];
  readonly findings: Findings;
  readonly notes?: readonly string[];
}

/** No trial waits longer for one pod to do one thing. */
export const LONGEST_WAIT = 6 * HOUR;

/** Nor does one follow a declared behaviour for longer: a probe that cannot park costs time at each tick. */
export const LONGEST_WATCH = 31 * DAY;

/** No trial is made of a larger workload. */
export const MOST_PODS = 1000;

export const NOTHING: TrialResult = { figures: [], findings: [] };

export function untried(what: string, why: string): TrialResult {
  return { ...NOTHING, notes: [`No ${what} was tried: ${why}.`] };
}

export function together(...results: readonly TrialResult[]): TrialResult {
  return {
    figures: results.flatMap(({ figures }) => figures),
    findings: results.flatMap(({ findings }) => findings),
    notes: results.flatMap(({ notes = [] }) => notes),
  };
}

/** Time enough for a probe to reach its threshold, even if the kubelet has to wait out its own deadline each time. */
export function timeToFail(probe: Probe | undefined): number {
  if (!probe) return 0;
  const { initialDelaySeconds = 0, periodSeconds, timeoutSeconds, failureThreshold, exec } = probe;
  const round = (periodSeconds + timeoutSeconds) * SECOND + (exec ? 2 * MINUTE : 0);
  return Math.min(LONGEST_WAIT, initialDelaySeconds * SECOND + (failureThreshold + 1) * round);
}

/** One simulation of a subject, and the means to word what it showed. */
export class Trial {
  readonly sim: Simulation;
  /** The first pod that was created. */
  pod: PodHandle | undefined;

  constructor(
    readonly subject: Subject,
    nodes = nodesFor([subject.workload.podSpec], 1),
  ) {
    const { kubernetesVersion, runtime, namespace, rules, behaviors } = subject.options;
    this.sim = new Simulation({
      kubernetesVersion,
      runtime,
      namespace,
      rules,
      nodes: nodes.every(isPlain) ? nodes.length : nodes,
      seed: subject.seed,
      trace: "off",
    });
    const { cluster } = worldOf(this.sim);
    cluster.salt.usesNames = false;
    subject.notebook.follow(this.sim);
    this.sim.accept(...(behaviors?.accept ?? []));
    this.sim.behave(...subject.declared.map(({ behavior }) => behavior), ...subject.supposed);
    supplyVolumes(cluster, subject.storage);
    this.apply([...classesIn(subject.storage), ...subject.related, ...subject.policies]);
  }

  /** Entries were validated when they were read, and so skip that. */
  apply(entries: readonly Pick<Entry, "draft" | "dropped">[]): void {
    worldOf(this.sim).apply(entries);
  }

  /** Creates the workload with one pod. There is none afterwards if admission refuses it. */
  createPod(): void {
    const { workload, onePod } = this.subject;
    this.apply([{ draft: onePod, dropped: workload.dropped }]);
    const { pods } = worldOf(this.sim).cluster.api;
    this.until(() => pods.size > 0, 2 * MINUTE);
    const [pod] = pods.list();
    this.pod = pod && this.sim.pod(pod.metadata.name, { namespace: workload.namespace });
  }

  /** Creates the pod, and returns it once it is Ready and all its processes have booted. */
  startPod(): PodHandle | undefined {
    const starts = this.watch("container.started");
    this.createPod();
    const { pod, sim } = this;
    if (!pod) return undefined;
    this.until(() => pod.ready || pod.restarts > 0 || isTerminal(pod.object));
    sim.advance(Math.min(LONGEST_WAIT, Math.max(0, ...starts.map(({ listensAt }) => listensAt - sim.now))));
    return pod.ready ? pod : undefined;
  }

  /** A list that grows with the records of a type, from now on. */
  watch<Type extends TraceType>(
    type: Type,
    wanted: (record: TraceRecord<Type>) => unknown = () => true,
  ): TraceRecord<Type>[] {
    const records: TraceRecord<Type>[] = [];
    this.sim.on(type, (record) => wanted(record) && records.push(record));
    return records;
  }

  /** Whether it came to hold. */
  until(predicate: () => unknown, within = LONGEST_WAIT): boolean {
    return Boolean(predicate() || worldOf(this.sim).engine.runTo(this.sim.now + within, predicate));
  }

  /** Whether the pod is one of the workload under test. */
  owns(pod: Pod): boolean {
    const { kind, name } = this.subject.workload;
    const lineage = worldOf(this.sim).cluster.api.lineage(pod);
    return lineage.some((object) => object.kind === kind && object.metadata.name === name);
  }

  /** The container's latest process, as its node knows it. */
  runOf(container: string): ContainerRun | undefined {
    return this.pod && worldOf(this.sim).hosts.sandboxOf(this.pod.object)?.run(container);
  }

  /** The ids of the open guesses of these kinds, perhaps only those that bear on one container, or on one hook or probe. */
  guesses(kinds: readonly AssumptionKind[], container?: string, part?: string): string[] {
    const isInScope = (subject: GuessSubject): boolean =>
      (!container || (subject.owner?.name === this.subject.workload.name && subject.container === container)) &&
      (!part || !subject.part || subject.part === part);
    return worldOf(this.sim)
      .cluster.assumptions.guessesWhere(isInScope)
      .filter((each) => isOpen(each) && kinds.includes(each.kind))
      .map(({ id }) => id);
  }

  /** @param field In the container if one is named, and else in the pod's spec. */
  locate(field: string, container?: string): Location {
    const { source, podSpec, podSpecPath } = this.subject.workload;
    const index = (list: readonly Container[] = []): number => list.findIndex(({ name }) => name === container);
    const [regular, init] = [index(podSpec.containers), index(podSpec.initContainers)];
    const within = regular >= 0 ? `.containers[${regular}]` : init >= 0 ? `.initContainers[${init}]` : "";
    return locate(source, `${podSpecPath}${within}.${field}`);
  }

  finding(
    id: FindingId,
    place: Location,
    words: Pick<Finding, "container" | "evidence" | "fix" | "guesses">,
  ): Findings[number] {
    const { ref, namespace } = this.subject.workload;
    return { id, ...place, workload: ref, namespace, ...words };
  }
}

/** @param milliseconds `Infinity` if nothing bounds it. */
export function figure(name: FigureName, milliseconds: number, guesses: string[], container?: string): Figure {
  return { name, container, milliseconds: milliseconds === Infinity ? null : milliseconds, guesses };
}

/** The field that says what a container runs. */
export function commandField({ command }: Container): string {
  return command ? "command" : "args";
}
