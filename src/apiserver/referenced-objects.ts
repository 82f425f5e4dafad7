import type { ConfigKind } from "../objects/references";
import type { KubeObject } from "../objects/types";
import type { ApiServer } from "./api-server";

type Kind = ConfigKind | "PersistentVolumeClaim";

/** `assumed`: it was never applied, and is taken to exist with whatever is asked of it. */
export type Referenced = KubeObject | "assumed" | "missing";

/** A controller puts this ConfigMap in every namespace. */
const ROOT_CA = "kube-root-ca.crt";

/** Whether the objects that pods refer to exist. A test seldom applies them all. */
export class ReferencedObjects {
  readonly #deleted = new Set<string>();

  constructor(
    private readonly api: ApiServer,
    private readonly assumeObjectsExist: boolean,
  ) {
    for (const kind of ["ConfigMap", "Secret", "PersistentVolumeClaim"])
      api.of(kind).watch((previous, current) => {
        if (previous && !current) this.#deleted.add(`${kind}/${previous.metadata.namespace}/${previous.metadata.name}`);
      });
  }

  find(kind: Kind, namespace: string | undefined, name: string): Referenced {
    const stored = this.api.of(kind).get(namespace, name);
    if (stored) return stored;
    if (kind === "ConfigMap" && name === ROOT_CA) return "assumed";
    return this.assumeObjectsExist && !this.#deleted.has(`${kind}/${namespace}/${name}`) ? "assumed" : "missing";
  }
}
