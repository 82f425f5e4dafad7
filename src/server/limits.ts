/** What one server takes. Each is stated in docs/limits.md. */
export const SERVER_LIMITS = {
  /** The real server's own. */
  bodyBytes: 3 * 1024 * 1024,
  /** How many changes of one kind a watch can be behind. */
  changesOfOneKind: 20_000,
  /** In lockstep, requests at one instant, beyond an allowance for each object. */
  requestsAtOneInstant: 2000,
  /** In lockstep, the same request again at one instant, with nothing changed, beyond one for each object. */
  repeatsAtOneInstant: 200,
} as const;
