import type { Audience } from "../apiserver/audience";
import { digest } from "../objects/digest";
import { containerMemoryFault, podMemoryFault } from "../objects/memory-limit";
import { getOrCreate } from "../objects/plain";
import type { Container, KubeObject, Pod, PodSpec, ResourceRequirements } from "../objects/types";
import type { RunBehavior } from "../process/behavior";
import type { Answers, Behaviors, Placement } from "../process/behaviors";
import type { FileChange } from "../process/files";
import { guessesAbout, type Guess } from "../process/guesses";
import { Program } from "../process/program";
import type { RuntimeClient } from "../runtime/client";
import { notFound, OUT_OF_MEMORY } from "../runtime/runc";
import { ownerNamed, type AssumptionKind, type Subject, type Wording } from "../trace/assumptions";
import type { Environment } from "../trace/environment";
import type { AboutPod } from "../trace/records";
import { ContainerRun, type Exit } from "./container-run";
import type { FindDependency } from "./dependency";
import type { ImageNames } from "./image-names";
import { needsOf } from "./needs";
import type { RunLog } from "./run-log";

export interface EndedRun {
  readonly id: string;
  readonly startedAt: number;
  readonly exit: Exit;
  readonly log: RunLog;
}

/** A container's newest run, as it was when the runtime was asked. */
export interface ContainerRecord {
  readonly run: ContainerRun;
  readonly exit: Exit | undefined;
  readonly resources: ResourceRequirements;
  readonly previous: EndedRun | undefined;
  /** Which of the pod's sandboxes it ran in, counting from 1. */
  readonly attempt: number;
}

/** What the runtime reports of a pod. It never changes, so the kubelet can hold on to a stale one. */
export interface RuntimeStatus {
  /** How many sandboxes the pod has had. */
  readonly attempt: number;
  readonly ready: boolean;
  readonly ip: string | undefined;
  readonly containers: readonly ContainerRecord[];
}

/** What a container's next run takes over from the last. */
interface Legacy {
  readonly restartCount: number;
  /** On volumes. */
  readonly files: FileChange[];
}

/** What all machines have in common. */
export interface HostServices {
  readonly behaviors: Behaviors;
  readonly imageNames: ImageNames;
  /** Each hears of every change to its sandboxes' processes that their behaviour did not foretell. */
  readonly watchers: Audience<(sandbox: Sandbox) => void, Sandbox>;
  readonly findDependency: FindDependency;
  allocatePodIp(): string;
}

/** What a sandbox knows of its machine. */
export interface SandboxHost {
  readonly environment: Environment;
  readonly services: HostServices;
  readonly name: string;
  readonly ip: string;
  readonly powered: boolean;
  readonly runtime: RuntimeClient;
  readonly usage: { changed(sandbox: Sandbox): void };
}

const NOTHING_YET: RuntimeStatus = { attempt: 0, ready: false, ip: undefined, containers: [] };

export function findRecord({ containers }: RuntimeStatus, name: string): ContainerRecord | undefined {
  for (const record of containers) if (record.run.spec.container.name === name) return record;
  return undefined;
}

function runcError({ placement, commands }: Program): string {
  return containerMemoryFault(placement.container) ? OUT_OF_MEMORY : notFound(commands.line("main").argv[0]);
}

/** It reads the pod's newest version, so that a long run keeps no old one alive. */
class LivePlacement implements Placement {
  constructor(
    private readonly sandbox: Sandbox,
    readonly owners: readonly KubeObject[],
    readonly container: Container,
  ) {}

  get pod(): Pod {
    return this.sandbox.pod;
  }
}

/** A pod as the container runtime has it: its network and its processes. They outlive a kubelet. */
export class Sandbox {
  status = NOTHING_YET;
  /** The spec whose resources the kubelet has granted. It keeps that on disk. */
  allocated: PodSpec;
  /** The spec from which the limits of the pod's own cgroup were last set. */
  cgroup: PodSpec;
  readonly about: AboutPod;
  /** The ids of the assumptions that bear on this pod. */
  readonly assumptions: string[];
  /** Set by the kubelet that manages the pod. */
  manager: { sandboxChanged(): void } | undefined;

  readonly #owners: readonly KubeObject[];
  #answers: Map<string, Answers> | undefined;
  /** By the name of a container that was removed from the runtime. */
  #legacies: Map<string, Legacy> | undefined;

  constructor(
    readonly host: SandboxHost,
    /** As its kubelet last heard of it. */
    public pod: Pod,
  ) {
    const { namespace = "", name, uid } = pod.metadata;
    this.allocated = pod.spec;
    this.cgroup = pod.spec;
    this.about = { namespace, pod: name, uid };
    this.assumptions = host.environment.assumptions.about(uid);
    this.#owners = host.services.behaviors.ownersOf(pod);
  }

  /** The container's newest run, ended or not. */
  run(name: string): ContainerRun | undefined {
    return findRecord(this.status, name)?.run;
  }

  get running(): ContainerRun[] {
    return this.status.containers.filter(({ exit }) => !exit).map(({ run }) => run);
  }

  placementOf(container: Container): Placement {
    return new LivePlacement(this, this.#owners, container);
  }

  assume(kind: AssumptionKind, subject: Omit<Subject, "owner">, wording: Wording): void {
    const owner = ownerNamed(this.#owners.at(-1) ?? this.pod);
    this.host.environment.assumptions.assume(kind, { owner, ...subject }, wording, this.assumptions);
  }

  guessesAbout(container: Container): Guess {
    return guessesAbout(this.host.environment, this.placementOf(container), this.assumptions);
  }

  /** Returns the runtime's error, if it cannot. */
  start(): string | undefined {
    if (podMemoryFault(this.allocated)) return this.host.runtime.startError(OUT_OF_MEMORY);
    this.cgroup = this.allocated;
    const ip = this.pod.spec.hostNetwork ? this.host.ip : this.host.services.allocatePodIp();
    this.#update({ ...this.status, attempt: this.status.attempt + 1, ready: true, ip });
    return undefined;
  }

  stop(): void {
    if (this.status.ready) this.#update({ ...this.status, ready: false });
  }

  resizeCgroup(spec: PodSpec): void {
    this.cgroup = spec;
    this.host.usage.changed(this);
  }

  /** Changes the cgroup of a running container. */
  resize({ name, resources }: Container): void {
    const run = this.run(name);
    if (!run || run.exit) return;
    run.resources = resources;
    const containers = this.status.containers.map((record) => (record.run === run ? { ...record, resources } : record));
    this.#update({ ...this.status, containers });
  }

  /** The runtime forgets all runs of an ended container. */
  removeContainer(name: string): void {
    const run = this.run(name);
    if (!run) return;
    this.#legacies ??= new Map();
    this.#legacies.set(name, { restartCount: run.spec.restartCount, files: run.leftFiles });
    this.#update({ ...this.status, containers: this.status.containers.filter((record) => record.run !== run) });
  }

  losePower(): void {
    for (const run of this.running) run.end(255, "powerLoss", "Unknown");
    this.#update({ ...this.status, ready: false, ip: undefined });
  }

  /** What is declared for the container's next run. */
  nextBehavior(container: Container): RunBehavior<number> {
    const { behaviors } = this.host.services;
    const answers = (): Answers => getOrCreate((this.#answers ??= new Map()), container.name, () => new Map());
    return behaviors.resolve(this.placementOf(container), this.#nextRestartCount(container), answers);
  }

  startContainer(container: Container): ContainerRun {
    const { environment, runtime, services, name: node } = this.host;
    const placement = this.placementOf(container);
    const program = new Program(
      placement,
      this.nextBehavior(container),
      guessesAbout(environment, placement, this.assumptions),
      this.run(container.name)?.leftFiles ?? this.#legacies?.get(container.name)?.files,
    );
    if (this.#answers?.delete(container.name) && this.#answers.size === 0) this.#answers = undefined;

    const { namespace, pod, uid } = this.about;
    const restartCount = this.#nextRestartCount(container);
    const id = [runtime.adapter.name, digest(`${uid}/${container.name}/${restartCount}`)].join("://");
    const imageId = services.imageNames.of(container.image).id;
    const about = { container: container.name, namespace, pod, uid };
    const startError = program.ending?.reason === "StartError" ? runtime.startError(runcError(program)) : undefined;
    const needs = needsOf(program, (need) => services.findDependency(need, namespace));
    const spec = { about, container, program, needs, id, imageId, restartCount, node, startError };
    const run = new ContainerRun(environment, spec, this);
    this.#replaceRecord(run);
    return run;
  }

  runChanged(run: ContainerRun): void {
    const ended = (record: ContainerRecord): ContainerRecord =>
      record.run === run ? { ...record, exit: run.exit } : record;
    this.#update(run.exit ? { ...this.status, containers: this.status.containers.map(ended) } : this.status);
  }

  #replaceRecord(run: ContainerRun): void {
    const old = findRecord(this.status, run.spec.container.name);
    const previous = old?.exit && {
      id: old.run.spec.id,
      startedAt: old.run.startedAt,
      exit: old.exit,
      log: old.run.log,
    };
    const record = { run, exit: run.exit, resources: run.resources, previous, attempt: this.status.attempt };
    const containers = this.status.containers.filter((each) => each !== old).concat(record);
    this.#update({ ...this.status, containers });
  }

  #nextRestartCount({ name }: Container): number {
    const last = this.run(name)?.spec ?? this.#legacies?.get(name);
    return last ? last.restartCount + 1 : 0;
  }

  #update(status: RuntimeStatus): void {
    const hasChanged = status !== this.status;
    this.status = status;
    if (hasChanged) this.host.usage.changed(this);
    this.manager?.sandboxChanged();
    for (const { member: watcher } of this.host.services.watchers.of([this])) watcher(this);
  }
}
