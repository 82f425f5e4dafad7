// When things changed in one stop. A change lies between two requests, and the time given is the worse end of that.
import type { Exchange } from "./load";
import { saysUnready } from "./loopback";
import type { Stop } from "./watch-stop";

/** A process closes its sockets a little before its exit is seen. */
const EXIT_SEEN_WITHIN = 50;
/** A request that waits this much longer than usual, and is then cut, was never taken up. */
const UNANSWERED = 250;

/** When the request before the first such one was sent: the last moment at which all was known to be well. */
function lastBefore(requests: readonly Exchange[], isChanged: (request: Exchange) => boolean): number | undefined {
  const index = requests.findIndex(isChanged);
  return index < 0 ? undefined : Math.max(0, requests[index - 1]?.sentAt ?? 0);
}

function whileRunning({ exit }: Stop, at: number): boolean {
  return at < (exit?.at ?? Infinity) - EXIT_SEEN_WITHIN;
}

/** A port that is open but takes up no more connections counts as closed. */
export function closesPortAt(stop: Stop): number | undefined {
  const { requests, requestTakes } = stop;
  const lastAnswered = requests.findLastIndex(({ status, outcome }) => status ?? outcome === "served");
  const isTurnedAway = ({ outcome, sentAt, endedAt }: Exchange): boolean => {
    if (outcome === "refused") return whileRunning(stop, endedAt);
    return sentAt > 0 && (whileRunning(stop, endedAt) || endedAt - sentAt > 2 * requestTakes + UNANSWERED);
  };
  const unanswered = new Set(requests.slice(lastAnswered + 1));
  return lastBefore(requests, (request) => unanswered.has(request) && isTurnedAway(request));
}

export function failsRequestsAt({ requests }: Stop): number | undefined {
  return lastBefore(requests, ({ outcome }) => outcome === "errored");
}

/** Only while the port is open: a closed one fails every probe anyway. */
export function failsReadinessAt({ readiness, interval }: Stop): number | undefined {
  const index = readiness.findIndex(saysUnready);
  const first = readiness[index];
  if (!first) return undefined;
  const passedSince = readiness.slice(0, index).some(({ sentAt }) => sentAt > interval);
  return passedSince ? first.sentAt : 0;
}
