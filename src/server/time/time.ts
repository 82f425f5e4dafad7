import type { Listener } from "../http/listener";
import type { Failure } from "./failure";

/** What moves a simulation's clock while it is served. */
export interface Time {
  readonly failure: Failure;
  start(listener: Listener): void;
  stop(): void;
  /** @param request Its method and target. */
  beforeRequest(request: string): void;
  afterRequest(): void;
  /** A timer on the clock that clients go by, for a watch's timeout. Returns the function that cancels it. */
  after(delay: number, fire: () => void): () => void;
}
