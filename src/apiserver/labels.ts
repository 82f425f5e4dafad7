import { matchesSelector } from "../objects/selector";
import type { KubeObject, Labels, LabelSelector } from "../objects/types";
import type { Index, Lister } from "./collection";

function labelKeys(namespace: string | undefined, labels: Labels | undefined): string[] {
  return Object.entries(labels ?? {}).map(([key, value]) => `${namespace ?? ""} ${key}=${value}`);
}

/** Finds the objects that a selector matches, by way of its rarest label. */
export class LabelIndex<T extends KubeObject> {
  #index: Index<T> | undefined;

  constructor(private readonly collection: Lister<T>) {}

  matching(namespace: string, selector: LabelSelector | undefined): T[] {
    const index = (this.#index ??= this.collection.index(
      ({ metadata }) => metadata.labels,
      ({ metadata }) => labelKeys(metadata.namespace, metadata.labels),
    ));
    const [rarest] = labelKeys(namespace, selector?.matchLabels).sort((a, b) => index.count(a) - index.count(b));
    const candidates = rarest ? index.get(rarest) : this.collection.list(namespace);
    return candidates.filter((object) => matchesSelector(selector, object.metadata.labels));
  }

  /** The same for a client's selector, in one namespace or in all. It is in no particular order. */
  search(namespace: string | undefined, selector: LabelSelector): T[] {
    const equalities = selector.matchExpressions?.flatMap(({ key, operator, values: [value, ...others] = [] }) =>
      operator === "In" && value !== undefined && others.length === 0 ? [[key, value] as const] : [],
    );
    const matchLabels = { ...Object.fromEntries(equalities ?? []), ...selector.matchLabels };
    const namespaces = namespace === undefined ? this.collection.namespaces : [namespace];
    return namespaces.flatMap((each) => this.matching(each, { ...selector, matchLabels }));
  }
}

/** The reverse: finds the objects, such as Services, whose selector matches a pod. */
export class SelectorIndex<T extends KubeObject & { readonly spec: { readonly selector?: unknown } }> {
  readonly #index: Index<T> | undefined;
  /** A selector is filed under one of its labels: the one that was least used then, which keeps each lookup short. */
  readonly #filedUnder = new WeakMap<object, string>();

  constructor(
    private readonly collection: Lister<T>,
    private readonly selectorOf: (object: T) => LabelSelector | undefined,
  ) {
    this.#index = collection.index(
      (object) => object.spec.selector,
      (object) => this.#keys(object),
    );
  }

  selecting({ metadata: { namespace = "", labels } }: KubeObject): T[] {
    if (this.collection.count(namespace) === 0) return [];
    return [`${namespace} `, ...labelKeys(namespace, labels)]
      .flatMap((key) => this.#index?.get(key) ?? [])
      .filter((object) => matchesSelector(this.selectorOf(object), labels));
  }

  #keys(object: T): string[] {
    const selector = this.selectorOf(object);
    if (!selector) return [];
    const prefix = `${object.metadata.namespace ?? ""} `;
    // The objects that are there at the start are filed while the index is still being made.
    const load = (label: string): number => this.#index?.count(prefix + label) ?? 0;
    const labels = Object.entries(selector.matchLabels ?? {}).map(([key, value]) => `${key}=${value}`);
    const stored = object.spec.selector as object;
    const label = this.#filedUnder.get(stored) ?? labels.sort((a, b) => load(a) - load(b))[0] ?? "";
    this.#filedUnder.set(stored, label);
    return [prefix + label];
  }
}
