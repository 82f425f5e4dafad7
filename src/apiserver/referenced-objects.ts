import { claimNamesOf } from "../objects/storage";
import type { KubeObject, Pod } from "../objects/types";
import type { ApiServer } from "./api-server";
import type { Index } from "./collection";

const KINDS = ["ConfigMap", "Secret", "PersistentVolumeClaim", "PersistentVolume", "StorageClass"] as const;

/** `assumed`: it was never applied, and is taken to exist with whatever is asked of it. */
export type Referenced = KubeObject | "assumed" | "missing";

/** A controller puts this ConfigMap in every namespace. */
const ROOT_CA = "kube-root-ca.crt";

/** Whether the objects that pods refer to exist. A test seldom applies them all. */
export class ReferencedObjects {
  readonly #deleted = new Set<string>();
  /** Made when first asked for, so that a cluster with no claims does not keep it up. */
  #podsByClaim: Index<Pod> | undefined;

  constructor(
    private readonly api: ApiServer,
    readonly assumeObjectsExist: boolean,
  ) {
    for (const kind of KINDS)
      api.of(kind).watch((previous, current) => {
        if (previous && !current) this.#deleted.add(`${kind}/${previous.metadata.namespace}/${previous.metadata.name}`);
      });
  }

  find(kind: (typeof KINDS)[number], namespace: string | undefined, name: string): Referenced {
    const stored = this.api.of(kind).get(namespace, name);
    if (stored) return stored;
    if (kind === "ConfigMap" && name === ROOT_CA) return "assumed";
    return this.assumeObjectsExist && !this.#deleted.has(`${kind}/${namespace}/${name}`) ? "assumed" : "missing";
  }

  /** The pods that have a volume from the claim, whatever their state. */
  podsUsing(namespace: string | undefined, claim: string): Pod[] {
    this.#podsByClaim ??= this.api.pods.index(
      ({ spec }) => spec.volumes,
      (pod) => claimNamesOf(pod).map((name) => `${pod.metadata.namespace}/${name}`),
    );
    return this.#podsByClaim.get(`${namespace}/${claim}`);
  }
}
