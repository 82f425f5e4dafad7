/** The wait after the nth failure in a row: it doubles from `first` up to `longest`. */
export function backOff(failures: number, first: number, longest: number): number {
  return Math.min(first * 2 ** (failures - 1), longest);
}

/** The wait before a failed sync is tried again (client-go's default_rate_limiters.go). */
export function retryDelay(failures: number): number {
  return backOff(failures, 5, 1_000_000);
}
