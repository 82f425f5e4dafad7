import type { Applier, Change } from "../../kubectl/apply";
import { groupKindOf, resolveKind } from "../../objects/kinds";
import { ownersOf } from "../../objects/owners";
import { fieldAt, getField, getOrCreate } from "../../objects/plain";
import { podSpecOf } from "../../objects/pod-specs";
import { locate, type Manifest, type Source } from "../../objects/read";
import { snapshot } from "../../objects/snapshot";
import { countLineBreaks, type Location } from "../../objects/source";
import type { KubeObject, Labels, Pod, PodSpec } from "../../objects/types";
import { describeError, type Omissions } from "./files";
import { isHook } from "./helm";
import { Links } from "./links";

/** A valid object of the input. */
export interface Entry extends Change {
  readonly source: Source;
  /** Its place among the objects of the input. */
  readonly index: number;
  /** The folders and the name of its file. */
  readonly steps: readonly string[];
  /** As the user wrote it, with no defaults. */
  readonly written: unknown;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** It names no namespace, and so goes wherever it is applied. */
  readonly namesNoNamespace: boolean;
  /** As in `deployment/web`. */
  readonly ref: string;
}

export interface Workload extends Entry {
  readonly podSpec: PodSpec;
  readonly podSpecPath: string;
  readonly podLabels: Labels | undefined;
  /** For an exported pod, its controllers in the cluster. They are not simulated, but a `match` can name them. */
  readonly formerOwners: readonly KubeObject[];
}

/** The line of the object's `kind`. Where that plainly begins a line, its document need not be parsed again. */
export function placeOf({ source }: Entry): Location {
  const { file, document, within } = source;
  const at = within ? -1 : (document?.text.search(/^kind:/m) ?? -1);
  if (!document || at < 0) return locate(source, "kind");
  return { file, line: document.firstLine + countLineBreaks(document.text.slice(0, at)) };
}

/** The fields by which a finding names the object, and points at it or at one of its fields. */
export function about(entry: Entry, field?: string): Location & { workload: string; namespace: string | undefined } {
  const place = field === undefined ? placeOf(entry) : locate(entry.source, field);
  return { ...place, workload: entry.ref, namespace: entry.namespace };
}

function toEntry({ draft: reviewed, dropped }: Change, { object, source }: Manifest, index: number): Entry | Workload {
  const kind = groupKindOf(reviewed);
  const { namespace, generateName = "", name = generateName.replace(/[-.]+$/, "") } = reviewed.metadata;
  // An exported object's owner is not in the simulation, and the garbage collector would delete it for that.
  const metadata = { ...reviewed.metadata, name, ownerReferences: undefined };
  // Each trial stores what is frozen without a copy.
  const draft = snapshot({ ...reviewed, metadata });
  const ref = `${kind.toLowerCase()}/${name}`;
  const namesNoNamespace = namespace !== undefined && !getField(object.metadata, "namespace");
  const entry = {
    draft,
    dropped,
    source,
    index,
    steps: source.file?.split("/") ?? [],
    written: object,
    kind,
    name,
    namespace,
    namesNoNamespace,
    ref,
  };
  const pod = podSpecOf(kind, draft);
  if (!pod) return entry;
  const podLabels = fieldAt(draft, pod.path.replace(/spec$/, "metadata.labels")) as Labels | undefined;
  const owners = kind === "Pod" ? ownersOf(object as Partial<Pod> & Pick<Pod, "metadata">) : [];
  const formerOwners = owners.map((owner) => ({ kind: owner.kind, metadata: { name: owner.name } }) as KubeObject);
  return { ...entry, podSpec: pod.spec, podSpecPath: pod.path, podLabels, formerOwners };
}

/** With its group only if Kubernetes has a kind of the same name. */
function kindOf({ kind, draft }: Entry): string {
  return resolveKind(draft.kind) ? kind : draft.kind;
}

export function isWorkload(entry: Entry): entry is Workload {
  return "podSpec" in entry;
}

/** Its pods run to their end. */
export function isBatch(workload: Workload): boolean {
  return workload.kind === "Job" || workload.kind === "CronJob" || isHook(workload);
}

export function keyOf({ namespace, ref }: Pick<Entry, "namespace" | "ref">): string {
  return `${namespace}/${ref}`;
}

/** How many steps of their paths two entries share. */
function nearness({ steps: ours }: Entry, { steps: theirs }: Entry): number {
  const differs = ours.findIndex((step, index) => step !== theirs[index]);
  return differs < 0 ? ours.length : differs;
}

/** The valid objects of the input, and which of them belong together. */
export class Inventory {
  readonly entries: readonly Entry[];
  readonly workloads: Workload[] = [];
  readonly links: Links;
  readonly #byKind = new Map<string, Entry[]>();
  readonly #variants = new Map<string, Entry[]>();
  /** For each entry, by key, the variant that goes with it. */
  readonly #nearest = new Map<Entry, Map<string, Entry>>();

  constructor(manifests: readonly Manifest[], applier: Applier, { skipped, errors }: Omissions) {
    const valid = manifests.flatMap((manifest, index) => {
      try {
        return applier.plan([manifest], undefined).map((change) => ({
          entry: toEntry(change, manifest, index),
          owners: ownersOf(manifest.object as Pick<Pod, "metadata">),
          hadEphemeralContainers: change.hadEphemeralContainers,
        }));
      } catch (error) {
        errors.push(describeError(error, manifest.source.file));
        return [];
      }
    });
    this.entries = valid.map(({ entry }) => entry);
    for (const entry of this.entries) {
      getOrCreate(this.#byKind, entry.kind, () => []).push(entry);
      getOrCreate(this.#variants, keyOf(entry), () => []).push(entry);
    }
    for (const { entry, owners, hadEphemeralContainers } of valid) {
      const skip = (why: string): unknown => skipped.push({ ...placeOf(entry), message: why });
      const owner = owners
        .map(({ kind, name }) => `${kind.toLowerCase()}/${name}`)
        .find((ref) => this.#variants.get(keyOf({ ...entry, ref }))?.some(isWorkload));
      if (!isWorkload(entry)) {
        if (fieldAt(entry.draft, "spec.template.spec.containers")) skip(`a ${kindOf(entry)} is not simulated`);
      } else if (owner) skip(`checked as part of ${owner}`);
      else {
        if (hadEphemeralContainers) skip(`the ephemeral containers of ${entry.ref} are not simulated`);
        this.workloads.push(entry);
      }
    }
    this.links = new Links(this.entries, this.workloads);
  }

  of(...kinds: string[]): Entry[] {
    return kinds.flatMap((kind) => this.#byKind.get(kind) ?? []);
  }

  /** Every variant of one object. */
  named(kind: string, namespace: string | undefined, name: string): Entry[] {
    return this.#variants.get(keyOf({ namespace, ref: `${kind.toLowerCase()}/${name}` })) ?? [];
  }

  /**
   * The input is taken as one cluster's. But a folder often holds variants of one object, for several environments:
   * then each goes with what lies nearest to it. Among equals the last wins, as it would with `kubectl apply`.
   */
  goTogether(workload: Entry, other: Entry): boolean {
    if (this.#nearestTo(workload, other) !== other) return false;
    const rival = this.#nearestTo(other, workload);
    return rival === workload || nearness(other, rival) === nearness(other, workload);
  }

  #nearestTo(anchor: Entry, entry: Entry): Entry {
    const key = keyOf(entry);
    const variants = this.#variants.get(key) ?? [];
    if (variants.length < 2) return entry;
    const find = (): Entry =>
      variants.reduce((best, each) => (nearness(anchor, each) >= nearness(anchor, best) ? each : best));
    const known = getOrCreate(this.#nearest, anchor, () => new Map());
    return getOrCreate(known, key, find);
  }
}
