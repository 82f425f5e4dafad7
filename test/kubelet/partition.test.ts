import { describe, expect, it } from "vitest";
import { pod, started, timesOf } from "../fixtures";

const latencies = { reconnect: "5s" };

/** Each Event's reason, as often as it happened. */
const reasonsOf = ({ events }) => events.flatMap(({ reason, count }) => Array(count).fill(reason)).sort();

const FIRST_START = ["Created", "Pulled", "Scheduled", "Started"];
const SECOND_START = ["Created", "Pulled", "Started"];

/** A pod that has crashed and restarted behind a partition. */
function restartedUnseen() {
  const { sim, web } = started(pod(), { latencies });
  sim.partition("node-1");
  sim.crash(web);
  sim.advance("5s");
  expect(timesOf(sim, "container.started")).toHaveLength(2);
  return { sim, web };
}

describe("the Events of a partitioned kubelet", () => {
  it("are held back, and arrive when it reconnects", () => {
    const { sim, web } = restartedUnseen();
    sim.heal("node-1");
    sim.advance("4999ms");
    expect(reasonsOf(web)).toEqual(FIRST_START);
    sim.advance("1ms");
    expect(reasonsOf(web)).toEqual([...FIRST_START, ...SECOND_START].sort());
  });

  it("are not sent again after a later partition", () => {
    const { sim, web } = restartedUnseen();
    sim.heal("node-1");
    sim.advance("10s");
    sim.partition("node-1");
    sim.heal("node-1");
    sim.advance("10s");
    expect(reasonsOf(web)).toEqual([...FIRST_START, ...SECOND_START].sort());
  });

  it("are lost if it restarts first", () => {
    const { sim, web } = restartedUnseen();
    sim.restartKubelet("node-1");
    sim.heal("node-1");
    sim.advance("20s");
    expect(web.restarts).toBe(1);
    expect(reasonsOf(web)).toEqual(FIRST_START);
  });
});

describe("a second partition, before the kubelet has reconnected,", () => {
  function partitionedAgain() {
    const { sim, web } = restartedUnseen();
    sim.heal("node-1");
    sim.advance("2s");
    sim.partition("node-1");
    return { sim, web };
  }

  it("keeps its status, its Events and its heartbeats from the API", () => {
    const { sim, web } = partitionedAgain();
    sim.advance("20s");
    expect(web).toMatchObject({ ready: true, restarts: 0 });
    expect(reasonsOf(web)).toEqual(FIRST_START);
    sim.advance("1m");
    expect(sim.get("node/node-1").status.conditions).toContainEqual(
      expect.objectContaining({ type: "Ready", status: "Unknown" }),
    );
  });

  it("keeps a delete from it until a whole delay after the second heal", () => {
    const { sim, web } = partitionedAgain();
    sim.delete(web);
    sim.advance("1s");
    sim.heal("node-1");
    const healedAt = sim.now / 1000;
    sim.advance("10s");
    expect(timesOf(sim, "container.signaled")).toEqual([healedAt + 5]);
  });
});

it.for([
  ["restarts", (sim) => sim.restartKubelet("node-1")],
  [
    "boots",
    (sim) => {
      sim.powerOff("node-1");
      sim.boot("node-1");
    },
  ],
])("keeps a kubelet that %s during a partition cut off", ([, replaceKubelet]) => {
  const { sim, web } = started(pod());
  sim.partition("node-1");
  replaceKubelet(sim);
  sim.delete(web);
  sim.advance("20s");
  expect(web.deleted).toBe(false);
  sim.heal("node-1");
  sim.advance("10s");
  expect(web.deleted).toBe(true);
});
