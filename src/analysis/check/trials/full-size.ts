import { assumeAbout } from "../../../apiserver/cluster";
import { SECOND } from "../../../clock/duration";
import { fieldAt } from "../../../objects/plain";
import { isTerminating } from "../../../objects/pod";
import { isOfAssumedClass } from "../../../controllers/volumes/provisioner";
import type { Event, HorizontalPodAutoscaler, KubeObject, Pod } from "../../../objects/types";
import { counted } from "../../../render/words";
import { worldOf } from "../../../simulation/simulation";
import type { AssumptionKind } from "../../../trace/assumptions";
import { distinct } from "../distinct";
import { isBatch, keyOf, type Workload } from "../inventory";
import { attracts, requiredAffinityOf, type Surroundings } from "../surroundings";
import { LONGEST_WAIT, MOST_PODS, Trial, type Subject } from "../trial";
import { asNeighbourOf, onItsOwn, withoutGates } from "./drafts";
import { nodesFor } from "./nodes";
import { whatIsAwaited } from "./start";

export const FEWEST_NODES = 3;
export const TIMING: readonly AssumptionKind[] = [
  "boot",
  "sigterm",
  "hook",
  "shell",
  "args",
  "exit",
  "autoscaler",
  "scheduling",
];

export function replicasOf({ autoscalers }: Surroundings, { draft, name }: Workload): number {
  const floors = autoscalers
    .map((each) => (each.draft as HorizontalPodAutoscaler).spec)
    .flatMap(({ scaleTargetRef, minReplicas }) => (scaleTargetRef.name === name ? minReplicas : []));
  const replicas = Number(fieldAt(draft, "spec.replicas") ?? 1);
  return replicas === 0 ? 0 : Math.max(replicas, ...floors);
}

/** The workloads that it must be near, and that stay for it. */
function neighboursOf(subject: Subject): Workload[] {
  const stays = (each: Workload): boolean => !isBatch(each) && replicasOf(subject, each) > 0;
  return subject.neighbours.filter((each) => stays(each) && replicasOf(subject, each) <= MOST_PODS);
}

/** A pod is placed only beside one that fits all its terms. */
function hasItsNeighbours(subject: Subject): boolean {
  const { workload } = subject;
  const terms = requiredAffinityOf(workload.podSpec);
  return [workload, ...neighboursOf(subject)].some((other) => terms.every((term) => attracts(workload, term, other)));
}

/** With a node to spare for each workload, unless the user has said how many there are. */
function nodesOf(subject: Subject, workloads: readonly Workload[]): ReturnType<typeof nodesFor> {
  const most = Math.max(...[...workloads, ...neighboursOf(subject)].map((each) => replicasOf(subject, each)));
  const count = subject.options.nodes ?? Math.max(FEWEST_NODES, workloads.length * (most + 1));
  const apartFrom = neighboursOf(subject).flatMap(
    ({ podSpec }) => podSpec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [],
  );
  const nodes = nodesFor(
    workloads.map(({ podSpec }) => podSpec),
    count,
  );
  // A neighbour's pods keep apart by labels that the nodes would otherwise lack.
  const domains = (name = ""): Record<string, string> =>
    Object.fromEntries(apartFrom.map(({ topologyKey }) => [topologyKey, name]));
  return nodes.map((node) => ({ ...node, labels: { ...domains(node.name), ...node.labels } }));
}

function hasClaims({ draft, podSpec: { volumes = [] } }: Workload): boolean {
  const hasTemplates = fieldAt(draft, "spec.volumeClaimTemplates") !== undefined;
  return hasTemplates || volumes.some(({ persistentVolumeClaim, ephemeral }) => persistentVolumeClaim ?? ephemeral);
}

/** A trial of workloads with all their replicas. The first is the one under test. */
export class FullSizeTrial extends Trial {
  readonly #processes = this.watch("container.started", ({ restartCount }) => restartCount === 0);
  /** Events expire long before a trial gives up. To hear of them has each one built, so this is only for pods with disks. */
  readonly #attachFailures = [this.subject.workload, ...this.subject.siblings, ...this.subject.neighbours].some(
    hasClaims,
  )
    ? this.watch("object.added", ({ object }) => fieldAt(object, "reason") === "FailedAttachVolume")
    : [];

  constructor(
    subject: Subject,
    private readonly workloads: readonly Workload[],
  ) {
    super(subject, nodesOf(subject, workloads));
    const { workload, services, autoscalers } = subject;
    const isPlaced = hasItsNeighbours(subject);
    const neighbours = isPlaced ? neighboursOf(subject) : [];
    const entries = [
      ...neighbours.map((each) => ({ ...each, draft: asNeighbourOf(workload, each) })),
      ...workloads.map((each) => ({
        ...each,
        draft: each === workload && isPlaced ? withoutGates(each) : onItsOwn(each),
      })),
    ];
    this.apply([...services, ...distinct(entries, keyOf), ...autoscalers]);
    if (!isPlaced)
      this.#guessAtScheduling(
        "podAffinity",
        "The pods that its affinity requires are not in the input, and are assumed to be on every node.",
      );
    // An autoscaler has its say only once time moves.
    this.sim.advance(SECOND);
  }

  get onNodes(): string {
    return `On ${counted(this.sim.list("node").length, "node")}`;
  }

  /** What the first pod that is stuck waits for. */
  get awaited(): string {
    return this.#waitForDisk() ?? whatIsAwaited(this);
  }

  /** Whether it came to hold before the count of pods that have ever run stood still. */
  whileProgressing(predicate: () => unknown): boolean {
    const within = LONGEST_WAIT + 2 * this.subject.workload.podSpec.terminationGracePeriodSeconds * SECOND;
    for (let round = 0, seen = -1; seen < this.#processes.length && round < MOST_PODS; round++) {
      seen = this.#processes.length;
      if (this.until(predicate, within)) return true;
    }
    return false;
  }

  /** Whether all the pods come to be Ready. */
  comesUp(): boolean {
    const { sim } = this;
    const checks = this.workloads.map(({ kind, name, ref, namespace }) => {
      const handle = kind === "Pod" ? sim.pod(name, { namespace }) : sim.workload(ref, { namespace });
      return () => ("ready" in handle ? handle.ready : handle.rolledOut);
    });
    return this.whileProgressing(() => checks.every((isUp) => isUp()));
  }

  /** Waits until the old pods have gone and the new ones listen, which a pod with no probe may be Ready long before. */
  settle(): void {
    const { sim } = this;
    const { pods } = worldOf(sim).cluster.api;
    this.whileProgressing(() => !pods.list().some(isTerminating));
    const booted = this.#processes.reduce((latest, { listensAt }) => Math.max(latest, listensAt), sim.now);
    sim.advance(Math.min(LONGEST_WAIT, booted - sim.now));
  }

  /** The open guesses without which a pod that is stuck might have gone on. */
  guessesOnRoom(): string[] {
    if (this.#waitForDisk() && this.sim.list("persistentvolume").some(isOfAssumedClass))
      this.#guessAtScheduling(
        "volume",
        "The StorageClass of its claim is not in the input, and is assumed to give a disk that attaches to one node at a time.",
      );
    return this.guesses(["autoscaler", "scheduling"]);
  }

  #waitForDisk(): string | undefined {
    const { api } = worldOf(this.sim).cluster;
    for (const { object } of this.#attachFailures) {
      const { involvedObject, message } = object as Event;
      const pod = api.byUid<Pod>(involvedObject.uid ?? "");
      if (pod && !pod.status.podIP) return `pod/${pod.metadata.name}: ${message}`;
    }
    return undefined;
  }

  #guessAtScheduling(part: string, message: string): void {
    const { ref, namespace } = this.subject.workload;
    const object = this.sim.get(ref, { namespace }) as KubeObject;
    assumeAbout(worldOf(this.sim).cluster, object, "scheduling", part, () => ({ message }));
  }
}
