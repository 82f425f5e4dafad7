import type { Clock } from "../../clock/clock";
import { formatDuration, SECOND } from "../../clock/duration";
import { TimeoutError, UsageError } from "../../errors";
import type { Connections } from "./connections";
import { realNow } from "./real";
import { countChildProcesses, pendingWork } from "./real-work";

/** A client can take a turn of the event loop to get from an answer to its next request. */
const QUIET_TURNS = 3;
/** Both must pass with no byte moving, so that a busy machine is not taken for a stall. */
const STALL = { realMs: 2 * SECOND, turns: 1000 };

/** The clients during one run in lockstep, and whether they have anything left to do at the present instant. */
export class Clients {
  // What was there before the run is not its clients' doing.
  readonly #strangersBefore: number;
  readonly #childrenBefore = countChildProcesses();

  constructor(
    private readonly connections: Connections,
    private readonly clock: Clock,
  ) {
    this.#strangersBefore = connections.strangers;
  }

  /** @param takeTurn Lets the event loop go round once. */
  async waitForRest(takeTurn: () => Promise<void>): Promise<void> {
    let quiet = { activity: "", since: 0, turns: 0, turnsAtRest: 0 };
    while (quiet.turnsAtRest < QUIET_TURNS) {
      await takeTurn();
      const { activity } = this.connections;
      if (activity !== quiet.activity) quiet = { activity, since: realNow(), turns: 0, turnsAtRest: 0 };

      const pending = this.#pending();
      quiet.turnsAtRest = pending ? 0 : quiet.turnsAtRest + 1;
      const isStalled = ++quiet.turns > STALL.turns && realNow() - quiet.since > STALL.realMs;
      if (pending && isStalled) this.#refuseStall(pending);
    }
  }

  /** What the clients are waiting for, in words. */
  #pending(): string | undefined {
    if (!this.connections.areAtRest) return "a connection";
    if (this.connections.strangers > this.#strangersBefore)
      throw new UsageError(
        "A client in another process or thread has connected, and lockstep cannot wait for it. Use the speed option instead of timers.",
      );
    return pendingWork(this.#childrenBefore);
  }

  #refuseStall(what: string): never {
    const [at, waited] = [formatDuration(this.clock.now), formatDuration(STALL.realMs)];
    throw new TimeoutError(
      `Time cannot move: at ${at}, ${what} has been pending for ${waited} of real time. Use the speed option instead of timers.`,
    );
  }
}
