import { describe, expect, it } from "vitest";
import { mismatches, type Recording } from "./compare";
import type { Fact } from "./facts";

const READY = "pod/test Ready";
const PROBES = "pod/test/app readiness probes";

const recordingOf = (facts: Recording["facts"], ignore: Recording["ignore"] = []): Recording => ({
  recordedOn: "paper",
  until: 60,
  tolerance: 2,
  ignore,
  facts,
});
const from = (second: number): Fact => [[second, true]];
const during = (start: number, end: number): Fact => [...from(start), [end, null]];
const runsAt = (...seconds: number[]): Fact => seconds.flatMap(from);
const judge = (key: string, simulated: Fact, ...takes: Fact[]) =>
  mismatches({ [key]: simulated }, recordingOf({ [key]: { takes } }));

describe("a state", () => {
  it("may begin within the tolerance of any take", () => {
    expect(judge(READY, from(8), from(10), from(11))).toEqual([]);
    expect(judge(READY, from(13), from(10), from(11))).toEqual([]);
  });

  it("may begin neither sooner nor later", () => {
    expect(judge(READY, from(7), from(10), from(11))).toEqual([`${READY} at 7 s is true; real: null`]);
    expect(judge(READY, from(14), from(10), from(11))).toEqual([`${READY} at 11 s is null; real: true`]);
  });

  it("follows either path where the takes part", () => {
    expect(judge(READY, [], from(10), [])).toEqual([]);
    expect(judge(READY, from(10), from(10), [])).toEqual([]);
  });

  it("need not be simulated if it was fleeting, but must if it lasted", () => {
    expect(judge(READY, [], during(10, 12), during(10, 12))).toEqual([]);
    expect(judge(READY, [], during(10, 13), during(10, 13))).toHaveLength(1);
  });

  it("may be invented for under a second only", () => {
    expect(judge(READY, during(10, 10.5), [], [])).toEqual([]);
    expect(judge(READY, during(10, 11), [], [])).toHaveLength(1);
  });

  it("is not judged in the last moments of a take", () => {
    expect(judge(READY, from(59), [], [])).toEqual([]);
  });

  it("is held to its own tolerance if it has one", () => {
    const recording = recordingOf({ [READY]: { tolerance: 1, takes: [from(10), from(10)] } });
    expect(mismatches({ [READY]: from(11.5) }, recording)).toHaveLength(1);
  });
});

describe("a probe", () => {
  const real = runsAt(5, 15, 25, 35);

  it("may run a little off the real times", () => {
    expect(judge(PROBES, runsAt(6, 16, 24, 35), real, real)).toEqual([]);
  });

  it("may not run when no take did", () => {
    expect(judge(PROBES, runsAt(5, 15, 20, 25, 35), real, real)).toEqual([`${PROBES} ran at 20 s, which no take did`]);
  });

  it("must run when every take did", () => {
    expect(judge(PROBES, runsAt(5, 15, 35), real, real)).toEqual([`${PROBES} did not run at 25 s, as every take did`]);
  });

  it("must run about as often", () => {
    expect(judge(PROBES, runsAt(4, 5, 14, 15, 25, 35), real, real)).toEqual([`${PROBES} ran 6 times; real: 4, 4`]);
    expect(judge(PROBES, [], runsAt(5), runsAt(20))).toEqual([`${PROBES} ran 0 times; real: 1, 1`]);
  });
});

describe("a recording", () => {
  const facts = { [READY]: { takes: [from(10), from(10)] } };

  it("fails a simulation that lacks one of its facts or has another", () => {
    expect(mismatches({ refusals: [[5, 1]] }, recordingOf(facts))).toEqual([
      `${READY} at 10 s is null; real: true`,
      "refusals at 5 s is 1; real: null",
    ]);
  });

  it("leaves out what it says that the lab cannot see", () => {
    const recording = recordingOf(facts, [{ pattern: " probes$", why: "unseen" }]);
    expect(mismatches({ [READY]: from(10), [PROBES]: runsAt(5) }, recording)).toEqual([]);
  });
});
