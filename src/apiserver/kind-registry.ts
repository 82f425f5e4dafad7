import { builtInKinds, groupKindOf, groupOf, isBuiltInNamespaced, pluralOf, resolveKind } from "../objects/kinds";
import { getField, getOrCreate } from "../objects/plain";
import type { Draft, KubeObject } from "../objects/types";
import { DEFINITION_KIND, isDefinition, type Definition } from "./custom-resources/definition";
import { isRejected } from "./custom-resources/definition-status";

export interface CustomKind {
  readonly groupKind: string;
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** What kubectl takes for it, in lower case and without the group. */
  readonly words: readonly string[];
}

/** What a simulation knows of a custom kind. It is replaced, and never changed. */
export interface KnownKind extends CustomKind {
  /** Its CustomResourceDefinition, while it has one that lists its versions. */
  readonly definition?: Definition;
  /** The `apiVersion`s in which its objects were written while it had no definition. */
  readonly usedAs: readonly string[];
}

function customKind(group: string, kind: string, namespaced: boolean, names?: unknown): CustomKind {
  const stated = getField(names, "plural");
  const plural = typeof stated === "string" ? stated : pluralOf(kind);
  const aliases = ["singular", "plural", "shortNames"].flatMap((field) => getField(names, field));
  const words = [kind, pluralOf(kind), ...aliases.filter((word) => typeof word === "string")];
  const groupKind = `${kind}.${group}`;
  return { groupKind, group, kind, plural, namespaced, words: words.map((word) => word.toLowerCase()) };
}

/** The kind that an object defines, if it is a CustomResourceDefinition. */
export function kindDefinedBy(object: object): CustomKind | undefined {
  if (getField(object, "kind") !== DEFINITION_KIND || isRejected(object)) return undefined;
  const spec = getField(object, "spec");
  const names = getField(spec, "names");
  const group = getField(spec, "group");
  const kind = getField(names, "kind");
  if (typeof group !== "string" || typeof kind !== "string") return undefined;
  return customKind(group, kind, getField(spec, "scope") !== "Cluster", names);
}

/** The kinds of one simulation: Kubernetes' own, and the custom ones that have been defined or used. */
export class KindRegistry {
  readonly #custom = new Map<string, KnownKind>();
  /** From `plural.group` to the key of `#custom`. */
  readonly #groupKinds = new Map<string, string>();
  /** From a group to its part of `#custom`. */
  readonly #groups = new Map<string, Map<string, KnownKind>>();

  constructor(private readonly hasObjects: (groupKind: string) => boolean) {}

  /** In lower case, for a hint. */
  get names(): string[] {
    const custom = this.customKinds.flatMap(({ words }) => words.slice(0, 1));
    return [...builtInKinds().map((kind) => kind.toLowerCase()), ...custom];
  }

  get customKinds(): KnownKind[] {
    return [...this.#custom.values()];
  }

  customKindsIn(group: string): KnownKind[] {
    return [...(this.#groups.get(group)?.values() ?? [])];
  }

  /** The custom kind that a request's path names. */
  customKindAt(group: string, plural: string): KnownKind | undefined {
    const known = this.#custom.get(this.#groupKinds.get(`${plural}.${group}`) ?? "");
    return known?.plural === plural && known.group === group ? known : undefined;
  }

  definitionOf(groupKind: string): Definition | undefined {
    return this.#custom.get(groupKind)?.definition;
  }

  /** Hears of each write of a CustomResourceDefinition. A kind's names outlive it, so that a test can still list it. */
  followDefinition(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const defined = current && kindDefinedBy(current);
    const { uid } = (current ?? previous)?.metadata ?? {};
    const before = this.#custom.get(kindDefinedBy(previous ?? {})?.groupKind ?? "");
    const wasInForce = before && (!before.definition || before.definition.metadata.uid === uid);
    if (wasInForce && before.groupKind !== defined?.groupKind)
      this.#add({ ...before, definition: undefined, usedAs: [] });
    if (!defined) return;

    const known = this.#custom.get(defined.groupKind);
    if (known?.definition && known.definition.metadata.uid !== uid) return;
    const namespaced = this.isNamespaced(defined.groupKind, defined);
    const definition = isDefinition(current) && current.spec.versions ? current : undefined;
    this.#add({ ...defined, namespaced, definition, usedAs: known?.usedAs ?? [] });
  }

  /** A test seldom applies the definition of a custom kind. Without it the kind is namespaced, as most are. */
  learnFrom(object: Draft): void {
    const { apiVersion, kind, metadata } = object;
    const groupKind = groupKindOf(object);
    if (groupKind === kind) return;
    const known = this.#custom.get(groupKind);
    if (known?.definition || known?.usedAs.includes(apiVersion)) return;
    const custom = known ?? customKind(groupOf(apiVersion), kind, metadata.namespace !== undefined);
    this.#add({ ...custom, usedAs: [...(known?.usedAs ?? []), apiVersion] });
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
    return this.customKinds.filter(isMeant).map(({ groupKind }) => groupKind);
  }

  #add(known: KnownKind): void {
    this.#custom.set(known.groupKind, known);
    getOrCreate(this.#groups, known.group, () => new Map()).set(known.groupKind, known);
    this.#groupKinds.set(`${known.plural}.${known.group}`, known.groupKind);
  }
}
