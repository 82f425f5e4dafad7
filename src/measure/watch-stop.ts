import { KeepAliveClient, Load, type Ask, type Exchange } from "./load";
import { accepts, request, saysUnready } from "./loopback";
import type { Settings } from "./options";
import { catches, executableOf } from "./process-tree";
import type { Exit, RunningProgram } from "./running-program";
import type { Boot } from "./watch-boot";

const SHORTEST_INTERVAL = 25;
const MOST_IN_FLIGHT = 20;
const PROBE_EVERY = 50;
const WARM_UP = 300;
const KEEP_ALIVE_CLIENTS = 3;
/** For the news of a closed connection to arrive. */
const SETTLING = 200;

export type Connections = "new" | "keptAlive";

/** One stop of the program. Times count from the signal, and only what ended after it is kept. */
export interface Stop {
  readonly connections: Connections;
  /** Absent if it was still running at the end of the grace period. */
  readonly exit: Exit | undefined;
  /** From one request with a new connection to the next. */
  readonly interval: number;
  readonly requestTakes: number;
  /** Those with a connection of their own, in the order sent. */
  readonly requests: readonly Exchange[];
  readonly keptAlive: readonly Exchange[];
  readonly readiness: readonly Exchange[];
  /** If it outlasted the grace period while it served kept-alive connections: how long it went on once they were idle. */
  readonly idleFor?: number;
  readonly catchesSignal: boolean | undefined;
  readonly executable: string | undefined;
}

function intervalFor({ requests }: Boot): number {
  const { longest = 0, areQueued = false } = requests ?? {};
  return Math.max(SHORTEST_INTERVAL, areQueued ? 2 * longest : longest / MOST_IN_FLIGHT);
}

function newConnections({ address }: Boot, { path }: Settings): Ask {
  if (path) return () => request(address, { path });
  return async () => ({ outcome: (await accepts(address)) ? "served" : "refused" });
}

/** Leaves the connections open and unused, and gives how long the program outlived the last request on them. */
async function timeIdle(program: RunningProgram, load: Load, { gracePeriod }: Settings): Promise<number | undefined> {
  const stoppedAt = program.now;
  await program.until(() => load.isIdle, stoppedAt + gracePeriod);
  const last = load.exchanges.findLast(({ outcome }) => outcome === "served");
  if (!last || last.endedAt < stoppedAt - SETTLING) return undefined;
  await program.until(() => false, program.now + gracePeriod);
  return (program.exit?.at ?? Infinity) - last.endedAt;
}

/** Puts the program under a light load, sends it the stop signal, and keeps the load up until it exits. */
export async function watchStop(
  program: RunningProgram,
  boot: Boot,
  settings: Settings,
  connections: Connections,
): Promise<Stop> {
  const { path, probes, gracePeriod, stopSignal } = settings;
  const [interval, requestTakes] = [intervalFor(boot), boot.requests?.longest ?? 0];
  const [fresh, keptAlive, readiness] = [new Load(program), new Load(program), new Load(program)];
  const loads = [fresh, keptAlive, readiness];
  const clientCount = connections === "new" ? 0 : boot.requests?.areQueued ? 1 : KEEP_ALIVE_CLIENTS;
  const clients = Array.from({ length: clientCount }, () => new KeepAliveClient(boot.address));
  try {
    fresh.steadily(newConnections(boot, settings), interval);
    const probe = probes.readiness;
    if (probe) readiness.steadily(() => request(boot.address, probe), Math.max(PROBE_EVERY, interval));
    for (const client of clients) {
      void keptAlive.oneByOne(
        () => client.get(path || "/"),
        ({ status }) => status !== undefined,
      );
      // Out of step, so that they are not all between two requests at once.
      await program.pause(SHORTEST_INTERVAL / 2);
    }
    await program.until(() => false, program.now + WARM_UP + requestTakes);
    await program.until(() => fresh.exchanges.length > 0, program.now + settings.timeout);
    const { pid } = program;
    if (program.exit || !pid) throw program.error(`The program exited under load, before it was sent ${stopSignal}.`);
    const failed =
      fresh.exchanges.find(({ outcome }) => outcome === "errored") ?? readiness.exchanges.find(saysUnready);
    if (failed)
      throw program.error(
        `The program answered ${failed.status} under load, before it was sent ${stopSignal}. That would hide what the signal does.`,
      );

    const [catchesSignal, executable] = [catches(pid, stopSignal), executableOf(pid)];
    const signaledAt = program.now;
    program.sendStopSignal();
    await program.until(() => false, signaledAt + gracePeriod);
    const exit = sinceSignal(program.exit, signaledAt);
    for (const load of loads) load.stop();
    const idleFor = exit ? undefined : await timeIdle(program, keptAlive, settings);
    const settled = program.now + SETTLING;
    while (program.now < settled && !loads.every(({ isIdle }) => isIdle)) await program.pause(1);

    const afterSignal = ({ exchanges }: Load): Exchange[] =>
      exchanges
        .map((each) => ({ ...each, sentAt: each.sentAt - signaledAt, endedAt: each.endedAt - signaledAt }))
        .filter(({ endedAt }) => endedAt > 0)
        .sort((a, b) => a.sentAt - b.sentAt);
    const exchanges = {
      requests: afterSignal(fresh),
      keptAlive: afterSignal(keptAlive),
      readiness: afterSignal(readiness),
    };
    return { connections, exit, interval, requestTakes, ...exchanges, idleFor, catchesSignal, executable };
  } finally {
    for (const load of loads) load.stop();
    for (const client of clients) client.destroy();
  }
}

function sinceSignal(exit: Exit | undefined, signaledAt: number): Exit | undefined {
  return exit && { ...exit, at: exit.at - signaledAt };
}
