import type { KubeObject } from "../../objects/types";
import type { Cluster } from "../cluster";
import { defaultTolerationSeconds } from "./default-toleration-seconds";
import { jobSelector } from "./job-selector";
import { limitRangeBounds } from "./limit-range-bounds";
import { limitRangeDefaults } from "./limit-range-defaults";
import { priority } from "./priority";
import { resourceQuota } from "./resource-quota";
import { runtimeClass } from "./runtime-class";

/** Sees each object before it is created. It returns the object, changed or not, or throws to refuse it. */
export type AdmissionPlugin = (object: KubeObject) => KubeObject;

/** The admission chain. */
export class Admission {
  readonly #mutating: AdmissionPlugin[];
  readonly #validating: readonly AdmissionPlugin[];

  constructor(private readonly cluster: Cluster) {
    this.#mutating = [
      jobSelector(cluster.rules),
      limitRangeDefaults(cluster),
      priority(cluster),
      defaultTolerationSeconds,
      runtimeClass(cluster),
    ];
    // Quota comes last, because it charges whatever it admits.
    this.#validating = [limitRangeBounds(cluster), resourceQuota(cluster)];
  }

  addWebhook(webhook: AdmissionPlugin): void {
    this.#mutating.push(webhook);
  }

  admit(object: KubeObject): KubeObject {
    try {
      for (const plugin of this.#mutating) object = plugin(object);
      for (const plugin of this.#validating) object = plugin(object);
      return object;
    } catch (refusal) {
      // It is never stored, so no deletion will release what was assumed of it.
      this.cluster.assumptions.release(object.metadata.uid);
      throw refusal;
    }
  }
}
