import { AssumptionError } from "../trace/assumptions";
import type { World } from "./world";

/** Stops a strict simulation that rests on something that was not accepted. */
export function checkGuesses({ cluster: { assumptions }, hosts, settings: { strict } }: World): void {
  if (!strict) return;
  hosts.behaviors.reportUnmatched();
  const open = strict === "all" ? assumptions.all.filter(({ accepted }) => !accepted) : assumptions.open;
  if (open.length > 0) throw new AssumptionError([...open]);
}
