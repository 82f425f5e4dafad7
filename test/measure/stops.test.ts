// What is concluded from stops whose times are given.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { endingOf } from "../../src/measure/as-pid-1";
import { describeStop } from "../../src/measure/describe-stop";
import { drift } from "../../src/measure/drift";
import { behaviorOf } from "../../src/measure/facts";
import { settingsOf } from "../../src/measure/options";
import { folder } from "../cli/command";

const settings = (options = {}) => settingsOf({ command: ["app"], port: 20_001, ...options });

/** A request every 100 ms from the signal on: served, errored, refused, or waiting to be cut at 3 s. */
function requests(outcomes: string) {
  const answers = {
    s: { outcome: "served", status: 200 },
    e: { outcome: "errored", status: 503 },
    r: { outcome: "refused" },
    w: { outcome: "cut", endedAt: 3000 },
  };
  return [...outcomes].map((letter, index) => ({ sentAt: index * 100, endedAt: index * 100 + 5, ...answers[letter] }));
}

function reaction(stops, options = {}) {
  const usual = { connections: "new", interval: 100, requestTakes: 5, requests: [], keptAlive: [], readiness: [] };
  const ended = stops
    .map((stop) => ({ ...usual, catchesSignal: true, executable: "/bin/app", ...stop }))
    .map((stop, _, all) => ({ ...stop, ending: endingOf(stop, settings(options), all) }));
  return behaviorOf({ title: "", ...describeStop(ended, settings(options)) }).onSigterm;
}

const exit = (at, code = 0) => ({ at, code, signal: null });
const died = (at) => ({ at, code: null, signal: "SIGTERM" });

describe("the worst of the runs", () => {
  test("is the earliest failure of requests, the latest exit and a code that is not 0", () => {
    const stops = [
      { requests: requests("sssseerr"), exit: exit(900) },
      { requests: requests("sseeeeer"), exit: exit(1201, 1) },
    ];
    expect(reaction(stops)).toEqual({ failsRequests: "100ms", closesPort: "500ms", exitAfter: "1.21s", code: 1 });
  });

  test("has readiness fail only if it always did, and as late as it ever did", () => {
    const stop = (outcomes) => ({ readiness: requests(outcomes), exit: exit(900) });
    expect(reaction([stop("seee"), stop("ssse")]).failsReadiness).toBe("300ms");
    expect(reaction([stop("eeee"), stop("ssss")]).failsReadiness).toBeUndefined();
  });

  test("is a deadline that ends busy connections", () => {
    const stops = [{ exit: exit(300) }, { connections: "keptAlive", requests: requests("rr"), exit: exit(10_000) }];
    expect(reaction(stops)).toEqual({ closesPort: true, exitAfter: "10s", code: 0 });
  });

  test("keeps connections for ever, if idle ones hold it too", () => {
    const stops = [{ exit: exit(300) }, { connections: "keptAlive", requests: requests("rr"), idleFor: Infinity }];
    expect(reaction(stops)).toEqual({ closesPort: true, exitAfter: "300ms", code: 0, keepsConnections: true });
  });
});

test("a port that closes with the exit is not told apart from it", () => {
  expect(reaction([{ requests: requests("sssr"), exit: exit(310) }])).toEqual({ exitAfter: "310ms", code: 0 });
});

test("a port that is open, but on which nothing is taken up, counts as closed", () => {
  expect(reaction([{ requests: requests("sswww"), exit: exit(3000) }]).closesPort).toBe("100ms");
});

describe("a program that dies of the signal is, as PID 1,", () => {
  test.each([
    ["deaf, with no handler", { catchesSignal: false, exit: died(900) }, "ignore"],
    ["deaf, if it is Node and dies at once", { executable: "/bin/node", exit: died(5) }, "ignore"],
    [
      "deaf, where the system tells nothing",
      { catchesSignal: undefined, executable: undefined, exit: died(5) },
      "ignore",
    ],
    ["done, if it is Node and took its time", { executable: "/bin/node", exit: died(2000) }, { exitAfter: "2s" }],
    ["done, if it caught the signal", { exit: died(5) }, { exitAfter: "10ms" }],
  ])("%s", (_, stop, expected) => expect(reaction([stop])).toEqual(expected));

  test("ended with 1, if it is npm", () => {
    expect(reaction([{ exit: died(10) }], { command: ["npm", "start"] })).toEqual({ exitAfter: "510ms", code: 1 });
  });

  test("ended with 2, if it is written in Go", () => {
    const executable = join(folder({ app: Buffer.from("\xff Go buildinf:", "latin1") }), "app");
    expect(reaction([{ executable, exit: died(10) }])).toEqual({ exitAfter: "10ms", code: 2 });
  });
});

describe("drift", () => {
  const real = { listensAfter: "2s", requestTakes: "1s", memory: "100Mi", onSigterm: { exitAfter: "4s", code: 0 } };
  const from = (declared, measured = {}, options = {}) =>
    drift({ ...real, ...measured }, settings(options), declared, {});

  test.each([
    [{}, []],
    [{ listensAfter: "2.4s", requestTakes: "9s", memory: "1Gi" }, []],
    [{ listensAfter: "10s" }, ["listensAfter: declared 10s, measured 2s"]],
    [{ listensAfter: undefined }, ["listensAfter: declared 0s, measured 2s"]],
    [{ requestTakes: "100ms" }, ["requestTakes: declared 100ms, measured 1s"]],
    [{ memory: "64Mi" }, ["memory: declared 64Mi, measured 100Mi"]],
    [{ onSigterm: "ignore" }, ["onSigterm.exitAfter: declared never, measured 4s"]],
    [{ onSigterm: { exitAfter: "4s", code: 1 } }, ["onSigterm.code: declared 1, measured 0"]],
    [{ onSigterm: { exitAfter: "4s", closesPort: true } }, ["onSigterm.closesPort: declared 0s, measured 4s"]],
  ])("from %j", (change, differences) => expect(from({ ...real, ...change })).toEqual(differences));

  test("tells of errors and of kept connections that are not declared", () => {
    const onSigterm = { ...real.onSigterm, failsRequests: true };
    expect(from(real, { onSigterm })).toEqual(["onSigterm.failsRequests: declared 4s, measured 0s"]);
    const drains = { exitAfter: "4s", closesPort: true };
    expect(from({ ...real, onSigterm: drains }, { onSigterm: { ...drains, keepsConnections: "6s" } })).toEqual([
      "onSigterm.keepsConnections: declared 0s, measured 6s",
    ]);
  });

  test("takes the entries of a file that fit, and does not guess which", () => {
    const file = JSON.stringify([
      real,
      { match: { workload: "deployment/web" }, listensAfter: "9s" },
      { match: { workload: "api" }, listensAfter: "20s" },
    ]);
    expect(from(file, {}, { match: { workload: "web" } })).toEqual(["listensAfter: declared 9s, measured 2s"]);
    expect(() => from(file)).toThrow("options.match: is needed");
    expect(() => from("[{ match: { workload: api } }]", {}, { match: { workload: "web" } })).toThrow(
      "no entry matches",
    );
  });
});
