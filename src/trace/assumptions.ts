import { SimulationError } from "../errors";
import { getOrCreate, isEqual } from "../objects/plain";
import type { KubeObject } from "../objects/types";
import { hasWildcard, matchesGlob } from "./glob";
import type { Trace } from "./trace";

/** A guess can change an answer. A note blocks nothing, except under `strict: "all"`. */
const LEVELS = {
  /** The process listens as soon as it starts. */
  boot: "guess",
  /** The process exits 0 as soon as it gets the stop signal. */
  sigterm: "guess",
  /** A hook that the simulator cannot read succeeds, and its unread part takes no time. */
  hook: "guess",
  /** Which program `sh` is, where the shells differ on a command. */
  shell: "guess",
  /** `args` with no `command` are the whole command line. */
  args: "guess",
  /** An init container or a Job's container that the simulator cannot read exits 0 after 1 s. */
  exit: "guess",
  /** What an exec probe does while its container hangs. */
  hang: "guess",
  /** A container that declares no memory is taken to use none, on a node that comes under pressure. */
  memory: "guess",
  /** An unknown PriorityClass has priority 0. */
  priorityClass: "guess",
  /** An autoscaler's target stays at `minReplicas`. */
  autoscaler: "guess",
  /** How long a proxy takes to learn of a change. */
  routingLag: "guess",
  /** A routing setting that traffic does not model, such as `externalTrafficPolicy: Local`. */
  routing: "guess",
  /** A scheduling feature that is not modelled, such as another scheduler. */
  scheduling: "guess",
  /** A field or setting that bears on the lifecycle, and that the simulator or this Kubernetes version ignores. */
  ignored: "guess",
  /** Every node is lost, so Kubernetes evicts nothing. */
  allNodesLost: "guess",
  /** A behaviour has matched no container, a load balancer no Service, or an outage no need. */
  unmatched: "guess",
  /** An object that a pod needs was not applied, and is taken to exist. */
  absent: "note",
  /** A part of an export was left out: what a controller in the same input owns, or ephemeral containers. */
  exported: "note",
  /** A behaviour fits a process that was already running, and governs only its later runs. */
  running: "note",
  /** Traffic goes by the readiness of pods that have a gate, and through no load balancer. */
  readinessGate: "note",
  /** A probe or hook asks on a port that the pod does not declare, and is taken to be answered. */
  port: "note",
  /** A declared reaction is taken to hold, though the signal might be another, or might not reach the app. */
  signal: "note",
  /** A base image with no command is taken to keep running. */
  command: "note",
  /** A container that must run as non-root is taken to have an image whose user allows that. */
  imageUser: "note",
  /** A declared need can have no effect on its container, or names no container of the pod. */
  needs: "note",
  /** Declared memory or disk has no limit, and no node's capacity, to bound it. */
  usage: "note",
  /** An `emptyDir` is taken to stay empty, or a disk to be where its pod needs it. */
  volume: "note",
  /** A log was read that holds only what is known of it. */
  logs: "note",
  /** Pod Security labels, NetworkPolicies and some parts of a CRD are stored, and not enforced. */
  unenforced: "note",
  /** A pod's field depends on a node, a driver or a file that the simulator cannot see, and is assumed to work. */
  unchecked: "note",
  /** A kubelet setting that the simulator has never heard of is taken to be newer than it, and to change nothing. */
  unknown: "note",
} as const;

export type AssumptionKind = keyof typeof LEVELS;

export type GuessKind = {
  [Kind in AssumptionKind]: (typeof LEVELS)[Kind] extends "guess" ? Kind : never;
}[AssumptionKind];

/** An object by name, so that it stands for a successor of the same name too. */
export interface Owner {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
}

/** What an assumption is about. A guess with no owner is about the whole cluster. */
export interface Subject {
  readonly owner?: Owner;
  readonly container?: string;
  /** Such as a hook, a probe, a field or a setting. */
  readonly part?: string;
}

export function ownerNamed({ kind, metadata: { namespace, name } }: KubeObject): Owner {
  return { kind, namespace, name };
}

/** With no name, it stands for all of its kind in its namespace. */
type Owners = Omit<Owner, "name"> & { readonly name?: string };

function keyOf(owners: Owners | undefined): string {
  return owners ? `${owners.kind} ${owners.namespace}/${owners.name ?? ""}` : "";
}

export interface Assumption {
  /** `kind:subject`, as in `boot:web/app`. */
  readonly id: string;
  readonly kind: AssumptionKind;
  readonly subject: string;
  readonly level: "guess" | "note";
  readonly message: string;
  /** The line of code that would declare the truth or, where nothing can, accept the guess. */
  readonly declare: string;
  readonly accepted: boolean;
}

/** The words of an assumption. They are built only the first time that it is made. */
export type Wording = () => { readonly message: string; readonly declare?: string };

export function isOpen({ level, accepted }: Assumption): boolean {
  return level === "guess" && !accepted;
}

/** One paragraph for each guess, with the lines that would settle it. */
export function describeGuesses(guesses: readonly Assumption[]): string {
  const describe = ({ id, message, declare }: Assumption): string => {
    const lines = declare === acceptLine(id) ? [] : [`    declare it: ${declare}`];
    return [`  ${id}: ${message}`, ...lines, `    accept it:  ${acceptLine(id)}`].join("\n");
  };
  return guesses.map(describe).join("\n");
}

function acceptLine(id: string): string {
  return `sim.accept(${JSON.stringify(id)})`;
}

/** With `strict`, time was advanced while these guesses were open, or with `strict: "all"` these notes. */
export class AssumptionError extends SimulationError {
  override name = "AssumptionError";

  constructor(readonly assumptions: readonly Assumption[]) {
    const what = assumptions.every(isOpen) ? "guesses" : "assumptions that were not accepted";
    super(`The simulation is strict, and rests on ${what}:\n${describeGuesses(assumptions)}`);
  }
}

/** What the simulator guessed or ignored, and which objects each entry bears on. */
export class Assumptions {
  readonly #byId = new Map<string, Assumption>();
  /** By id. A Deployment and a Job of one name share their ids, and so there can be several. */
  readonly #subjects = new Map<string, Subject[]>();
  readonly #byObject = new Map<string, string[]>();
  readonly #acceptedIds = new Set<string>();
  readonly #acceptedGlobs: string[] = [];
  /** Each is made when it is first read after a change. */
  #views: { all?: readonly Assumption[]; open?: readonly Assumption[]; byOwner?: Map<string, Set<Assumption>> } = {};
  #revision = 0;

  /** @param namespace The one that goes without saying in an id. */
  constructor(
    private readonly trace: Trace,
    private readonly namespace: string,
  ) {}

  get all(): readonly Assumption[] {
    return (this.#views.all ??= Object.freeze([...this.#byId.values()]));
  }

  get open(): readonly Assumption[] {
    return (this.#views.open ??= this.all.filter(isOpen));
  }

  /** It rises whenever an assumption is made, accepted or retracted, or comes to bear on another object. */
  get revision(): number {
    return this.#revision;
  }

  get(id: string): Assumption | undefined {
    return this.#byId.get(id);
  }

  subjectsOf({ id }: Assumption): readonly Subject[] {
    return this.#subjects.get(id) ?? [];
  }

  /** The guesses that have a subject which passes the test. */
  guessesWhere(test: (subject: Subject) => boolean): Assumption[] {
    return this.all.filter((each) => each.level === "guess" && this.subjectsOf(each).some(test));
  }

  /** Accepted ones too. With `undefined`, those about the whole cluster. */
  guessesAbout(owners: Owners | undefined): Assumption[] {
    return [...((this.#views.byOwner ??= this.#groupGuesses()).get(keyOf(owners)) ?? [])];
  }

  /** The live list of the ids that bear on an object. Whoever holds it keeps it after the object is released. */
  about(uid: string): string[] {
    const ids = this.#byObject.get(uid) ?? [];
    this.#byObject.set(uid, ids);
    return ids;
  }

  release(uid: string): void {
    this.#byObject.delete(uid);
  }

  /** @param about From `about(uid)`. */
  assume(kind: AssumptionKind, subject: Subject, wording: Wording, about?: string[]): void {
    const text = this.#format(subject);
    const id = `${kind}:${text}`;
    const known = this.#byId.get(id);
    const subjects = this.#subjects.get(id) ?? [];
    if (!subjects.some((other) => isEqual(other, subject))) {
      this.#subjects.set(id, [...subjects, subject]);
      this.#noteChange();
    }
    if (about && !about.includes(id)) {
      about.push(known?.id ?? id);
      this.#revision++;
    }
    if (known) return;
    const { message, declare = acceptLine(id) } = wording();
    const accepted = this.#acceptedIds.has(id) || this.#acceptedGlobs.some((glob) => matchesGlob(glob, id));
    const assumption = Object.freeze({ id, kind, subject: text, level: LEVELS[kind], message, declare, accepted });
    this.#byId.set(id, assumption);
    this.#noteChange();
    this.trace.recordAside("assumption.made", () => ({ type: "assumption.made", assumption }));
  }

  retract(kind: AssumptionKind, subject: Subject): void {
    if (this.#byId.delete(`${kind}:${this.#format(subject)}`)) this.#noteChange();
  }

  /** Accepts the assumptions that fit, those still to be made included. */
  accept(glob: string): void {
    const isPattern = hasWildcard(glob);
    if (isPattern) this.#acceptedGlobs.push(glob);
    else this.#acceptedIds.add(glob);
    for (const id of isPattern ? this.#byId.keys() : [glob]) {
      const assumption = this.#byId.get(id);
      if (assumption && matchesGlob(glob, id)) this.#byId.set(id, Object.freeze({ ...assumption, accepted: true }));
    }
    this.#noteChange();
  }

  #noteChange(): void {
    this.#views = {};
    this.#revision++;
  }

  #groupGuesses(): Map<string, Set<Assumption>> {
    const groups = new Map<string, Set<Assumption>>();
    for (const guess of this.all.filter(({ level }) => level === "guess"))
      for (const { owner } of this.subjectsOf(guess))
        for (const owners of [owner, owner && { ...owner, name: undefined }])
          getOrCreate(groups, keyOf(owners), () => new Set()).add(guess);
    return groups;
  }

  #format({ owner, container, part }: Subject): string {
    const namespace = owner?.namespace !== this.namespace && owner?.namespace;
    return [namespace, owner?.name, container, part].filter(Boolean).join("/");
  }
}
