import type { Duration } from "../clock/duration";
import { InputError } from "../errors";
import { Simulation } from "../simulation/simulation";
import type { DropOptions, RequestFault } from "./faults";
import { parseServeOptions, type LockstepOptions, type ServeOptions, type WaitOptions } from "./options";
import { startServer } from "./start";
import { Lockstep } from "./time/lockstep";
import { Paced } from "./time/paced";

/** A Kubernetes API server in front of a simulation. */
export interface Server {
  /** As in `http://127.0.0.1:41234`. */
  readonly url: string;
  /** The path of a kubeconfig for this server. */
  readonly kubeconfig: string;
  /** The bearer token that every request needs. The kubeconfig has it. */
  readonly token: string;
  /** Cuts the watches that are open, and returns how many those were. */
  dropWatches(options?: DropOptions): number;
  /** A watch or a list that goes on from any resource version so far gets a 410. Open watches go on. */
  expireHistory(): void;
  /** The next requests that fit get an error, and change nothing. Returns the function that ends this early. */
  failRequests(fault: RequestFault): () => void;
  /** Leaves no socket, timer or file. It rejects if the simulation threw an error that no caller has been given. */
  close(): Promise<void>;
}

/** A server on which time passes only in these calls, for the simulation and the fake timers alike. */
export interface LockstepServer extends Server {
  /** Calls `work`, lets time pass until its promise settles, and gives the result. */
  run<T>(work: () => T | PromiseLike<T>, options?: WaitOptions): Promise<T>;
  /** Lets time pass until the predicate holds, and gives how long that took. */
  runUntil(predicate: () => unknown, options?: WaitOptions): Promise<number>;
  advance(duration: Duration): Promise<void>;
}

/** Serves a simulation's API on loopback, for any Kubernetes client. */
export function serve(simulation: Simulation, options: LockstepOptions): Promise<LockstepServer>;
export function serve(simulation: Simulation, options?: ServeOptions): Promise<Server>;
export async function serve(simulation: Simulation, options?: unknown): Promise<Server | LockstepServer> {
  if (!(simulation instanceof Simulation)) throw new InputError("simulation", "must be a Simulation");
  const { port, speed = 1, timers } = parseServeOptions(options);
  if (!timers) return startServer(simulation, new Paced(simulation, speed), port);

  const lockstep = new Lockstep(simulation, timers);
  return {
    ...(await startServer(simulation, lockstep, port)),
    run: (work, options) => lockstep.run(work, options),
    runUntil: (predicate, options) => lockstep.runUntil(predicate, options),
    advance: (duration) => lockstep.advance(duration),
  };
}
