import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { setImmediate as realTurn, setTimeout as realSleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Watch } from "@kubernetes/client-node";
import { AssumptionError, CallbackError, LimitError, Simulation, TimeoutError, UsageError } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { http, pod } from "../fixtures";
import { CONFIG_MAPS, configMap, inLockstep, PODS } from "./served";

const WEB = { name: "web", namespace: "default" };
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const isReady = ({ status }) => status.conditions?.some(({ type, status }) => type === "Ready" && status === "True");

function booting(options = {}) {
  const sim = new Simulation(options);
  sim.behave({ listensAfter: "50s", onSigterm: { exitAfter: "2s" } });
  sim.apply(pod({ readinessProbe: http({ periodSeconds: 1 }) }));
  return sim;
}

const READY_AT = ((sim) => sim.runUntil(() => sim.pod("web").ready))(booting());

function watchUntilReady(config) {
  return new Promise((resolve, reject) => {
    const watching = new Watch(config).watch(
      PODS,
      {},
      (_, object) => isReady(object) && watching.then((watch) => (resolve(Date.now()), watch.abort())),
      reject,
    );
  });
}

describe("a client sees a change", () => {
  it("through a watch, at the very instant that it has with no server", async () => {
    const { sim, server, config } = await inLockstep(booting());
    const heardAt = await server.run(() => watchUntilReady(config));
    expect(sim.now).toBe(READY_AT);
    expect(heardAt).toBe(sim.date.getTime());
  });

  it.each(["client-node", "fetch"])("by polling with %s, at its first look afterwards", async (client) => {
    const { sim, server, core, request } = await inLockstep(booting());
    const read = async () =>
      client === "fetch" ? (await request("GET", `${PODS}/web`)).body : core.readNamespacedPod(WEB);
    await server.run(async () => {
      while (!isReady(await read())) await sleep(700);
    });
    expect(sim.now).toBe(Math.ceil(READY_AT / 700) * 700);
  });

  it("when it reads files between its requests", async () => {
    const { sim, server, core } = await inLockstep(booting());
    await server.run(async () => {
      while (!isReady(await core.readNamespacedPod(WEB))) {
        await readFile("package-lock.json");
        await sleep(5000);
      }
    });
    expect(sim.now).toBe(Math.ceil(READY_AT / 5000) * 5000);
  });

  it.each([
    ["runs a program", () => promisify(execFile)("sleep", ["0.05"])],
    ["yields to the event loop", () => Array.from({ length: 10 }).reduce((turn) => turn.then(realTurn), realTurn())],
  ])("when it %s between its requests", async (_, work) => {
    const { sim, server, core } = await inLockstep(booting());
    await server.run(() => work().then(() => core.readNamespacedPod(WEB)));
    expect(sim.now).toBe(0);
  });

  it("at the same virtual times in 100 runs, with requests and watches at once", async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const runs = new Set();
    for (let run = 0; run < 100; run++) {
      const { sim, server, core, config } = await inLockstep(booting());
      const times = [];
      const poll = async (period) => {
        while (!isReady(await core.readNamespacedPod(WEB))) await sleep(period);
        times.push(sim.now);
      };
      await server.run(async () => {
        await Promise.all([watchUntilReady(config).then(() => times.push(sim.now)), poll(13_000), poll(20_000)]);
        await core.deleteNamespacedPod(WEB);
        while ((await core.listNamespacedPod(WEB)).items.length > 0) await sleep(1000);
        times.push(sim.now);
      });
      await server.close();
      runs.add(times.join());
    }
    expect([...runs]).toEqual([`${READY_AT},52000,60000,63000`]);
  });
});

describe("time", () => {
  it("stands still outside a run, and the fake date is the simulation's", async () => {
    const { sim, server, core } = await inLockstep(booting());
    await core.readNamespacedPod(WEB);
    expect([sim.now, Date.now()]).toEqual([0, sim.date.getTime()]);
    sim.advance("5s");
    await server.advance("10s");
    expect([sim.now, Date.now()]).toEqual([15_000, sim.date.getTime()]);
  });

  it("is the timer's own for a timer's callback that uses the simulation", async () => {
    const { sim, server } = await inLockstep();
    const times = [];
    setTimeout(() => times.push(sim.now), 7300);
    setTimeout(() => sim.apply(pod()), 600_000);
    await server.advance("601s");
    expect(times).toEqual([7300]);
    expect(sim.pod("web").object.metadata.creationTimestamp).toBe("2025-01-01T00:10:00Z");
  });

  it("passes until a predicate holds", async () => {
    const { sim, server } = await inLockstep(booting());
    expect(await server.runUntil(() => sim.pod("web").ready)).toBe(READY_AT);
  });

  it("times a watch out, and sends it a bookmark each minute", async () => {
    const { server, watch } = await inLockstep();
    const { events, ended } = await watch(PODS, "timeoutSeconds=150&allowWatchBookmarks=true");
    await server.advance("149s");
    expect(events.map(({ type }) => type)).toEqual(["BOOKMARK", "BOOKMARK"]);
    await server.advance("1s");
    expect(await ended).toBe("gracefully");
  });

  it("does not wait for a watcher that has stopped reading", async () => {
    const { sim, server, watch } = await inLockstep();
    await watch(CONFIG_MAPS, "", { paused: true });
    sim.apply(Array.from({ length: 100 }, (_, i) => configMap(`c${i}`, { text: "x".repeat(200_000) })));
    await server.advance("1m");
    expect(sim.now).toBe(60_000);
  });

  it("lets a waiter for each of many objects send the same request", async () => {
    const { sim, server, request } = await inLockstep();
    const names = Array.from({ length: 300 }, (_, i) => `c${i}`);
    sim.apply(names.map((name) => configMap(name)));
    const answers = await server.run(() => Promise.all(names.map(() => request("GET", PODS))));
    expect(answers.map(({ code }) => code)).toEqual(names.map(() => 200));
  });

  it("waits for a large answer to arrive", async () => {
    const { sim, server, core } = await inLockstep();
    sim.apply(Array.from({ length: 100 }, (_, i) => configMap(`c${i}`, { text: "x".repeat(200_000) })));
    setTimeout(() => undefined, 1000);
    const { items } = await server.run(() => core.listNamespacedConfigMap(WEB));
    expect([items.length > 100, sim.now]).toEqual([true, 0]);
  });
});

describe("a run that can make no progress fails with the reason", () => {
  it("when nothing is left to happen", async () => {
    const { server } = await inLockstep(booting());
    const error = await server.run(() => new Promise(() => undefined)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TimeoutError);
    expect(error.message).toContain("nothing is left to happen");
    expect(error.message).toContain("Every pod is Ready.");
  });

  it("when the client sleeps on a real timer", async () => {
    const { server } = await inLockstep();
    const abort = new AbortController();
    onTestFinished(() => abort.abort());
    await expect(server.run(() => realSleep(60_000, 0, abort))).rejects.toThrow("node:timers/promises");
  });

  it("when its time is up, and says what the pods wait for", async () => {
    const { sim, server, config } = await inLockstep(booting());
    const error = await server.run(() => watchUntilReady(config), { within: "30s" }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TimeoutError);
    expect(error.message).toMatch(/did not settle within 30s.*\n.*pod\/web: container app is running, but not ready/);
    expect(sim.now).toBe(30_000);
  });

  it("when the client polls with no pause", async () => {
    const { server, core } = await inLockstep(booting());
    const spin = async () => {
      while (!isReady(await core.readNamespacedPod(WEB)));
    };
    const error = await server.run(spin).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(LimitError);
    expect(error.message).toMatch(new RegExp(`has sent GET ${PODS}/web 2\\d\\d times at 0s`));
  });

  it("when the client writes for ever", async () => {
    const { server, request } = await inLockstep();
    await request("POST", CONFIG_MAPS, configMap("a"));
    const spin = async () => {
      for (let i = 0; ; i++) await request("PUT", `${CONFIG_MAPS}/a`, configMap("a", { count: `${i}` }));
    };
    await expect(server.run(spin)).rejects.toThrow(/Time cannot move: a client has sent \d+ requests, the last PUT/);
  });

  it("when a fake timer sets itself again for the same instant", async () => {
    const { server } = await inLockstep();
    const spin = async () => {
      for (;;) await sleep(0);
    };
    await expect(server.run(spin)).rejects.toThrow("Time cannot move: fake timers keep firing at 0s");
  });

  it("when the client is another process", async () => {
    const { server } = await inLockstep();
    const script = `require("http").get(${JSON.stringify(server.url)}, (response) => response.resume()).on("error", () => {})`;
    const outside = async () => {
      const child = promisify(execFile)(process.execPath, ["--eval", script]);
      let isDone = false;
      void child.then(() => (isDone = true));
      while (!isDone) await sleep(1);
    };
    await expect(server.run(outside)).rejects.toThrow(
      /(another process or thread|a child process).*Use the speed option/,
    );
  });

  it("when the client also uses a second server, whose time would stand still", async () => {
    const [first, second] = [await inLockstep(booting()), await inLockstep(booting())];
    const pollSecond = async () => {
      while (!isReady(await second.core.readNamespacedPod(WEB))) await sleep(1000);
    };
    const run = first.server.run(pollSecond);
    await expect(second.server.advance("1s")).rejects.toThrow("of another server is under way");
    await expect(run).rejects.toThrow(`A client sent GET ${PODS}/web to another server in lockstep`);
    expect(await second.server.runUntil(() => second.sim.pod("web").ready)).toBe(READY_AT);
  });

  it("when the test moves one clock by itself", async () => {
    const { sim, server } = await inLockstep(booting());
    await expect(server.run(() => (sim.advance("3s"), sleep(1000)))).rejects.toThrow("simulation was advanced by 3s");
    const skip = () => (vi.advanceTimersByTime(2000), sleep(1000));
    await expect(server.run(skip)).rejects.toThrow("fake timers were advanced by 2s");
  });
});

describe("errors", () => {
  it("of the client come through as they are", async () => {
    const { server, core } = await inLockstep();
    await expect(server.run(() => core.readNamespacedPod(WEB))).rejects.toMatchObject({ code: 404 });
  });

  it("of a strict simulation end the run", async () => {
    const { server, core } = await inLockstep(new Simulation({ strict: true }));
    const create = () => core.createNamespacedPod({ namespace: "default", body: pod() }).then(() => sleep(5000));
    await expect(server.run(create)).rejects.toThrow(AssumptionError);
  });

  it("of the test's own hook end the run, though the client swallows its 500", async () => {
    const { sim, server, request } = await inLockstep();
    sim.admit(() => {
      throw new Error("broken");
    });
    await expect(server.run(() => request("POST", PODS, pod()))).rejects.toThrow(CallbackError);
  });

  it("name a second run, a closed server and an async predicate", async () => {
    const { server } = await inLockstep();
    const first = server.advance("1s");
    await expect(server.advance("1s")).rejects.toThrow("Await that one first");
    await first;
    await expect(server.runUntil(async () => true)).rejects.toThrow(/predicate.*promise/);
    await server.close();
    await expect(server.advance("1s")).rejects.toThrow("This server is closed.");
  });

  it.each([[undefined], [["setTimeout", "clearTimeout"]], [["Date"]]])(
    "name timers that fake only %j",
    async (toFake) => {
      if (toFake) vi.useFakeTimers({ toFake });
      onTestFinished(() => void vi.useRealTimers());
      const error = await serve(new Simulation(), { timers: vi }).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).toContain("Call useFakeTimers() first");
    },
  );
});
