import type { Clock } from "../clock/clock";
import { SECOND } from "../clock/duration";
import { formatTime } from "./time";

/** Writes a clock's times as the API does. Those who ask one after another mostly mean one second, and share its text. */
export class Timestamps {
  #second = NaN;
  #text = "";

  constructor(private readonly clock: Clock) {}

  get now(): string {
    return this.at(this.clock.now);
  }

  /** @param time In virtual milliseconds. */
  at(time: number): string {
    const second = Math.floor((this.clock.epoch + time) / SECOND);
    if (second !== this.#second) this.#text = formatTime(second * SECOND);
    this.#second = second;
    return this.#text;
  }
}
