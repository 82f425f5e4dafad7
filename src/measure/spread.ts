import { formatDuration } from "../clock/duration";

/** Times are not known more closely than this, in milliseconds. */
const STEP = 10;

export function roundedUp(time: number): string {
  return formatDuration(Math.ceil(time / STEP) * STEP);
}

/** For a field that takes `true` for "at once". */
export function fromWhen(time: number): string | true {
  return time < 5 * STEP ? true : formatDuration(Math.floor(time / STEP) * STEP);
}

/** As in `310ms to 342ms`. */
export function spreadOf(
  values: readonly number[],
  format = (time: number) => formatDuration(Math.round(time)),
): string {
  const [least, most] = [format(Math.min(...values)), format(Math.max(...values))];
  return least === most ? least : `${least} to ${most}`;
}
