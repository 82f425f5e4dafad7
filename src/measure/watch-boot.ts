import { formatDuration } from "../clock/duration";
import type { ProbeKind } from "../trace/records";
import { exchange, type Ask, type Exchange } from "./load";
import { findListener, passes, request, type Address, type Answer } from "./loopback";
import type { HttpProbe, Settings } from "./options";
import type { RunningProgram } from "./running-program";

const ASK_EVERY = 20;
const TIMED_REQUESTS = 3;
const AT_ONCE = 3;
/** Below this, the noise of timing hides whether requests wait for each other. */
const NOTICEABLE = 10;

/** Times count from the program's start. */
export interface Boot {
  readonly address: Address;
  readonly listensAt: number;
  readonly passesAt: Partial<Record<ProbeKind, number>>;
  /** Absent where the load only connects. */
  readonly requests?: {
    readonly firstServedAt: number;
    readonly status: number | undefined;
    readonly longest: number;
    /** It answers one request at a time. */
    readonly areQueued: boolean;
  };
}

function describeAnswer(answer: Answer | undefined): string {
  if (!answer) return "it got no answer";
  if (answer.status) return `its last answer was ${answer.status}`;
  return answer.outcome === "refused" ? "the port had closed again" : "its connection was closed with no answer";
}

class BootWatch {
  constructor(
    private readonly program: RunningProgram,
    private readonly settings: Settings,
  ) {}

  async watch(): Promise<Boot> {
    const { path, probes } = this.settings;
    const address = await this.#listener();
    const listensAt = this.program.now;
    const passesAt: Boot["passesAt"] = {};
    const probing = (Object.entries(probes) as [ProbeKind, HttpProbe | undefined][]).map(async ([kind, probe]) => {
      if (!probe) return;
      const what = `its ${kind} probe, GET ${probe.path}, passed`;
      passesAt[kind] = (await this.#first(() => request(address, probe), passes, what)).endedAt;
    });
    const [requests] = await Promise.all([path ? this.#requests(address, path) : undefined, ...probing]);
    return { address, listensAt, passesAt, requests };
  }

  async #listener(): Promise<Address> {
    const { port } = this.settings;
    for (;;) {
      const address = await findListener(port);
      if (address) return address;
      await this.program.pause(ASK_EVERY);
      this.#checkTime(`port ${port} opened`);
    }
  }

  async #requests(address: Address, path: string): Promise<Boot["requests"]> {
    const ask: Ask = () => request(address, { path });
    const isServed = ({ outcome }: Answer): boolean => outcome === "served";
    const served = (): Promise<Exchange> => this.#first(ask, isServed, `it served GET ${path}`);
    const timeOf = ({ sentAt, endedAt }: Exchange): number => endedAt - sentAt;
    // The first request warms the program up, and so is not timed.
    const first = await served();
    const times: number[] = [];
    while (times.length < TIMED_REQUESTS) times.push(timeOf(await served()));
    const longest = Math.max(...times);
    const together = await Promise.all(Array.from({ length: AT_ONCE }, served));
    const areQueued = longest > NOTICEABLE && Math.max(...together.map(timeOf)) > (AT_ONCE - 0.5) * longest;
    return { firstServedAt: first.endedAt - longest, status: first.status, longest, areQueued };
  }

  /** Asks until the answer is the wanted one. */
  async #first(ask: Ask, isWanted: (answer: Answer) => boolean, what: string): Promise<Exchange> {
    const { program, settings } = this;
    let last: Exchange | undefined;
    for (;;) {
      const reply: { answer?: Exchange } = {};
      void exchange(program, ask).then((answer) => (reply.answer = answer));
      await program.until(() => reply.answer, settings.timeout);
      last = reply.answer ?? last;
      if (reply.answer && isWanted(reply.answer)) return reply.answer;
      if (last?.outcome === "garbled")
        throw program.error(
          `Port ${settings.port} does not speak plain HTTP. Measure it with --tcp, or \`path: false\`.`,
        );
      await program.pause(ASK_EVERY);
      this.#checkTime(what, `: ${describeAnswer(last)}`);
    }
  }

  #checkTime(what: string, detail = ""): void {
    const { program, settings } = this;
    const { exit } = program;
    if (exit) {
      const how = exit.signal ? `died of ${exit.signal}` : `exited with code ${exit.code}`;
      const hint =
        exit.code === 0 ? " If it has left a daemon running, stop that, and have it stay in the foreground." : "";
      throw program.error(`The program ${how} after ${formatDuration(Math.round(exit.at))}, before ${what}.${hint}`);
    }
    if (program.now >= settings.timeout)
      throw program.error(`The timeout of ${formatDuration(settings.timeout)} ran out before ${what}${detail}.`);
  }
}

/** Waits until the program listens, passes its probes and serves requests. */
export function watchBoot(program: RunningProgram, settings: Settings): Promise<Boot> {
  return new BootWatch(program, settings).watch();
}
