/** A field that cannot be decoded: it is unknown, of another type, or none of its few values. */
export type Problem = { readonly fix: string } | { readonly expected: string } | { readonly message: string };
export type Issue = Problem & { readonly path: readonly PropertyKey[] };

/** Returns what is stored for a value, or anything at all after it has reported a problem. */
export type Decoder = (value: unknown, decoding: Decoding) => unknown;

/** One walk through an object, which finds all its problems and not just the first. */
export class Decoding {
  readonly issues: Issue[] = [];
  readonly #path: PropertyKey[] = [];

  /** Decodes a field or an item of the value at hand. */
  descend(key: PropertyKey, decode: Decoder, value: unknown): unknown {
    this.#path.push(key);
    const decoded = decode(value, this);
    this.#path.pop();
    return decoded;
  }

  /** @param key The field at fault, if it is not the value at hand. */
  report(problem: Problem, key?: string): undefined {
    const path = key === undefined ? [...this.#path] : [...this.#path, key];
    this.issues.push({ path, ...problem });
  }
}
