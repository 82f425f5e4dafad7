export { serve, type LockstepServer, type Server } from "./serve";
export type { DropOptions, RequestFault } from "./faults";
export type { FakeTimers, LockstepOptions, ServeOptions, WaitOptions } from "./options";
