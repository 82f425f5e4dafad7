import type { Cluster } from "../apiserver/cluster";
import { InputError, UsageError } from "../errors";
import { didYouMean } from "../objects/hints";
import { groupKindOf } from "../objects/kinds";
import { show } from "../objects/manifest-error";
import type { KubeObject } from "../objects/types";

/** The kinds that a word stands for. Only custom kinds of several groups can share one. */
export function kindsOf({ api }: Cluster, word: unknown): readonly [string, ...string[]] {
  if (typeof word !== "string") throw new InputError("kind", `${show(word)} is not a kind, such as "pod"`);
  const [first, ...others] = api.kinds.resolve(word);
  if (first) return [first, ...others];
  const hint = didYouMean(word, api.kinds.names) ?? "";
  throw new InputError("kind", `the server doesn't have a resource type ${show(word)}. ${hint}`.trim());
}

export interface Named {
  readonly kinds: readonly [string, ...string[]];
  readonly name: string;
}

export function parseReference(cluster: Cluster, reference: unknown): Named {
  const [word, name, extra] = typeof reference === "string" ? reference.split("/") : [];
  if (!word || !name || extra !== undefined)
    throw new InputError(
      "reference",
      `${show(reference)} is not of the form "kind/name", such as "pod/web". A namespace goes in the options`,
    );
  return { kinds: kindsOf(cluster, word), name };
}

export function findObject(cluster: Cluster, { kinds, name }: Named, namespace?: string): KubeObject | undefined {
  const { api } = cluster;
  const scopeOf = (kind: string): string => (api.kinds.isNamespaced(kind) ? (namespace ?? cluster.namespace) : "");
  const found = kinds.map((kind) => api.of(kind).get(scopeOf(kind), name)).filter((object) => object !== undefined);
  if (found.length > 1) {
    const choices = found.map((object) => `"${groupKindOf(object).toLowerCase()}/${name}"`);
    throw new InputError("reference", `several groups have such an object. Name one: ${choices.join(" or ")}`);
  }
  if (found[0] || namespace !== undefined) return found[0];

  // With no namespace given, a miss that another namespace would satisfy is more likely a mistake than an answer.
  for (const kind of kinds) {
    const [elsewhere] = api.of(kind).namespacesWith(name);
    if (elsewhere !== undefined)
      throw new UsageError(
        `There is no ${kind} "${name}" in the namespace "${cluster.namespace}", but there is one in "${elsewhere}". Pass { namespace: "${elsewhere}" }.`,
      );
  }
  return undefined;
}

export function referenceTo({ kind, metadata }: KubeObject): string {
  return `${kind.toLowerCase()}/${metadata.name}`;
}
