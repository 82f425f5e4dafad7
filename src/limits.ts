/** What one simulation takes. Each is far above real use, and is stated in docs/limits.md. */
export const LIMITS = {
  inputCharacters: 32 * 1024 * 1024,
  nesting: 200,
  aliasExpansion: 10_000,
  nodes: 20_000,
  liveObjects: 1_000_000,
  replicas: 200_000,
  /** Queue events, or steps by listeners, at one instant, beyond an allowance for each live object. */
  stepsAtOneInstant: 10_000,
  traceRecords: 1_000_000,
  /** Of one run of a container. The oldest go, as they do when a kubelet rotates a log. */
  logLines: 100_000,
  /** Virtual seconds to a real second, while it is served. */
  speed: 1_000_000,
} as const;
