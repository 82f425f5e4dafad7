import { referenceTo } from "../../../kubectl/references";
import { getOrCreate } from "../../../objects/plain";
import { isPod } from "../../../objects/pod";
import { claimsOf } from "../../../objects/references";
import { matchesSelector } from "../../../objects/selector";
import { lazily } from "../../../objects/settings";
import type { KubeObject, Labels, LabelSelector } from "../../../objects/types";
import { nameKey } from "../../../trace/trace-index";
import type { Evidence } from "../evidence";
import { stayOf, type Stay } from "./stay";

function labelsOf(labels: Labels | undefined): string[] {
  return Object.entries(labels ?? {}).map(([key, value]) => `${key}=${value}`);
}

/** Every pod that there has been. Each list is oldest first, and is made only if it is asked for. */
export class Stays {
  readonly #byUid = new Map<string, Stay>();
  readonly #all = lazily(() => this.of([...this.objects.values()]));
  readonly #byNode = this.#groupBy(({ node }) => [node]);
  readonly #byOwner = this.#groupBy(({ owner }) => [owner]);
  readonly #byName = this.#groupInNamespaceBy(({ pod, owner }) => [referenceTo(pod), referenceTo(owner)]);
  readonly #byLabel = this.#groupInNamespaceBy(({ pod }) => labelsOf(pod.metadata.labels));
  readonly #byClaim = this.#groupInNamespaceBy(({ pod }) => claimsOf(pod));

  /** @param objects The last version of each object that there has been, by UID. */
  constructor(
    private readonly evidence: Evidence,
    private readonly objects: ReadonlyMap<string, KubeObject>,
  ) {}

  get all(): readonly Stay[] {
    return this.#all();
  }

  of(pods: readonly KubeObject[]): Stay[] {
    return pods.flatMap(({ metadata: { uid } }) => {
      const pod = this.objects.get(uid);
      return pod && isPod(pod) ? getOrCreate(this.#byUid, uid, () => stayOf(this.evidence, pod, this.objects)) : [];
    });
  }

  onNode(name: string): readonly Stay[] {
    return this.#byNode(name);
  }

  ofWorkload(owner: KubeObject): readonly Stay[] {
    return this.#byOwner(owner);
  }

  /** The other pods of its workload. */
  siblingsOf(stay: Stay): Stay[] {
    return this.#byOwner(stay.owner).filter((other) => other !== stay);
  }

  /** @param ref Of a pod, or of its outermost controller. */
  named(namespace: string | undefined, ref: string): readonly Stay[] {
    return this.#byName(nameKey(namespace, ref));
  }

  using(namespace: string | undefined, claim: string): readonly Stay[] {
    return this.#byClaim(nameKey(namespace, claim));
  }

  /** Those in the namespace that any of the selectors matches. */
  matching(namespace: string | undefined, selectors: readonly (LabelSelector | undefined)[]): Stay[] {
    if (selectors.length === 0) return [];
    const labels = selectors.length === 1 ? labelsOf(selectors[0]?.matchLabels) : [];
    const lists = labels.map((label) => this.#byLabel(nameKey(namespace, label)));
    const [fewest = this.all] = lists.sort((a, b) => a.length - b.length);
    return fewest.filter(
      ({ pod: { metadata } }) =>
        metadata.namespace === namespace && selectors.some((selector) => matchesSelector(selector, metadata.labels)),
    );
  }

  #groupBy<Key>(keysOf: (stay: Stay) => readonly Key[]): (key: Key) => readonly Stay[] {
    const groups = lazily(() => {
      const byKey = new Map<Key, Stay[]>();
      for (const stay of this.all)
        for (const key of new Set(keysOf(stay))) getOrCreate(byKey, key, () => []).push(stay);
      return byKey;
    });
    return (key) => groups().get(key) ?? [];
  }

  #groupInNamespaceBy(namesOf: (stay: Stay) => readonly string[]): (key: string) => readonly Stay[] {
    return this.#groupBy((stay) => namesOf(stay).map((name) => nameKey(stay.pod.metadata.namespace, name)));
  }
}
