/** An error that came about while no call of the test's was under way. The next such call throws it. */
export class Failure {
  #unreported: { readonly error: unknown } | undefined;

  /** @param onError Hears of each at once. */
  constructor(private readonly onError?: (error: unknown) => void) {}

  note(error: unknown): void {
    this.#unreported ??= { error };
    this.onError?.(error);
  }

  throwIfUnreported(): void {
    const unreported = this.#unreported;
    this.#unreported = undefined;
    if (unreported) throw unreported.error;
  }
}
