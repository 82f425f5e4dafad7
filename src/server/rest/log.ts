// The `log` subresource: which of a container's lines a request gets, and when.
import { SECOND } from "../../clock/duration";
import type { Pod } from "../../objects/types";
import { badRequest, invalid } from "../http/status";
import { logOf, type ContainerLog, type LogLine } from "../logs";
import { objectOf, type Call, type Reply } from "./call";
import { integerIn, isSet } from "./query";

function refuse({ name }: Call, field: string, problem: string): never {
  throw invalid({ kind: "PodLogOptions", name }, [field, problem]);
}

function atLeast(call: Call, field: string, least: 0 | 1): number | undefined {
  const value = integerIn(call.query, field);
  if (value === undefined || value >= least) return value;
  return refuse(call, field, `Invalid value: ${value}: must be greater than ${least === 0 ? "or equal to " : ""}0`);
}

/** In virtual time. */
function sinceOf(call: Call): number {
  const { clock } = call.server.cluster;
  const seconds = atLeast(call, "sinceSeconds", 1);
  const time = call.query.get("sinceTime");
  if (seconds !== undefined && time)
    refuse(call, "[]", "Forbidden: at most one of `sinceTime` or `sinceSeconds` may be specified");
  if (seconds !== undefined) return clock.now - seconds * SECOND;
  if (time && Number.isNaN(Date.parse(time))) throw badRequest(`sinceTime: ${JSON.stringify(time)} is not a time`);
  return time ? Date.parse(time) - clock.epoch : -Infinity;
}

/** Gives each line once, as the request's options would have it. */
class LogReader {
  readonly #since: number;
  readonly #hasTimestamps: boolean;
  readonly #epoch: number;
  #bytesLeft: number;
  /** The time of the last line that was read or passed over, and how many such lines have that time. */
  #last = { at: -Infinity, count: 0 };
  /** It bears only on the first read. */
  #tailLines: number;

  constructor(
    call: Call,
    private readonly log: ContainerLog,
  ) {
    this.#since = sinceOf(call);
    this.#hasTimestamps = isSet(call.query, "timestamps");
    this.#epoch = call.server.cluster.clock.epoch;
    this.#bytesLeft = atLeast(call, "limitBytes", 1) ?? Infinity;
    this.#tailLines = atLeast(call, "tailLines", 0) ?? Infinity;
  }

  get isDone(): boolean {
    return this.log.isComplete || this.#bytesLeft === 0;
  }

  read(): string {
    const unread = this.#readOn();
    const lines = unread.slice(Math.max(0, unread.length - this.#tailLines));
    this.#tailLines = Infinity;
    const texts = lines.filter(({ at }) => at >= this.#since).map((line) => this.#format(line));
    const bytes = Buffer.from(texts.join("")).subarray(0, this.#bytesLeft);
    this.#bytesLeft -= bytes.length;
    return bytes.toString();
  }

  /** It goes by time and not by position, since a long log loses its first lines. */
  #readOn(): LogLine[] {
    const lines = this.log.lines(this.#last.at);
    const unread = lines.slice(this.#last.count);
    const at = lines.at(-1)?.at ?? this.#last.at;
    this.#last = { at, count: lines.filter((line) => line.at === at).length };
    return unread;
  }

  #format({ at, text }: LogLine): string {
    if (!this.#hasTimestamps) return `${text}\n`;
    return `${new Date(this.#epoch + at).toISOString().replace("Z", "000000Z")} ${text}\n`;
  }
}

function follow({ server, response }: Call, log: ContainerLog, reader: LogReader): void {
  // The end of a container shows in its pod's status, so that is what wakes the stream between lines.
  const stream = server.streams.open(response, { groupKind: "Pod", contentType: "text/plain" }, () => {
    const text = reader.read();
    if (text) return text;
    if (reader.isDone) stream.end();
    else nextLine.set(log.nextAt());
    return undefined;
  });
  const nextLine = server.cluster.clock.timer(() => stream.wake());
  stream.onClose(() => nextLine.cancel());
}

export function readLog(call: Call): Reply | undefined {
  const { server, query } = call;
  const options = { container: query.get("container") || undefined, previous: isSet(query, "previous") };
  const log = logOf(server.simulation, objectOf(call) as Pod, options);
  if (!log) return { code: 204, body: "" };
  const reader = new LogReader(call, log);
  if (!isSet(query, "follow")) return { code: 200, body: reader.read(), contentType: "text/plain" };
  follow(call, log, reader);
  return undefined;
}
