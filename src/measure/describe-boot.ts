import { formatDuration } from "../clock/duration";
import { counted } from "../render/words";
import type { ProbeKind } from "../trace/records";
import { fact, together, type Observations } from "./facts";
import type { Settings } from "./options";
import { roundedUp, spreadOf } from "./spread";
import type { Boot } from "./watch-boot";

/** A first answer may take this long after the port has opened, and still count as coming with it. */
const FIRST_ANSWER = 200;
const MEBIBYTE = 2 ** 20;

function probe(kind: ProbeKind, boots: readonly Boot[], { probes }: Settings): Partial<Observations> {
  const path = probes[kind]?.path;
  if (!path) return {};
  const times = boots.flatMap(({ passesAt }) => passesAt[kind] ?? []);
  if (boots.every(({ listensAt, passesAt }) => (passesAt[kind] ?? 0) - listensAt < FIRST_ANSWER))
    return { remarks: [`Its ${kind} probe, GET ${path}, passed as soon as the port was open.`] };
  const windows = [{ to: roundedUp(Math.max(...times)) }];
  return { facts: [fact(`probes.${kind}.failing`, windows, `GET ${path} first passed after ${spreadOf(times)}`)] };
}

function requests(boots: readonly Boot[], { path }: Settings): Partial<Observations> {
  const all = boots.flatMap((boot) => boot.requests ?? []);
  if (all.length === 0) return { remarks: ["It was sent no request, only connections."] };
  const times = all.map(({ longest }) => longest);
  const how = `GET ${path} took up to ${spreadOf(times)}, and answered ${all[0]?.status}. Raise it if other requests take longer`;
  const isLate = boots.some((boot) => (boot.requests?.firstServedAt ?? 0) - boot.listensAt >= FIRST_ANSWER);
  const firsts = spreadOf(all.map(({ firstServedAt }) => firstServedAt));
  return {
    facts: [fact("requestTakes", formatDuration(Math.ceil(Math.max(...times))), how)],
    remarks: isLate
      ? [
          `It served GET ${path} only after ${firsts}. The simulator assumes that an app serves as soon as its port is open.`,
        ]
      : [],
  };
}

export function describeBoot(boots: readonly Boot[], settings: Settings): Observations {
  const times = boots.map(({ listensAt }) => listensAt);
  const how = `Port ${settings.port} opened after ${spreadOf(times)}, in ${counted(boots.length, "start")}`;
  return together(
    { facts: [fact("listensAfter", roundedUp(Math.max(...times)), how)] },
    ...(["startup", "readiness", "liveness"] as const).map((kind) => probe(kind, boots, settings)),
    requests(boots, settings),
  );
}

/** @param peaks In bytes, one for each start. */
export function describeMemory(peaks: readonly number[]): Partial<Observations> {
  const known = peaks.filter((bytes) => bytes > 0);
  if (known.length === 0) return { remarks: ["Memory use cannot be read on this system."] };
  const format = (bytes: number): string => `${Math.ceil(bytes / MEBIBYTE)}Mi`;
  const how = `Its processes had at most ${spreadOf(known, format)} resident, in a short run under light load`;
  return { facts: [fact("memory", format(Math.max(...known)), how)] };
}
