/**
 * The instants of a periodic loop. A loop that has nothing to do is not on the queue at all:
 * whoever gives it work sets a timer for the grid's next instant.
 */
export class Grid {
  /** @param phase Any one instant of the grid, past or future. */
  constructor(
    readonly phase: number,
    readonly period: number,
  ) {}

  atOrBefore(time: number): number {
    return this.phase + Math.floor((time - this.phase) / this.period) * this.period;
  }

  after(time: number): number {
    return this.atOrBefore(time) + this.period;
  }

  atOrAfter(time: number): number {
    return this.after(time - 1);
  }
}
