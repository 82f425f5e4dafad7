import { worldOf, type Simulation } from "../../simulation/simulation";
import type { Assumption } from "../../trace/assumptions";

/** What the simulations of one workload assumed. They run one after another, so only the latest is held. */
export class Notebook {
  readonly #assumptions = new Map<string, Assumption>();
  readonly #takenAsUp = new Set<string>();
  /** The ids of the assumptions that every simulation made. */
  #common: string[] | undefined;
  #latest: Simulation | undefined;

  follow(sim: Simulation): void {
    this.#copyLatest();
    this.#latest = sim;
    worldOf(sim).dependencies.takenAsUp = this.#takenAsUp;
  }

  /** The first of each id. */
  get assumptions(): Assumption[] {
    this.#copyLatest();
    return [...this.#assumptions.values()];
  }

  /** The Services that a process needed, and that its simulation lacked. */
  get takenAsUp(): string[] {
    return [...this.#takenAsUp];
  }

  /** Whether a behaviour has fitted a container in any simulation. */
  hasMatched(index: number): boolean {
    this.#copyLatest();
    return this.#common?.includes(`unmatched:behavior-${index + 1}`) === false;
  }

  #copyLatest(): void {
    if (!this.#latest) return;
    const { assumptions } = this.#latest;
    for (const each of assumptions) if (!this.#assumptions.has(each.id)) this.#assumptions.set(each.id, each);
    const ids = assumptions.map(({ id }) => id);
    this.#common = this.#common?.filter((id) => ids.includes(id)) ?? ids;
    this.#latest = undefined;
  }
}
