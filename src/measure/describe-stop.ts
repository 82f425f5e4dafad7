import { formatDuration } from "../clock/duration";
import { counted } from "../render/words";
import type { Ending } from "./as-pid-1";
import { fact, type Fact, type Observations } from "./facts";
import type { Exchange } from "./load";
import { isRateLimited } from "./loopback";
import type { Settings } from "./options";
import { fromWhen, roundedUp, spreadOf } from "./spread";
import { closesPortAt, failsReadinessAt, failsRequestsAt } from "./stop-times";
import type { Connections, Stop } from "./watch-stop";

/** A reaction has no word for never, and no grace period is this long. */
const NEVER = "24h";
const OVER = { new: "new connections", keptAlive: "busy kept-alive connections" } as const;
const OUTCOMES = {
  served: "served",
  errored: "answered with errors",
  refused: "refused",
  cut: "cut",
  garbled: "garbled",
};

export interface EndedStop extends Stop {
  readonly ending: Ending;
}

/** It closed its port, and then ran for as long as its connections were in use. */
function isHeld(stop: Stop): boolean {
  return stop.idleFor !== undefined && closesPortAt(stop) !== undefined;
}

function timesOf(stops: readonly Stop[], timeOf: (stop: Stop) => number | undefined): number[] {
  return stops.flatMap((stop) => timeOf(stop) ?? []);
}

function exitFacts(stops: readonly EndedStop[], { gracePeriod }: Settings): Fact[] {
  const staying = stops.find((stop) => stop.ending.kind === "stays" && !isHeld(stop));
  if (staying) {
    const how = `With ${OVER[staying.connections]} it was still running after ${formatDuration(gracePeriod)}. This value means that it never exits`;
    return [fact("exitAfter", NEVER, how)];
  }
  const exits = stops.flatMap(({ ending, connections }) => (ending.kind === "exits" ? { ...ending, connections } : []));
  const spreads = (["new", "keptAlive"] as const).flatMap((over) => {
    const times = exits.filter(({ connections }) => connections === over).map(({ after }) => after);
    return times.length > 0 ? `${spreadOf(times)} with ${OVER[over]}` : [];
  });
  const exitAfter = roundedUp(Math.max(...exits.map(({ after }) => after)));
  const facts = [fact("exitAfter", exitAfter, `It exited after ${spreads.join(", and ")}`)];
  const worst = exits.find(({ code }) => code) ?? exits[0];
  if (worst?.code === undefined) return facts;
  const codes = [...new Set(exits.flatMap(({ code }) => code ?? []))];
  return [...facts, fact("code", worst.code, worst.doubt ?? `Its exit code was ${codes.join(" or ")}`)];
}

function servingFacts(stops: readonly Stop[], { probes }: Settings): Fact[] {
  const facts: Fact[] = [];
  const inStops = (times: number[]): string =>
    `${spreadOf(times)}, in ${times.length} of ${counted(stops.length, "stop")}`;

  const unready = timesOf(stops, failsReadinessAt);
  // A failing probe only helps, so it counts only if it failed each time.
  if (unready.length === stops.length)
    facts.push(
      fact(
        "failsReadiness",
        fromWhen(Math.max(...unready)),
        `GET ${probes.readiness?.path} failed from ${inStops(unready)}`,
      ),
    );

  const failing = timesOf(stops, failsRequestsAt);
  const errors = stops.flatMap(({ requests }) => requests.filter(({ outcome }) => outcome === "errored"));
  const statuses = [...new Set(errors.map(({ status }) => status))].join(" or ");
  if (failing.length > 0)
    facts.push(
      fact("failsRequests", fromWhen(Math.min(...failing)), `It answered ${statuses} from ${inStops(failing)}`),
    );

  const closing = timesOf(stops, closesPortAt);
  if (closing.length > 0)
    facts.push(
      fact("closesPort", fromWhen(Math.min(...closing)), `It accepted no new connection from ${inStops(closing)}`),
    );
  return facts;
}

function connectionFacts(stops: readonly Stop[], { gracePeriod }: Settings): Fact[] {
  const idleTimes = timesOf(stops.filter(isHeld), ({ idleFor }) => idleFor);
  if (idleTimes.length === 0) return [];
  const [longest, grace] = [Math.max(...idleTimes), formatDuration(gracePeriod)];
  const held = `It still served busy kept-alive connections after ${grace}`;
  if (longest === Infinity)
    return [
      fact("keepsConnections", true, `${held}, and was still running after they had been idle for the same time`),
    ];
  return [
    fact(
      "keepsConnections",
      roundedUp(longest),
      `${held}, and exited once they had been idle for ${spreadOf(idleTimes)}`,
    ),
  ];
}

function tally(connections: Connections, exchanges: readonly Exchange[]): string[] {
  const counts = Object.entries(OUTCOMES).flatMap(([outcome, words]) => {
    const { length } = exchanges.filter((each) => each.outcome === outcome);
    return length > 0 ? `${length} ${words}` : [];
  });
  return counts.length > 0 ? [`From the signal on, over ${OVER[connections]}: ${counts.join(", ")}.`] : [];
}

function rateLimitRemarks(stops: readonly Stop[]): string[] {
  const isLimited = stops.some(({ requests, readiness }) => [...requests, ...readiness].some(isRateLimited));
  return isLimited ? ["It answered 429, which may hide what the signal does. Measure it without its rate limit."] : [];
}

export function describeStop(stops: readonly EndedStop[], settings: Settings): Observations {
  const { stopSignal, gracePeriod, probes } = settings;
  const field = stopSignal === "SIGTERM" ? "onSigterm" : `onSignal.${stopSignal}`;
  const [why] = stops.flatMap(({ ending }) => (ending.kind === "unhandled" ? ending.why : []));
  if (why) return { facts: [fact(field, "ignore", why)], remarks: [] };

  const doubts = stops.flatMap(({ ending }) =>
    ending.kind === "exits" && ending.code === undefined ? `${ending.doubt}.` : [],
  );
  const remarks = [
    ...tally(
      "new",
      stops.flatMap(({ requests }) => requests),
    ),
    ...tally(
      "keptAlive",
      stops.flatMap(({ keptAlive }) => keptAlive),
    ),
    ...new Set(doubts),
    ...rateLimitRemarks(stops),
    ...(probes.readiness
      ? []
      : ["No readiness path was given, so it is not known whether that probe fails after the signal."]),
  ];
  const serving = servingFacts(stops, settings);
  if (serving.length === 0 && stops.some(({ connections, exit }) => connections === "new" && !exit))
    return {
      facts: [fact(field, "ignore", `It was still serving ${formatDuration(gracePeriod)} after ${stopSignal}`)],
      remarks,
    };

  const facts = [...serving, ...exitFacts(stops, settings), ...connectionFacts(stops, settings)];
  return { facts: facts.map(({ path, value, how }) => fact(`${field}.${path.join(".")}`, value, how)), remarks };
}
