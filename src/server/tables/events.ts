import type { Event } from "../../objects/types";
import { textAt } from "./cells";
import { ageOf, type Column, type Context, NAME, text, wide } from "./columns";

// An Event that came through events.k8s.io has `eventTime`, `series` and `reporting...` in place of the older fields.
function firstSeen(event: Event, context: Context): string {
  return ageOf(event.firstTimestamp || textAt(event, "eventTime"), context);
}

function lastSeen(event: Event, context: Context): string {
  const time = textAt(event, "series.lastObservedTime") || event.lastTimestamp;
  return time ? ageOf(time, context) : firstSeen(event, context);
}

function subject({ involvedObject: { kind = "", name } }: Event): string {
  return name ? `${kind.toLowerCase()}/${name}` : kind.toLowerCase();
}

function source(event: Event): string {
  const component = event.source?.component || textAt(event, "reportingComponent");
  const instance = event.source?.host || textAt(event, "reportingInstance");
  return instance ? `${component}, ${instance}` : component;
}

export const EVENT: readonly Column<Event>[] = [
  text("Last Seen", lastSeen),
  text("Type", ({ type }) => type),
  text("Reason", ({ reason }) => reason),
  text("Object", subject),
  wide(text("Subobject", ({ involvedObject }) => involvedObject.fieldPath ?? "")),
  wide(text("Source", source)),
  text("Message", ({ message }) => message.trim()),
  wide(text("First Seen", firstSeen)),
  wide(text("Count", (event) => Number(textAt(event, "series.count")) || event.count)),
  wide(NAME),
];
