import type * as k8s from "@kubernetes/client-node";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import type { Behavior } from "../../src/index";

type Labels = Record<string, string>;
type WorkloadSpec = Partial<k8s.V1DeploymentSpec & k8s.V1JobSpec & k8s.V1CronJobSpec & k8s.V1DaemonSetSpec>;

export interface Manifest<Spec = object> {
  apiVersion: string;
  kind: string;
  metadata: k8s.V1ObjectMeta;
  spec?: Spec;
  [field: string]: unknown;
}

const SERVERS = ["Deployment", "StatefulSet", "DaemonSet"];
const JOBS = ["Job", "CronJob"];
// They bear on no pod's life, and some are megabytes long.
const IRRELEVANT = /^CustomResourceDefinition$|Role(Binding)?$|WebhookConfiguration$/;

function fits(selector: Labels | undefined, labels: Labels): boolean {
  const wanted = Object.entries(selector ?? {});
  return wanted.length > 0 && wanted.every(([key, value]) => labels[key] === value);
}

/** One workload with the objects of its chart, which a hazard edits in place. */
export class Subject {
  readonly behaviors: Behavior[] = [];
  nodes?: number;

  constructor(
    readonly chart: string,
    readonly workload: Manifest<WorkloadSpec>,
    public others: Manifest[],
  ) {}

  copy(): Subject {
    return new Subject(this.chart, structuredClone(this.workload), structuredClone(this.others));
  }

  get kind(): string {
    return this.workload.kind;
  }

  get name(): string {
    return this.workload.metadata.name!;
  }

  get ref(): string {
    return `${this.kind.toLowerCase()}/${this.name}`;
  }

  get isServer(): boolean {
    return SERVERS.includes(this.kind);
  }

  get isJob(): boolean {
    return JOBS.includes(this.kind);
  }

  /** For a CronJob, that of its Jobs. */
  get spec(): WorkloadSpec {
    const spec = this.workload.spec!;
    return spec.jobTemplate?.spec ?? spec;
  }

  get replicas(): number {
    return this.spec.replicas ?? 1;
  }

  get pod(): k8s.V1PodSpec {
    return this.spec.template!.spec!;
  }

  get labels(): Labels {
    return this.spec.template!.metadata?.labels ?? {};
  }

  /** The container that is edited: the first with a readiness probe, or else the first. */
  get app(): k8s.V1Container {
    const { containers } = this.pod;
    return containers.find((container) => container.readinessProbe) ?? containers[0]!;
  }

  get services(): Manifest<k8s.V1ServiceSpec>[] {
    return this.#ofKind<k8s.V1ServiceSpec>("Service").filter(({ spec }) => fits(spec?.selector, this.labels));
  }

  get budgets(): Manifest<k8s.V1PodDisruptionBudgetSpec>[] {
    const budgets = this.#ofKind<k8s.V1PodDisruptionBudgetSpec>("PodDisruptionBudget");
    return budgets.filter(({ spec }) => fits(spec?.selector?.matchLabels, this.labels));
  }

  #ofKind<Spec>(kind: string): Manifest<Spec>[] {
    return this.others.filter((object) => object.kind === kind) as Manifest<Spec>[];
  }

  /** Adds an object to the workload's namespace. */
  add(apiVersion: string, kind: string, name: string, fields: object = {}): Manifest {
    const object = { apiVersion, kind, metadata: { name, namespace: this.workload.metadata.namespace }, ...fields };
    this.others.push(object);
    return object;
  }

  remove(objects: readonly Manifest[]): void {
    this.others = this.others.filter((object) => !objects.includes(object));
  }

  declare(behavior: Behavior, container = this.app.name): void {
    this.behaviors.push({ match: { workload: this.ref, container }, ...behavior });
  }
}

function isWorkload({ kind }: Manifest): boolean {
  return [...SERVERS, ...JOBS, "Pod"].includes(kind);
}

/** To save time, a subject keeps only those other workloads that share a Service or a budget with it. */
function subjectsOf(chart: string, objects: Manifest[]): Subject[] {
  const rest = objects.filter((object) => !isWorkload(object));
  const workloads = objects.filter((object) => isWorkload(object) && object.kind !== "Pod");
  const alone = workloads.map((workload) => new Subject(chart, workload, rest));
  const selectors = (subject: Subject): Manifest[] => [...subject.services, ...subject.budgets];

  return alone.map((subject) => {
    const ours = selectors(subject);
    const peers = alone.filter((other) => other !== subject && selectors(other).some((each) => ours.includes(each)));
    return new Subject(chart, subject.workload, [...rest, ...peers.map((peer) => peer.workload)]);
  });
}

/** Each YAML file in the folder is one chart. */
export function readSubjects(folder: string): Subject[] {
  const files = readdirSync(folder).filter((file) => /\.ya?ml$/.test(file));
  return files.sort().flatMap((file) => {
    const text = readFileSync(join(folder, file), "utf8");
    // Kubernetes reads YAML 1.1, in which a mode such as 0755 is octal.
    const documents = parseAllDocuments(text, { version: "1.1", uniqueKeys: false });
    const objects = documents.map((document) => document.toJS() as Manifest | null);
    const relevant = objects.filter((object): object is Manifest => !!object?.kind && !IRRELEVANT.test(object.kind));
    return subjectsOf(file.replace(/\.ya?ml$/, ""), relevant);
  });
}
