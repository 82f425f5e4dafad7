import { builtInKinds, groupKindOf, groupOf, isBuiltInNamespaced, pluralOf, resolveKind } from "../objects/kinds";
import { getField } from "../objects/plain";
import type { Draft } from "../objects/types";

export interface CustomKind {
  readonly groupKind: string;
  readonly group: string;
  readonly namespaced: boolean;
  /** What kubectl takes for it, in lower case and without the group. */
  readonly words: readonly string[];
}

function customKind(group: string, kind: string, namespaced: boolean, aliases: readonly unknown[] = []): CustomKind {
  const words = [kind, pluralOf(kind), ...aliases.filter((word) => typeof word === "string")];
  return { groupKind: `${kind}.${group}`, group, namespaced, words: words.map((word) => word.toLowerCase()) };
}

/** The kind that an object defines, if it is a CustomResourceDefinition. */
export function kindDefinedBy(object: object): CustomKind | undefined {
  if (getField(object, "kind") !== "CustomResourceDefinition") return undefined;
  const spec = getField(object, "spec");
  const names = getField(spec, "names");
  const group = getField(spec, "group");
  const kind = getField(names, "kind");
  if (typeof group !== "string" || typeof kind !== "string") return undefined;
  const aliases = ["singular", "plural", "shortNames"].flatMap((field) => getField(names, field));
  return customKind(group, kind, getField(spec, "scope") !== "Cluster", aliases);
}

/** The kinds of one simulation: Kubernetes' own, and the custom ones that have been defined or used. */
export class KindRegistry {
  readonly #custom = new Map<string, CustomKind>();

  constructor(private readonly hasObjects: (groupKind: string) => boolean) {}

  /** In lower case, for a hint. */
  get names(): string[] {
    const custom = [...this.#custom.values()].flatMap(({ words }) => words.slice(0, 1));
    return [...builtInKinds().map((kind) => kind.toLowerCase()), ...custom];
  }

  /** A test seldom applies the definition of a custom kind. Without it the kind is namespaced, as most are. */
  learnFrom(object: Draft): void {
    const defined = kindDefinedBy(object);
    if (defined)
      this.#custom.set(defined.groupKind, { ...defined, namespaced: this.isNamespaced(defined.groupKind, defined) });

    const groupKind = groupKindOf(object);
    if (groupKind !== object.kind && !this.#custom.has(groupKind))
      this.#custom.set(
        groupKind,
        customKind(groupOf(object.apiVersion), object.kind, object.metadata.namespace !== undefined),
      );
  }

  /** @param definition One that is about to be applied. It cannot move the objects that are stored already. */
  isNamespaced(groupKind: string, definition?: CustomKind): boolean {
    const custom = definition && !this.hasObjects(groupKind) ? definition : this.#custom.get(groupKind);
    return isBuiltInNamespaced(groupKind) ?? custom?.namespaced ?? true;
  }

  /** The kinds that a word can stand for, such as `po`, `gateways` or `gateway.v1.networking.istio.io`. */
  resolve(text: string): string[] {
    const qualified = text.toLowerCase().replace(/^([^.]+)\.v\d+(?:(?:alpha|beta)\d+)?\./, "$1.");
    const builtIn = resolveKind(qualified);
    if (builtIn) return [builtIn];
    const isMeant = ({ group, words }: CustomKind): boolean =>
      words.some((word) => qualified === word || qualified === `${word}.${group}`);
    return [...this.#custom.values()].filter(isMeant).map(({ groupKind }) => groupKind);
  }
}
