import { chmodSync, mkdirSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseDuration } from "../../src/clock/duration";
import type { Observation } from "../../test/conformance/trace";
import { conductOf } from "../behaviors";
import type { HOOKS, PROBES } from "../kinds";
import type { Behavior, Signal } from "../scenario";
import { bytesAt } from "../usage";
import { Cast, SOCKET_FOLDER } from "./cast";

type ProbeName = (typeof PROBES)[number];
type HookName = (typeof HOOKS)[number];

/** A puppet that has just reported. */
export interface Puppet {
  role: string;
  /** Of the probe or hook. */
  name: string;
  namespace: string;
  pod: string;
  uid: string;
  container: string;
  image: string;
  socket: Socket;
  onSignal(listener: (signal: Signal) => void): void;
}

interface Run {
  began: number;
  conduct: Behavior;
  portClosed: boolean;
  ended: boolean;
}

interface Answer {
  takes?: string;
  inChild?: boolean;
  leavesChild?: string;
  code?: number;
}

const SOCKET = `${SOCKET_FOLDER}/puppets.sock`;
const USAGE_PERIOD = 100;

const ms = (duration = "0s"): number => parseDuration(duration);

export function listenForPuppets(onPuppet: (puppet: Puppet) => void): void {
  mkdirSync(SOCKET_FOLDER);
  createServer((socket) => {
    // A puppet may be killed at any moment, even with an order on its way.
    const lines = createInterface(socket).on("error", () => {});
    socket.on("error", () => {});
    lines.once("line", (line) => {
      const [role = "", name = "", namespace = "", pod = "", uid = "", container = "", image = ""] = line.split(" ");
      const onSignal = (listener: (signal: Signal) => void): void =>
        void lines.on("line", (signal) => listener(signal as Signal));
      onPuppet({ role, name, namespace, pod, uid, container, image, socket, onSignal });
    });
  }).listen(SOCKET);
  // A container may run as any user.
  chmodSync(SOCKET, 0o777);
}

/** Tells the puppets of one scenario what its behaviours say, and reports what happens to them. */
export class Puppeteer {
  readonly cast: Cast;
  private readonly runsByContainer = new Map<string, Run[]>();

  constructor(
    private readonly behaviors: Behavior[],
    private readonly observe: (observation: Observation) => void,
  ) {
    this.cast = new Cast(behaviors);
  }

  async direct(puppet: Puppet): Promise<void> {
    switch (puppet.role) {
      case "main":
        return this.directApp(puppet, this.followContainer(puppet));
      case "command":
        return void this.followContainer(puppet);
      case "app": {
        const run = await this.currentRun(puppet);
        return run && this.directApp(puppet, run);
      }
      case "probe":
        return this.directProbe(puppet);
      case "hook":
        return this.directHook(puppet);
    }
  }

  /** Reports the life of a container's PID 1. */
  private followContainer(puppet: Puppet): Run {
    const { pod, container, image, socket } = puppet;
    const runs = this.runsOf(puppet);
    const conduct = conductOf(this.behaviors, { pod, container, image }, runs.length);
    const run: Run = { began: performance.now(), conduct, portClosed: false, ended: false };
    runs.push(run);
    this.observe({ type: "container.started", pod, container });
    puppet.onSignal((signal) => this.observe({ type: "container.signaled", pod, container, signal }));
    socket.on("close", () => {
      run.ended = true;
      this.observe({ type: "container.exited", pod, container });
    });
    return run;
  }

  /** The app is PID 1 itself, or something that a command line has started. */
  private directApp(puppet: Puppet, run: Run): void {
    const { port, runsToCompletion } = this.cast.partOf(puppet.container);
    const order = (text: string): void => void puppet.socket.write(`${text}\n`);
    const { listensAfter, ports = [port], onSigterm, onSignal } = run.conduct;
    const { exit = runsToCompletion ? { after: "1s" } : undefined } = run.conduct;

    for (const each of ports) setTimeout(() => run.portClosed || order(`listen ${each}`), ms(listensAfter));
    if (exit) setTimeout(order, ms(exit.after), exit.oom ? "oom" : `exit ${exit.code ?? 0}`);
    for (const resource of ["memory", "disk"] as const) void followUsage(run, resource, order);
    const reactions = { SIGTERM: onSigterm, ...onSignal };
    puppet.onSignal((signal) => {
      const reaction = reactions[signal] ?? {};
      if (reaction === "ignore") return;
      if (reaction.closesPort) {
        run.portClosed = true;
        order("close");
      }
      setTimeout(order, ms(reaction.exitAfter), `exit ${reaction.code ?? 0}`);
    });
  }

  private async directProbe(puppet: Puppet): Promise<void> {
    const { pod, container, name } = puppet;
    this.observe({ type: "probe.started", pod, container, probe: name });
    const run = await this.currentRun(puppet);
    if (!run) return;
    const { failing = [], hanging = [], ...probe } = run.conduct.probes?.[name as ProbeName] ?? {};
    const age = performance.now() - run.began;
    const isNow = ({ from, to }: (typeof failing)[number]): boolean => ms(from) <= age && (!to || age < ms(to));
    const fails = age < ms(run.conduct.listensAfter) || run.portClosed || failing.some(isNow);
    answer(puppet, { ...probe, ...(hanging.some(isNow) && { takes: "1h" }), code: Number(fails) });
  }

  private async directHook(puppet: Puppet): Promise<void> {
    const { pod, container, name } = puppet;
    this.observe({ type: "hook.started", pod, container, hook: name });
    const run = await this.currentRun(puppet);
    if (run) answer(puppet, run.conduct.hooks?.[name as HookName] ?? {});
  }

  /** A postStart hook can report before its container's main process does. There is none if the container has died. */
  private async currentRun(puppet: Puppet): Promise<Run | undefined> {
    for (; !puppet.socket.destroyed; await sleep(20)) {
      const run = this.runsOf(puppet).at(-1);
      if (run && !run.ended) return run;
    }
    return undefined;
  }

  private runsOf({ uid, container }: Puppet): Run[] {
    const runs = this.runsByContainer.get(`${uid}/${container}`) ?? [];
    this.runsByContainer.set(`${uid}/${container}`, runs);
    return runs;
  }
}

async function followUsage(run: Run, resource: "memory" | "disk", order: (text: string) => void): Promise<void> {
  const usage = run.conduct[resource];
  for (let ordered = 0; usage && !run.ended; await sleep(USAGE_PERIOD)) {
    const bytes = bytesAt(usage, performance.now() - run.began);
    if (bytes !== ordered) order(`${resource} ${bytes}`);
    ordered = bytes;
  }
}

function answer({ socket }: Puppet, how: Answer): void {
  socket.write(`${ms(how.takes)} ${how.inChild ? 1 : 0} ${ms(how.leavesChild)} ${how.code ?? 0}\n`);
}
