/**
 * Stands in for the nodes' Lease objects. A healthy kubelet's renewals change nothing,
 * so the API hears only when they stop and when they resume.
 */
export class Heartbeats {
  readonly #lastRenewals = new Map<string, number>();
  readonly #watchers: ((node: string) => void)[] = [];

  /** The time of the last renewal of a node that has gone silent; `undefined` while it renews. */
  silentSince(node: string): number | undefined {
    return this.#lastRenewals.get(node);
  }

  watch(watcher: (node: string) => void): void {
    this.#watchers.push(watcher);
  }

  /** @param lastRenewal At most one period ago, and so possibly before instant 0. */
  stop(node: string, lastRenewal: number): void {
    if (this.#lastRenewals.has(node)) return;
    this.#lastRenewals.set(node, lastRenewal);
    for (const watcher of this.#watchers) watcher(node);
  }

  resume(node: string): void {
    if (this.#lastRenewals.delete(node)) for (const watcher of this.#watchers) watcher(node);
  }
}
