import type { Cluster } from "../../apiserver/cluster";
import { formatDuration } from "../../clock/duration";
import { LimitError } from "../../errors";
import { SERVER_LIMITS } from "../limits";

const REQUESTS_PER_OBJECT = 10;

/** In lockstep, a client that never sleeps would keep time from moving for ever. */
export class RequestLoops {
  #instant = -1;
  #requests = 0;
  #revision = 0;
  /** How often each request has come in this instant, since the cluster last changed. */
  readonly #repeats = new Map<string, number>();

  constructor(private readonly cluster: Cluster) {}

  /** Returns an error once the requests of one instant look like a loop. */
  count(request: string): LimitError | undefined {
    const { api, clock } = this.cluster;
    const isNewInstant = this.#instant !== clock.now;
    if (isNewInstant) this.#requests = 0;
    if (isNewInstant || this.#revision !== api.revision) this.#repeats.clear();
    this.#instant = clock.now;
    this.#revision = api.revision;

    const requests = ++this.#requests;
    const repeats = (this.#repeats.get(request) ?? 0) + 1;
    this.#repeats.set(request, repeats);
    if (repeats > SERVER_LIMITS.repeatsAtOneInstant + api.size) return this.#loop(`${request} ${repeats} times`);
    if (requests > SERVER_LIMITS.requestsAtOneInstant + REQUESTS_PER_OBJECT * api.size)
      return this.#loop(`${requests} requests, the last ${request},`);
    return undefined;
  }

  #loop(what: string): LimitError {
    const at = formatDuration(this.cluster.clock.now);
    const advice = "In lockstep a request takes no time, so a loop must sleep or watch.";
    return new LimitError(`Time cannot move: a client has sent ${what} at ${at}. ${advice}`);
  }
}
