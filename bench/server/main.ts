// The server's work. It prints the figures of the part that is named, as JSON.
import { deepStrictEqual, strictEqual } from "node:assert";
import { get, type IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as realSleep } from "node:timers/promises";
import { CoreV1Api, KubeConfig } from "@kubernetes/client-node";
import { install } from "@sinonjs/fake-timers";
import { Simulation } from "kubelet-sim";
import { serve, type Server } from "kubelet-sim/server";
import { deployment, pod } from "../manifests";
import { timePodLife } from "./pod-life";

type Figures = Record<string, number>;

const ROUNDS = 21;
const POLL_PERIOD = 5000;
const TEN_MINUTES = 600_000;
const WATCHERS = 100;
const REPLICAS = 1000;

/** The first round, which is what a test file pays, and the median of all. */
async function rounds(time: () => Promise<number>): Promise<Figures> {
  const times: number[] = [];
  while (times.length < ROUNDS) times.push(await time());
  return { first: times[0]!, median: times.toSorted((a, b) => a - b)[ROUNDS >> 1]! };
}

function open({ url, token }: Server, path: string): Promise<IncomingMessage> {
  return new Promise((resolve) => get(url + path, { headers: { authorization: `Bearer ${token}` } }, resolve));
}

/** From the call of `serve` to the answer to a first request. */
async function timeStart(): Promise<number> {
  const sim = new Simulation();
  const began = performance.now();
  const server = await serve(sim);
  strictEqual((await open(server, "/api/v1/pods")).resume().statusCode, 200);
  const took = performance.now() - began;
  await server.close();
  return took;
}

async function timePolling(): Promise<number> {
  const sim = new Simulation();
  sim.behave({ imagePull: { fails: true } });
  sim.apply(pod("web"));
  const clock = install({ toNotFake: ["nextTick", "queueMicrotask", "performance", "hrtime"] });
  const server = await serve(sim, {
    timers: {
      advanceTimersByTime: clock.tick,
      advanceTimersToNextTimer: clock.next,
      getTimerCount: clock.countTimers,
      setSystemTime: clock.setSystemTime,
    },
  });
  const config = new KubeConfig();
  config.loadFromFile(server.kubeconfig);
  const api = config.makeApiClient(CoreV1Api);

  const began = performance.now();
  await server.run(async () => {
    for (let waited = 0; waited < TEN_MINUTES; waited += POLL_PERIOD) {
      await api.readNamespacedPod({ name: "web", namespace: "default" });
      await new Promise((resolve) => setTimeout(resolve, POLL_PERIOD));
    }
  });
  const took = performance.now() - began;
  strictEqual(sim.now, TEN_MINUTES);
  await server.close();
  clock.uninstall();
  return took;
}

async function timeLife(): Promise<number> {
  const server = await serve(new Simulation(), { speed: 1000 });
  const { gone } = await timePodLife(server.kubeconfig);
  await server.close();
  return gone;
}

/** Each watcher must be sent every version of every pod, in the order in which the simulation wrote them. */
async function timeWatchers(): Promise<Figures> {
  const sim = new Simulation({ nodes: 20, trace: "off" });
  sim.behave({ listensAfter: "1s", onSigterm: { exitAfter: "1s" } });
  sim.apply(deployment("web", REPLICAS));
  sim.advance("10m");
  const server = await serve(sim, { speed: 100 });

  const written: string[] = [];
  for (const type of ["object.added", "object.modified", "object.deleted"] as const)
    sim.on(type, ({ object }) => object.kind === "Pod" && written.push(object.metadata.resourceVersion));
  const path = "/api/v1/pods?watch=1&sendInitialEvents=false&resourceVersionMatch=NotOlderThan";
  const watchers = await Promise.all(
    Array.from({ length: WATCHERS }, async () => {
      const heard: string[] = [];
      createInterface(await open(server, path))
        .on("line", (line) => heard.push(String(Number(/"resourceVersion":"(\d+)"/.exec(line)?.[1]))))
        .on("error", () => undefined);
      return heard;
    }),
  );

  const began = performance.now();
  sim.rolloutRestart("deployment/web");
  const web = sim.workload("deployment/web");
  const isOver = (): boolean => web.rolledOut && sim.list("pod").length === REPLICAS;
  do await realSleep(100);
  while (!isOver() || watchers.some((heard) => heard.length < written.length && heard.at(-1) !== "NaN"));
  const milliseconds = performance.now() - began;
  for (const heard of watchers) deepStrictEqual(heard, written);
  await server.close();
  return { milliseconds, events: written.length, resident: process.resourceUsage().maxRSS / 1024 };
}

const PARTS: Record<string, () => Promise<Figures>> = {
  start: () => rounds(timeStart),
  polling: () => rounds(timePolling),
  life: () => rounds(timeLife),
  watchers: timeWatchers,
};
console.log(JSON.stringify(await PARTS[process.argv[2]!]!()));
