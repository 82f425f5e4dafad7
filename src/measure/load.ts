import { Agent } from "node:http";
import { Socket } from "node:net";
import { request, type Address, type Answer } from "./loopback";
import type { RunningProgram } from "./running-program";

/** How long a kept-alive connection takes over sending each request. */
const SENDING_TAKES = 50;

export interface Exchange extends Answer {
  readonly sentAt: number;
  readonly endedAt: number;
}

export type Ask = () => Promise<Answer>;

export async function exchange(program: RunningProgram, ask: Ask): Promise<Exchange> {
  const sentAt = program.now;
  const answer = await ask();
  return { ...answer, sentAt, endedAt: program.now };
}

/** Requests that go on until they are stopped. */
export class Load {
  /** Those that have ended, in that order. */
  readonly exchanges: Exchange[] = [];
  #inFlight = 0;
  #isStopped = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly program: RunningProgram) {}

  get isIdle(): boolean {
    return this.#inFlight === 0;
  }

  /** Each is sent on time, whether or not the one before has been answered. */
  steadily(ask: Ask, interval: number): void {
    this.#timer = setInterval(() => void this.#send(ask), interval);
  }

  /** Each is sent as the one before ends, for as long as the answers allow. */
  async oneByOne(ask: Ask, goesOn: (answer: Answer) => boolean): Promise<void> {
    let answer: Answer | undefined;
    do answer = await this.#send(ask);
    while (answer && goesOn(answer));
  }

  stop(): void {
    this.#isStopped = true;
    clearInterval(this.#timer);
  }

  async #send(ask: Ask): Promise<Answer | undefined> {
    if (this.#isStopped || this.program.exit) return undefined;
    this.#inFlight++;
    const done = await exchange(this.program, ask);
    this.#inFlight--;
    this.exchanges.push(done);
    return done;
  }
}

/**
 * It sends the first byte of a request, and the rest a little later. The server therefore finds it in use at almost any
 * moment, however quickly it answers, and what it does with such a connection is not left to chance.
 */
class UnhurriedSocket extends Socket {
  override _writev = undefined;

  override _write(text: string, encoding: BufferEncoding, done: (error?: Error | null) => void): void {
    if (text.length === 0) return done();
    super._write(text.slice(0, 1), encoding, (error) => {
      if (error) return done(error);
      setTimeout(() => (this.destroyed ? done() : super._write(text.slice(1), encoding, done)), SENDING_TAKES);
    });
  }
}

/** A client with one connection, which it opens again if the server closes it. */
export class KeepAliveClient extends Agent {
  constructor(private readonly address: Address) {
    super({ keepAlive: true, maxSockets: 1 });
  }

  override createConnection(): Socket {
    return new UnhurriedSocket().connect({ ...this.address, noDelay: true });
  }

  /** Node's own agent closes an idle connection just before the server's announced timeout, which would hide that. */
  override keepSocketAlive(): boolean {
    return true;
  }

  get(path: string): Promise<Answer> {
    return request(this.address, { path }, this);
  }
}
