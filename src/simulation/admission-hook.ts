import type { AdmissionPlugin } from "../apiserver/admission";
import type { Cluster } from "../apiserver/cluster";
import { ApiError } from "../errors";
import { decode, validate } from "../objects/decode";
import { copyData } from "../objects/plain";
import { isPod } from "../objects/pod";
import type { Pod } from "../objects/types";
import { callbackError, refusePromise } from "../trace/user-code";

export interface AdmittedContainer {
  name: string;
  image: string;
  [field: string]: unknown;
}

/** A copy of a pod that is about to be created. It is the hook's to change. */
export interface AdmittedPod {
  metadata: {
    readonly name: string;
    readonly namespace: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
  };
  spec: { containers: AdmittedContainer[]; initContainers?: AdmittedContainer[]; [field: string]: unknown };
}

/** Loose enough for a `V1Pod`, all of whose fields are optional. It is validated when the hook returns. */
export interface ReturnedPod {
  readonly metadata?: object | undefined;
  readonly spec?: { readonly containers: readonly object[] } | undefined;
}

/** Stands in for a mutating webhook: it changes the pod or returns another, or throws an `ApiError` to refuse it. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a hook that changes its argument returns nothing
export type AdmissionHook<Returned = AdmittedPod> = (pod: AdmittedPod) => Returned | void;

export function hookPlugin({ clock, rules }: Cluster, hook: AdmissionHook<ReturnedPod>): AdmissionPlugin {
  return (object) => {
    if (!isPod(object)) return object;
    // A real webhook is called before this is set. A hook that takes a `V1Pod` would also mistake the text for a Date.
    const metadata = { ...object.metadata, creationTimestamp: undefined };
    const copy = copyData({ ...object, metadata }) as AdmittedPod;
    let hookReturned = false;
    try {
      const result = refusePromise(hook(copy)) ?? copy;
      hookReturned = true;
      const draft = decode(copyData(result, "its result") as object, rules) as Pod;
      if (!isPod(draft)) throw new TypeError("it must return a Pod, or nothing");
      validate(draft, rules);
      const { labels, annotations, finalizers } = draft.metadata;
      return { ...object, metadata: { ...object.metadata, labels, annotations, finalizers }, spec: draft.spec };
    } catch (thrown) {
      throw thrown instanceof ApiError && !hookReturned ? thrown : callbackError("An admission hook", clock, thrown);
    }
  };
}
