import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";

/** Spreads every bit of the input over the result, so that seeds 1 and 2 are no more alike than any two. */
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

/** A 32-bit hash of a text. */
export function hash(text: string, seed = 0): number {
  let value = scramble(seed) ^ 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return scramble(value) >>> 0;
}

/** A seeded stream of random numbers. */
export class Random {
  readonly #seed: number;
  readonly #generator: RandomGenerator;

  constructor(seed: number) {
    this.#seed = seed;
    const word = (n: number): number => scramble(seed + Math.imul(n, 0x9e3779b9));
    this.#generator = xoroshiro128plusFromState([word(1), word(2), word(3), word(4)]);
  }

  /** A stream that depends on this one's seed and the name, and not on what has been drawn from either. */
  fork(name: string): Random {
    return new Random(hash(name, this.#seed));
  }

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    return Math.floor(uniformFloat32(this.#generator) * bound);
  }

  /** Kubernetes' `wait.Jitter`: from `duration` up to `factor` times more. */
  jitter(duration: number, factor: number): number {
    return duration + this.below(duration * factor);
  }

  /** 32 random bits. */
  word(): number {
    return this.#generator.next() >>> 0;
  }
}
