import { isEqual } from "../../objects/plain";
import { isPod } from "../../objects/pod";
import { isClaim } from "../../objects/storage";
import type { KubeObject, Pod } from "../../objects/types";
import { validate } from "../../objects/validate";
import type { Cluster } from "../cluster";
import { defaultStorageClass } from "./default-storage-class";
import { defaultTolerationSeconds } from "./default-toleration-seconds";
import { jobSelector } from "./job-selector";
import { limitRangeBounds } from "./limit-range-bounds";
import { limitRangeDefaults } from "./limit-range-defaults";
import { checkResizeFitsNode } from "./pod-resize";
import { withTopologyLabels } from "./pod-topology-labels";
import { priority } from "./priority";
import { resourceQuota } from "./resource-quota";
import { runtimeClass } from "./runtime-class";
import { defaultServiceAccount } from "./service-account";
import { serviceAllocation } from "./service-allocation";
import { storageProtection } from "./storage-protection";
import { templateGeneration } from "./template-generation";

/**
 * Sees each object before it is created. It returns the object, changed or not, or throws to refuse it.
 * @param previous The stored version, for the few updates that are admitted too.
 */
export type AdmissionPlugin = (object: KubeObject, previous?: KubeObject) => KubeObject;

function haveOtherContainers(a: KubeObject, b: KubeObject): boolean {
  return (
    isPod(a) && isPod(b) && (a.spec.containers !== b.spec.containers || a.spec.initContainers !== b.spec.initContainers)
  );
}

/** The admission chain: the plugins that change an object, validation of what they changed, and those that judge it. */
export class Admission {
  readonly #mutating: AdmissionPlugin[];
  readonly #allocate: AdmissionPlugin;
  readonly #validating: readonly AdmissionPlugin[];

  constructor(private readonly cluster: Cluster) {
    this.#mutating = [
      jobSelector(cluster.rules),
      limitRangeDefaults(cluster),
      defaultServiceAccount,
      priority(cluster),
      defaultTolerationSeconds,
      defaultStorageClass(cluster),
      storageProtection,
      runtimeClass(cluster),
      (object) => withTopologyLabels(cluster, object),
      templateGeneration,
    ];
    this.#allocate = serviceAllocation(cluster);
    // Quota comes last, because it charges whatever it admits.
    this.#validating = [limitRangeBounds(cluster), resourceQuota(cluster)];
  }

  addWebhook(webhook: AdmissionPlugin): void {
    this.#mutating.push(webhook);
  }

  admitResize(pod: Pod, previous: Pod): void {
    if (!isEqual(pod.spec, previous.spec)) checkResizeFitsNode(this.cluster, pod);
    this.#admitIncrease(pod, previous);
  }

  /** A Service that changes its type or ports may need more allocated. */
  admitReplace(object: KubeObject, previous: KubeObject): KubeObject {
    if (isClaim(object)) this.#admitIncrease(object, previous);
    return this.#allocate(templateGeneration(object, previous), previous);
  }

  /** For an update that can ask for more of something. */
  #admitIncrease(object: KubeObject, previous: KubeObject): void {
    for (const plugin of this.#validating) plugin(object, previous);
  }

  admit(submitted: KubeObject): KubeObject {
    let object = submitted;
    try {
      for (const plugin of this.#mutating) object = plugin(object);
      // A default limit can be below a container's own request, and so make a valid pod invalid.
      if (haveOtherContainers(object, submitted)) validate(object, this.cluster.rules);
      object = this.#allocate(object);
      for (const plugin of this.#validating) object = plugin(object);
      return object;
    } catch (refusal) {
      // It is never stored, so no deletion will release what was assumed of it.
      this.cluster.assumptions.release(object.metadata.uid);
      throw refusal;
    }
  }
}
