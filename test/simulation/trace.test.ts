import { afterEach, describe, expect, it, vi } from "vitest";
import { LIMITS } from "../../src/limits";
import { worldOf } from "../../src/simulation/simulation";
import { http, pod, recordsOf, started } from "../fixtures";

afterEach(() => vi.restoreAllMocks());

const probed = pod({ readinessProbe: http(), livenessProbe: http() });
const behavior = { probes: { readiness: { failing: [{ from: "0s" }] } } };

describe.each(["changes", "full"])("a trace of level %s that passes its limit", (trace) => {
  /** `look` is called after each of 60 minutes. */
  function play(look = () => undefined) {
    const { sim } = started(probed, { behavior, trace });
    for (let minute = 0; minute < 60; minute++) {
      sim.advance("1m");
      look(sim, minute);
    }
    return sim;
  }

  it.each([
    ["never", () => undefined],
    ["often", (sim) => sim.trace],
    ["now and then", (sim, minute) => minute % 7 === 0 && sim.trace],
    ["by listeners", (sim, minute) => minute % 20 === 0 && sim.on("probe.finished", () => undefined)],
  ])("keeps the newest records, if it is read %s", (_, look) => {
    const whole = play().trace;
    vi.spyOn(LIMITS, "traceRecords", "get").mockReturnValue(100);
    const [marker, ...kept] = play(look).trace;
    expect(kept.length).toBeGreaterThanOrEqual(50);
    expect(kept).toEqual(whole.slice(-kept.length));
    expect(marker).toEqual({ at: kept[0].at, type: "trace.truncated", dropped: whole.length - kept.length });
  });

  it("finds each record that is left by its id, and none that was dropped", () => {
    vi.spyOn(LIMITS, "traceRecords", "get").mockReturnValue(100);
    const indexOf = (sim) => worldOf(sim).cluster.trace.index;
    const sim = play(indexOf);
    const numbered = sim.trace.filter(({ id }) => id !== undefined);
    for (const record of numbered) expect(indexOf(sim).byId(record.id)).toBe(record);
    expect(indexOf(sim).byId(numbered[0].id - 1)).toBeUndefined();
  });
});

it("gives the same record to a listener and to every reading, and leaves an earlier reading as it was", () => {
  const { sim } = started(probed, { behavior });
  const before = sim.trace;
  const { length } = before;
  const heard = [];
  sim.on("probe.finished", (record) => record.id && heard.push(record));
  sim.advance("1m");
  expect(before).toHaveLength(length);
  expect(sim.trace[length - 1]).toBe(before.at(-1));
  expect(recordsOf(sim, "probe.finished").at(-1)).toBe(heard.at(-1));
});

it("says how each try of a probe failed, when that changes", () => {
  const readiness = { failing: [{ from: "0s" }], hanging: [{ from: "2m", to: "3m" }] };
  const { sim } = started(pod({ readinessProbe: http() }), {
    behavior: { listensAfter: "1m", probes: { readiness } },
    after: "4m",
  });
  const changesOf = (type, describe) =>
    recordsOf(sim, type, { probe: "readiness" })
      .map(describe)
      .filter((each, index, all) => each !== all[index - 1]);
  expect(changesOf("probe.started", ({ reached }) => reached)).toEqual([false, true]);
  expect(changesOf("probe.finished", ({ output }) => /refused|503|Timeout/.exec(output)[0])).toEqual([
    "refused",
    "503",
    "Timeout",
    "503",
  ]);
});
