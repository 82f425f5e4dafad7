import { groupKindOf } from "../objects/kinds";
import { isTerminating } from "../objects/pod";
import { NAME_LABEL, type Namespace } from "../objects/schemas/namespace";
import type { Draft, KubeObject } from "../objects/types";
import type { ApiServer } from "./api-server";
import { forbidden, notFound } from "./refusals";

/** In `spec.finalizers`. The namespace controller removes it once the Namespace is empty. */
export const CONTENT_FINALIZER = "kubernetes";

const IMMORTAL = ["default", "kube-system", "kube-public"];

export function isNamespace(object: KubeObject): object is Namespace {
  return object.kind === "Namespace" && object.apiVersion === "v1";
}

export function asNewNamespace(namespace: Namespace): Namespace {
  const finalizers = [...new Set([...(namespace.spec?.finalizers ?? []), CONTENT_FINALIZER])];
  const labels = { ...namespace.metadata.labels, [NAME_LABEL]: namespace.metadata.name };
  const metadata = { ...namespace.metadata, labels };
  return { ...namespace, metadata, spec: { finalizers }, status: { phase: "Active" } };
}

/** The NamespaceLifecycle admission plugin. Unlike upstream's, it takes a Namespace that was never applied to exist. */
export class Namespaces {
  readonly #closed = new Map<string, "terminating" | "gone">();
  /** Every namespace that a create has named. */
  readonly #named = new Set<string>();

  constructor(private readonly api: ApiServer) {
    api.of("Namespace").watch((previous, current) => {
      const name = (current ?? previous)?.metadata.name ?? "";
      if (!current) this.#closed.set(name, "gone");
      else if (isTerminating(current)) this.#closed.set(name, "terminating");
      else this.#closed.delete(name);
    });
  }

  /** Whether new objects can be made in it. */
  accepts(name: string | undefined): boolean {
    return !this.#closed.has(name ?? "");
  }

  checkCreate(draft: Draft): void {
    const { namespace = "", name, generateName = "" } = draft.metadata;
    if (namespace) this.#named.add(namespace);
    const state = this.#closed.get(namespace);
    if (state === "gone") throw notFound("Namespace", namespace);
    if (state === "terminating") {
      const why = `unable to create new content in namespace ${namespace} because it is being terminated`;
      const message = `namespace ${namespace} is being terminated`;
      const cause = { reason: "NamespaceTerminating", message, field: "metadata.namespace" };
      throw forbidden(groupKindOf(draft), name ?? generateName, why, [cause]);
    }
  }

  checkDelete(name: string): void {
    if (IMMORTAL.includes(name)) throw forbidden("Namespace", name, "this namespace may not be deleted");
  }

  /** Whether it was never applied, though it must exist: every cluster has it, or something is in it. */
  isImplied(name: string): boolean {
    if (this.api.of("Namespace").get("", name)) return false;
    return IMMORTAL.includes(name) || this.api.inNamespace(name).length > 0;
  }

  /** Those that have something in them, and no object of their own. */
  implied(): string[] {
    return [...this.#named].filter((name) => this.isImplied(name));
  }

  /** A Namespace needs an object to show that it is terminating. */
  deleteImplied(name: string): void {
    this.checkDelete(name);
    this.api.delete(this.api.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } }));
  }
}
