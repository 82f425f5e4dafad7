import type { Cluster } from "../apiserver/cluster";
import { notFound } from "../apiserver/refusals";
import { InputError, UsageError } from "../errors";
import { didYouMean } from "../objects/hints";
import { isNamespaced, resolveKind, resourceOf } from "../objects/kinds";
import { show } from "../objects/manifest-error";
import type { KubeObject } from "../objects/types";

/** The kind that a word stands for: a built-in one, or a custom one that has been applied. */
export function kindOf({ api }: Cluster, word: unknown): string {
  if (typeof word !== "string") throw new InputError("kind", `${show(word)} is not a kind, such as "pod"`);
  const wanted = word.toLowerCase();
  const kind =
    resolveKind(word) ?? api.store.kinds.find((each) => each.toLowerCase() === wanted || resourceOf(each) === wanted);
  if (kind) return kind;
  const hint =
    didYouMean(
      word,
      api.store.kinds.map((each) => each.toLowerCase()),
    ) ?? "";
  throw new InputError("kind", `the server doesn't have a resource type ${show(word)}. ${hint}`.trim());
}

export function parseReference(cluster: Cluster, reference: unknown): { kind: string; name: string } {
  const [word, name, extra] = typeof reference === "string" ? reference.split("/") : [];
  if (!word || !name || extra !== undefined)
    throw new InputError(
      "reference",
      `${show(reference)} is not of the form "kind/name", such as "pod/web". A namespace goes in the options`,
    );
  return { kind: kindOf(cluster, word), name };
}

/** With no namespace given, a miss that another namespace would satisfy is more likely a mistake than an answer. */
export function findObject(
  cluster: Cluster,
  kind: string,
  name: string,
  namespace: string | undefined,
): KubeObject | undefined {
  const collection = cluster.api.store.of(kind);
  const object = collection.get(isNamespaced(kind) ? (namespace ?? cluster.namespace) : "", name);
  const [elsewhere] = object || namespace !== undefined ? [] : collection.namespacesWith(name);
  if (elsewhere === undefined) return object;
  throw new UsageError(
    `There is no ${kind} "${name}" in the namespace "${cluster.namespace}", but there is one in "${elsewhere}". Pass { namespace: "${elsewhere}" }.`,
  );
}

export function requireObject(cluster: Cluster, kind: string, name: string, namespace: string | undefined): KubeObject {
  const object = findObject(cluster, kind, name, namespace);
  if (object) return object;
  throw notFound(kind, name);
}

export function referenceTo({ kind, metadata }: KubeObject): string {
  return `${kind.toLowerCase()}/${metadata.name}`;
}
