import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Clock } from "../../src/clock/clock";
import { allOf, Scope, Signal } from "../../src/clock/coroutine";
import { formatDuration, formatGoDuration, parseDuration } from "../../src/clock/duration";
import { Grid } from "../../src/clock/grid";
import { Random } from "../../src/clock/random";
import { TokenBucket } from "../../src/clock/token-bucket";
import { formatTime } from "../../src/objects/time";

function drain(clock) {
  while (clock.nextAt < Infinity) clock.step();
}

describe("the clock", () => {
  it("fires ticks by time and then rank, however they are set, moved and cancelled", () => {
    const moves = fc.array(fc.record({ rank: fc.nat(12), at: fc.option(fc.nat(8)) }), { maxLength: 60 });
    const property = fc.property(moves, (plan) => {
      const clock = new Clock();
      const fired = [];
      const ticks = Array.from({ length: 13 }, (_, rank) => clock.timer(() => fired.push([rank, clock.now]), rank));
      for (const { rank, at } of plan) ticks[rank].set(at ?? Infinity);
      drain(clock);
      const kept = [...new Map(plan.map(({ rank, at }) => [rank, at]))].filter(([, at]) => at !== null);
      expect(fired).toEqual(kept.toSorted((a, b) => a[1] - b[1] || a[0] - b[0]));
    });
    fc.assert(property, { seed: 1 });
  });

  it("fires by time and then in the order queued, whatever is cancelled", () => {
    const timers = fc.array(fc.record({ at: fc.nat(20), cancelled: fc.boolean() }), { maxLength: 60 });
    const property = fc.property(timers, (plan) => {
      const clock = new Clock();
      const fired = [];
      const set = plan.map(({ at }, index) => clock.after(at, () => fired.push(index)));
      for (const [index, timer] of set.entries()) if (plan[index].cancelled) timer.cancel();
      drain(clock);
      const kept = [...plan.keys()].filter((index) => !plan[index].cancelled);
      expect(fired).toEqual(kept.toSorted((a, b) => plan[a].at - plan[b].at));
    });
    fc.assert(property, { seed: 1 });
  });

  it("fires ticks last in their instant, by rank", () => {
    const clock = new Clock();
    const fired = [];
    clock.timer(() => fired.push("tick 2"), 2).set(5);
    clock.timer(() => fired.push("tick 1"), 1).set(5);
    clock.after(5, () => fired.push("event"));
    drain(clock);
    expect(fired).toEqual(["event", "tick 1", "tick 2"]);
  });
});

describe("a coroutine", () => {
  it("waits for delays and for signals, and can give up on a signal", () => {
    const clock = new Clock();
    const [soon, later, never] = [new Signal(), new Signal(), new Signal()];
    const times = [];
    clock.after(15, () => soon.fire());
    clock.after(40, () => later.fire());
    new Scope(clock).spawn(
      (function* () {
        for (const wait of [10, { signal: soon, atMost: 100 }, { signal: never, atMost: 7 }, allOf([soon, later])]) {
          yield wait;
          times.push(clock.now);
        }
      })(),
    );
    drain(clock);
    expect(times).toEqual([10, 15, 22, 40]);
  });

  it("never resumes once its scope is closed", () => {
    const clock = new Clock();
    const scope = new Scope(clock);
    const done = scope.spawn([10].values());
    scope.close();
    drain(clock);
    expect(done.fired).toBe(false);
  });
});

it("finds the instants of a grid on either side of its phase", () => {
  const grid = new Grid(300, 1000);
  expect([grid.atOrBefore(0), grid.atOrAfter(300), grid.after(300)]).toEqual([-700, 300, 1300]);
});

it("lets a burst through a token bucket, and then one an interval", () => {
  const bucket = new TokenBucket(2, 100);
  expect([0, 0, 0, 99, 100, 100].map((now) => bucket.tryTake(now))).toEqual([true, true, false, false, true, false]);
});

it("forks a random stream by name alone, whatever has been drawn", () => {
  const [used, fresh] = [new Random(7), new Random(7)];
  used.below(10);
  expect(used.fork("a").below(1e6)).toBe(fresh.fork("a").below(1e6));
  expect(used.fork("a").below(1e6)).not.toBe(fresh.fork("b").below(1e6));
});

it.for([
  ["1m30s", 90_000, "1m30s"],
  ["5m", 300_000, "5m0s"],
  ["250ms", 250, "250ms"],
  ["1h1.5s", 3_601_500, "1h0m1.5s"],
])("reads and writes the duration %s", ([text, ms, go]) => {
  expect([parseDuration(text), formatDuration(ms), formatGoDuration(ms)]).toEqual([ms, text, go]);
});

it("writes timestamps as Date does, without the fraction", () => {
  const property = fc.property(fc.integer({ min: -1e12, max: 1e13 }), (time) => {
    expect(formatTime(time)).toBe(new Date(time).toISOString().replace(/\.\d+/, ""));
  });
  fc.assert(property, { seed: 1 });
});
