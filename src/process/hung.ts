// What an exec probe does while the app hangs.
import { formatDuration } from "../clock/duration";
import { extend, getField } from "../objects/plain";
import type { Container } from "../objects/types";
import type { ProbeKind } from "../trace/records";
import type { Moment } from "./command";
import type { Reading } from "./reading";

/** `givesUp`: it waits for the app only as long as its own time limits allow. */
export type WhenHung = "hangs" | "givesUp" | "fails" | "passes";

/** A heartbeat: the probe asks how old a file is, or takes it away for the app to make again. */
const WATCHES_HEARTBEAT = /\b(date|rm|mv|unlink)\b|EPOCH|-([acm](min|time)|newer|nt\b|ot\b)/;
const SUBSTITUTION = /\$\((?!\()|`/;
/** A substitution within one of these is not followed. */
const UNREAD_SYNTAX = /\(\(|<<|\$\{\w+[^\w}]|\bcase\b/;

/** Whether the script may reach the app in a way that none of its programs shows. */
function mayHideQuestion(text: string): boolean {
  return /\/dev\/(tcp|udp)\/|[<>]\(/.test(text) || (SUBSTITUTION.test(text) && UNREAD_SYNTAX.test(text));
}

/** The app may serve a file system, as with FUSE. Then a look at a file waits for it. */
function mayServeFiles({ securityContext }: Container): boolean {
  return getField(securityContext, "privileged") === true;
}

/** A probe is a process of its own, and only its author knows whether an opaque program in it asks the app. */
export function whenHung(reading: Reading, probe: ProbeKind, moment: Moment): WhenHung {
  const { commands, declared, placement } = reading;
  const told = declared.probes?.[probe]?.whenHung;
  if (told) return told;
  const { opaque, asksApp } = commands.play(probe, reading.image(), moment);
  if (!opaque) return "passes";

  const guess = (what: string, field: WhenHung): void =>
    reading.guess(
      "hang",
      () => [`Its exec ${probe} probe is assumed to ${what}.`, `probes: { ${probe}: { whenHung: "${field}" } }`],
      probe,
    );
  const text = commands.line(probe).argv.join(" ");
  if (!asksApp && WATCHES_HEARTBEAT.test(text)) {
    guess("check a heartbeat, and to fail as soon as the process hangs", "fails");
    return "fails";
  }
  if (!asksApp && !mayHideQuestion(text) && !mayServeFiles(placement.container)) return "passes";

  const unanswered = commands.play(probe, reading.image(), extend(moment, { appHangs: true }));
  if (asksApp && unanswered.takes < Infinity) {
    guess(`wait for the hung process, and to give up after ${formatDuration(unanswered.takes)}`, "fails");
    return "givesUp";
  }
  guess("hang while the process does", "hangs");
  return "hangs";
}
