// A rolling restart of real processes, each PID 1 of its own namespace, behind a proxy that learns of each change late.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, createServer as createHttpServer, get } from "node:http";
import { connect, createServer, type AddressInfo, type Server } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { TrafficOptions } from "../../src/index";

export const [REPLICAS, RATE, GRACE] = [2, 40, 15_000];
const HOST = "127.0.0.1";

export interface Rollout {
  readonly command: string[];
  readonly keepAlive: TrafficOptions["keepAlive"];
  readonly lag: number;
}

export interface Result {
  /** From SIGTERM to the exit, for the slower of the old pods. */
  readonly stopTakes: number;
  readonly exitCode: number;
  readonly failed: number;
}

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, HOST), "listening");
  return (server.address() as AddressInfo).port;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

/** The status, or 0 if there was no answer. */
function ask(port: number, path: string, agent: Agent | false): Promise<number> {
  return new Promise((resolve) => {
    const request = get({ host: HOST, port, path, agent }, (response) =>
      response.resume().on("close", () => resolve(response.complete ? response.statusCode! : 0)),
    );
    request.on("error", () => resolve(0));
  });
}

/** Unlike Node's own, it leaves it to the server to close an idle connection. */
class Pool extends Agent {
  override keepSocketAlive = () => true;
}

async function startPod(command: string[]) {
  const port = await freePort();
  const unshare = spawn("unshare", ["--pid", "--fork", "--kill-child", "--mount-proc", ...command], {
    env: { ...process.env, PORT: String(port) },
    stdio: "ignore",
  });
  const exited = once(unshare, "exit");
  while ((await ask(port, "/ready", false)) !== 200) {
    if (unshare.exitCode !== null) throw new Error(`${command.join(" ")} did not start in a PID namespace`);
    await sleep(50);
  }
  const pid = Number(readFileSync(`/proc/${unshare.pid}/task/${unshare.pid}/children`, "utf8"));
  const kill = () => unshare.kill("SIGKILL");
  const stop = async () => {
    const signaledAt = performance.now();
    process.kill(pid, "SIGTERM");
    const deadline = setTimeout(kill, GRACE);
    const [code] = await exited;
    clearTimeout(deadline);
    return { stopTakes: performance.now() - signaledAt, exitCode: code ?? 137 };
  };
  return { port, stop, kill };
}

/** For clients that keep their connections it passes bytes, as kube-proxy does. Otherwise it passes requests. */
function proxyTo(next: () => number, keepAlive: Rollout["keepAlive"]): Server {
  if (keepAlive === "client")
    return createServer((client) => pipeline(client, connect(next(), HOST), client, () => {}));
  const agent = keepAlive === "proxy" && new Pool({ keepAlive: true });
  return createHttpServer(async (_, response) => response.writeHead((await ask(next(), "/", agent)) || 502).end());
}

/** Returns the function that ends the load, and gives how many requests failed. */
function sendLoad(port: number, keepAlive: Rollout["keepAlive"]): () => Promise<number> {
  const answers: Promise<number>[] = [];
  let isOn = true;
  const keepBusy = async () => {
    const agent = new Pool({ keepAlive: true, maxSockets: 1 });
    while (isOn) await answers[answers.push(ask(port, "/", agent)) - 1];
    agent.destroy();
  };
  const keepRate = async () => {
    for (let due = performance.now(); isOn; due += 1000 / RATE) {
      answers.push(ask(port, "/", false));
      await sleep(Math.max(0, due + 1000 / RATE - performance.now()));
    }
  };
  const senders = keepAlive === "client" ? Array.from({ length: REPLICAS }, keepBusy) : [keepRate()];
  return async () => {
    isOn = false;
    await Promise.all(senders);
    return (await Promise.all(answers)).filter((status) => status !== 200).length;
  };
}

/** With a surge of one, and none unavailable. */
export async function realRollout({ command, keepAlive, lag }: Rollout): Promise<Result> {
  const pods = await Promise.all(Array.from({ length: REPLICAS }, () => startPod(command)));
  const endpoints = pods.map(({ port }) => port);
  let turn = 0;
  const proxy = proxyTo(() => endpoints[turn++ % REPLICAS]!, keepAlive);
  const endLoad = sendLoad(await listen(proxy), keepAlive);
  try {
    await sleep(1000 + Math.random() * 1000);
    const stops = [];
    for (let index = 0; index < REPLICAS; index++) {
      const successor = await startPod(command);
      pods.push(successor);
      stops.push(pods[index]!.stop());
      setTimeout(() => (endpoints[index] = successor.port), lag);
    }
    const [ended] = await Promise.all([Promise.all(stops), sleep(lag + 500)]);
    return { ...ended.sort((a, b) => b.stopTakes - a.stopTakes)[0]!, failed: await endLoad() };
  } finally {
    await endLoad();
    proxy.close();
    for (const pod of pods) pod.kill();
  }
}
