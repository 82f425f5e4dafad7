/** Far more than any script in a manifest needs, and a few milliseconds of work. */
const WORK = 50_000;
const DEEPEST = 100;

/** A script is too long or too deeply nested to follow. It then counts as one that could not be parsed. */
export class TooComplex extends Error {}

/** Bounds the work that one reading of a script may take, whatever the script says. */
export class Budget {
  #left = WORK;
  #depth = 0;

  spend(work = 1): void {
    this.#left -= work;
    if (this.#left < 0) throw new TooComplex();
  }

  nested<T>(work: () => T): T {
    this.spend();
    if (++this.#depth > DEEPEST) throw new TooComplex();
    const result = work();
    this.#depth--;
    return result;
  }
}

/** @param otherwise Gives the result if the budget runs out. */
export function withinBudget<T>(work: (budget: Budget) => T, otherwise: () => T): T {
  try {
    return work(new Budget());
  } catch (error) {
    if (error instanceof TooComplex) return otherwise();
    throw error;
  }
}
