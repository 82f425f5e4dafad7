import { TokenBucket } from "../../clock/token-bucket";
import { ApiError } from "../../errors";
import { defaultPodSpec } from "../../objects/defaults";
import { controllerReference, isActive, isPod } from "../../objects/pod";
import { snapshot } from "../../objects/snapshot";
import type { KubeObject, ObjectMeta, OwnerReference, Pod, PodSpec, PodTemplateSpec } from "../../objects/types";
import { retryDelay } from "./backoff";
import { attempt, Reconciler } from "./reconciler";

const MOST_CREATES_IN_A_SYNC = 500;
// kube-controller-manager's --kube-api-burst and --kube-api-qps.
const CLIENT_BURST = 30;
const CLIENT_INTERVAL = 1000 / 20;

/** What sets one pod apart from its template. Each field replaces the template's. */
export interface PodVariation {
  readonly metadata?: Partial<ObjectMeta>;
  readonly spec?: Partial<PodSpec>;
}

/** The messages of a controller's Events about its pods. */
export interface PodEventWording {
  created(pod: string): string;
  deleted(pod: string): string;
  refused(error: string, pod?: string): string;
}

const USUAL_WORDING: PodEventWording = {
  created: (pod) => `Created pod: ${pod}`,
  deleted: (pod) => `Deleted pod: ${pod}`,
  refused: (error) => `Error creating: ${error}`,
};

/** By a template's own frozen spec. Its pods then share their containers, and `objects/usage.ts` adds those up once. */
const podSpecs = new WeakMap<PodSpec, PodSpec>();

function podSpecFrom({ spec }: PodTemplateSpec): PodSpec {
  const podSpec = podSpecs.get(spec) ?? snapshot(defaultPodSpec(spec));
  podSpecs.set(spec, podSpec);
  return podSpec;
}

/** What the controllers of pods have in common: creating and deleting them, and trying again after a refusal. */
export abstract class PodOwner<T extends KubeObject> extends Reconciler<T> {
  protected readonly wording: PodEventWording = USUAL_WORDING;
  /** The first create that the server refused in the present sync. */
  protected refusal: ApiError | undefined;
  #failedSyncs = 0;
  #ownerReferences: readonly OwnerReference[] | undefined;

  // Only replacements are held to the client's rate limit. It is what makes a loop of rejected pods take time.
  readonly #client = new TokenBucket(CLIENT_BURST, CLIENT_INTERVAL);
  #lostPods = 0;

  protected abstract syncPods(): void;

  protected abstract podChanged(previous: Pod | undefined, current: Pod | undefined): void;

  sync(): void {
    this.refusal = undefined;
    this.syncPods();
    this.#failedSyncs = this.refusal ? this.#failedSyncs + 1 : 0;
    if (this.refusal) this.syncAt(this.clock.now + this.retryDelay(this.#failedSyncs));
  }

  dependentChanged(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    if ((previous && !isPod(previous)) || (current && !isPod(current))) return;
    if (previous && isActive(previous) && !(current && isActive(current))) this.#lostPods++;
    this.podChanged(previous, current);
  }

  /** The last sync failed. Its retry stays due, whatever other syncs come first. */
  protected get isRetrying(): boolean {
    return this.#failedSyncs > 0;
  }

  protected retryDelay(failures: number): number {
    return retryDelay(failures);
  }

  /** Creates in batches of 1, 2, 4 and so on, and stops after a batch that did not wholly succeed. */
  protected slowStart(count: number, create: (nth: number) => boolean): void {
    const total = Math.min(count, MOST_CREATES_IN_A_SYNC);
    let succeeded = true;
    for (let start = 0, size = 1; succeeded && start < total; start += size, size *= 2)
      for (let nth = start; nth < Math.min(start + size, total); nth++) succeeded = create(nth) && succeeded;
  }

  /** False if the pod was refused, or has to wait. Another sync follows, if one could help. */
  protected createPod(template: PodTemplateSpec, variation: PodVariation = {}): boolean {
    // A refusal by a terminating Namespace is passed over, and not tried again.
    if (!this.api.namespaces.accepts(this.object.metadata.namespace) || !this.#mayCreate()) return false;
    const { name, namespace } = this.object.metadata;
    const { labels, annotations, finalizers } = template.metadata;
    const ownerReferences = (this.#ownerReferences ??= snapshot([controllerReference(this.object)]));
    const metadata = { generateName: `${name}-`, namespace, labels, annotations, ownerReferences, finalizers };
    const result = attempt(() =>
      this.api.create<Pod>({
        apiVersion: "v1",
        kind: "Pod",
        metadata: { ...metadata, ...variation.metadata },
        spec: variation.spec ? { ...podSpecFrom(template), ...variation.spec } : podSpecFrom(template),
        status: { phase: "Pending" },
      }),
    );
    if (result instanceof ApiError) {
      this.refusal ??= result;
      // A StatefulSet keeps quiet about a name that is taken (stateful_pod_control.go).
      if (result.reason !== "AlreadyExists")
        this.event("Warning", "FailedCreate", this.wording.refused(result.message, variation.metadata?.name));
      return false;
    }
    this.event("Normal", "SuccessfulCreate", this.wording.created(result.metadata.name));
    return true;
  }

  protected deletePod(pod: Pod): void {
    const lostPods = this.#lostPods;
    this.api.delete(pod);
    this.#lostPods = lostPods;
    this.event("Normal", "SuccessfulDelete", this.wording.deleted(pod.metadata.name));
  }

  /** Holds one more create to the rate limit, for a delete that could otherwise repeat within one instant. */
  protected paceReplacement(): void {
    this.#lostPods++;
  }

  #mayCreate(): boolean {
    if (this.#lostPods === 0) return true;
    const hasToken = this.#client.tryTake(this.clock.now);
    if (hasToken) this.#lostPods--;
    else this.syncAt(this.#client.availableAt(this.clock.now));
    return hasToken;
  }
}
